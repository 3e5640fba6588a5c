package run

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	someRepeated = diag.Define(diag.Info, "run.some-repeated", "Left out, because the note has them already ({count}): {items}", "笔记中已有 {count} 项，已略去：{items}")
	allRepeated  = diag.Define(diag.Info, "run.all-repeated", "All that /{skill} found ({count}) is in the note already.", "/{skill} 找到的 {count} 项都已在笔记中。")
)

// listing is an answer that is one list, and the means to lay out any part of it.
type listing struct {
	*answer.List
	job  *job
	vars map[string]any
}

func (l listing) data(entries []gjson.Result) json.RawMessage {
	raw := make([]string, len(entries))
	for i, entry := range entries {
		raw[i] = entry.Raw
	}
	return json.RawMessage("{" + textutil.JSON(l.Name) + ":[" + strings.Join(raw, ",") + "]}")
}

func (l listing) fill(vars map[string]any, data json.RawMessage) {
	value, _ := answer.Value(data).(map[string]any)
	vars["data"], vars[l.Name] = value, value[l.Name]
}

// text is empty if the template fails, which the run's own layout reports.
func (l listing) text(ctx context.Context, entries []gjson.Result) string {
	s, vars := l.job.skill, maps.Clone(l.vars)
	if s.Template == nil {
		return s.Output.Layout(l.data(entries), s.Body)
	}
	if l.fill(vars, l.data(entries)); l.job.saveRows(ctx, vars, &Result{}) != nil { // for the variable `rows`
		return ""
	}
	text, _ := s.Template.RenderMarkdown(ctx, vars, l.job.Now)
	return text
}

// dropRepeats takes out of the answer, and of the template's variables, the items that the skill has already written in the note.
func (j *job) dropRepeats(ctx context.Context, vars map[string]any, result *Result) error {
	list := listing{j.skill.Output.OnlyList(), j, vars}
	joinsNote := j.outer == nil && j.hasBlocks() && !j.request.Apart && !j.editsInput() && j.skill.Insert != skill.InsertChildDoc
	if list.List == nil || !joinsNote || j.destination != nil {
		return nil
	}
	written, err := j.writtenItems(ctx)
	if err != nil || written == nil {
		return err
	}
	blocks, err := j.sourceBlocks(ctx, j.longText())
	if err != nil {
		return err
	}
	entries := gjson.ParseBytes(result.Data).Map()[list.Name].Array()
	// What a template leaves off the end, as past a count, must not move up.
	whole := list.text(ctx, entries)
	entries = entries[:sort.Search(len(entries), func(n int) bool { return list.text(ctx, entries[:n]) == whole })]

	repeated := list.repeated(ctx, entries, written, blocks)
	var fresh []gjson.Result
	var names []string
	for i, entry := range entries {
		if repeated[i] {
			names = append(names, "“"+textutil.Cut(entry.Map()[list.Wordings[0]].String(), 30)+"”")
		} else {
			fresh = append(fresh, entry)
		}
	}
	if names == nil {
		return nil
	}
	result.Data, result.Repeated = list.data(fresh), fresh == nil
	if list.fill(vars, result.Data); result.Repeated {
		j.notify(allRepeated.New(j.skill.ID, len(names)))
	} else {
		j.notify(someRepeated.New(len(names), textutil.Cut(strings.Join(names, " "), 300)))
	}
	return nil
}

// writtenItems are those of the skill's earlier runs anywhere in the note. An answer that this one is to replace is none of them.
func (j *job) writtenItems(ctx context.Context) ([]note.Item, error) {
	if err := j.readWhole(ctx); err != nil {
		return nil, err
	}
	return cmp.Or(j.pages.whole, j.pages.shown).Items(j.skill.ID, func(id string) bool {
		return slices.ContainsFunc(j.request.Input.Undone, func(edit note.Edit) bool {
			return strings.Contains(edit.From, id) && !strings.Contains(edit.To, id)
		})
	}), nil
}

// repeated pairs entries with written items from the same block, the likest first. One item stands for one entry.
func (l listing) repeated(ctx context.Context, entries []gjson.Result, written []note.Item, blocks []answer.Block) map[int]bool {
	bySource, texts := map[string][]int{}, map[string]string{}
	for at, item := range written {
		for _, id := range slices.Concat(item.Sources, item.Blocks) {
			bySource[id] = append(bySource[id], at)
		}
	}
	for _, block := range blocks {
		texts[block.ID] = block.Markdown
	}
	type pair struct {
		entry, item int
		likeness    float64
	}
	var pairs []pair
	repeated, taken := map[int]bool{}, map[int]bool{}
	for i, entry := range entries {
		id := entry.Map()[l.Source].Get("id").String()
		if bySource[id] == nil {
			continue
		}
		said := l.statement(ctx, entry, texts[id])
		for _, at := range bySource[id] {
			switch likeness := said.likeness(written[at].Pieces); {
			case likeness == 0:
			case slices.Contains(written[at].Blocks, id): // It was read from that very item, which the user has edited.
				repeated[i] = true
			default:
				pairs = append(pairs, pair{i, at, likeness})
			}
		}
	}
	sort.SliceStable(pairs, func(a, b int) bool { return pairs[a].likeness > pairs[b].likeness })
	for _, p := range pairs {
		if !repeated[p.entry] && !taken[p.item] {
			repeated[p.entry], taken[p.item] = true, true
		}
	}
	return repeated
}

var isoDate = textutil.Pattern(`\d{4}-\d\d-\d\d`)

func (l listing) statement(ctx context.Context, entry gjson.Result, block string) statement {
	fields := entry.Map()
	s := statement{block: block, sentence: fields[l.Source].Get("text").String()}
	for _, item := range note.ItemsOf(l.text(ctx, []gjson.Result{entry})) {
		s.pieces = append(s.pieces, item.Pieces...)
	}
	rest := strings.Join(s.pieces, "\n")
	for _, name := range l.Wordings {
		if wording := textutil.OneLine(fields[name].String()); wording != "" {
			s.wordings, rest = append(s.wordings, wording), strings.Replace(rest, wording, "\n", 1)
		}
	}
	values := isoDate().FindAllString(rest, -1)
	for _, name := range l.Facts {
		values = append(values, fields[name].String())
	}
	for _, name := range l.job.bound.Given {
		text, _ := l.job.bound.Values[name].(string)
		values = append(values, text)
	}
	s.facts = slices.DeleteFunc(values, func(value string) bool { return value == "" || !strings.Contains(rest, value) })
	return s
}
