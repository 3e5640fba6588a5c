package run

// What the user is told of what was read, and the refusal of an input with nothing readable.

import (
	"cmp"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/attachment"
	"siyuan-copilot/wasm/internal/diag"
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
	notRead = diag.Define(diag.Warning, "run.not-read", "Not read: {count} of the attachments.{causes}", "有 {count} 项附带内容没有读取。{causes}")

	onlyAround = diag.Words("it is only near the cursor; select it to have it read", "它只是在光标附近，选中后才会读取")
)

// checkReadable refuses to ask a model about a file's name, since it would make something up.
func (j *job) checkReadable() error {
	s := &j.attachments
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
	if s.OnlyLacksVision() {
		return onlyPictures.New(j.target.Model)
	}
	return nothingReadable.New(j.skill.ID, causes(j.attached()))
}

func (j *job) attached() (list []Attachment) {
	for _, entry := range j.attachments.Entries {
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
		if !slices.ContainsFunc(j.attachments.Entries, func(other attachment.Entry) bool { return other.Address == entry.Address }) {
			list = append(list, Attachment{AttachmentKind(entry.Kind), entry.Address, entry.Name, false, onlyAround})
		}
	}
	if list != nil {
		j.emit(Event{Attached: list})
	}
}

func (j *job) tellSeen() {
	if j.tellAttached(); j.attachments.Refused {
		j.notify(withoutPictures.New(j.target.Model))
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
