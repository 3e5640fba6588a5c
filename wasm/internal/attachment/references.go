package attachment

import (
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

const mostReferences = 20

var (
	noSuchNote = diag.Define(diag.Error, "attachment.no-such-note", "No note in an open notebook fits {reference}.", "已打开的笔记本中没有与 {reference} 相符的笔记。").
			WithFix("Type (( in the note and choose from SiYuan's list. If it is meant as plain text, put it between backticks.",
			"请在笔记中输入 (( 并从思源的列表中选择；如果只是普通文字，请把它放在反引号之间。")
	severalNotes = diag.Define(diag.Error, "attachment.several-notes", "Several notes fit {reference}: {paths}", "有多篇笔记与 {reference} 相符：{paths}").
			WithFix("Give its whole title or its path, or type (( in the note and choose from SiYuan's list.", "请写出完整的标题或路径，或在笔记中输入 (( 并从思源的列表中选择。")
	manyReferences = diag.Define(diag.Error, "attachment.many-references", "The arguments refer to more than {limit} notes.", "参数中引用的笔记超过了 {limit} 篇。")
)

// typed matches code, and else a reference: by its id, or by a title. One that follows a name, as in f((x)), is a call.
var typed = textutil.Pattern("```(?s:.*?)```|`[^`\n]*`|" +
	`\(\(\s*(\d{14}-[0-9a-z]{7})(?:\s+["“].*?["”]|\s+['‘].*?['’])?\s*\)\)|[\w$]\(\(|(?:\(\(|（（)([^()（）\n]*(?:[(（][^()（）\n]*[)）][^()（）\n]*)*?)(?:\)\)|））)`)

// Reference is a note or block that the user has named.
type Reference struct {
	Entry
	// Typed is as the user wrote it.
	Typed string
	// Title is its note's, and Markdown is its text.
	Title, Markdown string
	blocks          *note.Selection
}

// Written is the reference in SiYuan's own form. It is empty for a title that could not be looked up.
func (ref Reference) Written() string {
	if !markdown.IsID(ref.Address) {
		return ""
	}
	return markdown.Reference(ref.Address, ref.Name)
}

// References looks up those in what the user typed. One that fits no note, or several, is an error.
func (r *Reader) References(ctx context.Context, texts ...string) (references []Reference, err error) {
	for _, text := range texts {
		for _, match := range typed().FindAllStringSubmatch(text, -1) {
			id, title := match[1], strings.Trim(match[2], ` "'“”《》`)
			switch {
			case id == "" && !isWorded(title), slices.ContainsFunc(references, func(ref Reference) bool { return ref.Typed == match[0] }):
				continue
			case len(references) == mostReferences:
				return nil, manyReferences.New(mostReferences)
			}
			ref, err := r.lookUp(ctx, match[0], id, title)
			if err != nil {
				return nil, err
			}
			references = append(references, ref)
		}
	}
	return references, nil
}

func (r *Reader) lookUp(ctx context.Context, written, id, title string) (Reference, error) {
	ref := Reference{Entry: Entry{Kind: Note, Address: id + title, Name: id + title, Remark: needsSiYuan}, Typed: written}
	if id == "" {
		hits, err := r.titled(ctx, title)
		var paths []string
		for _, hit := range hits {
			paths = append(paths, hit.Path+" (("+hit.ID+"))")
		}
		switch {
		case err != nil:
			return ref, err
		case len(hits) > 1:
			return ref, severalNotes.New(written, paths)
		case len(hits) == 1:
			id = hits[0].ID
		}
	}
	if r.Kernel == nil {
		if r.Notes != nil && id != "" {
			if read, err := r.Notes.Read(ctx, id); err == nil {
				ref.Address, ref.Name, ref.Title, ref.Markdown, ref.Read = id, read.Title, read.Title, read.Text, true
			}
		}
		return ref, nil
	}
	if id == "" {
		return ref, noSuchNote.New(written)
	}
	block, err := r.Kernel.Block(ctx, id)
	if siyuan.NoBlock.Matches(err) {
		return ref, noSuchNote.New(written)
	} else if err != nil {
		return ref, err
	}
	dom, err := r.Kernel.DOM(ctx, block.NoteID)
	if err != nil {
		return ref, err
	}
	page, err := note.ReadPage(dom)
	if err != nil {
		return ref, err
	}
	ref.blocks = page.Exported(id, block.NoteID)
	ref.Address, ref.Name, ref.Title, ref.Markdown, ref.Read = id, block.Note, block.Note, ref.blocks.Text(), true
	return ref, nil
}

func (r *Reader) titled(ctx context.Context, title string) ([]siyuan.Hit, error) {
	switch {
	case r.Kernel != nil:
		return r.Kernel.Titled(ctx, title)
	case r.Notes == nil:
		return nil, nil
	}
	hits, _, err := r.Notes.Search(ctx, title, mostResults)
	hits = slices.DeleteFunc(hits, func(hit siyuan.Hit) bool { return !strings.EqualFold(hit.Title, title) })
	return slices.CompactFunc(hits, func(a, b siyuan.Hit) bool { return a.ID == b.ID }), err
}

// Bring is Read for a reference that no text holds.
func (r *Reader) Bring(ctx context.Context, ref Reference) *Text {
	r.mu.Lock()
	defer r.mu.Unlock()
	return &Text{lines: []string{""}, places: []place{{markdown.Shown{Kind: markdown.ShownReference}, r.open(ctx, ref)}}}
}

func (r *Reader) open(ctx context.Context, ref Reference) *item {
	found, isNew := r.item(ref.Entry)
	switch {
	case !isNew, !ref.Read:
	case strings.TrimSpace(ref.Markdown) == "":
		found.Read, found.Remark = false, diag.Words("it is empty", "内容为空")
	default:
		source := Source{Markdown: r.take(found, ref.Markdown, diag.Words("its text, by your reference", "按引用读取了内容"))}
		if ref.blocks != nil {
			source.Views, found.leaves = ref.blocks.Views(), ref.blocks.Leaves()
		}
		found.body = r.read(ctx, source, 1)
	}
	return found
}
