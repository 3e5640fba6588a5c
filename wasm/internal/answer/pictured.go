package answer

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

var unchecked = diag.Define(diag.Warning, "output.unchecked",
	"What the model read in pictures could not be checked against any text.", "模型从图片中读出的内容无法与原文核对。").
	WithFix("Compare the names and dates with the picture.", "请对照图片检查人名和日期。")

// Notices joins those of Ground and Anchor, which may both say that pictures could not be checked.
func Notices(grounded, anchored diag.List) diag.List {
	if unchecked.Matches(grounded) {
		anchored = slices.DeleteFunc(anchored, func(d *diag.Diagnostic) bool { return unchecked.Matches(d) })
	}
	return append(grounded, anchored...)
}

// Renumbered is the spec for a text that has grown since For, with numbers in a form that the text does not use itself.
func (s *Spec) Renumbered(text string) *Spec {
	if !s.Cites() {
		return s
	}
	fitted := *s
	fitted.numbering = numberingFor(text)
	return &fitted
}
