package prose

import (
	"slices"
	"strings"
	"sync"

	"siyuan-copilot/wasm/internal/textutil"
)

// Mention is a place where instructions may name another skill. Only the library can tell whether they do.
type Mention struct {
	Name string
	// Open is true of Chinese words that no sign ends, so that a skill's name is only how they start.
	Open bool
	// Sure is true when the words call it a skill, or call it as one: it is missed if it does not exist.
	Sure   bool
	Offset int
	// Step is set when a numbered step does nothing but call it.
	Step *Step
}

// Step is an item of a numbered list.
type Step struct {
	// List tells the text's numbered lists apart.
	List int
	// Args are the flags that follow the name.
	Args string
	// Chained is true when the step works on the result of the one before it.
	Chained bool
}

// force is how plainly a verb runs what follows it.
type force int

const (
	noVerb force = iota
	uses
	runs
	calls
)

var verbs = map[force][]string{
	calls: {"invoke", "invoking", "call", "calling", "调用"},
	runs:  {"run", "running", "execute", "运行", "执行", "交给"},
	uses:  {"use", "using", "apply", "follow", "load", "via", "使用", "用", "通过", "借助", "按", "按照"},
}

// leads are the words that a name may follow.
var leads = sync.OnceValue(func() map[string]bool {
	words := map[string]bool{}
	for _, word := range slices.Concat(verbs[calls], verbs[runs], verbs[uses], []string{"the", "skill"}) {
		words[word] = true
	}
	return words
})

// lead is what stands before a name.
type lead struct {
	verb force
	// before is the text up to the verb.
	before string
	// The marks, as in "the skill `/pack:name".
	isSkill, isQuoted, isSlashed, isPacked bool
}

// cutWord takes one of the words off the end of a text.
func cutWord(text string, words ...string) (string, bool) {
	for _, word := range words {
		if rest, ok := strings.CutSuffix(text, word); ok && (rest == "" || !isNameByte(word[0]) || !isNameByte(rest[len(rest)-1])) {
			return strings.TrimRight(rest, " "), true
		}
	}
	return text, false
}

// leadOf reads backwards, and without patterns, since every SKILL.md is read so in every scan of the library.
func leadOf(text string) (l lead) {
	const shortestPack = 8 // Less is rather a key, as in mode:fill.
	if rest, ok := strings.CutSuffix(text, ":"); ok {
		if bare := strings.TrimRight(rest, "abcdefghijklmnopqrstuvwxyz0123456789-"); len(rest)-len(bare) >= shortestPack {
			text, l.isPacked = bare, true
		}
	}
	if rest, ok := strings.CutSuffix(text, "/"); ok && (rest == "" || strings.ContainsRune(" `(\"“「:,、用行", textutil.LastRune(rest))) {
		text, l.isSlashed = rest, true
	}
	text, l.isQuoted = cutWord(text, "`", `"`, "'", "“", "「", "《", "[")
	text, l.isSkill = cutWord(strings.TrimRight(text, " "), "skill", "skill:", "子技能", "技能", "技能:")
	text, _ = cutWord(text, "the", "一下")
	for verb := calls; verb > noVerb && l.verb == noVerb; verb-- {
		if rest, ok := cutWord(text, verbs[verb]...); ok {
			text, l.verb = rest, verb
		}
	}
	l.before, l.isSkill = text, l.isSkill && (l.isQuoted || l.verb != noVerb)
	return l
}

func startsWithSkill(text string) bool {
	text = strings.TrimPrefix(strings.TrimLeft(text, "`\"'”」》] "), "这个")
	return slices.ContainsFunc([]string{"skill", "sub-skill", "技能", "子技能"}, func(word string) bool { return strings.HasPrefix(text, word) }) && !strings.HasPrefix(text, "skills")
}

var (
	// opensStep is all that may come before the verb of a step that only calls.
	opensStep   = textutil.Pattern(`^\s*(?:[^:,]{1,12}:\s*)?(?:first|then|next|finally|首?先|然后|接着|再|最后)?,?$`)
	beforeOther = textutil.Pattern(`^[\x60"'”」]?\s?(?:\(\)|(?:tool|api|function|command|script|endpoint|route|method|agent|subagent|cli|hook)s?\b|工具|接口|函数|命令|脚本|方法|服务)`)
	// endsName is what follows a name in English, where a joined word may also be an adjective.
	endsName    = textutil.Pattern(`^(?:$|[^ ]| [^a-z]| (?:to|on|for|with|and|then|first|in|over|using|from|before|after|again)\b)`)
	optional    = textutil.Pattern(`if (?:it is |it's )?(?:available|installed|present)|如果?(?:可用|有|已安装)|若有`)
	stepNumber  = textutil.Pattern(`(?i)(?:^[\s#>*-]*|[\s：:；;。])(?:(\d{1,2})(?:[.)]\s|[、．）]|\.\B)|(?:step|步骤) ?(\d{1,2})[:：.、 ]|第([一二三四五六七八九\d])步[:：，,、 ]?)`)
	flags       = textutil.Pattern(`^(?: --[a-z][\w-]*(?:[ =](?:"[^"]*"|[^\s\x60,，。;；.-][^\s\x60,，。;；.]*))?)+`)
	chained     = textutil.Pattern(`[上前]一步|第.步|步骤 ?\d|[的其述该](?:结果|输出)|[把将对](?:结果|输出)|\b(?:previous|step \d|(?:on|\w+e|polish) (?:it|that)\b|(?:the|its|that) (?:result|output|summary|draft|translation))`)
	chineseName = textutil.Pattern(`(?:调用|运行|执行|使用)\s?(?:子?技能)?\s?[\x60“「《/]?(\p{Han}{2,24})`)
)

// Mentions lists them in their order. A name in a code fence, a path or a prohibition is none.
func Mentions(instructions string) (found []Mention) {
	list, last := 0, 0
	for offset, line := range lines(instructions) {
		starts, numbers := numbered(line, last)
		for i, from := range slices.Concat([][2]int{{0, 0}}, starts) {
			end, inList := len(line), 0
			if i < len(starts) {
				end = starts[i][0]
			}
			if i > 0 {
				if numbers[i-1] != last+1 || list == 0 {
					list++
				}
				inList, last = list, numbers[i-1]
			}
			for _, m := range mentionsIn(line[from[1]:end], inList) {
				m.Offset += offset + from[1]
				found = append(found, m)
			}
		}
	}
	return found
}

// numbered finds the marks of a line's steps. Within the line they must count on, as in "1. this 2. that".
func numbered(line string, last int) (marks [][2]int, numbers []int) {
	if start := strings.TrimLeft(line, " \t#>*-"); !strings.ContainsAny(start[:min(len(start), 9)], "0123456789第") && !strings.Contains(line, "1.") && !strings.Contains(line, "1、") {
		return nil, nil
	}
	for _, at := range stepNumber().FindAllStringSubmatchIndex(line, -1) {
		number := 0
		for _, r := range line[max(at[2], at[4], at[6]):max(at[3], at[5], at[7])] {
			if r <= '9' {
				number = number*10 + int(r-'0')
			} else {
				number = strings.IndexRune("一二三四五六七八九", r)/len("一") + 1
			}
		}
		if at[0] == 0 || number == 1 && at[2] >= 0 && marks == nil || marks != nil && number == last+1 {
			marks, numbers, last = append(marks, [2]int{at[0], at[1]}), append(numbers, number), number
		}
	}
	return marks, numbers
}

func isNameByte(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || b == '-' || b == '_'
}

// mentionsIn reads one step of a list, or with list 0 any other text of one line.
func mentionsIn(text string, list int) (found []Mention) {
	add := func(start, end int, open bool) {
		if m, ok := mentionAt(text, start, end, list); ok {
			m.Open = open
			found = append(found, m)
		}
	}
	previous := ""
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isNameByte(text[end]) {
			end++
		}
		if end == start {
			continue
		}
		// Most words stand between two others, and need no closer look.
		isAmid := start > 1 && text[start-1] == ' ' && isNameByte(text[start-2]) && !leads()[strings.ToLower(previous)] &&
			!strings.ContainsAny(text[start:end], "-_") && !startsWithSkill(strings.ToLower(strings.TrimLeft(text[end:min(len(text), end+20)], "* ")))
		if !isAmid && text[start] > '9' {
			add(start, end, false)
		}
		previous, start = text[start:end], end
	}
	if strings.Contains(text, "用") || strings.Contains(text, "行") {
		for _, at := range chineseName().FindAllStringSubmatchIndex(text, -1) {
			if name, _, isMarked := strings.Cut(text[at[2]:at[3]], "技能"); name != "" {
				add(at[2], at[2]+len(name), !isMarked && !startsWithSkill(fold(text[at[3]:min(len(text), at[3]+16)])))
			}
		}
	}
	return found
}

func mentionAt(text string, start, end, list int) (m Mention, ok bool) {
	const (
		reach    = 48
		uncommon = 11 // letters, from which a word in backticks is hardly there by chance
	)
	name, rest := text[start:end], text[end:min(len(text), end+lookBack)]
	near, next := fold(text[max(0, start-reach):start]), fold(rest[:min(len(rest), 20)])
	l, isJoined := leadOf(near), strings.ContainsAny(name, "-_")
	isCode := strings.HasSuffix(near, "`") && (strings.HasPrefix(next, "`") || strings.HasPrefix(next, " --"))
	isSkill := l.isSkill || startsWithSkill(next)
	switch {
	case !l.isSlashed && strings.ContainsRune("/.@$<=", textutil.LastRune(near)), len(rest) > 1 && strings.ContainsRune("/.:=", rune(rest[0])) && isNameByte(rest[1]):
		return m, false // a path, a file, or a pack's own name
	case isSkill, l.isSlashed, l.isPacked, l.verb == calls:
	case isJoined && (l.verb != noVerb || isCode || list > 0):
	case isCode && (l.verb == runs || l.verb == uses && list > 0 || textutil.IsASCII(name) && len(name) >= uncommon):
	default:
		return m, false
	}
	before, after := leadIn(text, start), fold(rest)
	if negation().MatchString(leadOf(before).before) || beforeOther().MatchString(after) {
		return m, false
	}
	m = Mention{Name: name, Offset: start}
	isKebab := strings.Contains(name, "-") && name == strings.ToLower(name)
	isNamed := isSkill && (isKebab || l.isQuoted || l.isSlashed || l.isPacked) ||
		isKebab && (l.verb == calls && endsName().MatchString(after) || l.isPacked || l.isSlashed && list > 0)
	m.Sure = l.verb != noVerb && isNamed && !optional().MatchString(before+after)
	if list == 0 || l.verb == noVerb || start > lookBack || condition().MatchString(before+after) {
		return m, true
	}
	if opening := leadOf(fold(text[:start])).before; opensStep().MatchString(opening) && (l.verb > uses || !strings.Contains(opening, ":")) {
		m.Step = &Step{List: list, Args: strings.TrimSpace(flags().FindString(rest)), Chained: chained().MatchString(after)}
	}
	return m, true
}
