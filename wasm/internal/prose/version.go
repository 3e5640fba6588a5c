package prose

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/textutil"
)

// demurs matches an answer that only agrees, refuses, or finds nothing to do.
var demurs = textutil.Pattern(`^(?:(?:ok|okay|sure|done|got it|understood|好的?|明白了?|收到|没问题)[\s,.!。]*$|(?:好的?[,.!。 ]*)?我?已经?(?:[为帮][你您])?(?:[删把将按]|修改|完成)[^\n]{0,40}$|(?:i'm |i am )?sorry\b|很?抱歉|对不起)|` +
	`^[^\n]{0,30}(?:\bi(?: can't| cannot|(?: am|'m) unable)|我(?:无法|不能))|` +
	`^[^\n]{0,60}(?:\bno (?:\w+ ){0,2}(?:errors|mistakes|typos|changes)\b|\b(?:text|sentence|paragraph|this|it) is already\b|(?:无需|不需要|不用)再?(?:修改|改动|润色|翻译|调整)|(?:没有?|未)(?:发现)?.{0,5}(?:错别字|错误|语病)|(?:文[字本]|这[段句]话?|原文)已经?是)[^\n]{0,80}$`)

// Revises reports whether an answer is a new version of the text before it, by what was wanted and by the words that they share.
func Revises(wanted Intent, before, after string) bool {
	old, now := termsOf(before), termsOf(after)
	if wanted.IsQuestion() || strings.TrimSpace(after) == "" {
		return false
	}
	change := wanted.Change
	if wanted.KeepsText() {
		change = min(change, Trim)
	}
	shared := float64(old.shared(now))
	kept, known := shared/float64(max(len(old), 1)), shared/float64(max(len(now), 1))
	// A much shorter answer may be one sentence of several.
	isWhole := 3*len(now) >= 2*len(old)
	const few = 5 // terms, all of which one change may take
	isAmended := max(len(old), len(now)) <= few || isWhole && min(kept, known) >= 0.35
	switch {
	case isWhole && min(kept, known) >= 0.5:
		return true
	case demurs().MatchString(fold(strings.TrimSpace(after))) && !demurs().MatchString(fold(before)), Clarifies(after) && !strings.ContainsAny(before, "?？"):
		return false
	case change == Extend:
		return kept >= 0.8
	case change == Amend:
		return isAmended
	case change == Trim:
		return isAmended || known >= 0.5 && kept >= 0.15
	}
	return change == Reshape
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
