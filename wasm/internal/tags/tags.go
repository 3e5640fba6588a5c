// Package tags turns a model's keywords into a note's tags, and compares them with those that exist. It does no I/O.
package tags

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	longest = 64 // characters
	offered = 40
)

var (
	markup    = textutil.Pattern(`</?[A-Za-z][^<>]*>|\[\[|\]\]|[<>\x00-\x08\x{200b}\x{2060}\x{feff}]`)
	thousands = textutil.Pattern(`(\d),(\d{3})`)
	// A # that ends a word, as in C#, is part of it.
	separator = textutil.Pattern(`[,，、;；\n]|(?:^|\s)[#＃]+`)
	// styled is the markup that a note's text has when it is read, and so a keyword that was copied from it.
	styled  = textutil.Pattern("^[#＃\"'“‘「/]|^\\*.+\\*$|\\*\\*.+\\*\\*|~~|==.+==|`|\\]\\(|\\[\\[|\\(\\(|</|/$|。$")
	slashes = textutil.Pattern(`\s*/[\s/]*`)
)

// Split reads a note's attribute `tags`.
func Split(attribute string) []string {
	return strings.FieldsFunc(attribute, func(r rune) bool { return r == ',' })
}

// FitsNote is false of what can only be a tag in text: a comma would cut it in two, and SiYuan may draw HTML.
func FitsNote(tag string) bool {
	return tag != "" && !strings.ContainsAny(tag, ",<") && html.UnescapeString(tag) == tag && utf8.RuneCountInString(tag) <= longest
}

// Speller makes tags of the keywords of one text.
type Speller struct {
	text string
	// Changes has each keyword that it has spelled otherwise, with its new spelling.
	Changes []string
}

// NewSpeller takes the text as Markdown.
func NewSpeller(text string) *Speller {
	return &Speller{text: strings.ReplaceAll(html.UnescapeString(text), `\`, "") + "\n" + text}
}

// has takes either width, since Read may have widened a keyword.
func (s *Speller) has(keyword string) bool {
	return strings.Contains(s.text, keyword) || strings.Contains(s.text, strings.Map(textutil.Narrow, keyword))
}

func (s *Speller) record(keyword, tag string) {
	if change := keyword + " → " + tag; keyword != tag && !slices.Contains(s.Changes, change) {
		s.Changes = append(s.Changes, change)
	}
}

// Read keeps a keyword that the text has as it is, but for the angle brackets that no tag can hold. Others lose their markup.
func (s *Speller) Read(keywords []string) (tags []string) {
	for _, keyword := range keywords {
		keyword = strings.TrimSpace(keyword)
		read := []string{keyword}
		if strings.Contains(keyword, "<") {
			read[0] = strings.NewReplacer("<", "＜", ">", "＞").Replace(keyword)
		}
		if !s.has(keyword) || styled().MatchString(keyword) || separator().MatchString(keyword) || !isTag(read[0]) {
			read = withoutMarkup(keyword)
		}
		if len(read) == 1 && read[0] != strings.Trim(keyword, "#＃*`") {
			s.record(keyword, read[0])
		}
		tags = append(tags, read...)
	}
	return tags
}

func isTag(text string) bool {
	return FitsNote(text) && strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.So) })
}

// withoutMarkup gives several tags for a list. A slash stays, and so makes a tag below another.
func withoutMarkup(keyword string) (tags []string) {
	keyword = markup().ReplaceAllString(html.UnescapeString(keyword), "")
	keyword = thousands().ReplaceAllString(thousands().ReplaceAllString(keyword, "$1$2"), "$1$2")
	for _, piece := range separator().Split(keyword, -1) {
		if piece = strings.TrimSpace(piece); strings.Contains(keyword, "#"+piece) || strings.Contains(keyword, "＃"+piece) {
			piece = withoutClosingSign(piece)
		}
		if read := markdown.Leaves(markdown.Reader{}.Read(piece)); len(read) == 1 && read[0].IsText() {
			piece = read[0].Plain()
		}
		piece = strings.Trim(slashes().ReplaceAllString(textutil.OneLine(piece), "/"), `/ "'“”‘’「」。`)
		if isTag(piece) {
			tags = append(tags, piece)
		}
	}
	return tags
}

// withoutClosingSign leaves a # that is a language's: #C# may mean C or C#, and the second is far more often a tag.
func withoutClosingSign(piece string) string {
	if strings.EqualFold(piece, "C#") || strings.EqualFold(piece, "F#") {
		return piece
	}
	return strings.TrimSuffix(strings.TrimSuffix(piece, "#"), "＃")
}

func fold(tag string) string {
	return strings.ToLower(textutil.OneLine(strings.Map(textutil.Narrow, tag)))
}

// New are those of the wanted that the held lack, in any case or width.
func New(held, wanted []string) (fresh []string) {
	seen := map[string]bool{}
	for at, tag := range slices.Concat(held, wanted) {
		if at >= len(held) && !seen[fold(tag)] {
			fresh = append(fresh, tag)
		}
		seen[fold(tag)] = true
	}
	return fresh
}

// Without leaves out only what is spelled exactly so.
func Without(tags, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return slices.Contains(unwanted, tag) })
}

var (
	plural = textutil.Pattern(`([A-Z]{2}|[A-Za-z]{2}[a-rt-z])s$`)
	// These are no plurals of what they would be cut to.
	unlikeSingulars = []string{"news", "https", "windows", "teams", "rails", "canvas", "goods", "pandas"}
	// What is left of "stories" and "boxes" must meet "story" and "box".
	endings = strings.NewReplacer("ie\n", "y", "che\n", "ch", "she\n", "sh", "sse\n", "ss", "xe\n", "x", "\n", "")
	joiners = strings.NewReplacer(" ", "", "-", "", "_", "")
)

// key is the same for tags that differ only in case, width, the joining of words, or an English plural.
func key(tag string) string {
	tag = strings.Map(textutil.Narrow, tag)
	if strings.HasSuffix(tag, "s") && !slices.Contains(unlikeSingulars, fold(tag)) {
		tag = plural().ReplaceAllString(tag, "$1")
	}
	// A sign at either end joins nothing: __init__ is not init.
	tag = fold(tag)
	words := strings.Trim(tag, "-_")
	return endings.Replace(strings.Replace(tag, words, joiners.Replace(words), 1) + "\n")
}

func leafOf(tag string) string { return tag[strings.LastIndex(tag, "/")+1:] }

// Respell puts for each of the wanted the tag that is plainly the same: the note's own, or else one that is used elsewhere.
// A keyword that ends several tags, as 支付 does 项目/支付 and 财务/支付, is none of them. Nor is one that the text has: IP is not TCP/IP.
func (s *Speller) Respell(wanted, held, used []string) (spelled []string) {
	known := slices.Concat(held, used, wanted)
	keys, leaves := make([]string, len(known)), make([]string, len(known))
	for i, tag := range known {
		keys[i], leaves[i] = key(tag), key(leafOf(tag))
	}
	find := func(tag string, from, to int) int {
		// "redis" is cut where "REDIS" is not.
		own := key(tag)
		for at := from; at < to; at++ {
			if keys[at] == own || strings.EqualFold(known[at], tag) {
				return at
			}
		}
		if s.has(tag) {
			return -1
		}
		found := -1
		for at := from; at < to; at++ {
			if leaves[at] == own && found >= 0 && keys[at] != keys[found] {
				return -1
			} else if leaves[at] == own && found < 0 {
				found = at
			}
		}
		return found
	}
	for i, tag := range wanted {
		// The keywords before it count too, so that one answer does not add both "API" and "APIs".
		for _, stretch := range [][2]int{{0, len(held)}, {len(held), len(held) + len(used)}, {len(held) + len(used), len(held) + len(used) + i}} {
			if at := find(tag, stretch[0], stretch[1]); at >= 0 {
				tag = known[at]
				break
			}
		}
		s.record(wanted[i], tag)
		spelled = append(spelled, tag)
	}
	return spelled
}

// Offer picks the tags to show a model: those that the text names, then those of which it has a word, each in their order.
func Offer(used []string, text string) []string {
	const sample = 64 << 10
	text = joiners.Replace(fold(text[:min(len(text), sample)]))
	named := func(part string) bool {
		return len(part) > 1 && (strings.Contains(text, key(part)) || strings.Contains(text, joiners.Replace(fold(part))))
	}
	var ranks [3][]string
	for _, tag := range New(nil, used) {
		switch {
		case named(leafOf(tag)):
			ranks[0] = append(ranks[0], tag)
		case slices.ContainsFunc(strings.FieldsFunc(tag, func(r rune) bool { return strings.ContainsRune("/ -_", r) }), named):
			ranks[1] = append(ranks[1], tag)
		default:
			ranks[2] = append(ranks[2], tag)
		}
	}
	all := append(append(append([]string{}, ranks[0]...), ranks[1]...), ranks[2]...)
	return all[:min(len(all), offered)]
}
