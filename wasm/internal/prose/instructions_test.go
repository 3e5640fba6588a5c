package prose_test

import (
	"fmt"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/prose"
)

func TestInstructionsSayHowMuchIsAsked(t *testing.T) {
	for want, texts := range map[prose.Asking][]string{
		prose.Always: {
			"Plan a trip. Ask about dates and budget, one question at a time.", "Interview me about my week, then write it up.", "Quiz the user on the text.",
			"Offer three titles. Wait for the user's reply.", "帮用户规划旅行。每次只问一个问题。", "逐个向用户提问，弄清需求。", "给出三个选项，等待用户回复。",
		},
		prose.Sometimes: {
			"Write the agenda. If the date is missing, ask the user and wait for their answer.", "Ask clarifying questions first.", "信息不足时，先向用户确认。", "如果缺少日期，等待用户回复。",
		},
		prose.Never: {
			"Write five quiz questions. Ask one question per card.", "Write questions to ask the user in a survey.", "Translate the text.", "根据文本出 5 道选择题。", "生成用于向用户提问的问卷。",
			"Generate flashcards, one question at a time.",
		},
		prose.Unsaid: {"Sum it up. Do not ask the user anything.", "Use when the user asks for a summary.", "总结全文，不要向用户提问。", "Sum up.\n```\nInterview me\n```"},
	} {
		for _, text := range texts {
			if got := prose.AskingOf(text); got != want {
				t.Errorf("%q: %d, want %d", text, got, want)
			}
		}
	}
}

func TestAnAnswerThatTurnsToTheUser(t *testing.T) {
	work := strings.Repeat("The launch moves to July, and the budget stays as it is. ", 10) + "\n\n"
	for answer, want := range map[string]bool{
		"Who is it for?": true, "这个功能给谁用？\n\nA. 自己\nB. 团队": true, "请选择一种：\n1. 合并\n2. 保留": true, "Tell me the date of the meeting.": true,
		work + "**Which one?**\n\n- Merge\n- Keep": true, work + "Does this fit your plan? Then I go on.": true,
		work: false, work + "Would you like me to add a table?": false, work + "## Open questions\n- Who pays?\n- When?": false,
		"He asked \"why?\" and left.": false, "```\nready?\n```": false, "": false,
	} {
		if got := prose.AsksUser(answer); got != want {
			t.Errorf("%q: %v", answer, got)
		}
	}
}

func TestMentionsOfSkills(t *testing.T) {
	exists := " meeting-minutes task-aggregator writing-plans brainstorming do fill translate summarize polish 会议纪要 "
	// ! marks a sure mention, # a step's list, and < a chained step.
	for text, want := range map[string]string{
		"1. 调用meeting-minutes整理群聊里的决定 2. 调用task-aggregator清点任务 3. 写成周报":                         "meeting-minutes!#1 task-aggregator!#1",
		"1.调用summarize\n2.然后调用 `translate --to 日语` 翻译上一步的结果":                                    "summarize#1 translate#1<--to 日语",
		"## Steps\n1. Read it.\n2. **Run /polish**\n3. If it is long, use the summarize skill.": "polish#1 summarize",
		"Step 1: Use the `translate` skill.\n\nOr:\n\n1. Call writing-plans.":                   "translate!#1 writing-plans!#2",
		"第一步：调用会议纪要技能\n第二步：调用「周报」技能":                                                            "会议纪要#1 周报!#1",
		"Start with superpowers:brainstorming, then use superpowers:writing-plans.":             "brainstorming writing-plans!",
		"See `meeting-minutes`. Use the style-guide skill if available.":                        "meeting-minutes",
		"Invoke the no-such-thing skill.":                                                       "no-such-thing!",
		"1. Summarize the text, then polish and translate it.\n2. Do fill in `fill` and/do so.": "",
		"Use `fill` for the colour. Use this skill well. A well-known skill. 使用简洁的语言。":          "",
		"Do NOT invoke task-aggregator, writing-plans, or others. 不要调用 meeting-minutes。":        "",
		"Read ../writing-plans/SKILL.md and `meeting-minutes.md`. Call the get-user API.":       "",
		"```\n1. 调用meeting-minutes\n```":                                                        "",
	} {
		var got []string
		for _, m := range prose.Mentions(text) {
			if !strings.HasPrefix(text[m.Offset:], m.Name) {
				t.Errorf("%q is not at %d", m.Name, m.Offset)
			}
			shown := m.Name
			if m.Sure {
				shown += "!"
			}
			if m.Step != nil {
				shown += fmt.Sprint("#", m.Step.List, map[bool]string{true: "<"}[m.Step.Chained], m.Step.Args)
			}
			if m.Sure || strings.Contains(exists, " "+strings.ToLower(m.Name)+" ") {
				got = append(got, shown)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestADescriptionIsToldFromAShortInput(t *testing.T) {
	described := "带发言人标记的标准会议转写约12轮发言|带speaker标记的会议转写，约10轮发言|围绕预算讨论的转写，无人认领任务|含“库存尚未核对”等风险表述|一段没有标点的长文本|空|包含三个待办的会议记录|（一篇英文邮件）|" +
		"A standard meeting transcript with speaker labels, about 10 turns|meeting notes where nobody is given a task|An email that has no greeting.|Contains a risk such as \"the fix is late\"|empty input|a long article (3000 words)"
	for input := range strings.SplitSeq(described, "|") {
		if !prose.DescribesInput(input) {
			t.Errorf("%q passes for an input", input)
		}
	}
	actual := "李四明天修复支付超时。|张三：我来整理会议记录|你好|关于预算的报告已经发出|请整理这份会议记录|一段时间后系统恢复正常|苹果|王五负责整理文档|没有人反对|" +
		"hello|Send the report with the figures|Ann will write the report|The meeting is at 3|Bob: notes with typos|Their is three gate|Meeting with Bob tomorrow|What is a transcript?|A cat sat on the mat.|Ann owns the report|"
	for input := range strings.SplitSeq(actual, "|") {
		if prose.DescribesInput(input) {
			t.Errorf("%q passes for a description", input)
		}
	}
}

func BenchmarkMentions(b *testing.B) {
	for _, repeats := range []int{100, 10000} {
		text := strings.Repeat("Keep a well-known order, and use the `writing-plans` skill when the plan has many steps. ", repeats)
		b.Run(fmt.Sprint(len(text)), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				prose.Mentions(text)
			}
		})
	}
}
