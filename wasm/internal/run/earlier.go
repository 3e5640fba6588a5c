package run

import (
	"context"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/skill"
)

var outputLeftOut = diag.Define(diag.Info, "run.output-left-out", "What {skills} wrote here earlier was not read.", "没有读取 {skills} 之前在这里写入的内容。").
	WithFix("To run on that, select it alone.", "如需处理那些内容，请单独选中它们。")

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

// export is SiYuan's export of the block id, which the scope stands for. It is put together from the blocks where that
// would hold earlier output, or the rows of databases and the results of embeds, which are read as attachments.
func (j *job) export(ctx context.Context, id string, scope skill.InputScope) (string, error) {
	kernel := j.Tools.Kernel
	if err := j.readWhole(ctx); err != nil {
		return "", err
	}
	if j.pages.whole.Skills() == nil && !j.pages.whole.HasViews() {
		return kernel.Markdown(ctx, id)
	}
	blocks, err := j.blocksOf(ctx, scope)
	if err != nil {
		return "", err
	}
	if len(blocks.LeftOut) == 0 && blocks.Views() == nil {
		return kernel.Markdown(ctx, id)
	}
	j.tellLeftOut(blocks)
	return blocks.Text(), nil
}
