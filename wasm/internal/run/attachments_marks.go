package run

// Which marks in a text are opened.

import (
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/attachment"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/skill"
)

var rowsLeftOut = diag.Define(diag.Info, "run.rows-left-out", "The rows of “{database}” in this note were not read as notes.", "本笔记中“{database}”的各行没有被当作笔记内容读取。")

// readShown fetches what a text shows, of the kinds that are wanted, or all for nil.
func (j *job) readShown(ctx context.Context, text string, wanted func(markdown.Shown) bool) *attachment.Text {
	source := attachment.Source{Markdown: text, References: j.attachments.references}
	if marks, _ := markdown.FindShown(text); slices.ContainsFunc(marks, isView) {
		source.Views = j.viewsOf(text)
	}
	own := j.ownMarks(text)
	source.Wanted = func(mark markdown.Shown) bool {
		// What the database that the rows go to holds came from earlier runs.
		for at := j; at != nil && mark.Kind == markdown.ShownDatabase; at = at.outer {
			if at.destination != nil && at.destination.Table.ID == mark.Address {
				j.notify(rowsLeftOut.New(at.destination.Table.Name))
				return false
			}
		}
		return (own == nil || own[mark.Address]) && (wanted == nil || wanted(mark))
	}
	return j.attachments.Reader.Read(ctx, source)
}

func isView(mark markdown.Shown) bool {
	return mark.Kind == markdown.ShownEmbed || mark.Kind == markdown.ShownDatabase
}

// ownMarks is nil for the user's own text. One that a model or a step may have written opens only these addresses, which the user's shows.
func (j *job) ownMarks(text string) map[string]bool {
	top := j.outermost()
	given, theirs := j.request.Input, top.request.Input
	isRead := text == j.vars["document"] && given.Document == "" || j.scope == skill.InputSection && j.hasBlocks()
	isModels := top.request.Literal && !top.request.Asked && !top.hasBlocks()
	if isRead || j.readsMany() || j.outer == nil && !isModels {
		return nil
	}
	own := map[string]bool{}
	marks, _ := markdown.FindShown(strings.Join([]string{top.ownText(), theirs.Selection, theirs.Block, theirs.Above, theirs.Document}, "\n\n"))
	for _, mark := range marks {
		own[mark.Address] = !isModels
	}
	return own
}

// viewsOf gives the embeds and databases of the blocks that a text was read from, or else of the widest that the run has.
func (j *job) viewsOf(text string) (views []note.View) {
	if m := j.gathering(); m != nil {
		return m.views
	}
	for at := j; at != nil; at = at.outer {
		at.sharing.Lock()
		defer at.sharing.Unlock()
		for _, blocks := range at.pages.picked {
			if blocks == nil {
				continue
			} else if blocks.Text() == text {
				return blocks.Views()
			} else if others := blocks.Views(); len(others) > len(views) {
				views = others
			}
		}
	}
	return views
}

// withViews gives a step that calls no model the rows and the results that a note's export has. Its result may go to any
// model, so it gets those of other notes only where every model is local.
func (j *job) withViews(ctx context.Context, vars map[string]any) {
	away, _ := j.target.Away()
	showing := attachment.Showing{Reader: j.attachments.Reader}
	showing.Withheld = away != "" || j.MayShare != nil || !j.Models.AllLocal()
	for _, name := range inputVariables {
		text, _ := vars[name].(string)
		if isWhole := j.outermost().stored || text == j.vars["document"]; text != "" && isWhole && !j.outermost().writesInputBack() {
			vars[name], _ = showing.Within(j.readShown(ctx, text, isView))
		}
	}
}
