package library

import (
	"strings"
	"testing"
)

func TestExamplesAreListedLast(t *testing.T) {
	const example = "---\nname: Example\nshowcase: true\n---\nHi"
	places := placesOf(filesOf("agents/a.md", example, "agents/z.md", named("Z"), "bundled/b.md", example, "bundled/c.md", named("C"), "bundled/z.md", example))
	listed, _ := places.Scan(t.Context(), nil, monday)
	var order []string
	for _, one := range listed {
		if !one.Shadowed {
			order = append(order, string(one.Source)+"/"+one.ID)
		}
	}
	if got := strings.Join(order, " "); got != "user/z bundled/c user/a bundled/b" {
		t.Errorf("got %s", got)
	}
}
