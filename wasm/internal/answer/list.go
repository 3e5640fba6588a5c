package answer

import "slices"

// List describes an answer that is one list of items with sources. Its fields are names of properties.
type List struct {
	Name, Source string
	// Wordings say what an item is about: its first string, and the one that restates the input.
	Wordings []string
	// Facts are the required values that come from the input, such as an owner.
	Facts []string
}

// OnlyList is nil for any other answer.
func (s *Spec) OnlyList() *List {
	if !s.Cites() || len(s.Properties()) != 1 {
		return nil
	}
	list := &List{Name: s.Properties()[0]}
	item := s.top().possible().member(list.Name).item(0)
	for _, name := range item.properties() {
		switch member := item.member(name); {
		case member.grounding() == asSource:
			list.Source = name
		case member.grounding() == asRestated, member.grounding() == asSentence:
			list.Wordings = append(list.Wordings, name)
		case member.isGrounded():
			if slices.Contains(item.collect("required"), name) {
				list.Facts = append(list.Facts, name)
			}
		case list.Wordings == nil && member.keyword("enum") == nil && slices.Contains(member.collect("type"), kindString):
			list.Wordings = []string{name}
		}
	}
	if list.Wordings == nil {
		list.Wordings, list.Facts = list.Facts, nil
	}
	if list.Source == "" || list.Wordings == nil {
		return nil
	}
	return list
}

// HasOwnTerm reports whether a text has a word of the source that the other text lacks.
func HasOwnTerm(text, other, source string) bool {
	others, sources := terms(other), terms(source)
	return slices.ContainsFunc(terms(text), func(term string) bool { return slices.Contains(sources, term) && !slices.Contains(others, term) })
}
