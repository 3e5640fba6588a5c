package note

import (
	"strings"
	"testing"
)

func idOfText(t tester, dom, text string) string {
	for id, own := range texts(t, dom) {
		if own == text {
			return id
		}
	}
	t.Fatalf("no block says %q", text)
	return ""
}

func TestScopes(t *testing.T) {
	dom := noteOf("opening\n\n# A\n\na1\n\n## B\n\nb1\n\n- b2\n- b3\n\n### C\n\nc1\n\n## D\n\nd1")
	page := must(ReadPage(dom))(t)
	line := func(s *Selection) string { return strings.Join(strings.Fields(s.Text()), " ") }
	above, bounded := page.Above(idOfText(t, dom, "b3"))
	equal(t, line(above), "b1 - b2")
	equal(t, bounded, true)
	_, bounded = page.Above(idOfText(t, dom, "opening"))
	equal(t, bounded, false)
	equal(t, line(page.Section(idOfText(t, dom, "b2"))), "## B b1 - b2 - b3 ### C c1")
	equal(t, line(page.Section(idOfText(t, dom, "D"))), "## D d1")
	equal(t, line(page.Section(idOfText(t, dom, "opening"))), "opening")
	equal(t, line(page.Block(idOfText(t, dom, "b2"))), "b2")
	equal(t, line(page.Block(NewID())), "")
}

func TestThePageLiesOverTheStoredNote(t *testing.T) {
	first, folded, hidden, last := noteOf("not loaded"), noteOf("## Folded\n{: fold=\"1\"}"), noteOf("hidden"), noteOf("## Last")
	shown := "<!--start-->" + folded + "<!--end-->" + strings.Replace(last, "Last", "Last, typed", 1) + noteOf("not saved")
	page := must(ReadPage(shown))(t)
	equal(t, page.Selected().HasFolded(), true)
	whole := must(page.Over(first + folded + hidden + last))(t)
	equal(t, whole.Selected().Text(), "## Folded\n\nhidden")
	equal(t, whole.Whole().Text(), "not loaded\n\n## Folded\n\nhidden\n\n## Last, typed\n\nnot saved")
}
