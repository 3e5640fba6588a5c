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
	job     *job
	vars    map[string]any
	entries []gjson.Result
	// rows has one for each entry, if the skill saves them as rows.
	rows []any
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

// text lays out a stretch of the entries. It is empty if the template fails, which the run's own layout reports.
func (l listing) text(ctx context.Context, from, to int) string {
	s, vars, data := l.job.skill, maps.Clone(l.vars), l.data(l.entries[from:to])
	if s.Template == nil {
		return s.Output.Layout(data, s.Body)
	}
	if l.fill(vars, data); len(l.rows) == len(l.entries) {
		vars[skill.RowsVariable] = l.rows[from:to]
	}
	text, _ := s.Template.RenderMarkdown(ctx, vars, l.job.Now)
	return text
}

// shown counts the entries without those that the template leaves off the end, as past a count.
func (l listing) shown(ctx context.Context) int {
	all := len(l.entries)
	whole := l.text(ctx, 0, all)
	isWhole := func(n int) bool { return l.text(ctx, 0, n) == whole }
	if all == 0 || !isWhole(all-1) {
		return all
	}
	return sort.Search(all-1, isWhole)
}

// dropRepeats takes out of the answer, and of the template's variables, the items that the skill has already written in the note.
func (j *job) dropRepeats(ctx context.Context, vars map[string]any, result *Result) error {
	list := listing{List: j.skill.Output.OnlyList(), job: j, vars: maps.Clone(vars)}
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
	if err := j.saveRows(ctx, list.vars, &Result{}); err != nil { // for the variable `rows`
		return err
	}
	list.entries = gjson.ParseBytes(result.Data).Map()[list.Name].Array()
	list.rows, _ = list.vars[skill.RowsVariable].([]any)
	// What is not shown must not move up.
	said := make([]statement, list.shown(ctx))
	for i := range said {
		said[i] = list.statement(ctx, i)
	}

	repeated := repeatsAmong(said, written, blocks)
	var fresh []gjson.Result
	var names []string
	for i, entry := range list.entries[:len(said)] {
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

var isoDate = textutil.Pattern(`\d{4}-\d\d-\d\d`)

func (l listing) statement(ctx context.Context, at int) statement {
	fields := l.entries[at].Map()
	s := statement{text: l.text(ctx, at, at+1), block: fields[l.Source].Get("id").String(), sentence: fields[l.Source].Get("text").String()}
	items := note.ItemsOf(s.text)
	for _, item := range items {
		s.pieces = append(s.pieces, item.Pieces...)
	}
	rest := strings.Join(s.pieces, "\n")
	for _, name := range l.Wordings {
		if wording := textutil.OneLine(fields[name].String()); wording != "" {
			s.wordings, rest = append(s.wordings, wording), strings.Replace(rest, wording, "\n", 1)
		}
	}
	s.item = holding(items, s.wordings)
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
