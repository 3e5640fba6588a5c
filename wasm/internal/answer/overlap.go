package answer

// An item that several parts of a long text give is listed once.

import (
	"slices"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var inSeveralParts = diag.Define(diag.Info, "output.in-several-parts",
	"Listed once, though several parts of the text gave them ({count}): {items}", "有 {count} 项在文本的多段中重复出现，只列出一次：{items}")

// overlap lets an item stand as often as any one part has it.
type overlap struct {
	// given counts by part and identity, and listed by identity.
	given, listed map[string]int
	dropped       []string
}

func newOverlap() *overlap { return &overlap{given: map[string]int{}, listed: map[string]int{}} }

// admits compares all of an item but the member that is named.
func (o *overlap) admits(item *node, part int, ignored string) bool {
	identity := item.identity(ignored)
	key := strconv.Itoa(part) + " " + identity
	if o.given[key]++; o.given[key] > o.listed[identity] {
		o.listed[identity]++
		return true
	}
	name := string(item.json())
	item.contains(func(value *node) bool {
		if !value.is(kindString) || value.isBlank() {
			return false
		}
		name = value.text
		return true
	})
	o.dropped = append(o.dropped, "“"+textutil.Cut(name, 30)+"”")
	return false
}

func (o *overlap) notices() diag.List {
	if o.dropped == nil {
		return nil
	}
	return diag.List{inSeveralParts.New(len(o.dropped), textutil.Cut(strings.Join(o.dropped, " "), 300))}
}

// identity is the same for values that differ only in the order of their members, or in leaving out an empty one.
func (n *node) identity(ignored string) string {
	if !n.is(kindObject) {
		return string(n.json())
	}
	var members []string
	for _, member := range n.children {
		if (ignored == "" || member.key != ignored) && !member.isBlank() {
			members = append(members, strconv.Quote(member.key)+":"+member.identity(""))
		}
	}
	slices.Sort(members)
	return "{" + strings.Join(members, ",") + "}"
}

// mergeLists leaves items with other sources, or none yet, to onceAcrossParts: “tomorrow” in two notes is two days.
// Bare numbers all stay, since they are counted or summed.
func mergeLists(lists []*node, sourceKey string, notices *diag.List) *node {
	merged, seen := &node{kind: kindArray}, newOverlap()
	for part, list := range lists {
		for _, item := range list.children {
			stays := item.isBlank() || item.isScalar() && !item.is(kindString) || sourceKey != "" && item.get(sourceKey) == nil
			if stays || seen.admits(item, part, "") {
				merged.children = append(merged.children, item)
			}
		}
	}
	*notices = append(*notices, seen.notices()...)
	return merged
}

// onceAcrossParts compares items as the user will see them, with their values checked and their dates counted.
func (a *anchorer) onceAcrossParts(entries []*anchored, sourceKey string) (items []*node) {
	seen := newOverlap()
	for _, entry := range entries {
		part, isPlaced := a.partOf[a.citer.number(entry.cited).text]
		if !isPlaced || seen.admits(entry.item, part, sourceKey) {
			items = append(items, entry.item)
		}
	}
	a.notices = append(a.notices, seen.notices()...)
	return items
}

// partsByNumber has the first part that holds each line of a numbered text.
func (s *Spec) partsByNumber(parts []string) map[string]int {
	partOf := map[string]int{}
	for i, part := range slices.Backward(parts) {
		for _, mark := range s.numbering.written.FindAllStringSubmatch(part, -1) {
			partOf[mark[1]] = i
		}
	}
	return partOf
}
