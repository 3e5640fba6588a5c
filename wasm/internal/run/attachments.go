package run

// What a job reads of the pictures, files, databases and embeds in its texts, and in which form.

import (
	"cmp"
	"context"
	"slices"

	"siyuan-copilot/wasm/internal/attachment"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var leftAsItIs = diag.Words("a rewrite leaves it as it is", "改写不会读取或改动它")

// attachments is what a job's model gets of the pictures, files, databases, embeds and notes in its input. The job's own
// texts stay as the note has them: those are what a rewrite edits, the filter trusts, and a step is handed.
type attachments struct {
	attachment.Showing
	references []attachment.Reference
	// shown has the model's form of each text that holds any. readable is false of an input with nothing to read.
	shown    map[string]string
	readable bool
	// pictured is true if the requests that the answer came from held a picture.
	pictured bool
	// declined is for Kept.Declined, on the outermost job. The session's mutex guards it, and drawnOn.
	declined, drawnOn []string
}

// asShown is one of the job's texts as the model gets it.
func (j *job) asShown(text string) string { return cmp.Or(j.attachments.shown[text], text) }

// readAttachments reads what the input shows, once the model is known.
func (j *job) readAttachments(ctx context.Context) error {
	if j.blocks == nil {
		j.sparesShown(j.input)
	}
	j.showAttachments(ctx, attachment.Terms{Blind: j.target.RefusedImages() != nil})
	if agreed, err := j.mayShow(ctx); err != nil {
		return err
	} else if !agreed {
		j.showAttachments(ctx, attachment.Terms{Blind: j.attachments.Blind, Withheld: true})
	}
	return cmp.Or(ctx.Err(), j.checkReadable())
}

func (j *job) showAttachments(ctx context.Context, terms attachment.Terms) {
	terms.Numbered, terms.Titles = j.numbering().Cites(), j.rewrites() && !j.skill.Instructed
	terms.Chinese = j.vars["inputLanguage"] == "Chinese"
	j.showAttachmentsOnce(ctx, terms)
	if terms.Blind && slices.ContainsFunc(j.kept().Conversations, hasPictures) {
		j.forgetConversations()
	}
	if j.attachments.shown[j.input] == "" {
		return
	}
	language := j.languageSeen(ctx)
	if j.vars["inputLanguage"] = language; terms.Chinese != (language == "Chinese") {
		terms.Chinese = !terms.Chinese
		j.showAttachmentsOnce(ctx, terms)
	}
	j.skill.Output = j.skill.Output.Renumbered(j.asShown(j.longText()))
}

func (j *job) showAttachmentsOnce(ctx context.Context, terms attachment.Terms) {
	s, top := &j.attachments, j.outermost()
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
		s.readable = s.Apart(j.readShown(ctx, input, nil))
	case j.asksWithInput():
		s.shown[j.input], s.readable = s.Within(j.readShown(ctx, j.input, nil))
	case len(j.skill.Steps) > 0:
		// Its steps read the input for their own models. None is to be paid for if there is nothing in it.
		if _, words := attachment.Survey(j.input); words != "" {
			break
		}
		trial := attachment.Showing{Reader: s.Reader}
		if _, s.readable = trial.Within(j.readShown(ctx, j.input, nil)); !s.readable {
			s.Entries = trial.Entries
		}
	}
	for _, name := range []string{"blockContent", "document"} {
		text, _ := j.vars[name].(string)
		switch _, done := s.shown[text]; {
		case done || !j.asksWith(name) || top.writesBack() || text == j.input && top.writesInputBack():
		case top.onlyRewrites():
			s.shown[text], _ = s.Within(j.readShown(ctx, text, isView))
		default:
			s.shown[text], _ = s.Within(j.readShown(ctx, text, nil))
		}
	}
	if s.Entries == nil {
		s.shown = nil
	}
	for _, ref := range s.references {
		if !s.Has(ref) && (!j.onlySteps() || len(j.request.Refinements) > 0) {
			s.Apart(s.Reader.Bring(ctx, ref))
		}
	}
}

func (j *job) asksWith(variable string) bool {
	return j.skill.Prompt != nil && j.skill.Prompt.Uses(variable) || j.skill.System != nil && j.skill.System.Uses(variable)
}

// asksWithInput is true if the skill's own model gets the input: the prompt prints it, or prints nothing in its place.
func (j *job) asksWithInput() bool {
	holdsInput := func(name string) bool { return j.asksWith(name) && j.vars[name] == j.input }
	return j.skill.Body != "" && (slices.ContainsFunc(inputVariables, holdsInput) || !j.asksWith("steps") && !slices.ContainsFunc(inputVariables, j.asksWith))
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
	if !j.attachments.pictured {
		return
	}
	if _, words := attachment.Survey(j.asShown(j.input)); words == "" {
		j.vars["inputLanguage"] = LanguageOf(jsonKey().ReplaceAllString(text, ""))
	}
}
