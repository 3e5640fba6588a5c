package attachment

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/textutil"
)

// queryPatience ends the wait for an embed whose query runs on.
const queryPatience = 20 * time.Second

var (
	noRows    = diag.Words("it shows no rows", "没有可显示的行")
	noResults = diag.Words("it shows nothing", "没有查询结果")
	scripted  = diag.Words("it is a script, and no script is run", "它是脚本，不会被执行")
	slowQuery = diag.Words("its query took too long", "查询超时")
)

func (r *Reader) fetchDatabase(ctx context.Context, found *item, id string, view note.View, depth int) {
	r.fetched++
	sheet, err := r.Kernel.Sheet(ctx, id, view, mostRows)
	if found.Name = textutil.OneLine(sheet.Name); err != nil {
		found.Remark = cause(err)
		return
	}
	rows := len(sheet.Rows) - 1
	if rows == 0 {
		found.Remark = noRows
		return
	}
	remark := diag.Words("as a table, rows: {count}", "以表格形式读取，共 {count} 行", rows)
	if sheet.Total > rows {
		remark = diag.Words("only the first {count} of {total} rows, which is the limit", "共 {total} 行，只读取了上限内的前 {count} 行", rows, sheet.Total)
	}
	nodes := []*markdown.Node{{Kind: markdown.Table, Rows: sheet.Rows, Align: make([]string, len(sheet.Rows[0]))}}
	if found.Name != "" {
		nodes = slices.Insert(nodes, 0, &markdown.Node{Text: []markdown.Span{{Text: found.Name}}})
	}
	table, _ := markdown.Write(nodes)
	found.body = r.read(ctx, Source{Markdown: r.take(found, table, remark)}, depth+1)
}

func (r *Reader) fetchEmbed(ctx context.Context, found *item, statement string, view note.View, depth int) {
	if strings.HasPrefix(statement, "//!js") {
		found.Remark = scripted
		return
	}
	r.fetched++
	waiting, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	results, err := r.Kernel.Embedded(waiting, statement, view, r.NoteID, mostResults+1)
	if err != nil {
		if found.Remark = cause(err); waiting.Err() != nil {
			found.Remark = slowQuery
		}
		return
	}
	var source Source
	var texts, paths []string
	for _, result := range results[:min(len(results), mostResults)] {
		blocks, err := note.Select(result.DOM)
		if err != nil || blocks.Text() == "" {
			continue
		}
		texts, source.Views = append(texts, blocks.Text()), append(source.Views, blocks.Views()...)
		if found.private = found.private || result.NoteID != r.NoteID; !slices.Contains(paths, result.Path) {
			paths = append(paths, result.Path)
		}
	}
	remark := diag.Words("its results, blocks: {count}", "查询结果，共 {count} 个块", len(texts))
	switch {
	case texts == nil:
		found.Remark = noResults
		return
	case len(results) > mostResults:
		remark = diag.Words("only the first {count} results, which is the limit", "只读取了上限内的前 {count} 个结果", mostResults)
	}
	found.Name = cmp.Or(textutil.Cut(strings.Join(paths, ", "), 80), found.Name)
	source.Markdown = r.take(found, strings.Join(texts, "\n\n"), remark)
	found.body = r.read(ctx, source, depth+1)
}
