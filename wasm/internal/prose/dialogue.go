package prose

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// Asking is how much a skill's instructions have the model ask the user.
type Asking int

const (
	// Unsaid instructions do not speak of it.
	Unsaid Asking = iota
	// Never is for instructions whose product may well be a question: a quiz, a translation, a letter.
	Never
	// Sometimes is for those that ask when something is unclear, or for consent.
	Sometimes
	// Always is for those that are a dialogue.
	Always
)

const (
	someone = `(?:the user|users?|your (?:human )?partner|the (?:human|learner|student|author|writer|client)|me|them)\b`
	anyone  = `(?:用户|使用者|对方|学生|学习者|作者|我|他们|你的人类伙伴)`
)

var (
	holdsDialogue = textutil.Pattern(`\bask\w*\b[^.]{0,60}\bone (?:question )?(?:at a time|by one)|\bone question (?:at a time|per (?:message|turn|reply))|\bask (?:me|the user) (?:only |just |exactly )?one question|` +
		`\b(?:interview|quiz|grill|question) ` + someone + `|\bwait for (?:the user|the \w+er|the student|their|my|his|her)(?:'s)? (?:to )?(?:answer|repl|respon)|` +
		`\b(?:through|hold|have|start|lead|engage in) (?:an? )?(?:\w+ ){0,2}(?:dialog(?:ue)?|conversation) with ` + someone + `|\b(?:socratic|collaborative) (?:dialog|question)|` +
		`逐[一个条步](?:向` + anyone + `)?(?:提问|询问|追问|发问)|(?:每次|一次|每轮|每条消息|每回合)[只仅]?能?(?:向` + anyone + `)?(?:问|提问?|提出)` + anyone + `?[一1] ?[个道]|` +
		`等待?` + anyone + `的?(?:回答|回复|作答|答复|给出答案)|(?:采访|访谈|考考)我|(?:多轮|协作|苏格拉底式的?)(?:对话|提问|追问)(?:来|的方式|引导|帮助|,)`)
	asksUser = textutil.Pattern(`\bask(?:ing)? ` + someone + `|\bask (?:\w+ ){0,3}(?:clarifying|follow-up) questions?|\bask (?:for (?:clarification|consent|confirmation|approval|direction|these|more|the missing)|whether|before|which)\b|\bstop and ask|\bmust ask|` +
		`\b(?:confirm|check|clarify) with ` + someone + `|\bwait for [\w' ]{0,20}(?:approval|confirmation)|\buser(?:'s)? approval|askuserquestion|` +
		`(?:询问|追问|[先再请要就]问|反问)` + anyone + `|^\W*问` + anyone + `|[向跟和与]` + anyone + `(?:提问|提出|询问|确认|澄清|追问|了解)|(?:请|让|等待?)` + anyone + `(?:确认|选择|补充|提供|批准)|澄清性?问题|先提问|询问是|请求澄清|寻求澄清|征求.{0,4}同意`)
	// aboutOthers is the start of a sentence in which the questions are the product.
	aboutOthers   = textutil.Pattern(`\bquestions? (?:\w+ ){0,3}$|\b(?:generate|write|create|produce|draft|list|output|translate)\b[^,]*$|(?:生成|列出|编写|输出|设计|翻译)[^,]*$|\b(?:flash)?cards?\b|[闪张]卡|卡片`)
	makesQuestion = textutil.Pattern(`\b(?:quiz|flash ?card|faq|questionnaire|survey|translat|proofread|rewrite|rephrase|e-?mail|letter\b|(?:generate|write|create|produce|draft|list|suggest|pose|ask|give)s? [^.\n]{0,40}(?:question|message|repl[yi]|prompt|dialog))|` +
		`出题|[试习考]题|测验|问卷|闪卡|卡片|问答|翻译|译成|润色|改写|邮件|回信|话术|(?:生成|列出|提出|写|出|拟|设计)[^。\n]{0,16}(?:问题|题|问句|消息|回复|对话)`)
	askingHints = []string{"ask", "question", "wait", "interview", "quiz", "grill", "dialog", "conversation", " with ", "approval", "问", "等", "访", "考", "对话", "确认", "澄清", "请", "让", "征求", "一次", "每", "向"}
)

// AskingOf reads a skill's instructions.
func AskingOf(instructions string) Asking {
	const opening = 600 // characters, within which instructions say what they make
	asking := Unsaid
	for _, line := range lines(instructions) {
		if line = fold(line); !slices.ContainsFunc(askingHints, func(hint string) bool { return strings.Contains(line, hint) }) {
			continue
		}
		line = quoted().ReplaceAllString(line, "_") // such as the words that trigger the skill
		for level, places := range map[Asking][][]int{Always: holdsDialogue().FindAllStringIndex(line, -1), Sometimes: asksUser().FindAllStringIndex(line, -1)} {
			for _, at := range places {
				switch before := leadIn(line, at[0]); {
				case negation().MatchString(before), aboutOthers().MatchString(before):
				case condition().MatchString(before):
					asking = max(asking, Sometimes)
				default:
					asking = max(asking, level)
				}
			}
		}
	}
	if asking == Unsaid && makesQuestion().MatchString(fold(textutil.Cut(instructions, opening))) {
		return Never
	}
	return asking
}

var (
	listItem = textutil.Pattern(`^(?:[-+•|]|\(?(?:\d{1,2}|[a-f])[.):、]|(?:option|选项|方案) ?\w)`)
	toYou    = textutil.Pattern(`\b(?:you|your|shall i|should i|shall we|should we)\b|[你您]|请问`)
	invites  = textutil.Pattern(`\b(?:please (?:tell|choose|pick|select|confirm|provide|share|describe|clarify|specify|answer|reply|paste)|tell me|let me know (?:wh|how|your)|(?:choose|pick|select) (?:one|an? )|reply with|i need to (?:know|understand|ask)|(?:a few|some|these|following) (?:\w+ )?questions)|` +
		`请你?您?先?(?:告诉|告知|选择|选一|确认|提供|补充|描述|说明|回答|回复|说说)|告诉我|选一个|(?:想|需要)先?(?:了解|确认|知道)|几个问题`)
	offersMore = textutil.Pattern(`\b(?:(?:would|do) you (?:like|want|need) (?:me|any|more|further|help)|want me to|anything else|any (?:other |more )?questions|if you (?:need|have|want|would|'d))|需要我|要不要我|还有(?:什么|其他)|如[果有需].{0,20}告诉我`)
	lacksFacts = textutil.Pattern(`\b(?:(?:could|can|would) you (?:please )?(?:provide|clarify|specify|share|tell|describe|give|paste)|wh(?:at|ich)\b[^.?]{0,60}\b(?:would|do) you (?:like|want|mean|prefer|need)|do you mean|please (?:provide|clarify|specify|tell me|paste))|` +
		`请问|请你?您?先?(?:提供|告诉我|告知)|[你您](?:想|希望|需要|指的是|打算|能否?(?:提供|告诉|说))[^。\n]*\?`)
)

// brief is the size up to which an answer is taken to hold nothing but its question.
const brief = 80

// AsksUser reports whether an answer ends by turning to the user: with a question, a request to reply, or options after either.
func AsksUser(answer string) bool {
	var said []string
	for _, line := range lines(answer) {
		if line = strings.Trim(fold(line), " \t>#_"); textutil.Letters(line) != "" {
			said = append(said, line)
		}
	}
	isBrief, plain := size(answer) <= brief, 0
	for i := len(said) - 1; i >= 0 && (plain < 2 || isBrief); i-- {
		line := said[i]
		isItem, isQuestion := listItem().MatchString(line), strings.Contains(quoted().ReplaceAllString(line, ""), "?")
		switch {
		case !isBrief && offersMore().MatchString(line): // a courtesy after the work
		case isQuestion && (toYou().MatchString(line) || !isItem && strings.HasSuffix(line, "?") && (plain == 0 || isBrief)), !isItem && invites().MatchString(line):
			return true
		}
		if !isItem {
			plain++
		}
	}
	return false
}

// Clarifies reports whether an answer does nothing but ask for what the model lacks.
func Clarifies(answer string) bool {
	return size(answer) <= brief && AsksUser(answer) && lacksFacts().MatchString(fold(answer))
}
