package prose_test

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/prose"
)

func TestAQuestionIsToldFromAnInstruction(t *testing.T) {
	questions := "给我一些建议|给点修改建议|thoughts|太好了|为什么？|为什么把“但是”改成“不过”|第二条是谁负责？|第二条谁负责|再举个例子|改了哪些地方|翻译得对吗|解释一下第二句|你把第二句删了，为什么？|能解释一下吗？|这个词是什么意思|" +
		"第二条改了吗？|列出所有修改|一共几条|谢谢|还有别的吗|这样写会不会太正式了？|能告诉我为什么删掉它吗|我没看懂|说说你的理由|展开讲讲|more details|哪一个更正式|" +
		"who owns the second one?|why|Why did you change the title|what does it mean|Explain the changes.|can you explain why you removed it?|give me another example|Is that right?|" +
		"did you remove anything|list the changes|Thanks!|tell me more|which is shorter?|You dropped a line. Why?|how would you translate the title?"
	for words := range strings.SplitSeq(questions, "|") {
		if got := prose.IntentOf(words); !got.IsQuestion() {
			t.Errorf("%q: %+v, not a question", words, got)
		}
	}
	instructions := "短一点|把张三改成李四|能短一点吗？|可以改成表格吗|改成表格怎么样？|更正式一些|翻译成英文|删掉第二条|加个例子|太长了|为什么这么长？短一点|把“为什么”改成“为何”|" +
		"只保留张三的|用英文|重写|删掉为什么那一段|谢谢，再短一点|不要用感叹号|加上谁负责|再简洁点|是否可以再短一点|来个英文版|Give me a shorter version|控制在50字以内|" +
		"translate it|shorter|kinder|Shorter?|can you make it shorter?|Could you please remove the last line?|how about in French?|change Bob to Ann|add a title|more formal please|" +
		"Thanks, now make it a table|Why so long? Cut the intro.|use bullet points|don't mention the price|rewrite it to explain what changed"
	for words := range strings.SplitSeq(instructions, "|") {
		if got := prose.IntentOf(words); got.Change == prose.NoChange {
			t.Errorf("%q: %+v, not an instruction", words, got)
		}
	}
	for _, words := range []string{"B", "第一点不对", "截止日期其实是周五", "the deadline is Friday", ""} {
		if got := prose.IntentOf(words); got != (prose.Intent{}) {
			t.Errorf("%q: %+v", words, got)
		}
	}
}

func TestWhatAnInstructionWants(t *testing.T) {
	changes := `改成表格|翻译成英文|请帮我润色一下|把总结改短一点|把“为什么”改成“为何”|能不能改成列表？|可以帮我翻译成日语吗|写得更正式|标题改成大写|按日期排序|更正式一点|加一列负责人|英文|合并这两段|检查并修正错别字|中译英|` +
		`make this a table|Translate the summary into French|can you shorten it?|replace "why?" with 'how'|fix the grammar, don't touch the title|remove the examples|as a bullet list|in French|more formal|check and fix the spelling`
	others := `续写|解释一下|把这段总结一下|起个标题|翻译并解释|写一封回信|列出要点|提取人名|举个例子|关键词|能总结一下吗|改成表格` + "\n" + `再总结一下|整理出待办|用英文写个回复|用这个词造句|检查一下|` +
		`explain how to fix this|Summarise|continue|a title|tl;dr|give me 3 examples|could you write a reply?|translate it and explain the idioms|list the risks|make a quiz|more ideas|` +
		`这是什么意思|为什么要改成这样|这样翻译对吗|这样翻译可以吗|有没有错别字|请问出自哪里|能行吗|what does this mean|Is this correct|should I rewrite this|thoughts？|any typos`
	for keeps, instructions := range map[bool]string{false: changes, true: others} {
		for words := range strings.SplitSeq(instructions, "|") {
			if got := prose.IntentOf(words); got.KeepsText() != keeps || !keeps && got.Change == prose.NoChange {
				t.Errorf("%q: %+v", words, got)
			}
		}
	}
}

func TestRevisesGoesByTheWordsAndBothAnswers(t *testing.T) {
	const before = "张三负责修复支付超时，周五之前完成。王五负责整理测试报告。"
	for _, c := range []struct {
		words, after string
		want         bool
	}{
		{"短一点", "张三修支付，王五写报告。", true},
		{"translate it", "Zhang San fixes the payment timeout by Friday.", true},
		{"把它改成英文", "Zhang San fixes the payment timeout by Friday.", true},
		{"把张三改成李四", strings.Replace(before, "张三", "李四", 1), true},
		{"删掉第一句", "王五负责整理测试报告。", true},
		{"加个例子", before + "例如，下单之后三十秒没有响应就算作超时，要写进报告里。", true},
		{"截止日期其实是周四", strings.Replace(before, "周五", "周四", 1), true},
		{"加个例子", "例如，下单之后三十秒没有响应。", false},
		{"把张三改成李四", "好的，已把张三改成李四。", false},
		{"短一点", "请问你希望缩短到多少字？", false},
		{"translate it", "Sorry, I cannot do that.", false},
		{"为什么？", before, false},
		{"再举个例子", "比如赵六负责上线。", false},
		{"赵六也在", "赵六没有被分到任务。", false},
		{"短一点", "", false},
	} {
		if got := prose.Revises(prose.IntentOf(c.words), before, c.after); got != c.want {
			t.Errorf("%s → %s: %v", c.words, c.after, got)
		}
	}
	if prose.Revises(prose.Intent{}, `{"cards":[{"front":"sun","back":"star"}]}`, `{"cards":[{"front":"moon","back":"rock"}]}`) {
		t.Error("two answers are alike by their keys")
	}
}
