package note

import (
	"cmp"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	// NoText refuses a rewrite of a selection that holds none.
	NoText = diag.Define(diag.Error, "note.no-text", "There is no text to rewrite: a rewrite leaves databases, embeds, HTML and tables with blocks in their cells as they are.", "没有可改写的文字：改写不会改动数据库、嵌入块、HTML 和单元格中含有块的表格。")
	// NoAnswer refuses to replace a text with nothing.
	NoAnswer   = diag.Define(diag.Error, "note.no-answer", "The answer is empty, so the note is not changed.", "结果为空，因此不会改动笔记。")
	blocksLost = diag.Define(diag.Warning, "note.blocks-lost", "The answer has nothing for {count} of the blocks, so these stay as they are. The first is “{text}”.",
		"有 {count} 个块在回答中没有对应内容，因此保持原样。第一个是“{text}”。").WithFix("Select them and run the skill again.", "请选中它们再运行一次。")
	notRewritten = diag.Define(diag.Info, "note.not-rewritten", "Left as they are, since they are not plain text: {count} of the blocks.", "有 {count} 个块不是普通文本，保持原样。")
)

// Options say what an answer may do to the blocks.
type Options struct {
	// Translation says that the answer has a block for each block, in other words. Only the text of each is taken.
	Translation bool
	// Beside puts the answer for each block under it, and changes none.
	Beside bool
	// Complete says that the answer must cover every block. Those that it does not cover stay.
	Complete bool
}

// Rewrite turns an answer that has passed no filter into edits. What is new in it passes the filter's rules here.
func (s *Selection) Rewrite(answer string, o Options) (*Rewrite, error) {
	if len(s.nodes) == 0 {
		return s.fillEmpty(answer)
	}
	return s.RewriteParts([]Part{{selection: s, nodes: s.nodes}}, []string{answer}, o)
}

// RewriteParts is Rewrite with an answer for each part.
func (s *Selection) RewriteParts(parts []Part, answers []string, o Options) (*Rewrite, error) {
	e := s.edit()
	var lost []*markdown.Node
	for _, whole := range joinParts(parts, answers, o) {
		fresh, err := s.fittedFor(whole, o)
		if err != nil {
			return nil, err
		}
		r := s.match(whole.old, fresh, o.Translation || o.Beside)
		var missing []int
		if o.Complete {
			missing = r.lost()
		}
		lost = slices.Concat(lost, r.lostText(missing, o), whole.lost)
		switch hasExtras := slices.Contains(r.oldOf, -1); {
		case o.Beside:
			e.putBeside(r)
		case len(missing) > 0, o.Translation && !hasExtras, s.tearsEnds(r):
			e.takeTexts(r)
		default:
			s.fitEnds(r)
			e.takeAll(r)
		}
	}
	if len(lost) > 0 {
		e.notify(blocksLost.New(len(lost), excerpt(lost[0].Plain())))
	}
	return e.finish()
}

func (s *Selection) fittedFor(whole wholeAnswer, o Options) ([]*markdown.Node, error) {
	switch {
	case len(whole.fresh) == 0 && !o.Complete:
		return nil, NoAnswer.New()
	case len(whole.fresh) == 0, o.Beside, len(whole.old) < len(s.nodes):
		return whole.fresh, nil
	}
	return s.fitted(whole.old, whole.fresh)
}

// fillEmpty writes into an empty line, which has no text to compare with.
func (s *Selection) fillEmpty(answer string) (*Rewrite, error) {
	at := slices.IndexFunc(allBlocks(s.whole...), isEmptyLine)
	if at < 0 {
		return nil, NoText.New()
	}
	fresh := s.read(nil, answer, Options{})
	if len(fresh) == 0 {
		return nil, NoAnswer.New()
	}
	e := s.edit()
	line := e.twins[allBlocks(s.whole...)[at]]
	blocks := e.blocks(fresh, e.block)
	for _, block := range blocks {
		putBefore(block, line)
		e.moved[block] = true
	}
	succeed(detach(line), blocks[0])
	return e.finish()
}

func isEmptyLine(block *element) bool {
	area := textArea(block)
	return typeOf(block) == paragraphBlock && area != nil && !slices.ContainsFunc(charsOf(area, nil), func(c char) bool { return c.isInk() || c.object != nil })
}

func excerpt(text string) string { return textutil.Cut(textutil.OneLine(text), 40) }

func (e *editing) finish() (*Rewrite, error) {
	if err := e.tidy(); err != nil {
		return nil, err
	}
	result := &Rewrite{}
	var before, after []*element
	for _, c := range changes(blocksIn(e.Selection.root), blocksIn(e.root)) {
		from, to := c.withoutAnchor()
		was, now := byID(allBlocks(from...)), byID(allBlocks(to...))
		if err := cmp.Or(keepsRows(c.operations(), was, now), keepsRows(c.inverse().operations(), now, was)); err != nil {
			return nil, err
		}
		before, after = append(before, from...), append(after, to...)
		result.Edits = append(result.Edits, c.edit())
		stored := clones(to)
		makeStorable(stored)
		result.Review = append(result.Review, Difference{markdownOf(from), markdownOf(stored), markerBefore(from)})
	}
	if result.Edits == nil {
		result.Notices = e.notices
		return result, nil
	}
	result.Placed, result.Removed = idsOf(after), removals(before, after)
	result.Notices = slices.Concat(e.notices, e.guard.Notices(), losses(before, after))
	if len(e.fixed) > 0 {
		result.Notices = append(result.Notices, notRewritten.New(len(e.fixed)))
	}
	return result, nil
}
