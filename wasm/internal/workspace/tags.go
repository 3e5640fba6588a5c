package workspace

import (
	"maps"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/tags"
)

var addsTags = diag.Define(diag.Info, "workspace.tags", "The note gains the tags {tags}", "为笔记添加标签：{tags}")

func (a attrChange) changesTags() bool { return len(a.Gained)+len(a.Lost) > 0 }

// over completes the change from the attributes as they are, so that it keeps the tags that were set since it was asked for.
func (a attrChange) over(held map[string]string) attrChange {
	if a.changesTags() {
		was := tags.Split(held["tags"])
		others := tags.Without(was, a.Lost)
		a.own = tags.New(others, a.Gained)
		a.Gained, a.Lost = tags.Without(a.own, was), tags.Without(tags.Without(was, others), a.own)
		if a.changesTags() {
			now := map[string]string{"tags": strings.Join(append(tags.Without(was, a.Lost), a.Gained...), ",")}
			maps.Copy(now, a.Now)
			a.Now = now
		}
	}
	a.Was = pick(held, a.Now)
	return a
}
