package workspace

import (
	"maps"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

var addsTags = diag.Define(diag.Info, "workspace.tags", "The note gains the tags {tags}", "为笔记添加标签：{tags}")

// NewTags are those of the wanted that the held lack, in any case or width.
func NewTags(held, wanted []string) (fresh []string) {
	seen := map[string]bool{}
	for at, tag := range slices.Concat(held, wanted) {
		key := strings.ToLower(textutil.OneLine(strings.Map(textutil.Narrow, tag)))
		if at >= len(held) && !seen[key] {
			fresh = append(fresh, tag)
		}
		seen[key] = true
	}
	return fresh
}

// TagsWithout leaves out only what is spelled exactly so.
func TagsWithout(tags, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return slices.Contains(unwanted, tag) })
}

func (a attrChange) changesTags() bool { return len(a.Gained)+len(a.Lost) > 0 }

// over completes the change from the attributes as they are, so that it keeps the tags that were set since it was asked for.
func (a attrChange) over(held map[string]string) attrChange {
	if a.changesTags() {
		was := siyuan.SplitTags(held["tags"])
		others := TagsWithout(was, a.Lost)
		a.own = NewTags(others, a.Gained)
		a.Gained, a.Lost = TagsWithout(a.own, was), TagsWithout(TagsWithout(was, others), a.own)
		if a.changesTags() {
			now := map[string]string{"tags": strings.Join(append(TagsWithout(was, a.Lost), a.Gained...), ",")}
			maps.Copy(now, a.Now)
			a.Now = now
		}
	}
	a.Was = pick(held, a.Now)
	return a
}
