package run

import (
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var remarkLeftOut = diag.Define(diag.Info, "run.remark-left-out", "The model's own remark is left out: {text}", "已略去模型的客套话：{text}")

var (
	// opener is a whole line that only presents what follows.
	opener = textutil.Pattern(`(?i)^(?:(?:好的|当然(?:可以)?|没问题|sure|certainly|of course|okay)[,，!！。.].{0,80}[:：]|` +
		`(?:好的[,，!！。]\s*)?(?:以下|下面|这)是.{0,40}(?:[后好成]的|翻译|译文|续写|改写|润色|版本|结果|表格|总结|摘要|[你您]).{0,30}[:：]|好的[,，]\s*(?:以下|下面)是.{0,60}。|` +
		`(?:translation|translated text|译文|翻译结果|(?:翻译|译文|续写|改写|表格)如下)[:：]|` +
		`here(?:['’]s| is| are) (?:your\b|.{0,60}\b(?:\w+ed|rewritten|version|translation|table|text|summary|continuation)\b).{0,60}:)$`)
	closer = textutil.Pattern(`(?i)^(?:希望(?:这|以上|对[你您]|能)|如(?:果[你您]|需|有).*(?:告诉我|告知|随时)|let me know|i hope|hope this|feel free|would you like)`)
	// wrapping is a fence around Markdown: one that says so, or a bare one around a table.
	wrapping = textutil.Pattern("(?is)^(?:```(?:markdown|md)[ \t]*\n(.*)|```[ \t]*\n(\\|.*\\|)\\s*)\n```$")
	asksCode = textutil.Pattern("(?i)code block|fence|代码块|源码|```")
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

// bareAnswer keeps a line that may stand for one of the input's, as in a translation of "Here is the table:".
func (j *job) bareAnswer(answer, input string) string {
	text := strings.TrimSpace(answer)
	ownFirst, _, _ := strings.Cut(input, "\n")
	leadsIn := strings.ContainsRune(":：", textutil.LastRune(ownFirst)) || opener().MatchString(ownFirst)
	if first, rest, _ := strings.Cut(text, "\n"); rest != "" && opener().MatchString(strings.TrimSpace(first)) && (!leadsIn || isWrapped(rest)) {
		j.notify(remarkLeftOut.New(first))
		text = strings.TrimLeft(rest, "\n")
		answer = text
	}
	// After prose, such a line may be the end of a letter.
	if at := strings.LastIndex(text, "\n"); at > 0 && closer().MatchString(text[at+1:]) && !closer().MatchString(input[strings.LastIndex(input, "\n")+1:]) {
		if body := strings.TrimSpace(text[:at]); strings.HasSuffix(body, "```") && !strings.Contains(input, "```") || strings.HasSuffix(body, "|") && !strings.Contains(input, "|") {
			j.notify(remarkLeftOut.New(text[at+1:]))
			text, answer = body, body
		}
	}
	if inner := wrapping().FindStringSubmatch(text); inner != nil && strings.Count(text, "```") == 2 && !strings.Contains(input, "```") && !asksCode().MatchString(j.bound.Words) {
		return inner[1] + inner[2]
	}
	return answer
}

func isWrapped(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "```markdown") }
