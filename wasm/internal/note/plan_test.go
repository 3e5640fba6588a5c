package note

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
)

func errorCode(err error) string {
	if err == nil {
		return ""
	}
	return codes(diag.From(err))
}

func TestTypingMeanwhile(t *testing.T) {
	dom := noteOf("First one. ⟦Second has teh typo.⟧ Third one.\n\nOther.")
	s := must(Select(dom))(t)
	edits := must(s.Rewrite(correcting(s.Markdown()), Options{}))(t).Edits
	for _, c := range []struct{ was, typed, want, refusal string }{
		{was: "Third one.", typed: "Third one, and more.", want: "First one. Second has the typo. Third one, and more.\nOther."},
		{was: "First", typed: `<span data-type="strong">Very</span> first`, want: "**Very** first one. Second has the typo. Third one.\nOther."},
		{was: "Other.", typed: "Changed.", want: "First one. Second has the typo. Third one.\nChanged."},
		{was: `class="p"`, typed: `class="p" name="n"`, want: "First one. Second has the typo. Third one.\n{: name=\"n\"}\nOther."},
		{was: "teh", typed: "a", refusal: "note.edited"},
		{was: ids(t, dom)[0], typed: NewID(), refusal: "note.deleted"},
	} {
		now := strings.Replace(unmarked(dom), c.was, c.typed, 1)
		transaction, err := Plan(edits, now)
		if equal(t, errorCode(err), c.refusal); err == nil {
			equal(t, kramdown(perform(t, now, transaction.Do)), c.want)
		}
	}
}

func TestFormattingMeanwhile(t *testing.T) {
	dom := strings.Replace(noteOf("|teh|b|\n|-|-|\n|RED c|d|\n\nteh picture is ![](assets/a.png)"), `<img `, `<img style="width: 120px;" `, 1)
	_, rewrite := rewritten(t, dom, Options{}, correcting)
	now := strings.NewReplacer("<th>b", `<th align="right">b`, "<col />", `<col style="width: 9px;" />`, "red", "blue", "120px", "300px").Replace(dom)
	equal(t, perform(t, now, must(Plan(rewrite.Edits, now))(t).Do), correcting(perform(t, now, nil)))
}

func TestTypingDoesNotPassToAnotherRow(t *testing.T) {
	dom := noteOf("|h|\n|-|\n|zebra one|\n|apple one|")
	_, sorted := rewritten(t, dom, Options{}, saying("|h|\n|-|\n|apple one|\n|zebra one|"))
	_, err := Plan(sorted.Edits, strings.Replace(dom, "zebra one", "zebra one paid", 1))
	equal(t, errorCode(err), "note.edited")
}

func TestAFenceInsideCodeCanBeUndone(t *testing.T) {
	after, _ := rewritten(t, noteOf("```md\ntext\n```"), Options{}, saying("````md\ntext\n```\nx\n```\n````"))
	equal(t, must(Select(saved(after)))(t).Markdown(), "````md\ntext\n```\nx\n```\n````")
}

func TestABlockThatWasEditedIsNotRemoved(t *testing.T) {
	dom := noteOf("kept as it is\n\nthis one goes")
	edits := must(must(Select(dom))(t).Rewrite("kept as it is", Options{}))(t).Edits
	for was, now := range map[string]string{"one goes": "one stays", `class="p"`: `class="p" memo="mine"`} {
		_, err := Plan(edits, strings.ReplaceAll(dom, was, now))
		equal(t, errorCode(err), "note.edited")
	}
}

func TestAnAnchorIsNeverStaleAndIsNotJournalled(t *testing.T) {
	dom := noteOf("private words")
	added, _ := New("new")
	transaction := must(Plan([]Edit{{Anchor(ids(t, dom)[0]), Anchor(ids(t, dom)[0]) + added}}, dom))(t)
	equal(t, kramdown(perform(t, dom, transaction.Do)), "private words\nnew")
	equal(t, strings.Contains(transaction.Inverse[0].From+transaction.Inverse[0].To, "private"), false)
	equal(t, len(must(Plan(transaction.Inverse, added))(t).Do), 1)
}

func TestALongTransactionPassesTheKernelsShortcut(t *testing.T) {
	list := []Operation{{Action: "update"}}
	equal(t, len(PastShortcut(list)), 1)
	for range shortcut {
		list = append(list, Operation{Action: "insert"})
	}
	equal(t, PastShortcut(list)[1].Action, "update")
}
