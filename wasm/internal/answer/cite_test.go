package answer

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"siyuan-copilot/wasm/internal/markdown"
)

func TestNumbersLeaveTheMarkdownAsItIs(t *testing.T) {
	const want = "## [§1] 2026-12-07 周会\n\n1. [§2] See [1].\n   - [x] [§3] done\n\n> [!NOTE] [§4] Mind\n> [§5] 1、two\n\n" +
		"| Task | Who |\n| --- | --- |\n| [§6] a \\| b | Ann |\n\n```go [§7]\nx := 1\n\ny := 2\n```\n\n$$\nx\n$$\n\n***\n\n[§8] End"
	text := strings.TrimSpace(numberingFor("").written.ReplaceAllString(strings.Replace(want, "[§8] ", "", 1), ""))
	if got := specOf(t, sourcedMinutes).Number(text); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := specOf(t, minutes).Number(text); got != text {
		t.Errorf("a skill that asks for no source got\n%s", got)
	}
}

func TestNumbersAreUnlikeTheTextsOwn(t *testing.T) {
	const note = "Ann will amend [§2].\nBob will read §1."
	spec, _ := specOf(t, sourcedMinutes).For(nil, note)
	if got := spec.Number(note); got != "[§§1] Ann will amend [§2].\n[§§2] Bob will read §1." || !strings.Contains(spec.Instruction(), "2 for [§§2]") {
		t.Errorf("got %s\n%s", got, spec.Instruction())
	}
	if items, _ := cited(t, basisOf(note), `{"todos": [{"do": "[§§1] amend [§2]", "who": "§§1 Ann"}]}`); items[0].Do != "amend [§2]" || items[0].Who != "Ann" {
		t.Errorf("got %+v", items)
	}
}

func TestNoTraceOfANumberStaysInAValue(t *testing.T) {
	for _, written := range []string{"联系客户（§1-2）", "联系客户 [§1, 2]", "联系客户（来源：§1）", "[§ 1] 联系客户", "联系客户(§1、§2)"} {
		if items, _ := cited(t, basisOf("联系客户。\n另一行。"), `{"todos": [{"do": "`+written+`"}]}`); len(items) != 1 || items[0].Do != "联系客户" {
			t.Errorf("%s: got %+v", written, items)
		}
	}
}

func TestAQuestionTellsWhichLineAShortAnswerIsFrom(t *testing.T) {
	const cards = `{"cards": {"type": "array", "items": {"type": "object", "properties": {
		"q": {"type": "string"}, "a": {"type": "string", "grounded": "restated"}, "source": {"type": "integer", "grounded": "source"}}}}}`
	for _, c := range [][3]string{
		{"TCP 是可靠的协议。\nUDP 不保证送达。", `"q": "UDP 可靠吗？", "a": "不可靠"`, "UDP 不保证送达。"},
		{"Transformer models came in 2017.\nBERT is built on this architecture.", `"q": "BERT 基于什么架构？", "a": "Transformer"`, "BERT is built on this architecture."},
		{"Spring is short.\nCherry trees bloom then.", `"q": "樱花什么时候开？", "a": "春天"`, "Cherry trees bloom then."},
	} {
		spec, _ := specOf(t, cards).For(nil, c[0])
		basis := basisOf(c[0])
		basis.Examples = []string{`{"cards":[{"q":"橡树在什么时候开花？","a":"春天"}]}`}
		if data, _ := spec.Anchor([]byte(`{"cards": [{`+c[1]+`, "source": 2}]}`), basis); !strings.Contains(string(data), c[2]) {
			t.Errorf("got %s", data)
		}
	}
}

func TestATrackedRowMayBeNamedAsItIsThere(t *testing.T) {
	basis := basisOf("围墙推迟到下周五。")
	basis.Examples, basis.Tracked = []string{`{"todos":[{"do":"粉刷围墙"}]}`}, []string{"粉刷围墙", "更换门锁"}
	if items, _ := cited(t, basis, `{"todos": [{"do": "粉刷围墙", "by": "下周五"}, {"do": "更换门锁"}]}`); len(items) != 1 || items[0].By != "下周五" || items[0].Source.Text == "" {
		t.Errorf("got %+v", items)
	}
}

func TestAnItemGetsTheNarrowestSentence(t *testing.T) {
	basis := basisOf("# Sync\n\nThe beta is out. **Dana** will send the [quote](https://a.test) by Jan. 15. Sales may fall.\n\n" +
		"| Task | Who |\n|---|---|\n| Book a room. A big one | Lee |\n\nMaya takes care of the invoices.")
	basis.Examples = []string{`{"todos":[{"do":"paint the fence","who":"Nora","source":3}]}`}
	const quote, invoices = "Dana will send the quote by Jan. 15.", "Maya takes care of the invoices."
	for given, want := range map[string]string{
		`"todos":[{"do":"send the quote","source":2}]`:                                                                 quote,
		`"todos":[{"do":"send the quote","source":4}]`:                                                                 quote,
		`"todos":[{"do":"send the quote","source":{"line":true}}]`:                                                     quote,
		`"todos":[{"do":"book a room"}]`:                                                                               "Book a room. A big one | Lee",
		`"todos":[{"do":"mail our offer","who":"Dana","source":2}]`:                                                    quote,
		`"todos":[{"do":"handle billing","source":4}]`:                                                                 invoices,
		`"todos":[{"do":"处理发票","Source":"[§4]"}]`:                                                                      invoices,
		`"todos":[{"do":"handle billing","source":[4,2]}]`:                                                             invoices,
		`"todos":[{"do":"handle billing [§4]"}]`:                                                                       invoices,
		`"todos":[{"do":"handle billing","source":"due in 4 days"}]`:                                                   "",
		`"todos":[{"do":"handle billing"},{"do":"处理发票","source":5},{"do":"","source":4}]`:                              "",
		`"todos":[{"do":"Paint the fence.","source":4},{"do":"paint fence","source":2}]`:                               "",
		`"risks":["Sales may fall"]`:                                                                                   "Sales may fall.",
		`"risks":["[§2] Sales may fall",{"text":"Sales may fall.","source":1}]`:                                        "Sales may fall.",
		`"todos":[{"do":"send the quote","source":1},{"do":"book a room","source":1},{"do":"hire a band","source":1}]`: quote + "Book a room. A big one | Lee",
	} {
		items, _ := cited(t, basis, "{"+given+"}")
		got := ""
		for _, item := range items {
			got += item.Source.Text
			if item.Source.Text == "" || item.Source.ID != "" || strings.Contains(item.Do+item.Text, "§") {
				t.Errorf("%s: got %+v", given, item)
			}
		}
		if got != want {
			t.Errorf("%s: got %q", given, got)
		}
	}
}

func TestAnotherLanguageThatWasAskedForNeedsNoNumber(t *testing.T) {
	basis := basisOf("Mitochondria make ATP.")
	basis.Asked = true
	if items, codes := cited(t, basis, `{"todos": [{"do": "细胞的能量来源"}, {"do": "hire a band"}]}`); len(items) != 1 || codes != "not-in-input" {
		t.Errorf("got %+v with %q", items, codes)
	}
}

func TestLinesFindTheirBlocksInAnExport(t *testing.T) {
	lines, _ := markdown.Lines("# Title\n\n- same\n- Ask about the price list[^1] today\n- same\n\n| A |\n|---|\n| row |\n\nEmbedded words\n\nEnd\nof it\n\n[^1]: Elsewhere")
	blocks := []Block{
		{"a", "same"}, {"b", `Ask about the ((20260101000000-aaaaaaa "price list")) today`}, {"c", "same"},
		{"d", "| A |\n| --- |\n| row |"}, {"e", "{{select 1}}"}, {"f", "End\nof it"},
	}
	if got := fmt.Sprintf("%q", blockIDs(lines, blocks)); got != `["" "a" "b" "c" "d" "d" "e" "f" "f" ""]` {
		t.Error(got)
	}
}

func TestALayoutShowsASourceAsAReference(t *testing.T) {
	const source = `"source":{"id":"20260101000000-aaaaaaa","text":"a"}`
	data := json.RawMessage(`{"todos":[{"do":"a",` + source + `},{"do":"b","source":{"id":"","text":"b*c*"}}],"risks":[{"text":"r",` + source + `}]}`)
	spec := specOf(t, sourcedMinutes)
	for prompt, want := range map[string]string{
		"":                  "| a |  |  | REF |\n| b |  |  | b\\*c\\* |\n\n**risks**\n\n- r REF",
		"- [DO] · [SOURCE]": "- a · REF\n",
	} {
		if got := spec.Layout(data, prompt); !strings.Contains(got, strings.ReplaceAll(want, "REF", `((20260101000000-aaaaaaa "↗"))`)) {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestAPropertyIsAskedForOnlyWhenItsVariableHasAValue(t *testing.T) {
	spec := specOf(t, `{"title": {"type": "string"}, "status": {"enum": ["open"], "when": "to"}}`)
	const example = `{"title":"a","status":"open"}`
	for _, to := range []any{nil, "", " ", false, []string{}, "Tasks", true, 0} {
		vars, want := map[string]any{"to": to}, fmt.Sprint(to) == "Tasks" || fmt.Sprint(to) == "true" || fmt.Sprint(to) == "0"
		asked, err := spec.For(vars, "")
		if err != nil {
			t.Fatal(err)
		}
		_, err = asked.Read(`{"title": "a"}`)
		for _, text := range []string{string(asked.Schema()), asked.Instruction(), spec.Example(example, vars)} {
			if strings.Contains(text, "status") != want || strings.Contains(text, "when") || (err != nil) != want {
				t.Errorf("%#v: got %s, %v", to, text, err)
			}
		}
	}
}

func TestAnyTextCanBeNumberedAndCited(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n\n", "\n  ", "- ", "1. ", "1、", "[ ] ", "> ", "[!TIP]", "## ", "|", "\n|---|\n", "```", "$$", "<div>", "**", "\t", "：", "。", ". ",
		"Ann", "send it", "周五", "写文档", "负责人", "§1", " ",
	})
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 30).Draw(r, "text"), "")
		spec, _ := specOf(t, sourcedMinutes).For(nil, text)
		mark := `\[` + spec.numbering.sign + `\d+\]`
		if got := regexp.MustCompile(`(?m)`+mark+` | `+mark+`$`).ReplaceAllString(spec.Number(text), ""); got != text {
			r.Fatalf("without its numbers it is %q", got)
		}
		basis := basisOf(text)
		basis.Blocks = []Block{{"a", text[len(text)/2:]}, {"b", text}}
		cited(t, basis, `{"todos": [{"do": "写文档", "who": "Ann", "by": "周五", "source": 2}, {"do": "other", "who": "Ann", "source": 1}], "risks": ["send it"]}`)
	})
}
