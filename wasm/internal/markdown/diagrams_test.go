package markdown

import "testing"

func TestWhatCouldLoadOrRunIsNotDrawn(t *testing.T) {
	for language, sources := range map[string][]string{
		"echarts": {
			`{"globe": {"baseTexture": "x.png"}}`, `{"globe": {"heightTexture": "x.png"}}`, `{"globe": {"environment": "x.hdr"}}`,
			`{"dataset": [{"transform": {"type": "filter"}}]}`, `{"title": {"Link": "x"}}`, `{"title": {"l\u0069nk": "x"}}`,
			`{"symbol": "image:x"}`, `{"formatter": "<{b} src=x>"}`, `{"data": ["<", "img>"]}`, `{"formatter": "a<br/>b"}`,
			`{"a": "/\t/e.test"}`, `{"a": "blob:x"}`, `{"a": "ftp:x"}`, `{"a": "siyuan:x"}`, `{"a": "data:,x"}`, `{"a": "url\u00a0(x)"}`,
		},
		"mermaid": {
			"zenuml\nA->B: hi", "graph TD\nA[<color:#fff; x>]", "graph TD\nA[blob:x]", "graph TD\nstyle A background:url (x)", "graph TD\nA\u2028link A x",
			"graph TD\nclick\u00a0A call", "%%\u3000{init: 1}%%\ngraph TD", `graph TD; A["/\n.test"]`,
		},
		"math": {`\@ifstar{a}{b}`, `\noexpand a`, `\TextOrMath{a}{b}`, `\HREF{a}{b}`},
	} {
		for _, source := range sources {
			if safe, notices := Safe("```"+language+"\n"+source+"\n```", ""); !diagramShown.Matches(notices) && !formulaShown.Matches(notices) {
				t.Errorf("drawn: %s", safe)
			}
		}
	}
}

func TestTheNameOfAnOptionIsHarmlessAsALabel(t *testing.T) {
	const chart = "```echarts\n" + `{"xAxis": {"data": ["environment", "Texture", "link", "image"]}}` + "\n```"
	if safe, notices := Safe(chart, ""); safe != chart || notices != nil {
		t.Errorf("%s: %v", safe, notices)
	}
}

func TestNoTagCanFormInAFormula(t *testing.T) {
	for formula, want := range map[string]string{
		`$a<{img}>b$`: `$a< {img}>b$`,
		`$a<\pi>b$`:   `$a< \pi>b$`,
		`$a<\pi$`:     `$a<\pi$`,
	} {
		if got, _ := Safe(formula, ""); got != want {
			t.Errorf("%s became %s, want %s", formula, got, want)
		}
	}
}
