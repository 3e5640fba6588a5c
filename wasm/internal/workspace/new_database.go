package workspace

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

// meanings gives SiYuan's red, orange, blue, green and grey to the options that people expect them of.
var meanings = []string{
	"|high|urgent|critical|blocked|p0|高|紧急|严重|阻塞|",
	"|medium|normal|p1|中|一般|",
	"|doing|in progress|进行中|",
	"|done|completed|low|已完成|完成|低|",
	"|to do|todo|open|cancelled|待办|未开始|已取消|",
}

// withOption adds an option, unless the key has it. Any other than the usual ones takes the next of the plain colours.
func withOption(key siyuan.Key, name string) siyuan.Key {
	if key.Option(name) >= 0 {
		return key
	}
	colour := 1 + slices.IndexFunc(meanings, func(words string) bool { return strings.Contains(words, "|"+strings.ToLower(name)+"|") })
	if colour == 0 {
		colour = 6 + len(key.Options)%7
	}
	key.Options = append(slices.Clip(key.Options), siyuan.Option{Name: name, Color: strconv.Itoa(colour)})
	return key
}

// widthOf fits a new database's column to its name and its first rows.
func widthOf(column database.Column, rows []database.Row) string {
	pixels := func(text string) int { return 8 * (len([]rune(text)) + textutil.CountHan(text)) }
	width, widest := pixels(column.Name)+48, 180
	if column.Kind == database.Title {
		width, widest = 200, 280
	}
	for _, option := range column.Options {
		width = max(width, pixels(option)+32)
	}
	for _, row := range rows {
		width = max(width, pixels(row.Cells[column.ID])+24)
	}
	return strconv.Itoa(min(max(width, 88), widest)) + "px"
}

// create stores a new database with its columns. The kernel may still hold the rows of an earlier one with that id.
func (w *Workspace) create(ctx context.Context, rows *rowsPlan) error {
	viewName, widths := "Table", make([]string, len(rows.write.Columns))
	for i, column := range rows.write.Columns {
		if widths[i] = widthOf(column, rows.write.Rows); textutil.CountHan(column.Name) > 0 {
			viewName = "表格"
		}
	}
	id := rows.edit.ID
	if err := w.CreateDatabase(ctx, id, textutil.OneLine(rows.back.Database.Name), viewName, rows.edit.Keys, widths); err != nil {
		return err
	}
	stored, err := w.Database(ctx, id)
	if stored == nil {
		return siyuan.TookEffect(false, err)
	}
	earlier := siyuan.DatabaseEdit{ID: id}
	for _, title := range stored.Titles().Values {
		earlier.RemovedRows = append(earlier.RemovedRows, title.Row)
	}
	return w.EditDatabase(ctx, earlier)
}

// databaseBlock shows a new database. plugin/editor/blocks.ts makes the same.
func databaseBlock(place database.Place) string {
	id := html.EscapeString(place.ID)
	return `<div data-node-id="` + html.EscapeString(place.Block) + `" data-type="NodeAttributeView" class="av" data-av-type="table" data-av-id="` + id +
		`" custom-sy-av-view="` + id + `"><div spellcheck="false"></div><div class="protyle-attr" contenteditable="false"></div></div>`
}
