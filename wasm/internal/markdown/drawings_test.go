package markdown

import "testing"

func TestCheckDrawings(t *testing.T) {
	for drawing, safe := range map[Drawing]bool{
		{"math", `a<b \frac{1}{2}`}:                 true,
		{"math", `\href{https://example.com}{x}`}:   false,
		{"math", `\color{<img src=x onerror=y>}x`}:  false,
		{"mermaid", "graph TD\nA-->B"}:              true,
		{"mermaid", "graph TD\nclick A call run()"}: false,
		{"echarts", `{"series":[]}`}:                true,
		{"echarts", `(run())`}:                      false,
		{"abc", "X:1"}:                              false,
	} {
		if err := CheckDrawings([]Drawing{{"math", "x"}, drawing}); (err == nil) != safe {
			t.Errorf("%v: got %v", drawing, err)
		}
	}
}
