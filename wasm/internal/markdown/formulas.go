package markdown

import (
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/textutil"
)

// texActive matches entities, the commands that link or load, and those that could put such a command together.
var texActive = textutil.Pattern(`(?i)&\w+;|\\(?:@|html|(?:href|url|includegraphics|[gex]?def|(?:future)?let|global|` +
	`(?:new|renew|provide)command|csname|expandafter|noexpand|TextOrMath)(?:[^a-z]|$))`)

// tex checks a formula. SiYuan lets KaTeX load and link, decodes entities first, and shows its errors as HTML.
// TeX ignores the spaces that are added to keep HTML and Markdown out of it.
func (f *filter) tex(source string) (string, bool) {
	if containsAny(source, "`", "<span", "{:") && containsAny(source, "`", "<span", `="`) {
		return "", false // Lute would end the formula there.
	}
	if hasEntity(source) || texActive().MatchString(source) {
		return source, f.holds("$" + source)
	}
	var out strings.Builder
	// With a > to close it, a tag could also come of a group, a command or a comment after <.
	closes := strings.Contains(source, ">")
	for i := range len(source) {
		out.WriteByte(source[i])
		if rest := source[i:]; rest[0] == '<' && opensTag(rest) && rest[1] != '<' || closes && hasPrefix(rest, `<\`, "<%", "<{", "<}") ||
			hasPrefix(rest, "](", "![", "{:") ||
			endsMailAddress(rest) || rest[0] == '(' && startsWithID(strings.TrimLeft(rest[1:], " ")) {
			out.WriteByte(' ')
		}
	}
	if out.Len() > len(source) && f.holds("$"+source) && !closes {
		return source, true
	}
	return out.String(), true
}

// looksLikeTeX tells \[x\] from the escaped brackets of \[1\] and \[draft\].
func looksLikeTeX(text string) bool {
	text = strings.TrimSpace(text)
	return strings.ContainsAny(text, `\^_=+<>{*/(`) || text != "" && isLetter(text[0]) && len(text) <= 2 ||
		strings.Contains(text, "-") && strings.ContainsFunc(text, unicode.IsLower) && len(text) <= len("2x - 1")
}

// latexFormula turns \( \) and \[ \] into dollar signs.
func (s *scanner) latexFormula(opener, closer string) bool {
	source, length := s.latexSource(opener, closer)
	if length > 0 {
		s.writeFormula(length, source, opener == `\[`)
	}
	return length > 0
}

func (s *scanner) latexSource(opener, closer string) (source string, length int) {
	if !strings.HasPrefix(s.rest(), opener) {
		return "", 0
	}
	end := s.next(closer, s.at+2)
	if end == len(s.line) || s.next(opener, s.at+2) < end {
		return "", 0
	}
	source = strings.TrimSpace(s.line[s.at+2 : end])
	isWords := !looksLikeTeX(source) && (opener == `\[` || strings.ContainsFunc(source, textutil.IsHan))
	if source == "" || isWords {
		return "", 0
	}
	return source, end + 2 - s.at
}

func (s *scanner) dollar() {
	marks := len(run(s.rest()))
	end := s.at + marks
	for end < len(s.line) && (s.line[end] != '$' || s.line[end-1] == '\\') {
		end++
	}
	source, after := s.line[s.at+marks:end], s.line[min(end+marks, len(s.line)):]
	switch {
	case marks == 2 && strings.HasPrefix(s.line[end:], "$$") && strings.TrimSpace(source) != "":
		s.writeFormula(end+2-s.at, strings.TrimSpace(source), false)
	case marks == 1 && end < len(s.line) && s.isFormula(source, after):
		s.writeFormula(end+1-s.at, strings.TrimSpace(source), false)
	case marks == 1 && s.next("$", s.at+1) == len(s.line) && !strings.ContainsAny(s.line[:s.at], "$") && (!s.answer || !containsAny(s.line, `\)`, `\]`)):
		s.keep(1)
	default:
		s.escape(marks)
	}
}

// isFormula tells $x$ from the prices in "$5 and $6", "$5-$10" and "5$ or 6$", and from $HOME/$USER.
func (s *scanner) isFormula(source, after string) bool {
	trimmed := strings.TrimSpace(source)
	hasCommand := strings.ContainsAny(source, `\^_=`)
	switch {
	case trimmed == "" || strings.Contains(source, "`") || startsWithAny(after, digits):
		return false
	case s.at > 0 && startsWithAny(s.line[s.at-1:], digits), s.place == inTable && strings.Contains(source, " | "), strings.Contains(source, "**"):
		return hasCommand && trimmed == source && !startsWithAny(source, digits)
	case trimmed != source:
		return startsWithAny(source, " ") && strings.HasSuffix(source, " ") && (hasCommand || isLetter(trimmed[0]) && len(trimmed) == 1 || strings.Contains(source, "+"))
	case strings.ContainsFunc(source, func(r rune) bool { return textutil.IsHan(r) || r == '，' || r == '。' || r == '、' }):
		return hasCommand
	}
	return !startsWithAny(source[len(source)-1:], "/:;,(") && (s.place != inTable || !startsWithAny(source[len(source)-1:], "|") || source[0] == '|' || hasCommand)
}

func (s *scanner) writeFormula(length int, source string, display bool) {
	tex, ok := s.tex(source)
	switch {
	case display && s.place == inParagraph:
		s.replace(length, "\n"+source+"\n")
		s.brackets = nil
	case !ok || strings.Contains(strings.ReplaceAll(tex, `\$`, ""), "$"):
		s.notice(formulaShown, source)
		s.replace(length, asCodeElement(source))
	default:
		if s.place == inTable {
			tex = strings.NewReplacer(`\\`, `\\`, `\|`, `\Vert `, "|", `\vert `).Replace(tex)
		}
		if tex = strings.TrimSpace(tex); strings.HasSuffix(tex, `\`) {
			tex += " {}"
		}
		s.replace(length, "$"+tex+"$")
	}
}
