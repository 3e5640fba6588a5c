package markdown

import (
	"slices"
	"strings"
)

type attribute struct{ name, value string }

func (a attribute) String() string { return a.name + `="` + a.value + `"` }

// readAttributes reads ` name="value"` as often as it can.
func readAttributes(text string) (list []attribute, rest string) {
	for startsWithAny(text, " ") {
		start := strings.TrimLeft(text, " ")
		afterName := strings.TrimLeftFunc(start, func(r rune) bool { return r <= 'z' && isWordRune(r) || r == '-' || r == '_' })
		quoted, named := strings.CutPrefix(afterName, `="`)
		if !named || afterName == start {
			break
		}
		value, after, closed := strings.Cut(quoted, `"`)
		if !closed {
			break
		}
		list, text = append(list, attribute{start[:len(start)-len(afterName)], value}), after
	}
	return list, strings.TrimLeft(text, " ")
}

// attributeList returns the {: name="value"} that a text starts with, if any.
func attributeList(text string) string {
	if inner, opens := strings.CutPrefix(text, "{:"); opens {
		if list, rest := readAttributes(inner); list != nil && startsWithAny(rest, "}") {
			return text[:len(text)-len(rest)+1]
		}
	}
	return ""
}

// keptAttributes writes a list again with the input's own attributes and plain styles. An id is kept once.
func (f *filter) keptAttributes(text string) string {
	list, _ := readAttributes(strings.TrimPrefix(text, "{:"))
	var kept []string
	for _, a := range list {
		switch {
		case a.name == "id" && f.usedIDs[a.value], IsOutputMark(strings.ToLower(a.name)):
		case a.isHarmless() && !strings.Contains(a.value, "}") && (a.isPlainStyle() || f.holds(a.String())):
			kept = append(kept, a.String())
			f.usedIDs[a.value] = f.usedIDs[a.value] || a.name == "id"
		case a.name != "id" && a.name != "updated":
			f.notice(attributeRefused, a.String())
		}
	}
	if kept == nil {
		return ""
	}
	return "{: " + strings.Join(kept, " ") + "}"
}

// isHarmless is asked of the input's attributes too, since text in a note can look like one without being one.
func (a attribute) isHarmless() bool {
	switch name := strings.ToLower(a.name); {
	case strings.HasSuffix(name, "style"):
		return !containsAny(strings.ToLower(a.value), "url", "image", "src", `\`, "&", "@", "<")
	case name == "data-href":
		return !strings.Contains(strings.ToLower(a.value), "script:")
	default:
		return !strings.HasPrefix(name, "on") && !strings.Contains(a.value, "<")
	}
}

func hasHarmlessAttributes(text string) bool {
	list, rest := readAttributes(text)
	return rest == "" && !slices.ContainsFunc(list, func(a attribute) bool { return !a.isHarmless() })
}

// isPlainStyle allows colours, sizes and alignment, but nothing that could cover other text.
func (a attribute) isPlainStyle() bool {
	for declaration := range strings.SplitSeq(strings.TrimRight(a.value, "; "), ";") {
		property, _, _ := strings.Cut(declaration, ":")
		if !slices.Contains([]string{"color", "background-color", "font-weight", "font-size", "text-align", "width"}, strings.TrimSpace(property)) {
			return false
		}
	}
	return a.name == "style" && isInert(a.value)
}

// The attributes that mark a block as a skill's output: the skill's id, and what tells whether the block was edited since.
const (
	SkillAttribute  = "custom-copilot-skill"
	OutputAttribute = "custom-copilot-output"
)

// IsOutputMark is true of the attributes that only the guard sets.
func IsOutputMark(name string) bool { return name == SkillAttribute || name == OutputAttribute }

// ReservedAttribute is true of a mark, and of what SiYuan keeps for itself: locks, databases, flashcards, hidden notes.
func ReservedAttribute(name string) bool {
	return strings.HasPrefix(name, "custom-sy-") || strings.HasPrefix(name, "custom-riff-") ||
		name == "custom-avs" || name == "custom-hidden" || IsOutputMark(name)
}
