package run

// Reading each of many notes, with its title, its day and its blocks.

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/baseday"
	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/gather"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/workspace"
)

// MaxNotes bounds the notes or rows of one input.
const MaxNotes = 500

var (
	manyNeedSiYuan = diag.Define(diag.Error, "run.many-need-siyuan", "Reading {choice} needs SiYuan.", "读取{choice}需要连接思源。").
			WithFix("Run it in SiYuan.", "请在思源中运行。").
			WithCommandFix("Run it in the plugin. The command needs SIYUAN_BASE_URL or SIYUAN_TOKEN.")
	manyTooLarge = diag.Define(diag.Error, "run.many-too-large", "The chosen notes have more than the limit of 2 MB of text.", "所选笔记的文字超过 2 MB 的上限。").
			WithFix("Choose fewer at a time.", "请缩小范围，分几次运行。")
	// NothingInNotes ends a run whose chosen notes have no text.
	NothingInNotes = diag.Define(diag.Error, "run.nothing-in-notes", "There is nothing to read in {choice}.{causes}", "{choice}中没有可读取的内容。{causes}")
	notSearched    = diag.Define(diag.Warning, "run.encrypted-not-read", "Encrypted notebooks are not searched, so no note in them was read.", "不会在加密笔记本中查找，其中的笔记都没有读取。")

	isEmpty      = diag.Words("it is empty", "内容为空")
	onlyOutput   = diag.Words("it holds only what a skill wrote earlier", "其中只有技能之前写入的内容")
	isTheOutline = diag.Words("it is the template, so only its headings are used", "它是模板，只使用其中的标题")
	outOfReach   = diag.Words("only its cells were read: its note is in an encrypted or closed notebook", "只读取了单元格：它的笔记在加密或已关闭的笔记本中")
)

// gather fills in the notes, the earliest first or in a view's order.
func (j *job) gather(ctx context.Context, m *many, choice gather.Choice) error {
	kernel := j.Tools.Kernel
	if kernel == nil {
		return j.gatherGiven(m, choice)
	}
	if _, isView := choice[gather.View]; !isView {
		if encrypted, _ := kernel.HasEncrypted(ctx); encrypted { // A kernel that fails says so below.
			j.notify(notSearched.New())
		}
	}
	found, err := choice.Find(ctx, kernel, j.tools.Notes(), j.Now, MaxNotes, j.notify)
	if err != nil {
		return err
	}
	size := 0
	for _, one := range found {
		if one.Row == nil || one.Row.Bound == one.ID {
			size += one.Bytes
		}
	}
	period, _ := choice.Period(j.Now)
	pages := map[string]*note.Page{}
	var leftOut note.Selection
	for read := 0; len(found) > 0 && max(size, read) <= MaxInput; found = found[1:] {
		one, blocks, unread, err := j.readChosen(ctx, found[0], period, pages)
		if err != nil {
			return err
		}
		if blocks != nil {
			leftOut.LeftOut = append(leftOut.LeftOut, blocks.LeftOut...)
		}
		address := one.id
		if row := found[0].Row; row != nil {
			address = row.ID
		}
		m.add(one, address, unread)
		read += len(one.text)
		size = max(size, read)
	}
	if size > MaxInput {
		return manyTooLarge.New()
	}
	j.tellLeftOut(&leftOut)
	return m.finish(choice)
}

func (m *many) add(one gathered, address string, unread diag.Text) {
	date := diag.Words("a row's cells", "一行的单元格")
	if one.date != "" {
		date = diag.Words("{date}", "{date}", one.date)
	}
	m.listed = append(m.listed, Attachment{AttachedNote, address, one.title, unread.En == "", cmp.Or(unread, date)})
	if one.text != "" {
		m.notes = append(m.notes, one)
	}
}

func (m *many) finish(choice gather.Choice) error {
	if m.notes == nil {
		return NothingInNotes.New(choice.Words(), causes(m.listed))
	}
	if _, isView := choice[gather.View]; !isView {
		sort.SliceStable(m.notes, func(a, b int) bool { return m.notes[a].date < m.notes[b].date })
		sort.SliceStable(m.listed, func(a, b int) bool { return m.listed[a].Remark.En < m.listed[b].Remark.En })
	}
	return nil
}

// readChosen gives a note with no text, and the cause, if there is nothing to read in it.
func (j *job) readChosen(ctx context.Context, chosen gather.Note, period gather.Period, pages map[string]*note.Page) (one gathered, blocks *note.Selection, unread diag.Text, err error) {
	one.id, one.title = chosen.ID, chosen.Path[strings.LastIndex(chosen.Path, "/")+1:]
	var cells string
	if row := chosen.Row; row != nil {
		one.id, one.title = cmp.Or(row.Bound, row.Table), textutil.Cut(row.Title, 200)
		if cells, _ = markdown.Write([]*markdown.Node{row.Cells}); chosen.Path == "" {
			if one.title = row.Title; row.Bound != "" {
				unread = outOfReach
			}
			return one.written(cells, ""), nil, unread, nil
		}
	}
	if one.id == j.outline.Address {
		return one, nil, isTheOutline, nil
	}
	about, err := j.Tools.Kernel.Note(ctx, chosen.ID)
	if err == nil && pages[chosen.ID] == nil {
		pages[chosen.ID], err = j.pageOf(ctx, chosen.ID)
	}
	if siyuan.NoBlock.Matches(err) { // The index is behind.
		return one, nil, diag.From(err)[0].Text(), nil
	} else if err != nil {
		return one, nil, unread, err
	}
	page, reader := pages[chosen.ID], note.Reader{Skill: j.outermost().skill.ID, Cites: j.skill.Output.Cites()}
	if chosen.Row == nil {
		delete(pages, chosen.ID) // Only rows share a note.
	}
	if reader.Cites {
		reader.Kin = slices.DeleteFunc(page.Skills(), func(id string) bool { return id == reader.Skill || !j.hasSources(ctx, id) })
	}
	blocks = page.ReadBy(reader).Exported(one.id, chosen.ID)
	text := blocks.Text()
	switch {
	case !blank(text) || chosen.Row != nil:
	case len(blocks.LeftOut) > 0:
		return one, blocks, onlyOutput, nil
	default:
		return one, blocks, isEmpty, nil
	}
	var leaves []siyuan.Leaf
	for _, leaf := range blocks.Leaves() {
		written, _ := markdown.Write([]*markdown.Node{leaf.Node})
		one.blocks, leaves = append(one.blocks, answer.Block{ID: leaf.ID, Markdown: written}), append(leaves, siyuan.Leaf{ID: leaf.ID, Markdown: written})
	}
	dated := baseday.Note{Text: text, Title: about.Title, Attrs: about.Attrs}
	j.describeBlocks(&dated, nil, leaves)
	dated.Edited, _ = time.ParseInLocation("20060102150405", about.Attrs["updated"], j.Now.Location())
	if one.views = blocks.Views(); one.id == chosen.ID {
		one.title = cmp.Or(about.Title, one.title)
	}
	var attrs []string
	for name := range about.Attrs {
		attrs = append(attrs, name)
	}
	j.date(&one, dated, period.First(gather.DaysOf(strings.Join(attrs, " "), chosen.Path)))
	return one.written(cells, text), blocks, unread, nil
}

// pageOf has the run's own note as the editor shows it, without the typed command and without an answer that is being replaced.
func (j *job) pageOf(ctx context.Context, id string) (*note.Page, error) {
	if top := j.outermost(); id == top.request.Input.DocID {
		top.sharing.Lock()
		defer top.sharing.Unlock()
		err := top.readWhole(ctx)
		return top.pages.whole, err
	}
	dom, err := j.Tools.Kernel.DOM(ctx, id)
	if err != nil {
		return nil, err
	}
	return note.ReadPage(dom)
}

// date finds a note's day as for a run in that note alone. daily is empty unless it is a daily note.
func (j *job) date(one *gathered, dated baseday.Note, daily string) {
	if daily != "" {
		dated.Title = daily // An imported one may have its year only in its path.
	}
	day, given := j.givenDate()
	if !given {
		day = baseday.Find(dated, j.Now)
	}
	one.day, one.date = dates.Reckon(day.Base, dated.Text), cmp.Or(daily, day.Base[0].Format(time.DateOnly))
}

// written puts the title and the date over a row's cells and a note's text.
func (one gathered) written(cells, text string) gathered {
	one.heading = textutil.OneLine(one.title)
	if day, err := time.Parse(time.DateOnly, one.date); err == nil {
		label := day.Format("Monday")
		if LanguageOf(text) == "Chinese" {
			label = "周" + string([]rune("日一二三四五六")[day.Weekday()])
		}
		if !strings.Contains(one.heading, one.date) {
			label = one.date + " " + label
		}
		one.heading += " (" + label + ")"
	}
	head, _ := markdown.Write([]*markdown.Node{{Kind: markdown.Heading, Info: "#", Text: []markdown.Span{{Text: one.heading}}}})
	head = strings.TrimSpace(head + "\n\n" + cells)
	one.text, one.blocks = strings.TrimSpace(head+"\n\n"+text), slices.Insert(one.blocks, 0, answer.Block{ID: one.id, Markdown: head})
	return one
}

// gatherGiven is for a skill's test, whose notes stand for what was chosen: all of them, or those that a date as their title puts in the period.
// A test that was saved from a run has instead the text that the notes came to.
func (j *job) gatherGiven(m *many, choice gather.Choice) error {
	notes, isTest := j.Tools.Notes.(workspace.Memory)
	if !isTest {
		return manyNeedSiYuan.New(choice.Words())
	}
	if text := j.request.Input.Selection; !blank(text) && j.outer == nil {
		m.notes = []gathered{{text: text}}
		return nil
	}
	period, _ := choice.Period(j.Now)
	for _, given := range notes {
		daily := period.First(gather.DaysOf("", given.Title))
		if choice[gather.Daily] != "" && daily == "" || blank(given.Content) || given.ID == j.outline.Address {
			continue
		}
		one := gathered{id: given.ID, title: given.Title, blocks: []answer.Block{{ID: given.ID, Markdown: given.Content}}}
		j.date(&one, baseday.Note{Text: given.Content, Title: given.Title}, daily)
		m.add(one.written("", given.Content), one.id, diag.Text{})
	}
	if m.notes == nil {
		return choice.NothingFits(j.Now)
	}
	return m.finish(choice)
}
