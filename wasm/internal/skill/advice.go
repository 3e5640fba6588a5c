package skill

import (
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// modelStrength leaves out 大模型, which is any language model.
var modelStrength = textutil.Pattern(`(?i)\b(?:stronger|larger|bigger|more capable|(?:strong|small|smaller) models?|\d+(?:\.\d+)?B)\b|[更较][强大]|小模型`)

// modelAdvice is the first paragraph of a usage that says how strong a model the skill needs, or nil.
func modelAdvice(usage diag.Text) *diag.Text {
	usage.En, usage.Zh = adviceIn(usage.En), adviceIn(usage.Zh)
	if usage == (diag.Text{}) {
		return nil
	}
	return new(usage.Filled())
}

func adviceIn(usage string) string {
	for paragraph := range strings.SplitSeq(usage, "\n\n") {
		if (strings.Contains(paragraph, "model") || strings.Contains(paragraph, "模型")) && modelStrength().MatchString(paragraph) {
			return strings.TrimSpace(paragraph)
		}
	}
	return ""
}
