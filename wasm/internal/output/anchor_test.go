package output

import (
	"encoding/json"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
)

func TestItemsAreTiedToTheirSentences(t *testing.T) {
	spec, problems := Parse(diag.WholeFile("", `{"type": "json", "schema": {
		"todos": {"type": "array", "items": {"type": "object", "properties": {
			"do": {"type": "string", "grounded": "restated"}, "who": {"type": "string", "grounded": true}, "by": {"type": "string", "grounded": "deadline"}}}},
		"risks": {"type": "array", "items": {"type": "string", "grounded": "sentence"}}}}`))
	if problems != nil {
		t.Fatal(problems)
	}
	const note = "- Dr. Lee will fix the login timeout by Friday. Sam is reviewing it.\n1. 赵敏下周二前设计海报；孙浩联系印刷厂。\n" +
		"Ann will order paper by Monday, and Bob will call the bank.\nMove the demo from tomorrow to June 18.\n> - [ ] 支付超时尚未根治。别的没事。\n孙浩明天订纸。董明明天拍照。"
	for _, c := range []struct{ name, given, want, codes string }{
		{"a paraphrase stays", `"todos":[{"do":"Review the login fix"}]`, "", ""},
		{"an invention goes", `"todos":[{"do":"paint the fence"},{"do":"购买纸张"},{"do":"..."},{"do":""}]`, `"todos":[]`, "not-in-input not-in-input not-in-input"},
		{"the fuller repeat stays", `"todos":[{"do":"call the bank","who":""},{"do":"Call the bank.","who":"Bob"},{"do":"call the bank"}]`,
			`"todos":[{"do":"Call the bank.","who":"Bob"}]`, "repeated repeated"},
		{"two owners are two items", `"todos":[{"do":"call the bank","who":"Ann"},{"do":"call the bank","who":"Bob"}]`, "", ""},
		{"a missed deadline is filled", `"todos":[{"do":"fix login timeout","by":""}]`, `"todos":[{"do":"fix login timeout","by":"by Friday"}]`, "redated"},
		{"another's deadline is replaced", `"todos":[{"do":"设计海报","by":"by Friday"}]`, `"todos":[{"do":"设计海报","by":"下周二前"}]`, "redated"},
		{"a piece is made whole", `"todos":[{"do":"设计海报","by":"周二前"}]`, `"todos":[{"do":"设计海报","by":"下周二前"}]`, ""},
		{"the next sentence has none", `"todos":[{"do":"联系印刷厂","by":""}]`, "", ""},
		{"a shared sentence settles nothing", `"todos":[{"do":"order paper","by":"Monday"},{"do":"call the bank","by":""}]`, "", ""},
		{"the model chooses among dates", `"todos":[{"do":"move the demo","by":"June 18"}]`, "", ""},
		{"a name ends where the deadline begins", `"todos":[{"do":"订纸","who":"孙浩明","by":"明天"},{"do":"拍照","who":"董明","by":"明天"}]`,
			`"todos":[{"do":"订纸","who":"孙浩","by":"明天"},{"do":"拍照","who":"董明","by":"明天"}]`, ""},
		{"a sentence loses what was added", `"risks":["支付超时尚未根治，会丢单","支付超时","客户会流失"]`, `"risks":["支付超时尚未根治。"]`, "repeated not-in-input"},
		{"a title ends no sentence", `"risks":["login timeout"]`, `"risks":["Dr. Lee will fix the login timeout by Friday."]`, ""},
	} {
		got, notices := spec.Anchor(json.RawMessage("{"+c.given+"}"), note)
		if c.want == "" {
			c.want = c.given
		}
		var codes []string
		for _, notice := range notices {
			codes = append(codes, strings.TrimPrefix(notice.Code, "output."))
		}
		if string(got) != "{"+c.want+"}" || strings.Join(codes, " ") != c.codes {
			t.Errorf("%s: got %s with %v", c.name, got, codes)
		}
	}
}
