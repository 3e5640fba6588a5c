package run

import (
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/skill"
)

var outputLeftOut = diag.Define(diag.Info, "run.output-left-out", "What {skills} wrote here earlier was not read.", "没有读取 {skills} 之前在这里写入的内容。").
	WithFix("To run on that, select it alone.", "如需处理那些内容，请单独选中它们。")

var rowsLeftOut = diag.Define(diag.Info, "run.rows-left-out", "The rows of “{database}” in this note were not read as notes.", "本笔记中“{database}”的各行没有被当作笔记内容读取。")

func (j *job) outermost() *job {
	if j.outer == nil {
		return j
	}
	return j.outer.outermost()
}

// reader says whose output is not read. What a nested skill makes is written under the name of the outermost.
// A skill that follows an instruction, or writes its input back, reads all of it.
func (j *job) reader() note.Reader {
	top := j.outermost()
	if top.skill.Instructed || top.editsInput() || top.writesBack() || j.writesBack() {
		return note.Reader{}
	}
	return note.Reader{Skill: top.skill.ID, Cites: j.skill.Output.Cites()}
}

// hasSources is false of a skill that is gone, whose output only its references can tell.
func (j *job) hasSources(ctx context.Context, id string) bool {
	other, err := j.find(ctx, id, nil)
	return err == nil && other.Output.Cites()
}

// pickNotes is pick without earlier output, unless the user has pointed at nothing else.
func (j *job) pickNotes(ctx context.Context, page *note.Page, scope skill.InputScope) (blocks *note.Selection, complete bool) {
	reader := j.reader()
	if reader.Cites {
		reader.Kin = slices.DeleteFunc(page.Skills(), func(id string) bool { return id == reader.Skill || !j.hasSources(ctx, id) })
	}
	blocks, complete = j.pick(page.ReadBy(reader), scope)
	isPointedAt := (scope == skill.InputSelection || scope == skill.InputBlock) && (!j.stored || j.request.Input.BlockID != j.request.Input.DocID)
	if isPointedAt && len(blocks.LeftOut) > 0 && blank(blocks.Text()) {
		return j.pick(page, scope)
	}
	return blocks, complete
}

// tellLeftOut is for blocks that go to the model.
func (j *job) tellLeftOut(blocks *note.Selection) {
	var skills []string
	if j.pages.leftOut == nil {
		j.pages.leftOut = map[string]bool{}
	}
	for _, omission := range blocks.LeftOut {
		if name := "/" + omission.Skill; !j.pages.leftOut[omission.ID] && !slices.Contains(skills, name) {
			skills = append(skills, name)
		}
		j.pages.leftOut[omission.ID] = true
	}
	if skills != nil {
		j.notify(outputLeftOut.New(skills))
	}
}

// export is SiYuan's export of the block id, which the scope stands for, with the rows of databases and the results of embeds.
// Where that would hold earlier output, it is put together from the other blocks.
func (j *job) export(ctx context.Context, id string, scope skill.InputScope) (string, error) {
	kernel := j.Tools.Kernel
	if j.reader().Skill == "" {
		return kernel.Markdown(ctx, id)
	}
	if err := j.readWhole(ctx); err != nil {
		return "", err
	}
	if j.pages.whole.Skills() == nil {
		return kernel.Markdown(ctx, id)
	}
	blocks, err := j.blocksOf(ctx, scope)
	if err != nil {
		return "", err
	}
	if len(blocks.LeftOut) == 0 {
		return kernel.Markdown(ctx, id)
	}
	j.tellLeftOut(blocks)
	var text strings.Builder
	rest := blocks.Text()
	views, standIns := blocks.Views()
	for i, view := range views {
		if before, after, found := strings.Cut(rest, standIns[i]); found {
			shown, err := kernel.Markdown(ctx, view)
			if err != nil {
				return "", err
			}
			text.WriteString(before + shown)
			rest = after
		}
	}
	return text.String() + rest, nil
}

// skipDestination takes the database that the rows go to out of an exported note: what it holds came from earlier runs.
func (j *job) skipDestination(ctx context.Context) error {
	isExported := j.outermost().stored || j.request.Input.Document != "" || j.vars["document"] != nil
	if j.destination == nil || j.destination.New || !j.inKernel() || !isExported {
		return nil
	}
	blocks, err := j.blocksOf(ctx, skill.InputDocument)
	if err != nil {
		return err
	}
	views, standIns := blocks.Views()
	for i, view := range views {
		if !strings.Contains(standIns[i], `data-av-id="`+j.destination.Table.ID) {
			continue
		}
		rows, err := j.Tools.Kernel.Markdown(ctx, view)
		if err != nil {
			return err
		}
		if rows == "" || !strings.Contains(j.longText(), rows) {
			continue
		}
		without := func(text string) string { return strings.Trim(strings.Replace(text, rows, "", 1), "\n") }
		j.input = without(j.input)
		for _, name := range inputVariables {
			if text, loaded := j.vars[name].(string); loaded {
				j.vars[name] = without(text)
			}
		}
		j.notify(rowsLeftOut.New(j.destination.Table.Name))
	}
	return nil
}
