package markdown

import (
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

var errUnsafeDrawing = diag.Define(diag.Error, "markdown.unsafe-drawing",
	"The answer holds a formula or diagram ({kind}) that could run or load something, so the note was not changed.",
	"结果中的公式或图表（{kind}）可能执行代码或加载外部内容，因此没有改动笔记。")

// CheckDrawings is for what another parser found in filtered Markdown: it fails on one that the filter would not have let stand.
func CheckDrawings(drawings []Drawing) error {
	for _, d := range drawings {
		safe := isSafeDiagram(d.Kind, d.Source)
		if d.Kind == "math" {
			checked, ok := new(filter).tex(d.Source)
			// The spaces that it adds matter only to a tag that is closed.
			safe = ok && (checked == d.Source || !strings.Contains(d.Source, ">"))
		}
		if !safe {
			return errUnsafeDrawing.New(d.Kind)
		}
	}
	return nil
}
