package template

import (
	"maps"
	"slices"
	"strings"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2/value"
)

// Listing is a list that prints as its entries' texts, a paragraph each. So does any part of it, in any order.
type Listing []Entry

// Entry has members, and prints as Text.
type Entry struct {
	Members map[string]any
	Text    string
}

func (l Listing) String() string {
	texts := make([]string, len(l))
	for i, item := range l {
		texts[i] = item.Text
	}
	return strings.Join(texts, "\n\n")
}

func (l Listing) value() value.Value {
	if len(l) == 0 {
		return value.FromString("") // An empty list would print its brackets.
	}
	items := make([]value.Value, len(l))
	for i := range l {
		items[i] = value.FromObject(&listed{l[i]})
	}
	return value.FromSlice(items)
}

type listed struct{ Entry }

func (e *listed) GetAttr(name string) value.Value { return toValue(e.Members).GetAttr(name) }
func (e *listed) ObjectRepr() value.ObjectRepr    { return value.ObjectReprMap }
func (e *listed) Keys() []string                  { return slices.Sorted(maps.Keys(e.Members)) }
func (e *listed) String() string                  { return e.Text }

// asListing is nil for any other value.
func asListing(v value.Value) (listing Listing) {
	items, _ := v.AsSlice()
	for _, item := range items {
		entry, ok := item.Raw().(*listed)
		if !ok {
			return nil
		}
		listing = append(listing, entry.Entry)
	}
	return listing
}
