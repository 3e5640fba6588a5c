package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/skill"
)

const (
	// tracedRows is how many rows have their requests and replies among the events. The others report only their tokens.
	tracedRows = 20
	keptNotes  = 32
)

var (
	notesCut = diag.Define(diag.Warning, "fill.notes-cut",
		"Some rows have more text than {model} takes, so only its start was read. Each of them says so.", "有些行的内容超过了 {model} 能接受的长度，只读取了开头，各行均已注明。")
	nothingToRead = diag.Words("The row has nothing to read.", "这一行没有可读的内容。")
	notTold       = diag.Words("The row does not tell.", "从这一行看不出来。")
)

// filledCell is what came of one row.
type filledCell struct {
	// excerpt is the start of what the row is bound to.
	value, excerpt string
	// told is false when there is no value, and an empty one is then no reason to clear the cell.
	asked, told bool
	remarks     []diag.Text
	// failure is that of the call, and not of an answer that does not suit.
	failure error
}

func (f *filling) fillRow(ctx context.Context, index int) (filled filledCell) {
	text, bound, err := f.rowText(ctx, f.rows[index])
	switch {
	case err != nil:
		return filledCell{remarks: []diag.Text{diag.Words("Its note cannot be read: {cause}", "无法读取绑定的文档：{cause}", diag.From(err)[0])}}
	case text == "":
		return filledCell{remarks: []diag.Text{nothingToRead}}
	}
	format, read, err := f.ask(ctx, index, text)
	filled.asked, filled.excerpt = true, siyuan.Excerpt(bound, 60)
	switch {
	case agent.Malformed.Matches(err):
		filled.remarks = []diag.Text{diag.From(format.fault)[0].Text()}
	case err != nil:
		filled.remarks, filled.failure = []diag.Text{diag.From(err)[0].Text()}, err
		return filled
	case !format.told:
		filled.remarks = []diag.Text{notTold}
	default:
		filled.value, filled.told = format.value, true
	}
	if len(read) < len(text) {
		f.notify(notesCut.New(f.target.Model))
		filled.remarks = append(filled.remarks, diag.Words("Only the first {percent}% of its text was read.", "只读取了前 {percent}% 的内容。", max(1, 100*len(read)/len(text))))
	}
	return filled
}

// ask sends as much of the text as the model takes. What a refusal tells of that holds for the later rows too.
func (f *filling) ask(ctx context.Context, index int, text string) (format *cellFormat, read string, err error) {
	for round := range resplits + halvings {
		var c *conversation
		if c, format, read, err = f.fitted(ctx, f.rows[index], text); err != nil {
			return nil, "", err
		}
		c.step = fmt.Sprint("#", index+1)
		c.agent.Emit = func(event agent.Event) { reportRow(c, event, index < tracedRows) }
		_, err = c.agent.Answer(ctx, f.withAttached(c.Transcript))
		err = cmp.Or(err, format.broken)
		refusal, tooLong := errors.AsType[*agent.Overflow](err)
		if !tooLong || c.calledTools {
			break
		}
		limit := refusal.Estimate / 2
		if refusal.Limit > 0 && round < resplits {
			limit = refusal.EstimatedLimit()
		}
		f.limit.Store(int64(limit))
	}
	return format, read, err
}

// fitted is the row's conversation, with the start of its text if the whole is too long.
func (f *filling) fitted(ctx context.Context, row database.Row, text string) (*conversation, *cellFormat, string, error) {
	c, format, err := f.rowOpening(ctx, row, text)
	limit := int(f.limit.Load())
	excess := c.tokens() + f.replyRoom(limit)/2 - limit
	if err != nil || limit == 0 || excess <= 0 {
		return c, format, text, err
	}
	room := model.EstimateTokens(text) - excess
	if room < smallestPart {
		return nil, nil, "", noRoom.New(c.tokens()-model.EstimateTokens(text), f.target.Model, limit)
	}
	text = startOf(text, room)
	c, format, err = f.rowOpening(ctx, row, text)
	return c, format, text, err
}

// startOf is the longest start of a text that has at most so many tokens.
func startOf(text string, tokens int) string {
	end := sort.Search(len(text), func(end int) bool { return model.EstimateTokens(text[:end+1]) > tokens })
	return strings.ToValidUTF8(text[:end], "")
}

func (f *filling) rowOpening(ctx context.Context, row database.Row, text string) (*conversation, *cellFormat, error) {
	// The words about the column say which language is wanted. Latin letters may be a mere label.
	language := LanguageOf(strings.Join([]string{f.bound.Words, f.column.Name, f.column.About}, " "))
	if language == "English" {
		language = LanguageOf(text)
	}
	cells := map[string]string{}
	for _, column := range f.table.Columns {
		cells[column.Name] = row.Cells[column.ID]
	}
	vars := maps.Clone(f.vars)
	maps.Copy(vars, map[string]any{"selection": text, "input": text, "inputLanguage": language, skill.RowVariable: cells, skill.CellVariable: map[string]any{
		"column": f.column.Name, "type": string(f.column.Kind), "options": f.column.Options, "description": f.column.About,
	}})
	j := &job{session: f.session, skill: f.skill, request: f.request, input: text, vars: vars, bound: f.bound, base: f.base, toolset: f.toolset, target: f.target}
	j.request.Input = Input{} // The row is all that its answer may rest on.
	format := &cellFormat{column: f.column, chinese: language == "Chinese", instructed: !blank(f.bound.Words), own: f.skill.Output}
	format.shape = func(reply string, data json.RawMessage) (string, error) { return j.cellText(ctx, reply, data) }
	c, err := j.opening(ctx, j.numbered())
	if c.agent.Format = format; f.skill.Output == nil {
		c.Transcript = c.Transcript.Adding(format.Instruction())
	}
	return c.withInstructions(), format, err
}

// cellText is what the skill's template makes of a reply, or else the one value that it holds.
func (j *job) cellText(ctx context.Context, text string, data json.RawMessage) (string, error) {
	vars := maps.Clone(j.vars)
	if data != nil {
		basis, err := j.basis(ctx)
		if err != nil {
			return "", err
		}
		data, _ = j.skill.Output.Ground(data, basis) // A value with no basis is one that the row does not tell.
		vars["data"] = answer.Value(data)
		properties, _ := vars["data"].(map[string]any)
		maps.Copy(vars, properties)
	}
	switch vars["text"] = text; {
	case j.skill.Template != nil:
		return j.skill.Template.Render(ctx, vars, j.Now)
	case data != nil:
		return valueIn(string(data))
	}
	return text, nil
}

// reportRow leaves out the streamed text, which nobody could follow.
func reportRow(c *conversation, event agent.Event, traced bool) {
	switch {
	case event.Reply != nil && !traced:
		c.report(agent.Event{Reply: &model.Reply{Usage: event.Reply.Usage}})
	case event.Reply != nil, event.Request != nil && traced, event.Quirks != nil, event.Notice != nil && event.Notice.Code != "run.repairing":
		c.report(event)
	}
}

// rowText is the row's other cells and then bound, the text that it is bound to. It is empty when all that the row has is worked out by SiYuan.
func (f *filling) rowText(ctx context.Context, row database.Row) (text, bound string, err error) {
	var lines []string
	hasText := false
	for _, column := range f.table.Columns {
		cell := row.Cells[column.ID]
		if column.ID == f.column.ID {
			continue
		}
		hasText = hasText || !blank(cell) && column.Kind != database.Computed
		switch column.Kind {
		case database.Checkbox:
			cell = cmp.Or(cell, "false")
		case database.MultiSelect:
			cell = strings.ReplaceAll(cell, "\n", ", ")
		}
		if !blank(cell) {
			lines = append(lines, column.Name+": "+cell)
		}
	}
	if bound, err = f.boundText(ctx, row.Bound); !blank(bound) && !slices.Contains(lines, f.table.Columns[0].Name+": "+bound) {
		lines, hasText = append(lines, "", bound), true
	}
	if hasText {
		text = strings.TrimSpace(strings.Join(lines, "\n"))
	}
	return text, bound, err
}

// boundText reads a note once for all its blocks, since many rows may be bound to those of one.
func (f *filling) boundText(ctx context.Context, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	f.reading.Lock()
	defer f.reading.Unlock()
	for _, earlier := range f.notes {
		if read, found := earlier.Of(id); found {
			return read.Section(), nil
		}
	}
	read, err := f.tools.Notes().Read(ctx, id)
	if err == nil && read.NoteID != id {
		f.notes = append(f.notes[max(0, len(f.notes)-keptNotes+1):], read)
	}
	return read.Section(), err
}
