package note

import (
	"fmt"
	"testing"
)

func TestTheDatabaseThatIsMeant(t *testing.T) {
	grid := func(id, inner string) string {
		return `<div data-node-id="` + id + `" data-type="NodeAttributeView" data-av-id="av-` + id + `">` + inner + `</div>`
	}
	line := func(id string) string { return `<div data-node-id="` + id + `" data-type="NodeParagraph"></div>` }
	const cell = `<div class="av__cell av__cell--select" data-col-id="c"></div>`
	const ticks = `<div class="av__counter">150 selected</div><div data-type="av-search"> word </div>` +
		`<div class="av__row av__row--header av__row--select"><div class="av__firstcol"><svg><use xlink:href="#iconCheck"></use></svg></div></div>` +
		`<div class="av__row av__row--select" data-id="r"></div>`
	for _, c := range []struct{ dom, want string }{
		{grid("a", "") + grid("b", "") + line("caret") + grid("c", ""), "{b av-b   [] 0 false}"},
		{grid("a", "") + line("caret") + grid("b", cell), "{b av-b c  [] 0 false}"},
		{"<!--start-->" + grid("a", "") + "<!--end-->" + grid("b", "") + line("caret"), "{a av-a   [] 0 false}"},
		{grid("a", cell) + grid("caret", ticks), "{caret av-caret  word [r] 150 true}"},
		{line("caret") + grid("a", ""), ""},
		{grid("a", "") + `<div data-node-id="caret" data-type="NodeBlockQueryEmbed"></div>`, ""},
	} {
		page, _ := ReadPage(c.dom)
		got := ""
		if grids, meant := page.Grids("caret"); meant >= 0 {
			got = fmt.Sprint(grids[meant])
		}
		if got != c.want {
			t.Errorf("got %q, want %q, for %s", got, c.want, c.dom)
		}
	}
}
