package answer_test

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/answer"
)

func TestAValueBetweenBracketsIsToldFromACitation(t *testing.T) {
	// ‹1› stands for a citation, which the model writes as [1].
	for _, c := range []struct{ passage, question, want string }{
		{"Call `x.view([3,4])`.", "", "You get [3, 4]‹1›."},
		{"The kernel (3, 4) worked best.", "", "Use kernel [3, 4]. It worked best‹1›."},
		{"stride: [0, 256]", "", "Try Stride [1, 2]."},
		{"默认权重 [5, 10]", "", "改用权重[1, 2]。已经定了‹2›。"},
		{"", "为什么输出 [2]？", "它会输出 [2]。原因见前文‹2›。"},
		{"", "Why is it padding [1,2]?", "It needs padding [1, 2]."},
		{"", "", "It has shape [3, 4]‹1›."},
		{"", "", "返回数组 [1, 2] 和 [3, 9]。"},
		{"", "", "We got [[1, 2], [3, 4], [2, 4]] and a pool of [2, 2]."},
		{"", "根据 [2] 再说说", "根据 ‹2›，已经定了。"},
		{"", "What is in source [2]?", "That is in source ‹2›."},
		{"It was padding [3].", "", "It needs padding ‹3›."},
		{"", "", "They changed its shape ‹1›. 改用数组‹2›。"},
	} {
		check := citing
		check.Question, check.Sources = c.question, []answer.Evidence{{Number: 1, Text: c.passage}, {Number: 2}, {Number: 3}, {Number: 4}}
		if got := check.Check(strings.NewReplacer("‹", "[", "›", "]").Replace(c.want)); got.Text != c.want || got.Unsent != nil {
			t.Errorf("got %q without %v, want %q", got.Text, got.Unsent, c.want)
		}
	}
}

func TestAListOfCitationsStaysOneBesideValues(t *testing.T) {
	check := citing
	check.Sources = []answer.Evidence{{Number: 1, Text: "The kernel [3, 4] is used, see [7, 8]. 来源：[5, 6]"}, {Number: 2}}
	for _, form := range []string{"It is used @.", "For that see @.", "来源：@", "改用数组@。", "It is on the list @.", "Use kernel [3, 4] @."} {
		if got := check.Check(strings.Replace(form, "@", "[1, 2]", 1)).Text; got != strings.Replace(form, "@", "‹1›‹2›", 1) {
			t.Errorf("%s became %s", form, got)
		}
	}
}
