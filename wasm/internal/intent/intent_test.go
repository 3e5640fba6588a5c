package intent_test

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/intent"
)

func TestWhatAnInstructionWants(t *testing.T) {
	for want, instructions := range map[intent.Kind]string{
		intent.Change: `改成表格|翻译成英文|请帮我润色一下|把总结改短一点|把“为什么”改成“为何”|能不能改成列表？|可以帮我翻译成日语吗|写得更正式|标题改成大写|按日期排序|` +
			`make this a table|Translate the summary into French|can you shorten it?|replace "why?" with 'how'|fix the grammar, don't touch the title|remove the examples`,
		intent.Addition: `续写|解释一下|把这段总结一下|起个标题|加个标题|翻译并解释|给点修改建议|写一封回信|列出要点|提取人名|举个例子|关键词|能总结一下吗|改成表格` + "\n" + `再总结一下|` +
			`explain how to fix this|Summarise|continue|a title|tl;dr|give me 3 examples|could you write a reply?|translate it and explain the idioms|list the risks`,
		intent.Question: `这是什么意思|为什么要改成这样|这样翻译对吗|有没有错别字|请问出自哪里|能行吗|what does this mean|Is this correct|should I rewrite this|thoughts？`,
		intent.Unknown:  `更正式一点|加一列负责人|英文|as a bullet list|in French|more formal|`,
	} {
		for instruction := range strings.SplitSeq(instructions, "|") {
			if got := intent.Of(instruction); got != want {
				t.Errorf("%q is kind %d, not %d", instruction, got, want)
			}
		}
	}
}
