package model_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
)

// replyTo streams the content whole, a character at a time, and cut in two everywhere. All must come to the same.
func replyTo(t *testing.T, input, content string) outcome {
	t.Helper()
	request := asking("Work on this:\n" + input)
	request.Input = input
	whole := stream(t, newWire(modeltest.Text(content)).Client, target, request)
	runes := strings.Split(content, "")
	splits := [][]string{runes}
	for cut := range runes {
		splits = append(splits, []string{strings.Join(runes[:cut], ""), strings.Join(runes[cut:], "")})
	}
	for _, pieces := range splits {
		o := stream(t, newWire(modeltest.Text(pieces...)).Client, target, request)
		equal(t, fmt.Sprintf("%q", pieces), []string{o.shown, o.Message.Text(), o.reasoning}, []string{whole.Message.Text(), whole.shown, whole.reasoning})
	}
	return whole
}

func TestEverySpellingOfReasoningIsLeftOut(t *testing.T) {
	for _, pair := range [][2]string{
		{"<think>", "</think>"}, {"<Thinking>", "</THINKING>"}, {"<thought>", "</thought>"}, {"<reasoning>", "</reasoning>"}, {"<reason>", "</reason>"},
		{"[THINK]", "[/THINK]"}, {"◁think▷", "◁/think▷"}, {"<seed:think>", "</seed:think>"}, {"<|begin_of_thought|>", "<|end_of_thought|>"},
		{"<|channel>thought", "<channel|>"}, {"<thinking>", "</think>"}, {"", "</think>"}, {"", "</thought>"}, {"", "◁/think▷"},
		{"<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"},
		{"<|start|>assistant<|channel|>analysis<|message|>", "<|channel|>final<|message|>"},
	} {
		for _, c := range [][3]string{{"hmm", "", "A pear."}, {"\nA fruit, then.\n", "\n\n", "a pear"}, {"想一想。", "\n", "是梨。"}, {"想一想", "", "梨"}} {
			o := replyTo(t, "", pair[0]+c[0]+pair[1]+c[1]+c[2])
			equal(t, fmt.Sprint(pair, c), []string{o.shown, o.reasoning}, []string{c[2], c[0]})
		}
	}
}

func TestReasoningInItsOtherShapes(t *testing.T) {
	for _, c := range []struct{ input, content, text, notices string }{
		{"", "\n<think>\n\n</think>\n\n    code", "    code", ""},
		{"", "<think>a</think>\n<thought>b</thought><think>c</think>Hello", "Hello", ""},
		{"", "<think> hmm </think> Hello", "Hello", ""},
		{"", "<think>\nhmm\n</think>\n</think>\nHello", "Hello", ""},
		{"", "<think>Is it the </think> tag? Yes, `</think>`.\n</think>It is </think>.", "It is </think>.", ""},
		{"", "<think>\n```\nan open fence\n</think>\nHello", "Hello", ""},
		{"", "<think>hmm</think>Like this:\n<think>\nx\n</think>\ny", "Like this:\n<think>\nx\n</think>\ny", ""},
		{"", "<think>So the answer is:</think>42", "42", ""},
		{"", "<think>hmm</think>\n<answer>\nHello\n</answer>", "Hello", ""},
		{"", "<|begin_of_thought|>hmm<|end_of_thought|>\n\n<|begin_of_solution|>\n\nHello\n\n<|end_of_solution|>", "Hello", ""},
		{"", "<|channel|>final<|message|>Hello<|return|>", "Hello", ""},
		{"", "analysisThe user greets.assistantfinalHello", "Hello", ""},
		{"", "<think>never closed", "", "chat.never-closed"},
		{"", "<THOUGHT>\nThe user wants a fruit.\n\nA pear.", "", "chat.never-closed"},
		{"", "<think> the user wants a fruit, so I", "", "chat.never-closed"},
		{"", "\uFEFF<think> the user greets </think> 你好", "你好", ""},
		{"", "<think><think>hmm</think></think>Hello", "Hello", ""},
		{"", "```\nan open fence\n</think>\nHello", "Hello", ""},
		{"", "It is 5\" long.</think>\n\nHello", "Hello", "chat.taken-for-reasoning"},
		{"", "所以答案是</think>\n\n梨", "所以答案是</think>\n\n梨", "chat.kept-as-answer"},
		{"", "</think>\n\nHello", "Hello", ""},
		{"", "They ask what <think> means, and </think> too.\n</think>\n\nTags.", "Tags.", ""},
		{"", "I will greet.</think>\n\nHello", "Hello", "chat.taken-for-reasoning"},
		{"", "I will greet. </think> Hello", "Hello", "chat.taken-for-reasoning"},
		{"", `They said "hi".</think>{"a":"b"}`, `{"a":"b"}`, "chat.taken-for-reasoning"},
		{"thw end is </think> here", "Fix the typo.\n</think>\n\nthe end is </think> here", "the end is </think> here", "chat.taken-for-reasoning"},
		{"thw end is </think> here", "hmm</think>the end is </think> here", "the end is </think> here", "chat.taken-for-reasoning"},
		{"<think>thw plan</think>\nGo.", "<think>Fix the typo.</think><think>the plan</think>\nGo.", "<think>the plan</think>\nGo.", "chat.taken-for-reasoning"},
		{"<think>Plan the trip.</think>\nGo to Rome.", "<think>I must be brief.</think>About Rome.", "About Rome.", "chat.taken-for-reasoning"},
	} {
		o := replyTo(t, c.input, c.content)
		equal(t, c.content, []string{o.shown, codes(o.notices)}, []string{c.text, c.notices})
	}
}

var mentions = []string{
	"R1 ends its reasoning with the </think> tag. Everything after it is the answer.",
	"thw model ends with </think> and then answers.",
	"R1 用 </think> 标签结束推理。之后的内容都是回答。",
	"R1 用</think>结束推理，然后回答。",
	"模型先思考，遇到</think>就停下。",
	"推理结束的</think>标签之后是回答。",
	"It stops at </think>. Then it answers.",
	"It ends with </think>",
	"It ends with </think>\n\nThen it answers.",
	"Note this. </think> is the closing tag.",
	"</think> closes the reasoning.",
	"</think> 是结束标签。",
	"Tags:\n- <think>\n- </think>\n- others",
	"| Opener | Closer |\n|-|-|\n| [THINK] | [/THINK] |\n| a | b |",
	"The closer (</think>) comes last, as does \"</thought>\" elsewhere.",
	"Close it with `</think>`.",
	"```\n</think>\n```\nok",
	"Use <think> and </think>.",
	"For example:\n<think>\nhmm\n</think>\nHello",
	"<think> and </think> enclose the reasoning.",
	"<think> opens it, and it ends at </think>. Then comes the answer.",
	"<think>...</think> is how R1 marks its reasoning.",
	"<thinking> tags hold a model's reasoning.",
	"<think>标签用来包裹推理过程。",
	"<think>和</think>包裹推理过程。",
	"[Think](https://example.com) is a book.",
	"<error><reason>Too late.</reason></error>",
	`{"summary":"It ends here.</think>Then it answers","tag":"<think>"}`,
	"{\n  \"a\": \"</think>\",\n  \"b\": \"x\\n</think>\\ny\"\n}",
	"模型通过</think>区分推理与回答。",
	"Split on '</think>' and stress the **</think>** tag.",
	"1. </think>\n2. other",
	"Some tags, e.g. </think>\n\nMore.",
	"The closing tag:\n\n</think>\n\nThat is all.",
	"It looks like this:\n\n    hmm\n    </think>\n    Hello",
	"<think> 包裹推理，</think> 之后是回答。",
	"<think>-style tags are common.",
	"Done.<|end|> More",
	"<answer> is another tag, and Phi ends with <|end|>",
	"<thin",
}

func TestAnAnswerThatSpeaksOfATagIsWhole(t *testing.T) {
	for _, text := range mentions {
		equal(t, "by itself", replyTo(t, "", text).shown, text)
		equal(t, "as an echo", replyTo(t, text, text).shown, text)
		equal(t, "after reasoning", replyTo(t, text, "<think>\nLet me see.\n</think>\n\n"+text).shown, text)
	}
}

func TestAfterReasoningInAFieldATagWithinALineIsText(t *testing.T) {
	const text = "R1 writes reasoning</think>answer in one go."
	equal(t, "the answer", stream(t, newWire(modeltest.Events(modeltest.Reasoning("hm"), content(text), stop, done)).Client, target, asking("hi")).shown, text)
}

func TestTheUsersOwnTagsComeBack(t *testing.T) {
	for _, c := range [][2]string{
		{"<think>thw plan is simple</think>\nGo.", "<think>the plan is simple</think>\nGo."},
		{"<think>\nPlan the trip first.\n</think>\nGo to Rome.", "<think>\n先规划行程。\n</think>\n去罗马。"},
		{"<thought>An idea of mine, never closed", "<thought>An idea of mine, never closed"},
		{"First thw thoughts.\n</think>\nThen the answer.", "First the thoughts.\n</think>\nThen the answer."},
		{"It prints </think> and answers.", "它打印</think>然后回答。"},
		{"<think>a</think>\n<think>b</think>\nc", "<think>a</think>\n<think>b</think>\nc"},
	} {
		equal(t, c[0], replyTo(t, c[0], c[1]).shown, c[1])
	}
}

func TestReasoningIsNeverShownAsTextWhileItArrives(t *testing.T) {
	pieces := strings.Split("<thought>Let me see, a < b [1].</thought>\nA pear.", "")
	o := stream(t, newWire(modeltest.Text(pieces...)).Client, target, asking("hi"))
	equal(t, "all text that was ever shown", o.everShown, "A pear.")
}

var atoms = []string{
	"<think>", "</think>", "[THINK]", "◁/think▷", "<|end|>", "<answer>", "</answer>", "<", "\n", "\n\n", " ", "`", "```\n", "a", "B.", "中", `"`,
	key, key[:9], "<tool_call>", `{"name":"find"}`,
}

func randomText(random *rand.Rand) string {
	var text strings.Builder
	for range random.IntN(9) {
		text.WriteString(atoms[random.IntN(len(atoms))])
	}
	return text.String()
}

func TestTheCutsBetweenDeltasNeverMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 3000 {
		text := randomText(random)
		whole := stream(t, newWire(modeltest.Text(text)).Client, target, withTools("find"))
		cut := stream(t, newWire(modeltest.Text(strings.Split(text, "")...)).Client, target, withTools("find"))
		equal(t, fmt.Sprintf("%q", text), []string{cut.shown, cut.Message.Text(), cut.reasoning, code(cut.err)},
			[]string{whole.Message.Text(), whole.shown, whole.reasoning, code(whole.err)})
	}
}

func TestAnEchoIsWholeWhateverTagsItHolds(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 3000 {
		text := strings.TrimSpace(randomText(random))
		request := asking("Correct this:\n" + text)
		request.Input = text
		equal(t, "the echo", stream(t, newWire(modeltest.Text(text)).Client, target, request).Message.Text(), text)
	}
}
