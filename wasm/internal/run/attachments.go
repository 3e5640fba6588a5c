package run

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/attachment"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	nothingReadable = diag.Define(diag.Error, "run.nothing-readable", "/{skill} has nothing that it can read.{causes}", "/{skill} 没有可读取的内容。{causes}").
			WithFix("Select some text too, or remove the cause and retry.", "请同时选中一些文字，或排除上述原因后重试。")
	onlyPictures = diag.Define(diag.Error, "run.only-pictures",
		"The input has only pictures. {model} takes none, and SiYuan has no OCR text for them.", "输入中只有图片，而 {model} 不接受图片，思源中也没有它们的 OCR 文字。").
		WithFix("Choose a model that reads pictures, or give the picture OCR text from its menu in SiYuan. If this one reads them by now, choose Forget in the model settings.",
			"请换用能读图的模型，或在思源的图片菜单中为它生成 OCR 文字。如果此模型现在已能读图，请在模型设置中点“清除”。")
	withoutPictures = diag.Define(diag.Warning, "run.without-pictures",
		"{model} takes no pictures, so it gets SiYuan's OCR text for those that have some.", "{model} 不接受图片，已改用思源的 OCR 文字（如果有）。").
		WithFix("To have the pictures themselves read, choose a model that can. If this one can by now, choose Forget in the model settings.",
			"如需读取图片本身，请换用能读图的模型。如果此模型现在已能读图，请在模型设置中点“清除”。")
	notRead     = diag.Define(diag.Warning, "run.not-read", "Not read: {count} of the attachments.{causes}", "有 {count} 项附带内容没有读取。{causes}")
	rowsLeftOut = diag.Define(diag.Info, "run.rows-left-out", "The rows of “{database}” in this note were not read as notes.", "本笔记中“{database}”的各行没有被当作笔记内容读取。")

	onlyAround = diag.Words("it is only near the cursor; select it to have it read", "它只是在光标附近，选中后才会读取")
	leftAsItIs = diag.Words("a rewrite leaves it as it is", "改写不会读取或改动它")
)

// sight is what a job's model gets of the pictures, files, databases, embeds and notes in its input. The job's own
// texts stay as the note has them: those are what a rewrite edits, the filter trusts, and a step is handed.
type sight struct {
	attachment.Showing
	references []attachment.Reference
	// shown has the model's form of each text that holds any. readable is false of an input with nothing to read.
	shown    map[string]string
	readable bool
	// declined is for Kept.Declined, on the outermost job. The session's mutex guards it.
	declined []string
}

// asShown is one of the job's texts as the model gets it.
func (j *job) asShown(text string) string { return cmp.Or(j.sight.shown[text], text) }

// see reads what the input shows, once the model is known.
func (j *job) see(ctx context.Context) error {
	if j.blocks == nil {
		j.sparesShown(j.input)
	}
	j.look(ctx, attachment.Terms{Blind: j.target.RefusedImages() != nil})
	if agreed, err := j.mayShow(ctx); err != nil {
		return err
	} else if !agreed {
		j.look(ctx, attachment.Terms{Blind: j.sight.Blind, Withheld: true})
	}
	return cmp.Or(ctx.Err(), j.checkReadable())
}

// answerSeeing asks again with OCR text if the pictures are refused, and with less of what was attached if that is too long.
func (j *job) answerSeeing(ctx context.Context) (response, error) {
	const leastRoom = 100
	for {
		reply, err := j.answerFromSources(ctx)
		terms := j.sight.Terms
		switch {
		case err == nil:
			j.followAnswer(reply.text)
			return reply, nil
		case j.calledTools.Load() && (j.partLimit > 0 || isTooLong(err)): // Starting over could repeat a write.
			return reply, err
		case model.RefusesImages.Matches(err) && !terms.Blind:
			// The server's own words may show another cause, such as a limit on size.
			cause := *diag.From(err)[0]
			cause.Severity, cause.Fix, terms.Blind = diag.Info, diag.Text{}, true
			j.notify(&cause)
		case isTooLong(err) && j.sight.Largest >= 2*leastRoom:
			terms.Room = min(cmp.Or(terms.Room, j.sight.Largest), j.sight.Largest, cmp.Or(j.target.ContextTokens, j.sight.Largest)) / 2
		default:
			return reply, err
		}
		if j.look(ctx, terms); terms.Room > 0 && (terms.Room < leastRoom || !j.sight.readable) {
			return reply, err
		}
		if err := j.checkReadable(); err != nil {
			return response{}, err
		}
		j.tellSeen()
		j.partLimit = 0
	}
}

func isTooLong(err error) bool {
	_, overflows := errors.AsType[*agent.Overflow](err)
	return overflows || cannotSplit.Matches(err) || noRoom.Matches(err) || markdown.TooLong.Matches(err)
}

func (j *job) look(ctx context.Context, terms attachment.Terms) {
	terms.Numbered = j.skill.Output.Cites()
	terms.Chinese = j.vars["inputLanguage"] == "Chinese"
	j.lookOnce(ctx, terms)
	if terms.Blind && slices.ContainsFunc(j.kept().Conversations, hasPictures) {
		j.forgetConversations()
	}
	if j.sight.shown[j.input] == "" {
		return
	}
	language := j.languageSeen(ctx)
	if j.vars["inputLanguage"] = language; terms.Chinese != (language == "Chinese") {
		terms.Chinese = !terms.Chinese
		j.lookOnce(ctx, terms)
	}
	j.skill.Output = j.skill.Output.Renumbered(j.asShown(j.longText()))
}

func hasPictures(c Conversation) bool {
	return slices.ContainsFunc(c.Transcript, func(m model.Message) bool {
		return slices.ContainsFunc(m.Parts, func(part model.Part) bool { return part.Image != nil })
	})
}

// languageSeen does not go by file names. For a picture alone, it is that of the user's words or else of the note.
func (j *job) languageSeen(ctx context.Context) string {
	_, words := attachment.Survey(j.asShown(j.input))
	if words = cmp.Or(words, j.bound.Words); words == "" && j.outermost().pages.shown != nil {
		_, words = attachment.Survey(j.outermost().pages.shown.Whole().Text())
	}
	if words == "" && j.inKernel() {
		words, _, _ = j.Tools.Kernel.Title(ctx, j.request.Input.DocID)
	}
	return LanguageOf(cmp.Or(words, j.request.Input.Title, j.input))
}

var jsonKey = textutil.Pattern(`"\w+"\s*:`)

// followAnswer has the result's template use the language of the pictures, which only the answer tells.
func (j *job) followAnswer(text string) {
	if !j.sight.HasPictures() {
		return
	}
	if _, words := attachment.Survey(j.asShown(j.input)); words == "" {
		j.vars["inputLanguage"] = LanguageOf(jsonKey().ReplaceAllString(text, ""))
	}
}

func (j *job) lookOnce(ctx context.Context, terms attachment.Terms) {
	s, top := &j.sight, j.outermost()
	s.Showing, s.shown, s.readable = attachment.Showing{Terms: terms, Reader: s.Reader}, map[string]string{}, true
	input := j.input
	if j.blocks != nil {
		input = j.blocks.Text()
	}
	switch {
	case j.skill.Save.Fill != nil:
	case top.onlyRewrites():
		s.Entries, _ = attachment.Survey(input)
		for i := range s.Entries {
			s.Entries[i].Remark = leftAsItIs
		}
	case top.writesInputBack():
		s.readable = s.Apart(ctx, j.readShown(ctx, input, nil))
	case j.asksWithInput():
		s.shown[j.input], s.readable = s.Within(ctx, j.readShown(ctx, j.input, nil))
	case len(j.skill.Steps) > 0:
		// Its steps read the input for their own models. None is to be paid for if there is nothing in it.
		trial := attachment.Showing{Reader: s.Reader}
		if _, s.readable = trial.Within(ctx, j.readShown(ctx, j.input, nil)); !s.readable {
			s.Entries = trial.Entries
		}
	}
	for _, name := range []string{"blockContent", "document"} {
		text, _ := j.vars[name].(string)
		switch _, done := s.shown[text]; {
		case done || !j.asksWith(name) || top.writesBack() || text == j.input && top.writesInputBack():
		case top.onlyRewrites():
			s.shown[text], _ = s.Within(ctx, j.readShown(ctx, text, isView))
		default:
			s.shown[text], _ = s.Within(ctx, j.readShown(ctx, text, nil))
		}
	}
	if s.Entries == nil {
		s.shown = nil
	}
	for _, ref := range s.references {
		if !s.Has(ref) && (!j.onlySteps() || len(j.request.Refinements) > 0) {
			s.Apart(ctx, s.Reader.Bring(ctx, ref))
		}
	}
}

func isView(mark markdown.Shown) bool {
	return mark.Kind == markdown.ShownEmbed || mark.Kind == markdown.ShownDatabase
}

func (j *job) asksWith(variable string) bool {
	return j.skill.Prompt != nil && j.skill.Prompt.Uses(variable) || j.skill.System != nil && j.skill.System.Uses(variable)
}

// asksWithInput is true if the skill's own model gets the input: the prompt prints it, or prints nothing in its place.
func (j *job) asksWithInput() bool {
	holdsInput := func(name string) bool { return j.asksWith(name) && j.vars[name] == j.input }
	return j.skill.Body != "" && (slices.ContainsFunc(inputVariables, holdsInput) || !j.asksWith("steps") && !slices.ContainsFunc(inputVariables, j.asksWith))
}

// readShown fetches what a text shows, of the kinds that are wanted, or all for nil.
func (j *job) readShown(ctx context.Context, text string, wanted func(markdown.Shown) bool) *attachment.Text {
	source := attachment.Source{Markdown: text, References: j.sight.references}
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
	return j.sight.Reader.Read(ctx, source)
}

// ownMarks is nil for the user's own text. One that a model or a step may have written opens only these addresses, which the user's shows.
func (j *job) ownMarks(text string) map[string]bool {
	top := j.outermost()
	given, theirs := j.request.Input, top.request.Input
	isRead := text == j.vars["document"] && given.Document == "" || j.scope == skill.InputSection && j.hasBlocks()
	isModels := top.request.Literal && !top.request.Asked && !top.hasBlocks()
	if isRead || j.outer == nil && !isModels {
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

// checkReadable refuses to ask a model about a file's name, since it would make something up.
func (j *job) checkReadable() error {
	s := &j.sight
	// Words that need no text go on without what only happens to be above them.
	isBeside := j.scope == skill.InputAbove && !j.needsText() && j.bound.Words != "" && !j.skill.Instructed
	if j.onlyRewrites() && s.Entries != nil {
		// A link's own words can be rewritten.
		entries, words := attachment.Survey(j.input)
		s.readable = words != "" || slices.ContainsFunc(entries, func(e attachment.Entry) bool { return e.Kind != attachment.Picture })
	}
	if s.readable || blank(j.input) || s.Entries == nil || isBeside {
		return nil
	}
	j.tellAttached()
	if s.OnlyLacksEyes() {
		return onlyPictures.New(j.target.Model)
	}
	return nothingReadable.New(j.skill.ID, causes(j.attached()))
}

func (j *job) attached() (list []Attachment) {
	for _, entry := range j.sight.Entries {
		list = append(list, Attachment{AttachmentKind(entry.Kind), entry.Address, textutil.OneLine(entry.Name), entry.Read, entry.Remark})
	}
	return list
}

func (j *job) tellAttached() {
	list := j.attached()
	before, _ := j.vars["textBefore"].(string)
	after, _ := j.vars["textAfter"].(string)
	around, _ := attachment.Survey(before + "\n\n" + after)
	for _, entry := range around {
		if !slices.ContainsFunc(j.sight.Entries, func(other attachment.Entry) bool { return other.Address == entry.Address }) {
			list = append(list, Attachment{AttachmentKind(entry.Kind), entry.Address, entry.Name, false, onlyAround})
		}
	}
	if list != nil {
		j.emit(Event{Attached: list})
	}
}

// Unread is a warning about those of a run's attachments that were not read, if there are any, for a host with no card.
func Unread(list []Attachment) diag.List {
	list = slices.DeleteFunc(slices.Clone(list), func(a Attachment) bool { return a.Read })
	if len(list) == 0 {
		return nil
	}
	return diag.List{notRead.New(len(list), causes(list))}
}

// causes names the first few that were not read.
func causes(list []Attachment) (all diag.Text) {
	list = slices.DeleteFunc(slices.Clone(list), func(a Attachment) bool { return a.Read })
	for _, a := range list[:min(len(list), 3)] {
		cause := a.Remark
		cause.En, cause.Zh = strings.TrimRight(cause.En, "."), strings.TrimRight(cause.Zh, "。")
		all = diag.Words("{before} {name}: {cause}.", "{before}{name}：{cause}。", all, cmp.Or(a.Name, a.Address), cause)
	}
	return all
}

func (j *job) tellSeen() {
	if j.tellAttached(); j.sight.Refused {
		j.notify(withoutPictures.New(j.target.Model))
	}
}

// withAttached gives a transcript the pictures, and what is given apart from the text, unless it has them already.
func (j *job) withAttached(transcript agent.Transcript) agent.Transcript {
	var lacking []string
	for _, aside := range j.sight.Aside {
		if !slices.ContainsFunc(transcript, func(m model.Message) bool { return m.Role != "assistant" && strings.Contains(m.Text(), aside) }) {
			lacking = append(lacking, aside)
		}
	}
	if lacking != nil {
		transcript = slices.Clone(transcript)
		text, last := strings.Join(lacking, "\n\n"), &transcript[len(transcript)-1]
		lead := "For reference only. This is no part of the text to work on.\n\n"
		if j.sight.Chinese {
			lead = "以下内容仅供参考，不属于要处理的原文。\n\n"
		}
		// It stays out of the user's turn where the model would rewrite that too.
		switch {
		case !j.rewrites() && !j.outermost().writesInputBack():
			last.Parts = slices.Insert(slices.Clone(last.Parts), 0, model.Part{Text: text + "\n\n---\n\n"})
		case transcript[0].Role == "system":
			transcript[0] = transcript[0].Followed(lead + text)
		default:
			transcript = slices.Insert(transcript, 0, model.Say("system", lead+text))
		}
	}
	return j.sight.Illustrated(transcript)
}

// tokensOf counts a part of the long text with its pictures.
func (j *job) tokensOf(text string) int {
	return model.EstimateTokens(text) + j.sight.PictureTokens(text)
}

// addSeen lets an answer rest on all that the model was shown, and a source lead to the block that shows it.
func (j *job) addSeen(basis *answer.Basis) {
	for i, text := range basis.Texts {
		basis.Texts[i] = j.asShown(text)
	}
	basis.Texts, basis.Pictured = append(basis.Texts, j.sight.Aside...), j.sight.HasPictures()
	for _, leaf := range j.sight.Referred() {
		written, _ := markdown.Write([]*markdown.Node{leaf.Node})
		basis.Blocks = append(basis.Blocks, answer.Block{ID: leaf.ID, Markdown: written})
	}
	for i, block := range basis.Blocks {
		basis.Blocks[i].Markdown = j.sight.Block(block.ID, block.Markdown)
	}
}

// withViews gives a step that calls no model the rows and the results that a note's export has. Its result may go to any
// model, so it gets those of other notes only where every model is local.
func (j *job) withViews(ctx context.Context, vars map[string]any) {
	away, _ := j.target.Away()
	showing := attachment.Showing{Reader: j.sight.Reader}
	showing.Withheld = away != "" || !j.Models.AllLocal()
	for _, name := range inputVariables {
		text, _ := vars[name].(string)
		if isWhole := j.outermost().stored || text == j.vars["document"]; text != "" && isWhole && !j.outermost().writesInputBack() {
			vars[name], _ = showing.Within(ctx, j.readShown(ctx, text, isView))
		}
	}
}
