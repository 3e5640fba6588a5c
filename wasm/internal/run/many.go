package run

// Many notes as one input: whether a run has them, and what they come to for the rest of it.

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/gather"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/skill"
)

var (
	manyInPlace = diag.Define(diag.Error, "run.many-in-place",
		"One answer from many notes cannot go with --in-place, --beside or --whole, nor fill a column.", "汇总多篇笔记时，不能使用 --in-place、--beside 或 --whole，也不能填充列。").
		WithFix("To change each note, run a batch.", "如需逐篇修改，请使用批量运行。")
	manyByModel      = diag.Define(diag.Error, "run.many-by-model", "Only the user and a skill's file can choose many notes to read.", "只有用户和技能文件可以指定读取多篇笔记。")
	selectionIgnored = diag.Define(diag.Info, "run.selection-not-read", "The chosen notes are read in place of the selection.", "读取的是指定的笔记，而不是选中的内容。")
)

// many is the input of a run that reads many notes.
type many struct {
	text   string
	notes  []gathered
	blocks []answer.Block
	views  []note.View
	// days has, by a block's id, the day that its dates count from.
	days map[string]dates.Reckoning
	// listed is for the card, with those that were not read.
	listed []Attachment
}

// gathered is one note, or one row of a database, as it is read.
type gathered struct {
	id, title, date string
	// heading is the words of the line that opens it.
	heading, text string
	day           dates.Reckoning
	blocks        []answer.Block
	views         []note.View
}

// ReadsMany reports whether a request reads notes in place of an input. It reads no note, and is false of one that cannot be read.
func (r *Runner) ReadsMany(ctx context.Context, request Request) bool {
	s := newSession(r, request, func(Event) {})
	found, err := s.find(ctx, request.Skill, request.Location)
	j := &job{session: s, skill: found, request: request, vars: map[string]any{}}
	return err == nil && j.readSwitches(ctx) == nil && j.scope == skill.InputNotes
}

func (j *job) choice(ctx context.Context) (gather.Choice, error) {
	chosen, err := j.skill.Chosen(ctx, j.bound, j.vars, j.Now)
	if err == nil {
		_, err = gather.Choice(chosen).Period(j.Now)
	}
	return chosen, err
}

// switchToMany is settled before the editor's text is read. What else is wrong with the arguments, bind reports.
func (j *job) switchToMany(ctx context.Context, switches skill.Switches) error {
	bound, _ := j.skill.Bind(j.arguments(), nil, j.Now)
	readsMany, err := j.skill.ReadsMany(ctx, bound, j.Now)
	switch {
	case !readsMany || err != nil:
		return err
	case j.outer != nil && j.request.Literal && bound.From != nil:
		return manyByModel.New()
	case switches != skill.Switches{} || j.skill.Save.Fill != nil:
		return manyInPlace.New()
	}
	j.scope = skill.InputNotes
	// A new version of many notes has no text to replace, so it is offered as a text of its own.
	if j.skill.Insert == skill.InsertReplace || j.skill.Insert == skill.InsertBeside {
		j.skill.Insert, j.skill.Combine.Concat = skill.InsertPreview, j.skill.Combine.Prompt == nil
	}
	in := &j.request.Input
	if in.Stored && j.Tools.Kernel != nil { // It is only the place.
		in.Stored, j.stored = false, true
		in.DocID, err = j.Tools.Kernel.NoteOf(ctx, in.BlockID)
	}
	return err
}

// readMany makes the chosen notes the text of every scope, also for the skill's steps.
func (j *job) readMany(ctx context.Context) error {
	if j.scope != skill.InputNotes {
		return nil
	}
	choice, err := j.choice(ctx)
	if err != nil {
		return err
	}
	m, in := &many{days: map[string]dates.Reckoning{}}, &j.request.Input
	fill := j.gather
	if j.foresight != nil {
		fill = j.foreseeMany
	}
	if err := fill(ctx, m, choice); err != nil {
		return err
	}
	var texts []string
	var described []map[string]string
	for _, one := range m.notes {
		texts, m.blocks, m.views = append(texts, one.text), append(m.blocks, one.blocks...), append(m.views, one.views...)
		described = append(described, map[string]string{"id": one.id, "title": one.title, "date": one.date})
		for _, block := range one.blocks {
			m.days[block.ID] = one.day
		}
	}
	if m.text = strings.Join(texts, "\n\n"); j.pages.shown != nil && !blank(in.Selection) {
		j.notify(selectionIgnored.New())
	}
	j.many, in.Selection, in.Block, in.Above, in.Document = m, m.text, m.text, m.text, m.text
	j.setInput(skill.InputNotes, m.text)
	period, _ := choice.Period(j.Now)
	first, last := m.span()
	maps.Copy(j.vars, map[string]any{"document": m.text, "blockContent": m.text, skill.GatheredVariable: map[string]any{
		"from": cmp.Or(period.From, first), "to": cmp.Or(period.To, last), "notes": described,
	}})
	return nil
}

// span is the earliest and the latest date of the notes.
func (m *many) span() (first, last string) {
	for _, one := range m.notes {
		if one.date != "" {
			first, last = min(cmp.Or(first, one.date), one.date), max(last, one.date)
		}
	}
	return first, last
}

// gathering is the many notes that this job reads, or that a job around it does. It may be nil.
func (j *job) gathering() *many {
	for j.many == nil && j.outer != nil {
		j = j.outer
	}
	return j.many
}

// base is what a date counts from whose note cannot be told: it has a day only if the latest note and the earliest agree.
func (m *many) base(now time.Time) dates.Base {
	var days dates.Base
	for _, one := range m.notes {
		days = append(days, one.day.Base...)
	}
	if days == nil {
		return dates.Base{now}
	}
	return slices.CompactFunc(dates.Base{slices.MaxFunc(days, time.Time.Compare), slices.MinFunc(days, time.Time.Compare)}, time.Time.Equal)
}

// namedDays lists each day that a note names, as counted from that note's own, so that an answer may give it.
func (m *many) namedDays() string {
	var named []string
	for _, one := range m.notes {
		if one.day.Base != nil {
			named = slices.AppendSeq(named, maps.Keys(one.day.Named(one.text)))
		}
	}
	slices.Sort(named)
	return strings.Join(slices.Compact(named), "\n")
}

// tellChosen names the notes that were chosen, and the outline's.
func (j *job) tellChosen() {
	var list []Attachment
	if j.many != nil {
		list = slices.Clone(j.many.listed)
	}
	if j.outline.Read {
		list = append(list, Attachment{AttachedNote, j.outline.Address, j.outline.Name, true, j.outline.Remark})
	}
	if list != nil {
		j.emit(Event{Attached: list})
	}
}
