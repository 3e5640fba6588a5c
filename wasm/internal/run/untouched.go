package run

import (
	"cmp"
	"slices"

	"siyuan-copilot/wasm/internal/attachment"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

// writesInputBack is true if the answer may take the input's place, so that what was read must not be in the input.
func (j *job) writesInputBack() bool {
	return j.editsInput() && j.scope != skill.InputNone || j.writesBack()
}

// onlyRewrites is true of a rewrite that has no use for a picture or a file, as it takes no instruction that could be about one.
func (j *job) onlyRewrites() bool {
	takesInstruction := j.skill.Instructed || !j.skill.Combine.Concat && j.skill.Uses("arguments")
	return j.editsInput() && j.scope != skill.InputNone && !takesInstruction
}

// sparesShown has the answer go below an input that is only pictures, files, databases or embeds: it is about them, and
// no new version of them. It reports whether that is so.
func (j *job) sparesShown(text string) bool {
	if !j.editsInput() || j.skill.Combine.Concat && !j.skill.Instructed {
		return false
	}
	if entries, words := attachment.Survey(text); entries == nil || words != "" {
		return false
	}
	j.skill.Insert = skill.InsertPreview
	if j.skill.Combine.Prompt == nil {
		j.skill.Combine.Concat = true
	}
	return true
}

var namesShown = textutil.Pattern(`\b(?:pictures?|photos?|images?|screenshots?|whiteboard|chart|diagram|attachments?|files?|pdf|database|embed)\b|图|照片|白板|附件|文件|数据库|嵌入`)

// asksAboutShown is true of an instruction, with nothing selected, that names a picture or the like which is at the cursor.
func (j *job) asksAboutShown(words string) bool {
	entries, _ := attachment.Survey(cmp.Or(j.request.Input.Block, j.request.Input.Above))
	return entries != nil && namesShown().MatchString(words)
}

// keepShown sees to it that Enter neither deletes a picture or a link that the answer was made from, nor writes what was read in its place.
func (j *job) keepShown(result *Result) {
	if j.onlyRewrites() {
		// No instruction can have asked for the loss.
		if result.Insert == skill.InsertReplace && result.Rewrite != nil && note.DropsTarget(result.Rewrite.Notices) {
			result.Insert = skill.InsertPreview
		}
		return
	}
	if j.attachments.Entries == nil {
		return
	}
	if _, words := attachment.Survey(j.input); words == "" || j.asShown(j.input) != j.input && !j.writesInputBack() {
		result.Rewrite = nil
	}
	had, _ := attachment.Survey(j.input)
	has, _ := attachment.Survey(result.Reply + "\n\n" + result.Markdown)
	isLost := func(entry attachment.Entry) bool { return !slices.Contains(has, entry) }
	if result.Insert == skill.InsertReplace && j.request.Insert == "" && j.told == "" && slices.ContainsFunc(had, isLost) {
		result.Insert = skill.InsertPreview
	}
}
