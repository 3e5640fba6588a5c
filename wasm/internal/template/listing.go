package template

import "github.com/mitsuhiko/minijinja/minijinja-go/v2/value"

// Listing is a list that prints as Text.
type Listing struct {
	Items []map[string]any
	Text  string
}

type listing struct {
	items []value.Value
	text  string
}

func (l Listing) value() value.Value {
	items, _ := toValue(l.Items).AsSlice()
	return value.FromObject(&listing{items, l.Text})
}

func (l *listing) GetAttr(string) value.Value   { return value.Undefined() }
func (l *listing) ObjectRepr() value.ObjectRepr { return value.ObjectReprSeq }
func (l *listing) SeqLen() int                  { return len(l.items) }
func (l *listing) String() string               { return l.text }
func (l *listing) SeqItem(index int) value.Value {
	return value.FromSlice(l.items).GetItem(value.FromInt(int64(index)))
}
