package answer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

// numbering is the form of the numbers that a model points with, such as [§3].
type numbering struct {
	sign string
	// written also matches a number that a model copied without its brackets, with a label, or as a range.
	written *regexp.Regexp
}

// numberingFor repeats the sign until no number of the text's own has it, as a statute's "§3" would.
func numberingFor(text string) *numbering {
	sign := "§"
	for _, own := range ownNumbers().FindAllString(text, -1) {
		if signs := strings.TrimSpace(own[:len(own)-1]); len(signs) >= len(sign) {
			sign = signs + "§"
		}
	}
	return &numbering{sign, regexp.MustCompile(` ?(?:[\[(（【]+(?:\pL{1,7}[:：] ?)?)?` + sign + ` ?(\d+)(?:(?: ?[-–~,，、] ?§* ?\d+)*[\])）】]+)?`)}
}

var (
	ownNumbers = textutil.Pattern(`§{1,20} ?\d`)
	// pointer matches 3, "3", "[§3]", "line 3" and [3, 4], but no quotation that has a figure.
	pointer = textutil.Pattern(`^[\["#§第]*(?i:line |s)?(\d+)[^\pL]*行?"?$`)
)

func (n *numbering) mark(number int) string { return "[" + n.sign + strconv.Itoa(number) + "]" }

// numbers gives each line's number. The lines of a code block share one; a table's head, a formula and HTML have 0.
func numbers(lines []markdown.Line) []int {
	given, last := make([]int, len(lines)), 0
	for i, line := range lines {
		if line.Kind == markdown.Raw || line.Kind == markdown.Table && line.Opens {
			continue
		}
		if i == 0 || line.Index != lines[i-1].Index {
			last++
		}
		given[i] = last
	}
	return given
}

// Cites reports whether the schema asks for the source of some list's items.
func (s *Spec) Cites() bool { return s != nil && s.numbering != nil }

// Number puts a number before the words of each line, if the schema asks for sources. The Markdown keeps its structure.
func (s *Spec) Number(text string) string {
	if !s.Cites() {
		return text
	}
	lines, source := markdown.Lines(text)
	last := 0
	for i, number := range numbers(lines) {
		if number <= last {
			continue
		}
		line, mark := lines[i], s.numbering.mark(number)+" "
		if last = number; line.Kind == markdown.Code {
			mark = " " + s.numbering.mark(number)
		}
		source[line.Index] = source[line.Index][:line.At] + mark + source[line.Index][line.At:]
	}
	return strings.Join(source, "\n")
}

// NumberParts takes the parts of a numbered text, and repeats the number of a line that was cut.
func (s *Spec) NumberParts(parts []string) []string {
	last := ""
	for i := 0; s.Cites() && i < len(parts); i++ {
		if i > 0 && last != "" && !strings.HasSuffix(parts[i-1], "\n") {
			parts[i] = last + " " + strings.TrimLeft(parts[i], " ")
		}
		if marks := s.numbering.written.FindAllString(parts[i], -1); marks != nil {
			last = strings.TrimSpace(marks[len(marks)-1])
		}
	}
	return parts
}

// sourceKey names the property of an item that holds its source, or is empty.
func (s shape) sourceKey() string {
	for _, name := range s.properties() {
		if s.member(name).grounding() == asSource {
			return name
		}
	}
	return ""
}

// tidy forgives all that a small model does with a source: it becomes a whole number, or goes.
// A plain string stands for an item that has only that string and a source.
func (n *numbering) tidy(value *node, s shape) {
	if key := s.sourceKey(); key != "" {
		if names := s.properties(); value.is(kindString) && len(names) == 2 {
			text := names[0]
			if text == key {
				text = names[1]
			}
			*value = *newObject(value.named(text))
		}
		if value.is(kindObject) {
			n.tidySource(value, key)
		}
	}
	if value.is(kindString) && strings.Contains(value.text, n.sign) {
		value.text = strings.TrimSpace(n.written.ReplaceAllString(value.text, ""))
	}
	for i, child := range value.children {
		childShape, _ := s.child(value, i, "")
		n.tidy(child, childShape)
	}
}

func (n *numbering) tidySource(item *node, key string) {
	number, at := n.written.FindSubmatch(item.json()), len(item.children)
	for i, member := range item.children {
		if strings.EqualFold(member.key, key) {
			member.key, at = key, i
			if given := pointer().FindSubmatch(member.json()); given != nil {
				number = given
			}
		}
	}
	if item.remove(key); number != nil {
		whole, _ := strconv.Atoi(string(number[1]))
		item.children = slices.Insert(item.children, min(at, len(item.children)), &node{kind: kindNumber, key: key, text: strconv.Itoa(whole)})
	}
}

func (n *node) isSource() bool { return slices.Equal(n.get("grounded").texts(), []string{asSource}) }
