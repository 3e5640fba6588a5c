package retrieve

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	// longestText is the characters of a text that terms are taken from.
	longestText = 20_000
	// mostTerms bounds the time of a search, which grows with each.
	mostTerms, mostWithVariants = 44, 56
	// mostConsidered bounds those of a long passage that are looked for in titles.
	mostConsidered = 600
	// A text that is longer than a question is a passage. A word counts as two Chinese characters, and filler as none.
	placesOfQuestion = 56

	// The shares of a word that a character is, a pair with one or two light characters, and a synonym.
	characterShare, halfLightShare, lightShare, synonymShare = 0.4, 0.6, 0.3, 0.8
)

type kind int

const (
	word kind = iota
	// literal is a number, a version, or a word of a script whose endings we do not know.
	literal
	// Chinese has no spaces, so each character and each two in a row are a term.
	character
	pair
)

type term struct {
	kind kind
	text string
	stem stem
	// variantOf is the term that this one stands in for, as "wrote" does for "write".
	variantOf *term
	// share is how much of a word it is, and uses counts it in the text.
	share float64
	uses  int
	// isName is true of a word that is written with a capital.
	isName bool
	// at has the places in the text that it covers: one for a word, and one for each character.
	at []int
	// blocks counts those that hold it.
	blocks         int
	rarity, weight float64
	// family is the index of the term that it stands in for, or its own.
	family int
}

// terms is what a text is searched by.
type terms struct {
	list []*term
	// variants wait here until it is known that there is room for them.
	variants  []term
	isPassage bool
	// rarest is the weight of a word that one block holds.
	rarest float64
	places int
	// For each place: whether it is in a word, and how much it counts toward being answered.
	inWord []bool
	worth  []float64
	byText map[string]*term
}

// fold is the spelling in which texts are compared.
func fold(text string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(textutil.Narrow(r)) }, text)
}

var (
	token = textutil.Pattern(`\d+(?:[.:]\d+)+|[a-z]+\d[a-z\d]*|[a-z]\+\+|[cf]#|\d+[a-z][a-z\d]*|\d+|[\pL\pM]+`)
	// A capital says nothing at the start of an English sentence.
	capitalised = textutil.Pattern(`[^\s.!?] *\b([A-Z]\w+)`)
	address     = textutil.Pattern(`\]\([^)\s]*\)|https?://`)
)

func termsOf(text string) *terms {
	t := &terms{byText: map[string]*term{}}
	written := address().ReplaceAllString(readable(textutil.Cut(text, longestText)), " ")
	text = fold(written)
	t.read(text, true)
	if len(t.list) == 0 && !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSpace(r) }) {
		// One such word alone is what the user looks for.
		t.read(text, false)
	}
	for _, name := range capitalised().FindAllStringSubmatch(written, -1) {
		if at := slices.IndexFunc(t.list, func(one *term) bool { return one.text == fold(name[1]) }); at >= 0 {
			t.list[at].isName = true
		}
	}
	t.isPassage = t.places > placesOfQuestion
	if t.isPassage {
		t.list = slices.DeleteFunc(t.list, func(one *term) bool { return one.kind == character })
		t.keep(mostConsidered, nil)
	}
	return t
}

func (t *terms) read(text string, skipFiller bool) {
	var cuts []string
	for filler := range strings.FieldsSeq(chineseFiller) {
		if skipFiller && strings.Contains(text, filler) {
			// These two may as well end a word, as in 统一下单 and 出现在.
			cuts = append(cuts, filler, filler[:len(filler)-len(strings.TrimLeft(filler, "一现"))]+" ")
		}
	}
	var apart strings.Builder
	wasUnspaced := false
	for _, r := range strings.NewReplacer(cuts...).Replace(text) {
		if is := textutil.IsUnspaced(r); is != wasUnspaced {
			apart.WriteByte(' ')
			wasUnspaced = is
		}
		apart.WriteRune(r)
	}
	for _, text := range token().FindAllString(apart.String(), -1) {
		switch {
		case textutil.IsUnspaced(textutil.FirstRune(text)):
			t.addRun([]rune(text))
		case skipFiller && (isFiller(text) || len(text) == 1 && text > "9"):
		default:
			t.addWord(text)
		}
	}
}

func (one *term) key() string {
	if one.kind == word {
		return one.stem.start + "-" + one.stem.endings[0]
	}
	return one.text
}

func (t *terms) add(fresh term, at ...int) *term {
	key := fresh.key()
	if t.byText[key] == nil {
		t.byText[key] = &fresh
		t.list = append(t.list, &fresh)
	}
	known := t.byText[key]
	known.uses, known.at = known.uses+1, append(known.at, at...)
	return known
}

func (t *terms) addWord(text string) {
	at := []int{t.places, t.places + 1}
	t.places += len(at)
	if strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		t.add(term{kind: literal, text: text, share: min(1, 0.35*float64(len(text)))}, at...)
		return
	}
	main := t.add(term{kind: word, text: text, stem: stemOf(text), share: 1}, at...)
	if t.places > placesOfQuestion {
		return
	}
	for _, form := range otherForms(text) {
		t.variants = append(t.variants, term{kind: word, text: form, stem: stemOf(form), share: 1, variantOf: main})
	}
	for _, other := range synonymsOf(main.stem) {
		t.variants = append(t.variants, term{kind: word, text: other, stem: stemOf(other), share: synonymShare, variantOf: main})
	}
}

func (t *terms) addRun(run []rune) {
	isLight := func(i int) bool {
		return strings.ContainsRune(lightCharacters, run[i]) || unicode.Is(unicode.Hiragana, run[i])
	}
	for i := range run {
		if !isLight(i) {
			t.add(term{kind: character, text: string(run[i]), share: characterShare}, t.places+i)
		}
	}
	for i := 1; i < len(run); i++ {
		share := 1.0
		switch {
		case isLight(i-1) && isLight(i):
			share = lightShare
		case isLight(i-1) || isLight(i):
			share = halfLightShare
		}
		var others []string
		if t.places+i <= placesOfQuestion {
			others = chineseSynonymsOf(run[i-1 : min(i+2, len(run))])
		}
		if others != nil {
			share = 1
		}
		main := t.add(term{kind: pair, text: string(run[i-1 : i+1]), share: share}, t.places+i-1, t.places+i)
		for _, other := range others {
			t.variants = append(t.variants, term{kind: pair, text: other, share: synonymShare, variantOf: main})
		}
	}
	t.places += len(run)
}

func (t *terms) areTooMany() bool { return len(t.list) > mostTerms }

func (t *terms) texts() (texts []string) {
	for _, one := range t.list {
		texts = append(texts, cmp.Or(one.stem.start, one.text))
	}
	return texts
}

// keep drops all but the most telling terms: those that a text repeats, that are long, that come early, or that are in a title.
func (t *terms) keep(most int, titled []string) {
	if len(t.list) <= most {
		return
	}
	texts := t.texts()
	var kept []*term
	for _, i := range bestFirst(len(t.list), func(i int) float64 {
		one := t.list[i]
		promise := one.share * math.Sqrt(float64(one.uses)) * (1.3 - 0.3*float64(one.at[0])/float64(t.places))
		if one.kind <= literal {
			promise *= min(1.5, 0.4+0.13*float64(len(one.text)))
		}
		if slices.Contains(titled, texts[i]) {
			promise *= 2.5
		}
		return promise
	})[:most] {
		kept = append(kept, t.list[i])
	}
	t.list = kept
}

// choose settles the terms, given those that a note's title holds. A question's get their variants.
func (t *terms) choose(titled []string) {
	t.keep(mostTerms, titled)
	// A character comes before the pairs that it is in.
	sort.SliceStable(t.list, func(a, b int) bool { return t.list[a].kind < t.list[b].kind })
	for _, variant := range t.variants {
		if !t.isPassage && len(t.list) < mostWithVariants && slices.Contains(t.list, variant.variantOf) && t.byText[variant.key()] == nil {
			t.add(variant)
		}
	}
}

func (t *terms) probes() []siyuan.Probe {
	probes := make([]siyuan.Probe, len(t.list))
	for i, one := range t.list {
		probes[i].Text = one.text
		probes[i].Unspaced = one.kind >= character
		switch one.kind {
		case word:
			probes[i] = siyuan.Probe{Text: one.stem.start, Word: true}
			for _, ending := range one.stem.endings {
				probes[i].Next += ending[:min(1, len(ending))]
			}
		case pair:
			probes[i].Within = 1 + slices.IndexFunc(t.list, func(part *term) bool { return part.kind == character && strings.Contains(one.text, part.text) })
		}
	}
	return probes
}

// count is how often a folded text holds the term.
func (one *term) count(text string) (count int) {
	if one.kind >= character || one.kind == literal && !textutil.IsASCII(one.text) {
		return strings.Count(text, one.text)
	}
	start, joins := one.stem.start, func(at int) bool { return at >= 0 && at < len(text) && text[at] >= 'a' && text[at] <= 'z' }
	if one.kind == literal {
		start, joins = one.text, func(at int) bool { return at >= 0 && at < len(text) && text[at] >= '0' && text[at] <= '9' }
	}
	for from := 0; ; {
		at := strings.Index(text[from:], start)
		if at < 0 {
			return count
		}
		at += from
		from = at + len(start)
		for joins(from) {
			from++
		}
		if !joins(at-1) && (text[at:from] == one.text || one.kind == word && one.stem.matches(text[at:from])) {
			count++
		}
	}
}

// weigh gives each term its weight, from its rarity among so many blocks.
func (t *terms) weigh(blocks int) {
	// A few blocks say little of what is rare, so they are taken as a part of some more.
	const unseen = 30
	rarity := func(holding int) float64 {
		return math.Log(1 + float64(blocks+unseen-holding)/(float64(holding)+0.5))
	}
	t.rarest = rarity(1)
	for _, one := range t.list {
		one.rarity, one.family = rarity(max(1, one.blocks)), slices.Index(t.list, cmp.Or(one.variantOf, one))
		one.weight = one.share * one.rarity * (1 + math.Log(float64(one.uses))*0.5)
		if one.kind == pair && one.variantOf == nil {
			one.weight *= t.cohesion(one)
		}
		// A variant is never worth more than the word that it stands in for.
		if main := one.variantOf; main != nil {
			one.weight = min(one.weight, one.share*main.weight)
		}
	}
	t.appraise()
}

// cohesion is low for two characters that are seldom together though each is common: such a pair spans two words.
func (t *terms) cohesion(of *term) float64 {
	rarer := math.MaxInt
	for _, r := range of.text {
		if part := t.byText[string(r)]; part != nil && part.blocks > 0 {
			rarer = min(rarer, part.blocks)
		}
	}
	if rarer == math.MaxInt {
		return 1
	}
	return math.Pow(min(1, float64(of.blocks+1)/float64(rarer)*3), 0.25)
}
