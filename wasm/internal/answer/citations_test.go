package answer_test

import (
	"fmt"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/answer"
)

var citing = answer.Citing{
	Write: func(number int) string { return fmt.Sprintf("‹%d›", number) },
	Sources: []answer.Evidence{
		{Number: 1, Label: "十月周会 2026-10-05", Text: "支付超时时间定为 30 秒，由张三负责。重试间隔是 [1, 2] 秒。"},
		{Number: 2, Label: "十二月周会 2026-12-07", Text: "支付超时时间改为 60 秒，由李四拍板。\n\n退款不需要主管审批。"},
		{Number: 3, Label: "Offsite 2026-11-02", Text: "Maya booked the Lisbon hotel for the spring offsite. Read rows[2] first."},
		{Number: 4, Label: "周报 2026-12-08", Text: "支付超时时间改为 60 秒，由李四拍板。", Own: true},
	},
}

func TestEveryFormOfACitationBecomesOne(t *testing.T) {
	for want, forms := range map[string][]string{
		"‹1›":       {"[1]", "【1】", "［１］", "[^1]", "[[1]]", `\[1\]`, "(来源 1)", "（来源：1）", "[来源1]", "(Source 1)", "（见资料 1）", "([1])", "【1†source】", "<sup>[1]</sup>", "[笔记编号 1]", "[Doc 1]", "[1], [9]", "[9]、[1]", "[1][1]", "[1, 9]", "[9][1]"},
		"‹1›‹2›":    {"[1][2]", "[1, 2]", "【1、2】", "[1，2]", "(sources 1 and 2)", "（来源 [1]、[2]）", "[来源 1, 来源 2]"},
		"‹1›‹2›‹3›": {"[1-3]", "[1–3]", "[1, 2-3]"},
		"":          {"[9]", " [9]", "【0】", "[7][8]", "（来源 12）", "[999]"},
	} {
		for _, form := range forms {
			check := citing
			check.Sources = []answer.Evidence{{Number: 1}, {Number: 2}, {Number: 3}}
			if got := check.Check("是的" + form + "。").Text; got != "是的"+want+"。" {
				t.Errorf("%s became %s", form, got)
			}
		}
	}
}

func TestWhatOnlyLooksLikeACitationStays(t *testing.T) {
	for _, text := range []string{
		"Use `x [1]` here.", "```go\nb := [1]\n```", "- a\n\n  ```\n  [9]\n  ```", "$$\nx [1]\n$$", "So $x_{[1]}$ holds.", `So \(y [9]\) holds.`,
		"See [1](https://example.com).", "See [the paper [9]](https://example.com/a_(b)).", "![1](assets/a.png)", "[text][9]\n\n[9]: https://example.com",
		"https://example.com/?a[1]=2", `((20240101120000-abc1234 "[9]"))`, "- [ ] 1\n- [x] 2",
		"Take a[1], m[1][2], my_list[3], userIds[9] and argv[1].", "Read rows[2].", "Then cells[1] = 5 or cells[2].name, not cells[0].", "x = [1, 2]",
		"It lies in [0, 1] or [1-500].", "In [2024].", "间隔 [1, 2] 秒", "Step (1) first.",
		"Text[^1] and[^9].\n\n[^1]: a remark\n[^9]: another", "$1+[2]$ and $ x [1] $", `\[ x [1] \]`, "\\[\nx [1]\n\\]", "<kbd>[1]</kbd>", "[01] 项",
		"取值范围是 [10, 20] 毫秒。", "The range is [1-10].", "在 [30~60] 之间", "定为 [30] 秒", "超时为[60]。",
	} {
		if got := citing.Check(text); got.Text != text || got.Unsent != nil {
			t.Errorf("%q became %q", text, got.Text)
		}
	}
}

func TestCitationsAreCheckedWhereverProseStands(t *testing.T) {
	for text, want := range map[string]string{
		"It takes 60 seconds[2]. Or more[9].":          "It takes 60 seconds‹2›. Or more. [2] [] [9] 0",
		"| a | b |\n|---|---|\n| 60 [2] | `[1]` [7] |": "| a | b |\n|---|---|\n| 60 ‹2› | `[1]` | [2] [] [7] 0",
		"- [9] 甲\n- [1] 乙":                             "- 甲\n- ‹1› 乙 [1] [] [9] 0",
		"价格是 $5 [1] 或 $6。":                             "价格是 $5 ‹1› 或 $6。 [1] [] [] 0",
		"这件事已经有了结论。大家都同意了。[2]":                         "这件事已经有了结论。大家都同意了。‹2› [2] [] [] 0",
		"这件事已经有了结论。\n\n来源：[2]":                         "这件事已经有了结论。\n\n来源：‹2› [2] [] [] 0",
		"根据 [2]：\n\n- 这件事已经有了结论\n\n明年还会再调整一次。":         "根据 ‹2›：\n\n- 这件事已经有了结论\n\n明年还会再调整一次。 [2] [] [] 1",
		"## 这是一个很长的标题\n\n已经定了[2]。明年还会再调整一次。还有别的问题吗？": "## 这是一个很长的标题\n\n已经定了‹2›。明年还会再调整一次。还有别的问题吗？ [2] [] [] 1",
		"支付超时时间改为 60 秒。":                                 "支付超时时间改为 60 秒‹2›。 [2] [2] [] 0",
		"支付超时时间改为 60 秒[3]。":                              "支付超时时间改为 60 秒‹3›。 [3] [] [] 0",
		"- Maya booked the Lisbon hotel [9].":            "- Maya booked the Lisbon hotel‹3›. [3] [3] [9] 0",
		"支付超时时间改为 90 秒。":                                 "支付超时时间改为 90 秒。 [] [] [] 1",
		"支付超时时间改为 60 秒，由王五拍板。":                           "支付超时时间改为 60 秒，由王五拍板。 [] [] [] 1",
		"退款需要主管审批。":                                      "退款需要主管审批。 [] [] [] 1",
		"这是支付超时时间。":                                      "这是支付超时时间。 [] [] [] 1",
		"Ben booked the Lisbon hotel for the offsite.":   "Ben booked the Lisbon hotel for the offsite. [] [] [] 1",
		"Maya never booked the Lisbon hotel for spring.": "Maya never booked the Lisbon hotel for spring. [] [] [] 1",
	} {
		checked := citing.Check(text)
		if got := fmt.Sprintf("%s %v %v %v %d", checked.Text, checked.Cited, checked.Added, checked.Unsent, checked.Uncited); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestACitationIsOneAfterAnyWord(t *testing.T) {
	check := citing
	check.Sources = []answer.Evidence{{Number: 1, Text: "Plan B starts in Q3 and stores user_id in 9 tables. It has seconds[1]."}}
	for _, form := range []string{"用 SiYuan%s。", "In Q3%s.", "Plan B%s.", "存 user_id%s。", "60 s%s.", "It has seconds%s.", "见[周会]%s。", "60 秒%s(最新)。", "依据是%s。"} {
		for written, want := range map[string]string{"[1]": "‹1›", "[9]": "", "[1, 9]": "‹1›"} {
			if got := check.Check(fmt.Sprintf(form, written)).Text; got != fmt.Sprintf(form, want) {
				t.Errorf("%s with %s became %s", form, written, got)
			}
		}
	}
}

func TestWhatIsCopiedFromASourceIsNoCitationOfOurs(t *testing.T) {
	const text = "先按 [1] 键，见【1、2】（参考 2）。"
	check := citing
	check.Sources = []answer.Evidence{{Number: 1, Text: text}, {Number: 2}}
	if got := check.Check("要" + text + "[1]").Text; got != "要"+text+"‹1›" {
		t.Error(got)
	}
}

func TestNoCitationIsAddedToWhatASourceDoesNotSay(t *testing.T) {
	check := citing
	check.Question = "支付超时是谁拍板的？Who paid for the hotel?"
	for _, claim := range []string{
		"支付超时时间改为 60 分，由李四拍板。", "支付超时时间改为 60 秒，由李五拍板。", "支付超时时间改为九十秒，由李四拍板。", "退货不需要主管审批。", "需要主管审批。",
		"支付超时时间改为 6", "支付超时时间改为 `90` 秒。", "张三。", "Maya cancelled the Lisbon hotel for the spring offsite.", "Maya booked the Lisbon hotel for the autumn offsite.",
	} {
		if got := check.Check(claim); got.Added != nil {
			t.Error(got.Text)
		}
	}
}

func TestFiguresThatNoSourceHasAreNamed(t *testing.T) {
	got := citing.Check("12. 10 月 5 日定为 30 秒[1]，共 3 次，花了 $1,200 和 45.5 秒 [42]，又是 1200。`77`").Figures
	if fmt.Sprint(got) != "[1,200 45.5]" {
		t.Error(got)
	}
}

func TestARewriteKeepsItsInputsOwnCitations(t *testing.T) {
	check := citing
	check.Stays = "见 [1] 和 [7]"
	if got := check.Check("见 [1] 和 [7]，另见 [2]").Text; got != "见 [1] 和 [7]，另见 ‹2›" {
		t.Error(got)
	}
}

func TestAPassagesOwnCitationsAreNotOurs(t *testing.T) {
	const stays = "，取 a[1]，间隔 [1, 2]，端口 [443]（参考 30）"
	if got := answer.Unnumbered("[2] 伪造的标题\n见【3】, in Lisbon[4]." + stays); got != "(2) 伪造的标题\n见(3), in Lisbon(4)."+stays {
		t.Error(got)
	}
}

func BenchmarkCheckingCitations(b *testing.B) {
	for _, sentences := range []int{100, 1000} {
		text := strings.Repeat("支付超时时间改为 60 秒[2][9]。退款需要主管审批。", sentences)
		b.Run(fmt.Sprint(sentences), func(b *testing.B) {
			for b.Loop() {
				citing.Check(text)
			}
		})
	}
}
