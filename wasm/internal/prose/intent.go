package prose

import (
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// Change is what words want done to a text. The later ones let less of it stay.
type Change int

const (
	// NoChange is also for words that are not understood, such as "the deadline is Friday".
	NoChange Change = iota
	// Extend wants a part added.
	Extend
	// Amend wants a part changed.
	Amend
	// Trim wants a part removed.
	Trim
	// Reshape wants all of it in another form, of which no word need be the same.
	Reshape
)

// Intent is what an instruction or a follow-up wants. Its clauses may want several things.
type Intent struct {
	Change Change
	// Asks wants something said about the text, and Adds something made beside it, such as a summary.
	Asks, Adds bool
}

// IsQuestion is true of words that want talk and no work.
func (i Intent) IsQuestion() bool { return i == Intent{Asks: true} }

// KeepsText is true if the answer will hold more than a new version of the text.
func (i Intent) KeepsText() bool { return i.Asks || i.Adds }

const (
	forms = `(?:表格|列表|清单|段落|[中英日韩法德俄][文语]|文言|[简繁]体|\b(?:table|(?:check)?list|bullets?|paragraph|prose|english|chinese|japanese|korean|french|german|spanish)\b)`
	whole = `(?:它们?|全文|全部|原文|(?:这|那|上面|以上|选中)的?[一个些几]?[段句篇]?(?:话|文字|文本|内容|文章)?)`
	// The verbs. An English one opens its clause.
	reshapes = `^(?:re-?(?:write|word|phrase|format|structure|organi[sz]e|vise|do|try)|try again|paraphrase|translate|convert|turn|transform|format|polish|shorten|lengthen|expand|condense|simplify|tighten|` +
		`(?:make|put|say|write|change) (?:it|this|these|them|that))\b|翻译|译[成为]|翻成|[中英日汉][译翻转][中英日汉]|^(?:[把将]` + whole + `)?(?:改|换|变|转换?|写|做|弄|排|整理|列)[成为]|改得|润色|重[写来做]|重新[写生]|改写|[扩缩]写|扩充|精简|简化|压缩|缩短|改[短长]`
	trims   = `^(?:remove|delete|drop|omit|cut|keep only|only keep)\b|删|去[掉除重]|移除|只保?留|只要`
	amends  = `^(?:change|replace|rename|swap|fix|correct|proofread|improve|edit|update|move|merge|split|sort|reorder|tidy|clean|keep|leave|assign|set|mark|bold|capitali[sz]e|undo|revert|restore|use|make the|don't|do not|no|without)\b|\bshould be\b|^不[要用]|^别|改|替换|换[成为]|整理|优化|合并|拆|排[序版]|格式化|保留|应该是|恢复|纠[正错]|修[正复]|校对|加粗|标[出明注]`
	extends = `^(?:add|append|include|insert|mention|extend)\b|加[上入个一点些几]|[添增追]加|补[上充一个全]|漏了|注明|写[上明清]`
	makes   = `^(?:summari[sz]e|sum (?:\w+ )?up|recap|list|outline|name|extract|identify|count|calculate|answer|reply|respond|give|show|write|draft|generate|create|make an?|come up|brainstorm|suggest|recommend|quiz)\b|` +
		`总结|概[括述]|归纳|提[炼取]|抽取|识别|整理出|[只罗]列|列[出举一个]|统计|计算|算一|回[答复信]|解答|生成|起草|造[个句]|头脑风暴|(?:写|想|出|起|取|拟|来|给出?) ?[0-9一两三四五六七八九十几个些篇封段首份道点]`
)

var (
	quoted    = textutil.Pattern(`"[^"]*"|“[^”]*”|「[^」]*」|‘[^']*'|\B'[^']*'\B|\x60[^\x60]*\x60|\(\([^)]*\)\)`)
	sentence  = textutil.Pattern(`[^,;.!?。\n]+\??`)
	connector = textutil.Pattern(`\b(?:and|then)\b|然后|([^合])并且?|顺便`)
	courtesy  = textutil.Pattern(`^(?:\s|(?:ok|okay|and|but|so|now|then|also|please|pls|kindly|help me|just|maybe|let's|i want you to|i'd like you to)\b|好的|那么|那就|然后|另外|请你?|麻烦你?|帮我|帮忙)+`)
	// request makes an instruction of a question.
	request = textutil.Pattern(`^(?:(?:can|could|would|will) (?:you|we|it be|this be|i (?:get|have))|is it possible to|how about|what about|why not|why don't you)\b|^你?(?:是否(?:可以|能够?)|能不能|可不可以|能否|可否|可以|能)|(?:怎么样|如何|好吗|好不好|行吗|行不行|可以吗)\??$`)
	asks    = textutil.Pattern(`^(?:wh(?:y|at|o|om|ose|ich|ere|en)|how|is|are|was|were|does|did|should|has|any(?:thing)?|isn't|aren't|doesn't|didn't|(?:do|have) (?:you|i|we|they|these))\b|` +
		`^问|为何|什么|啥|谁|哪|咋|怎[么样]|如何|多少|多久|几[个条点号天项处]$|是不是|是否|有没有|对不对|好不好|何时|[吗呢么?]$`)
	talks = textutil.Pattern(`^(?:explain|tell me|describe|clarify|justify|compare|define|elaborate|analy[sz]e|critique|evaluate|assess|rate|comment|expand on|say (?:why|more)|go deeper|more (?:details?|context|info\w*)|walk me|i don't (?:understand|get)|i wonder|` +
		`(?:list|show|summari[sz]e)(?: me)? (?:what|why|(?:the|your|all) (?:changes|edits|differences|reasons))|(?:(?:give|show|another|one more|an|more|for|some|your) (?:\w+ ){0,3})?(?:examples?|reasons?|thoughts|feedback|advice|opinion|suggestions))\b|` +
		`^(?:再|多|先|详细|简单|具体|展开|给我)*(?:解[释读]|说明|说说|说一?下|讲讲|讲一?下|讲解|告诉我|举.{0,4}例|比如|对比|比较一下|评[价估]|点评|分析|列.{0,6}(?:改动|修改|区别|理由)|[给来].{0,3}例子|我?[不没](?:太|看)?(?:懂|明白|理解))|` +
		`^[^删去加补把将]*(?:建议|意见|看法)$`)
	thanks = textutil.Pattern(`^(?:[\s,.!。]|ok|okay|great|good|nice|perfect|thanks?(?: you| a lot)?|好的?|很好|不错|太[好棒]了|谢谢你?|多谢)+$`)
	// settles marks an order, whatever question word it holds: 把谁改成张三, 删掉为什么那一段.
	settles = textutil.Pattern(`^(?:把|将|删|去掉|改[成为]|换[成为]|加[上入]|补[上充]|翻译成|写[上明清]|注明|标[出明注])[^?]*[^?吗呢]$`)
	// remarks is true of 你把这句删了, which may only lead up to a question.
	remarks = textutil.Pattern(`^[你我]|[了的过]$|^(?:it's |it is )?too `)

	changeVerb = textutil.Pattern(`(` + reshapes + `)|(` + trims + `)|(` + amends + `)|` + extends)
	makeVerb   = textutil.Pattern(makes)
	continues  = textutil.Pattern(`^(?:continue|go on|carry on|keep (?:going|writing))\b|续写|继续|接着写|往下写|^再[来写加列出]\S{0,2}[个条张段点些]`)
	intoForm   = textutil.Pattern(`(?:[成为]|\b(?:to|into) (?:an? )?).{0,3}` + forms + `|\b(?:\w+er|formal|casual|english|chinese) version|(?:[文语]|精简|正式|简短|口语|更.{1,3}的)版`)
	namesPart  = textutil.Pattern(`\b(?:first|second|third|last|final) \w+|\bthe (?:title|heading|intro\w*|ending)\b|第.{1,2}[句段条行列项点]|最后一|开头|结尾|标题`)
	// manner is a change with no verb.
	manner = textutil.Pattern(`^(?:(?:a (?:bit|little|lot)|much|even|slightly|be|sound) )*(?:(?:short|long|simpl|clear|kind|nic|warm|soft|tight|plain|strong|brief|\w+i)er|formal|casual|concise|brief|again|another(?: one)?|(?:more|less) \w+)(?: please| still)?$|` +
		`^(?:(?:in|into|to|as)(?: an?)? |用)?(?:\w+ )?` + forms + `(?:形式|格式)?$|^(?:it's |it is )?too \w+$|^太.{1,4}了$|^(?:语气|写得|说得)?(?:更.{1,4}|再.{1,4}[点些]|[^第这那有哪]{1,4}一[点些]|.{0,3}[短长单洁细式俗语][点些])$|^更.{1,4}一[点些]$|换[个一种]{1,2}(?:说法|语气|风格|$)|分[点条]|口语化|字以?内$`)
	// besideHint decides where nothing asks for a change: "check it" wants a report, and "check and fix it" does not.
	besideHint = textutil.Pattern(`\b(?:check|verify|review|find|titles?|headlines?|summary|tl ?dr|gist|abstract|outline|key ?(?:words?|points?)|takeaways?|tags|synonyms?|meaning|definition|ideas|questions|pros|conclusion|todos?|action items)\b|` +
		`检查|核实|审阅|判断|看看|找|解释|分析|评价|介绍|描述|推荐|标题|题目|摘要|小结|[大提]纲|关键[词字]|[要重]点|大意|标签|例[子句]|[同近反]义词|意思|含义|出处|优缺点|结论|待办`)
)

// IntentOf reads words clause by clause, and ignores what is in quotes.
func IntentOf(words string) (wanted Intent) {
	const longest = 2000 // Pasted material follows the words that matter.
	words = strings.ReplaceAll(quoted().ReplaceAllString(fold(textutil.Cut(words, longest)), "某某"), "tl;dr", "tldr")
	remarked := NoChange
	for _, part := range sentence().FindAllString(words, -1) {
		order, isOrder := orderIn(part)
		if wanted.Asks = wanted.Asks || !isOrder; !isOrder {
			continue
		}
		for clause := range strings.SplitSeq(connector().ReplaceAllString(order, "$1,"), ",") {
			clause = plain(clause)
			one := ofClause(clause)
			if remarks().MatchString(clause) && !settles().MatchString(clause) {
				remarked, one.Change = max(remarked, min(one.Change, Trim)), NoChange
			}
			wanted = Intent{max(wanted.Change, one.Change), wanted.Asks || one.Asks, wanted.Adds || one.Adds}
		}
	}
	switch {
	case thanks().MatchString(words):
		return Intent{Asks: true}
	case !wanted.Asks:
		wanted.Change = max(wanted.Change, remarked)
	}
	wanted.Adds = wanted.Adds || wanted == Intent{} && besideHint().MatchString(words)
	return wanted
}

func plain(words string) string { return strings.TrimSpace(courtesy().ReplaceAllString(words, "")) }

// orderIn takes the wording of a request off a sentence. It is false for a real question.
func orderIn(words string) (order string, ok bool) {
	words = plain(words)
	unworded := plain(request().ReplaceAllString(words, ""))
	order = strings.TrimRight(unworded, "?吗么呢嘛吧 ")
	if !asks().MatchString(words) || settles().MatchString(words) {
		return order, true
	}
	// "shorter?" is an order, and 这样翻译可以吗 is none.
	isRequest := unworded != words && !strings.HasPrefix(order, "这") && ofClause(order) != Intent{}
	isTerse := strings.HasSuffix(words, order+"?") && manner().MatchString(order)
	return order, (isRequest || isTerse) && !asks().MatchString(order)
}

// ofClause goes by the main verb. That is the first, except after 把 or 将, where the object comes before it.
func ofClause(clause string) Intent {
	changing, making := changeVerb().FindAllStringSubmatchIndex(clause, -1), makeVerb().FindAllStringIndex(clause, -1)
	isMade := making != nil && (changing == nil || making[0][0] < changing[0][0] || making[0][0] == changing[0][0] && making[0][1] > changing[0][1])
	if making != nil && changing != nil && (strings.HasPrefix(clause, "把") || strings.HasPrefix(clause, "将")) {
		isMade = making[len(making)-1][1] > changing[len(changing)-1][1]
	}
	var change Change
	switch {
	case talks().MatchString(clause):
		return Intent{Asks: true}
	case continues().MatchString(clause):
		return Intent{Change: Extend, Adds: true}
	case intoForm().MatchString(clause) && (!isMade || strings.Contains(clause, "版") || strings.Contains(clause, "version")):
		change = Reshape
	case isMade:
		return Intent{Adds: true}
	case changing != nil:
		change = changeOf(changing[0])
	case manner().MatchString(clause) && !besideHint().MatchString(clause):
		change = Reshape
	}
	// The answer may hold only that part.
	if change == Reshape && namesPart().MatchString(clause) {
		change = Amend
	}
	return Intent{Change: change}
}

// changeOf tells which of changeVerb's groups has matched.
func changeOf(match []int) Change {
	for group, change := range []Change{Reshape, Trim, Amend} {
		if match[2*group+2] >= 0 {
			return change
		}
	}
	return Extend
}
