package run

import (
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var remarkLeftOut = diag.Define(diag.Info, "run.remark-left-out", "The model's own remark is left out: {text}", "已略去模型的客套话：{text}")

const (
	assent = `(?:(?:好的|当然(?:可以)?|没问题|sure|certainly|of course|okay)[,，!！。.]\s*)?`
	tasks  = `翻译|译文|续写|改写|润色|总结|摘要|translat|summar|continu|rewrit`
)

var (
	// opener is a whole line that presents what follows as the model's work.
	opener = textutil.Pattern(`(?i)^` + assent + `(?:(?:以下|下面|这)是.{0,30}(?:(?:整理|修改|转换|调整|优化|精简|扩写)[后好]|表格|列表|版本|` + tasks + `).{0,12}[:：]|` +
		`(?:translation|translated text|译文|翻译结果|(?:表格|` + tasks + `)如下)[:：]|` +
		`here(?:['’]s| is) (?:the|an?|your) .{0,30}\b(?:revised|corrected|polished|version|table|list|text|` + tasks + `).{0,40}:)$`)
	namesTask = textutil.Pattern(`(?i)` + tasks)
	// presents and closes are wide, since the user's own such words may come back reworded or translated.
	presents = textutil.Pattern(`(?i)[:：]\s*$|如下|以下|下面|这是|\b(?:here|below|following|follows)\b`)
	closes   = textutil.Pattern(`(?i)希望|如[有需果]|告[诉知]|随时|联系|找我|\b(?:let \w+ know|hope|feel free|would you|contact|tell me)\b`)
	closer   = textutil.Pattern(`(?i)^(?:希望.*帮助|如(?:果[你您]|需|有).*(?:调整|修改|其他).*(?:告诉我|告知)|(?:let me know|feel free|would you like).*\b(?:more|else|changes|adjust\w*|further)\b|(?:i )?hope this helps)`)
	// wrapping is a fence around Markdown: one that says so, or a bare one around a table.
	wrapping = textutil.Pattern("(?is)^(?:```(?:markdown|md)[ \t]*\n(.*)|```[ \t]*\n(\\|.*\\|)\\s*)\n```$")
	asksCode = textutil.Pattern("(?i)code ?block|fence|\\b(?:source|raw|syntax)\\b|代码块|源代?码|markdown ?语法|```")
)

// withoutRemarks takes off what a chat model says around the answer to an instruction.
func (j *job) withoutRemarks(reply response) response {
	if !j.skill.Instructed || !j.answersInOwnWords() {
		return reply
	}
	if reply.parts == nil {
		reply.text = j.bareAnswer(reply.text, j.input)
		return reply
	}
	for i, part := range reply.parts {
		reply.parts[i] = j.bareAnswer(part, j.parts[i].Markdown())
	}
	reply.text = strings.Join(reply.parts, "\n\n")
	return reply
}

// bareAnswer keeps a line that may stand for one of the input's, as in a translation of "Here is the table:", and one
// that may belong to a new text, such as a letter.
func (j *job) bareAnswer(answer, input string) string {
	text, words := strings.TrimSpace(answer), j.bound.Words
	for _, turn := range j.request.Refinements {
		words += "\n" + turn.Instruction
	}
	isChange := !blank(input) && !j.thread.instructed.KeepsText() && !j.thread.aside
	ownFirst, _, _ := strings.Cut(input, "\n")
	if first, rest, _ := strings.Cut(text, "\n"); opener().MatchString(strings.TrimSpace(first)) && rest != "" {
		namesWork := isChange || namesTask().MatchString(first) && namesTask().MatchString(words)
		if namesWork && !presents().MatchString(ownFirst) || isWrapped(rest) && !strings.Contains(input, "```") {
			j.notify(remarkLeftOut.New(first))
			text = strings.TrimLeft(rest, "\n")
			answer = text
		}
	}
	// After prose, such a line may be the end of a letter.
	if at := strings.LastIndex(text, "\n"); at > 0 && isChange && closer().MatchString(text[at+1:]) && !closes().MatchString(input+words) {
		if body := strings.TrimSpace(text[:at]); strings.HasSuffix(body, "```") && !strings.Contains(input, "```") || strings.HasSuffix(body, "|") && !strings.Contains(input, "|") {
			j.notify(remarkLeftOut.New(text[at+1:]))
			text, answer = body, body
		}
	}
	if inner := wrapping().FindStringSubmatch(text); inner != nil && strings.Count(text, "```") == 2 && !strings.Contains(input, "```") && !asksCode().MatchString(words) {
		return inner[1] + inner[2]
	}
	return answer
}

func isWrapped(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "```markdown") }
