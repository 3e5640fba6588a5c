package skill

import (
	"strings"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/textutil"
)

// word is one argument of a command line.
type word struct {
	// typed is as the user wrote it, and gap is the space before it.
	typed, gap string
	// text has lost the quotes around the word, or around the value of --name="a b".
	text string
	// quoted words are never flags. unclosed marks an opening quote that has no partner.
	quoted, unclosed bool
}

// closingQuotes is generous, since input methods and editors often pair quotes wrongly.
var closingQuotes = map[rune]string{'"': `"”`, '“': `”“"`, '”': `”“"`, '＂': `＂"`, '\'': `'’`, '‘': `’‘'`, '「': "」", '『': "』"}

// flagHead matches the start of --name=value.
var flagHead = textutil.Pattern(`^[-—–－]+[\pL\pN_-]+[=＝:：]`)

// wholeLine matches "--owner Sam --brief", all in one pair of the shell's quotes.
var wholeLine = textutil.Pattern(`^(?:--|——)[\pL\pN_-]+[\s\p{Zs}]`)

// reference matches ((id "title")) and ((title)), whose spaces and dashes part no words.
var reference = textutil.Pattern(`^\(\((?:\d{14}-[0-9a-z]{7} ["'].*?["']|[^()]+)\)\)`)

const longestReference = 1 << 10

// wordScanner cuts a typed line into words.
type wordScanner struct {
	line string
	// Once a search has run to the end of the line it is not repeated, which keeps the time linear.
	neverClosed map[rune]bool
}

func splitWords(line string) []word {
	scanner := wordScanner{line, map[rune]bool{}}
	var words []word
	for at := 0; ; {
		start := len(line) - len(trimLeft(line[at:]))
		if start == len(line) {
			return words
		}
		next := scanner.wordAt(start)
		next.gap = line[at:start]
		words, at = append(words, next), start+len(next.typed)
	}
}

func (s wordScanner) wordAt(start int) word {
	head := flagHead().FindString(s.line[start:])
	from := start + len(head)
	quote, size := utf8.DecodeRuneInString(s.line[from:])
	_, opens := closingQuotes[quote]
	if opens && !s.neverClosed[quote] {
		if inner, end := s.closeQuote(from+size, quote); end > 0 {
			if quote == '"' {
				inner = strings.ReplaceAll(inner, `\"`, `"`)
			}
			return word{typed: s.line[start:end], text: head + inner, quoted: head == ""}
		}
		s.neverClosed[quote] = true
	}
	end := from
	for end < len(s.line) && !s.breaksAt(end) {
		end = s.step(end)
	}
	typed := s.line[start:end]
	return word{typed: typed, text: typed, unclosed: opens && !strings.ContainsAny(s.line[min(from+size, end):end], closingQuotes[quote])}
}

// closeQuote finds the closing quote that ends a word, so that an apostrophe inside one does not.
func (s wordScanner) closeQuote(from int, quote rune) (inner string, end int) {
	for at := from; at < len(s.line); at = s.step(at) {
		r, size := utf8.DecodeRuneInString(s.line[at:])
		if strings.ContainsRune(closingQuotes[quote], r) && s.breaksAt(at+size) {
			escaped := quote == '"' && s.line[at-1] == '\\' && strings.Contains(s.line[at+size:], `"`)
			if !escaped {
				return s.line[from:at], at + size
			}
		}
	}
	return "", 0
}

func (s wordScanner) breaksAt(at int) bool {
	r, _ := utf8.DecodeRuneInString(s.line[at:])
	return at == len(s.line) || isBlank(r)
}

// step passes one character, or one whole {{ template }} or ((reference)).
func (s wordScanner) step(at int) int {
	if strings.HasPrefix(s.line[at:], "{{") && !s.neverClosed['{'] {
		if length := strings.Index(s.line[at:], "}}"); length >= 0 {
			return at + length + len("}}")
		}
		s.neverClosed['{'] = true
	}
	if rest := s.line[at:]; strings.HasPrefix(rest, "((") {
		if length := len(reference().FindString(rest[:min(len(rest), longestReference)])); length > 0 {
			return at + length
		}
	}
	_, size := utf8.DecodeRuneInString(s.line[at:])
	return at + size
}

// argvWords takes words that a shell has split, and rejoins a template that it cut at its spaces.
func argvWords(argv []string) []word {
	if len(argv) == 1 && wholeLine().MatchString(argv[0]) {
		return splitWords(argv[0])
	}
	var words []word
	for start, end := 0, 0; start < len(argv); start = end {
		end = start + 1
		if strings.Count(argv[start], "{{") > strings.Count(argv[start], "}}") {
			for i := end; i < len(argv) && !strings.Contains(argv[i], "{{"); i++ {
				if strings.Contains(argv[i], "}}") {
					end = i + 1
					break
				}
			}
		}
		text := strings.Join(argv[start:end], " ")
		words = append(words, word{typed: text, text: text, gap: " "})
	}
	return words
}

func joinWords(words []word) string {
	var line strings.Builder
	for i, w := range words {
		if i > 0 {
			line.WriteString(w.gap)
		}
		line.WriteString(w.typed)
	}
	return line.String()
}

func hasTemplate(text string) bool {
	_, rest, opened := strings.Cut(text, "{{")
	return opened && strings.Contains(rest, "}}")
}
