package run

import (
	"context"
	"maps"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/attachment"
	"siyuan-copilot/wasm/internal/baseday"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

// findReferences looks up the notes that the user's own words name. A nested skill has those of the skill around it.
func (j *job) findReferences(ctx context.Context) (err error) {
	s := &j.attachments
	if j.outer != nil {
		s.Reader, s.references = j.outer.attachments.Reader, j.outer.attachments.references
		return nil
	}
	in := j.request.Input
	s.Reader = &attachment.Reader{Kernel: j.Tools.Kernel, Notes: j.Tools.Notes, Files: in.Files, OCR: in.OCR, NoteID: in.DocID}
	var typed []string
	// For a request that a model chose the skill for, the words are the user's and the values are the model's.
	if !j.request.Literal || j.request.Asked {
		typed = []string{j.request.Args, strings.Join(j.request.Argv, " ")}
	}
	for _, name := range slices.Sorted(maps.Keys(j.request.Values)) {
		if !j.request.Literal {
			typed = append(typed, j.request.Values[name])
		}
	}
	for _, refinement := range j.request.Refinements {
		typed = append(typed, refinement.Instruction)
	}
	if s.references, err = s.Reader.References(ctx, typed...); err == nil {
		// Of the outline's note only the headings are read.
		s.references = slices.DeleteFunc(s.references, func(ref attachment.Reference) bool { return j.outline.Read && ref.Address == j.outline.Address })
		err = j.takeReferences(ctx)
	}
	return err
}

// takeReferences makes the notes in the free words the text to work on: if there is no other, or if they are all that
// was typed. Any other note is given apart from the text.
func (j *job) takeReferences(ctx context.Context) error {
	rest, written := j.bound.Words, []string{}
	for _, ref := range j.attachments.references {
		if ref.Written() != "" && strings.Contains(rest, ref.Typed) {
			rest, written = strings.ReplaceAll(rest, ref.Typed, ""), append(written, ref.Written())
		}
	}
	areAll, text := textutil.Letters(rest) == "", strings.Join(written, "\n\n")
	switch {
	case text == "" || j.skill.Input == skill.InputNone || j.skill.Save.Fill != nil || j.many != nil:
		return nil
	case blank(j.input) && j.skill.Instructed:
		// It now has a text, which may be long.
		original, err := j.find(ctx, j.request.Skill, j.request.Location)
		if err != nil {
			return err
		}
		j.skill.Combine = original.Combine
		j.setInput(skill.InputNone, text)
	case blank(j.input) && (j.needsText() || areAll):
		j.setInput(skill.InputNone, text)
	case !blank(j.input) && areAll && !j.rewrites() && !j.writesBack():
		if j.vars["document"] == j.input {
			j.vars["document"] = j.input + "\n\n" + text
		}
		j.setInput(j.scope, j.input+"\n\n"+text)
	default:
		return nil
	}
	if areAll && !j.skill.Uses("arguments") {
		j.bound.Words = ""
	}
	return nil
}

// referredNote is what the dates of an input count from that is one reference and nothing else.
func (j *job) referredNote() (baseday.Note, bool) {
	at := slices.IndexFunc(j.attachments.references, func(ref attachment.Reference) bool { return ref.Written() == j.input })
	if at < 0 {
		return baseday.Note{}, false
	}
	ref := j.attachments.references[at]
	return baseday.Note{Text: ref.Markdown, Title: ref.Title, Created: map[string]string{ref.Address[:len("20060102")]: ref.Markdown}}, true
}
