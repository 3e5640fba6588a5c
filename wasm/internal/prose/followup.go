package prose

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/intent"
	"siyuan-copilot/wasm/internal/textutil"
)

// Intent is what a follow-up wants.
type Intent int

const (
	// Unclear words, such as "the deadline is Friday", leave it to the answer.
	Unclear Intent = iota
	// Question wants something said about the answer.
	Question
	// Reshape wants all of the answer in another form, of which no word need be the same.
	Reshape
	// Amend wants a part changed or removed.
	Amend
	// Extend wants a part added.
	Extend
)

var (
	quoted   = textutil.Pattern(`"[^"]*"|“[^”]*”|「[^」]*」|‘[^']*'|\x60[^\x60]*\x60`)
	clause   = textutil.Pattern(`[^,;.!?。\n]+\??`)
	courtesy = textutil.Pattern(`^(?:\s|(?:ok|okay|and|but|so|now|then|also|please|just|maybe|let's|i want you to|i'd like you to)\b|好的|那么|那就|那|然后|还有就是|另外|请你|请|麻烦你?|帮我|帮忙|给我)+`)
	// request opens an instruction that is worded as a question.
	request = textutil.Pattern(`^(?:(?:can|could|would|will) (?:you|we|it be|this be|i (?:get|have))|is it possible to|would you mind|how about|what about|why not|why don't you)\b|^你?(?:是否(?:可以|能够?)|能不能|可不可以|能否|可否|可以|能)|(?:怎么样|如何|好吗|好不好|行吗|行不行|可以吗)\??$`)
	asks    = textutil.Pattern(`^(?:wh(?:y|at|o|om|ose|ich|ere|en)|how)\b|^(?:is|are|was|were|does|did|should|has|isn't|aren't|doesn't|didn't|(?:do|have) (?:you|i|we|they))\b|` +
		`为什么|为啥|为何|凭什么|什么|啥|谁|哪|怎么|怎样|如何|多少|多久|几[个条点号天项处]\??$|是不是|是否|有没有|对不对|何时|[吗呢么]$|\?$`)
	wantsTalk = textutil.Pattern(`^(?:explain|tell me|describe|clarify|justify|compare|define|elaborate|say (?:why|more)|go deeper|more (?:details?|context|info\w*)|walk me|i don't (?:understand|get)|i wonder|thanks?|` +
		`(?:list|show|summari[sz]e)(?: me)? (?:what|why|(?:the|your|all) (?:changes|edits|differences|reasons))|(?:give|show)(?: me)? (?:\w+ ){0,3}(?:examples?|reasons?)|(?:another|one more|an|more|for) examples?)\b|` +
		`^(?:再|多|先|详细|简单|具体|展开)*(?:解释|说明|说说|说一?下|讲讲|讲一?下|讲解|告诉我|举.{0,4}例|比如|对比|比较一下|评价|分析一下|列.{0,6}(?:改动|修改|区别|理由)|(?:给|来).{0,3}例子|谢谢|多谢|我?[不没](?:太|看)?(?:懂|明白|理解))`)
	// settles marks a clause as an order, whatever question word it holds: 把“谁”改成张三, 删掉为什么那一段.
	settles  = textutil.Pattern(`^(?:把|将|删|去掉|改[成为]|换[成为]|加[上入]|补[上充]|翻译成|写[上明清]|注明|标[出明注])[^?]*[^?吗呢]$`)
	extends  = textutil.Pattern(`^(?:add|append|include|insert|mention|expand|extend|continue|go on)\b|加[上入个一点些几]|[添增追]加|补[上充一个]|漏了|继续|接着写|再[来写加列出]\S{0,2}[个条张段点些]`)
	amends   = textutil.Pattern(`^(?:change|replace|rename|swap|remove|delete|drop|omit|cut|fix|correct|update|move|merge|split|sort|reorder|keep|leave|only|assign|set|mark|bold|undo|revert|restore|don't|do not|no|without)\b|\b(?:should be|instead)\b|[把将].+[改换删去移放加]|删|去掉|移除|替换|合并|拆|排序|保留|只[要留列]|不要|别用|应该是|改回|恢复|纠正|修正|加粗|.{2}[改换][成为到]`)
	reshapes = textutil.Pattern(`^(?:make|rewrite|rephrase|reword|redo|retry|try again|again|translate|shorten|lengthen|simplify|condense|tighten|polish|format|reformat|convert|turn|put|use|(?:write|say) (?:it|this|that)|it's too|be|sound|more|less|too|in|into|as)\b|` +
		`^(?:(?:a (?:bit|little|lot)|much|even|slightly) )?(?:\w+er|formal|casual|concise|brief|more \w+|less \w+)(?: please| still| and \w+er)?\??$|` +
		`[^第这那有]一[点些]|再生成|[短长单洁细式]点|^更|^再.{1,4}[点些]|太.{1,4}了|重[写新来做]|改写|[缩扩]写|缩短|精简|简化|简[短洁]|压缩|润色|翻译|译[成为]|^[改换变转写做整].{0,3}[成为]|换[个一种]|^用|语气|口语|正式|字以?内`)
	// wholly tells 把它改成表格 from 把张三改成李四.
	wholly = textutil.Pattern(`(?:[成为]|\b(?:to|into) (?:an? )?).{0,3}(?:表格|列表|清单|段落|[中英日韩法德俄][文语]|文言|table|list|bullets?|paragraph|english|chinese)|\b(?:\w+er|formal|casual|english|chinese) version|(?:[文语]|精简|正式|简短|口语)版`)
)

// IntentOf reads a follow-up clause by clause. An order to change the answer wins over a question beside it.
func IntentOf(words string) (wanted Intent) {
	const longest = 2000 // Pasted material follows the words that matter.
	isAsked, isHinted := false, Unclear
	for _, part := range clause().FindAllString(quoted().ReplaceAllString(fold(textutil.Cut(words, longest)), "某某"), -1) {
		part = courtesy().ReplaceAllString(strings.TrimSpace(part), "")
		bare := courtesy().ReplaceAllString(strings.TrimSpace(request().ReplaceAllString(part, "")), "")
		isRequest := bare != part && !asks().MatchString(strings.TrimRight(bare, "?吗么呢"))
		change := changeIn(strings.TrimRight(bare, "?吗么呢"))
		switch {
		case wantsTalk().MatchString(bare) && !strings.HasPrefix(bare, "thank") && !strings.HasSuffix(bare, "谢"):
			isAsked = true
		case change != Unclear && (isRequest || settles().MatchString(part) || isTerse(part)):
			wanted = max(wanted, change)
		case asks().MatchString(part):
			isAsked = true
		case change != Unclear && (textutil.IsASCII(part) || orders().MatchString(part)):
			wanted = max(wanted, change)
		default:
			isHinted = max(isHinted, change)
		}
	}
	switch {
	case wanted != Unclear:
		return wanted
	case isAsked, isHinted == Unclear && onlyThanks().MatchString(fold(words)):
		return Question
	}
	return isHinted
}

var (
	// orders tells 改短一点 from 你把这句删了, which only leads up to a question.
	orders     = textutil.Pattern(`^[^你我].*[^了的过]$`)
	onlyThanks = textutil.Pattern(`^\W*(?:(?:ok|okay|great|good|好的|很好)\W*)?(?:thanks?(?: you| a lot)?|谢谢你?|多谢)[\s!.。]*$`)
	terse      = textutil.Pattern(`^(?:\w+er|(?:more|less|in) \w+|再?.{1,2}一[点些])\?$`)
)

// isTerse is true of "shorter?".
func isTerse(part string) bool {
	return terse().MatchString(part) && !asks().MatchString(strings.TrimSuffix(part, "?"))
}

func changeIn(part string) Intent {
	switch {
	case wholly().MatchString(part):
		return Reshape
	case extends().MatchString(part):
		return Extend
	case amends().MatchString(part):
		return Amend
	// 给我一些建议 is worded like 短一些.
	case reshapes().MatchString(part) && (textutil.IsASCII(part) || strings.Contains(part, "得") || strings.HasPrefix(part, "再生成") || intent.Of(part) != intent.Addition):
		return Reshape
	}
	return Unclear
}

// demurs matches an answer that only agrees or refuses.
var demurs = textutil.Pattern(`^(?:(?:ok|okay|sure|done|got it|understood|好的?|明白了?|收到|没问题)[\s,.!。]*(?:已[^:\n]{0,20})?$|(?:i'm |i am )?sorry\b|i (?:can't|cannot|am unable|'m unable)|很?抱歉|对不起|我无法)`)

// Revises reports whether the answer to a follow-up is a new version of the one before it.
func Revises(wanted Intent, before, after string) bool {
	old, now := termsOf(before), termsOf(after)
	if wanted == Question || len(now) == 0 {
		return false
	}
	shared := float64(old.shared(now))
	kept, known := shared/float64(max(len(old), 1)), shared/float64(len(now))
	switch {
	case kept >= 0.5 && known >= 0.5:
		return true
	case demurs().MatchString(fold(strings.TrimSpace(after))) && !demurs().MatchString(fold(before)), Clarifies(after) && !strings.ContainsAny(before, "?？"):
		return false
	case wanted == Amend:
		const few = 5 // terms, all of which one change may take
		return max(len(old), len(now)) <= few || known >= 0.5 && kept >= 0.15 || kept >= 0.3 && known >= 0.3
	case wanted == Extend:
		return kept >= 0.6
	}
	return wanted == Reshape
}

// Likeness is the share of their words that two answers have in common, from 0 to 1.
func Likeness(a, b string) float64 {
	x, y := termsOf(a), termsOf(b)
	return 2 * float64(x.shared(y)) / float64(max(len(x)+len(y), 1))
}

// terms are a text's words, and its pairs of Chinese characters.
type terms map[string]bool

func termsOf(text string) terms {
	found := terms{}
	if data := gjson.Parse(text); (data.IsObject() || data.IsArray()) && gjson.Valid(text) {
		found.addValues(data) // Any two answers of one schema share its keys.
	} else {
		found.add(text)
	}
	return found
}

func (t terms) addValues(data gjson.Result) {
	if !data.IsObject() && !data.IsArray() {
		t.add(data.String())
		return
	}
	data.ForEach(func(_, value gjson.Result) bool { t.addValues(value); return true })
}

func (t terms) add(text string) {
	var word []rune
	var previous rune
	for _, r := range strings.ToLower(text) + " " {
		isHan := textutil.IsHan(r)
		if !isHan && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			word = append(word, r)
		} else if len(word) > 0 {
			t[string(word)], word = true, word[:0]
		}
		if isHan && textutil.IsHan(previous) {
			t[string([]rune{previous, r})] = true
		}
		previous = r
	}
}

func (t terms) shared(other terms) (count int) {
	for term := range t {
		if other[term] {
			count++
		}
	}
	return count
}
