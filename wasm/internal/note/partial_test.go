package note

import (
	"fmt"
	"slices"
	"testing"
)

func TestABlockThatLeavesItsContainerKeepsItsPlaceInTheWholeNote(t *testing.T) {
	id := func(name string) string { return "20260101000000-" + name + "000000" }
	line := func(name string) string {
		return fmt.Sprintf(`<div data-node-id=%q data-type="NodeParagraph" class="p"><div contenteditable="true" spellcheck="false">%s</div></div>`, id(name), name)
	}
	quote := fmt.Sprintf(`<div data-node-id=%q data-type="NodeBlockquote" class="bq">%s</div>`, id("q"), line("p"))
	for name, c := range map[string]struct {
		edit Edit
		want []string
	}{
		"alone":          {Edit{From: quote, To: line("p")}, []string{"a", "p", "z"}},
		"before another": {Edit{From: line("b") + quote, To: line("p") + line("b")}, []string{"a", "p", "b", "z"}},
		"by an undo":     {Edit{From: line("p"), To: quote + line("b")}, []string{"a", "q", "b", "z"}},
	} {
		t.Run(name, func(t *testing.T) {
			shown, _ := NewOutline(map[string]string{id("n"): c.edit.From})
			shown.Partial = true
			planned, err := shown.Plan([]Edit{c.edit})
			if err != nil {
				t.Fatal(err)
			}
			whole, _ := NewOutline(map[string]string{id("n"): line("a") + c.edit.From + line("z")})
			done, err := whole.performAsGiven(planned.Do)
			if got := done.Children(id("n")); err != nil || !slices.EqualFunc(got, c.want, func(a, b string) bool { return a == id(b) }) {
				t.Fatalf("done: %v, %v", got, err)
			}
			undone, err := done.performAsGiven(planned.Undo)
			if got := undone.Children(id("n")); err != nil || !slices.Equal(got, whole.Children(id("n"))) {
				t.Fatalf("undone: %v, %v", got, err)
			}
		})
	}
}
