package database

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// sourceKind is that of a source column that we create. It can hold every meeting that spoke of a row.
const sourceKind = Links

// Field is a column as a skill declares it.
type Field struct {
	Key  string
	Kind Kind
	// Names are those by which a user's column is known as this one. A new column takes the first in the user's language.
	Names   []string
	Choices []Choice
	// IsSource is true of the field that links to an item's source.
	IsSource bool
	// Identifies is true of a field, such as an owner, that tells two rows with the same title apart.
	Identifies bool
}

// Choice is an option as a skill declares it.
type Choice struct {
	Key   string
	Names []string
	// Closes is true if a row with it is over and done with.
	Closes bool
}

// SourceField is the field for an item's source.
func SourceField(key string, names []string) Field {
	return Field{Key: key, Kind: sourceKind, Names: names, IsSource: true}
}

// Item is one entry of an answer. Both maps are by field key.
type Item struct {
	// Values are what the text says. Defaults fill the gaps of a new row, and never change one that exists.
	Values, Defaults map[string]string
	Source           Source
}

func (f Field) choice(value string) (Choice, bool) {
	at := slices.IndexFunc(f.Choices, func(c Choice) bool { return c.Key == value || isNamed(value, c.Names) })
	if at < 0 {
		return Choice{}, false
	}
	return f.Choices[at], true
}

func isNamed(name string, names []string) bool {
	name = fold(name)
	return name != "" && slices.ContainsFunc(names, func(other string) bool { return fold(other) == name })
}

func nameIn(chinese bool, names []string) string {
	at := slices.IndexFunc(names, func(name string) bool { return strings.ContainsFunc(name, textutil.IsHan) == chinese })
	return names[max(at, 0)]
}
