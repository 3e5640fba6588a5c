// Package intent tells from an instruction's own words what it wants done with a text. It calls no model.
package intent

import (
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// Kind is what an answer is to the text.
type Kind int

// The kinds.
const (
	// Unknown words name no action that is listed here.
	Unknown Kind = iota
	// Change asks for the text in another form.
	Change
	// Addition asks for something beside the text, such as a summary.
	Addition
	// Question asks about the text.
	Question
)

// KeepsText is true if the answer must not take the text's place unasked.
func (k Kind) KeepsText() bool { return k == Addition || k == Question }

const (
	changes = `\b(?:re-?(?:write|word|phrase|format|structure|organi[sz]e|order|place|move|name|vise)|paraphrase|translate|convert|turn|transform|format|` +
		`polish|proofread|fix|correct|edit|improve|shorten|lengthen|expand|condense|simplify|tidy|clean|sort|merge|split|delete|change|capitali[sz]e|bold|` +
		`make (?:it|this|these|them|that|the)|put (?:it|this|these|them))\b|` +
		`改|翻译|译[成为]|翻成|[转换变做排弄]成|转[换为]|替换|整理|润色|重写|扩写|缩写|扩充|精简|简化|压缩|缩短|纠正|纠错|修正|修复|校对|优化|排序|排版|格式化|合并|拆[分成开]|删|去掉|加粗|写得`
	additions = `\b(?:explain|summari[sz]e|sum (?:\w+ )?up|recap|continue|keep (?:going|writing)|go on|carry on|describe|define|analy[sz]e|review|critique|evaluate|assess|` +
		`compare|suggest|recommend|propose|brainstorm|extract|identify|find|count|calculate|check|verify|answer|reply|respond|comment|tell|give|show|write|draft|generate|create|come up|think|quiz)\b|^(?:list|outline|name|rate)\b|` +
		`解释|讲解|讲讲|解读|说说|说明|介绍|描述|总结|概括|概述|归纳|提炼|续写|继续|接着|往下写|分析|评价|点评|评估|评论|审阅|比较|对比|建议|推荐|提取|抽取|识别|列出|列举|罗列|找|统计|计算|算一|检查|核实|判断|看看|` +
		`回答|解答|回复|告诉|举[个例一几些]|生成|起草|头脑风暴|(?:写|想|出|起|取|拟|来|给出?)(?:[0-9一两三四五六七八九十几个些篇封段首份道点]| [0-9])`
	// besideNouns decide only where no verb does: "add a title" wants one, and "shorten the title" does not.
	besideNouns = `\b(?:titles?|headlines?|summary|tl;?dr|gist|abstract|outline|key ?(?:words?|points?)|takeaways?|tags|examples?|synonyms?|antonyms?|meaning|definition|explanation|` +
		`feedback|thoughts|opinion|ideas|suggestions?|questions|pros|conclusion|ending|next|todos?|action items)\b|` +
		`标题|题目|摘要|小结|大纲|提纲|关键[词字]|要点|重点|大意|标签|例子|例句|示例|[同近反]义词|意思|含义|释义|出处|意见|看法|优缺点|利弊|结论|结尾|下一[段句步]|待办`
)

var (
	change, addition, besideNoun = textutil.Pattern(changes), textutil.Pattern(additions), textutil.Pattern(besideNouns)

	quoted   = textutil.Pattern("\"[^\"]*\"|“[^”]*”|「[^」]*」|‘[^’]*’|`[^`]*`|\\B'[^']*'\\B|\\(\\([^)]*\\)\\)")
	courtesy = textutil.Pattern(`^(?:please\b|kindly\b|help me\b|请你?|麻烦你?|帮我|帮忙|[, ])+`)
	// request is an order that is worded as a question.
	request  = textutil.Pattern(`^(?:(?:can|could|would|will) you\b|你?(?:能不能|可不可以|能否|可否|可以|能))(.*?)[吗么嘛]?[?。. ]*$`)
	question = textutil.Pattern(`\?$|^(?:what|why|how|who|whom|whose|when|where|which|is|are|was|were|does|did|should|any|do (?:i|you|we|they|these))\b|` +
		`^问|什么|为何|为啥|啥意思|怎[么样]|如何|哪|谁|多少|是否|是不是|有没有|对不对|好不好|[吗呢][。!]?$`)
	clauseEnd = textutil.Pattern(`[,;。\n]|\. |\b(?:and|then)\b|然后|并|再`)
)

// Of errs towards keeping the text: one clause that asks for something beside it decides for all.
func Of(instruction string) (kind Kind) {
	const longest = 2000 // Past this comes material that was pasted in.
	words := strings.ToLower(strings.Map(textutil.Narrow, quoted().ReplaceAllString(textutil.Cut(instruction, longest), "_")))
	for line := range strings.Lines(words) {
		kind = max(kind, ofLine(courtesy().ReplaceAllString(strings.TrimSpace(line), "")))
	}
	return kind
}

func ofLine(line string) (kind Kind) {
	if order := request().FindStringSubmatch(line); order != nil {
		if kind = ofLine(courtesy().ReplaceAllString(order[1], "")); kind != Unknown {
			return kind
		}
	}
	if question().MatchString(line) {
		return Question
	}
	for _, clause := range clauseEnd().Split(line, -1) {
		kind = max(kind, ofClause(courtesy().ReplaceAllString(clause, "")))
	}
	if kind == Unknown && besideNoun().MatchString(line) {
		return Addition
	}
	return kind
}

// ofClause goes by the main verb. That is the first, except after 把 or 将, where the object comes before it.
func ofClause(clause string) Kind {
	changing, adding := change().FindAllStringIndex(clause, -1), addition().FindAllStringIndex(clause, -1)
	switch {
	case changing == nil && adding == nil:
		return Unknown
	case adding == nil:
		return Change
	case changing == nil:
		return Addition
	}
	changeLeads := changing[0][0] <= adding[0][0]
	if strings.HasPrefix(clause, "把") || strings.HasPrefix(clause, "将") {
		changeLeads = changing[len(changing)-1][1] >= adding[len(adding)-1][1]
	}
	// In 修改建议 the change is what the suggestions are about.
	if changeLeads && !strings.HasSuffix(clause, "建议") {
		return Change
	}
	return Addition
}
