package run

// Pictures, files and other notes' embeds leave the machine only with consent, and so does any text made from them.

import (
	"context"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

// AttachmentsKey begins the approval for pictures and files to go to a server.
const AttachmentsKey = "attachments "

const (
	askEn = "/{skill} would send {names} to {model}, which is not on this machine. May pictures, attached files and embeds of other notes go to this server from now on? "
	askZh = "/{skill} 将把 {names} 发送给 {model}，它不在本机。今后允许把图片、附件和其他笔记的嵌入内容发送给这个服务器吗？"
)

var (
	askAttachments = diag.Define(diag.Warning, "run.ask-attachments", askEn+"With No, the run goes on without them.", askZh+"选择“否”则不带它们继续。")
	askMadeFrom    = diag.Define(diag.Warning, "run.ask-made-from", askEn+"With No, this model is not asked.", askZh+"选择“否”则不调用这个模型。")
	withheld       = diag.Define(diag.Error, "run.withheld",
		"An earlier answer or step drew on {names}, so without your consent it does not go to {model}.", "先前的回答或步骤用到了 {names}，未经你同意不会发送给 {model}。").
		WithFix("Use a model on this machine, or run the skill again and agree.", "请改用本机的模型，或重新运行技能并同意。")
)

// mayShow is asked before the model gets the input. What that shows can be left out, unlike what a text has drawn on.
func (j *job) mayShow(ctx context.Context) (bool, error) {
	if err := j.admit(ctx, j.drawnOn()); err != nil || j.attachments.Private == nil {
		return true, err
	}
	return j.agrees(ctx, askAttachments, fewOf(j.attachments.Private))
}

// mayQueryOCR is asked when a query's rows may hold what SiYuan has read in pictures.
func (j *job) mayQueryOCR(ctx context.Context) (bool, error) {
	agreed, err := j.agrees(ctx, askAttachments, diag.Words("the OCR text of pictures that its query finds", "查询到的图片 OCR 文字"))
	if agreed {
		j.drawOn("OCR")
	}
	return agreed, err
}

// admit lets the model have a text that drew on these things, or says why not.
func (j *job) admit(ctx context.Context, names []string) error {
	if names == nil {
		return nil
	}
	agreed, err := j.agrees(ctx, askMadeFrom, diag.Words("a text that draws on {names}", "用到了 {names} 的文字", fewOf(names)))
	if agreed {
		j.drawOn(names...)
	} else if err == nil {
		_, server := j.target.Away()
		err = withheld.New(fewOf(names), server)
	}
	return err
}

// agrees asks once for each server.
func (j *job) agrees(ctx context.Context, question *diag.Kind, what any) (bool, error) {
	if j.MayShare != nil {
		if agreed, err := j.MayShare(ctx, j.skill.ID, what); !agreed {
			return false, err
		}
	}
	origin, server := j.target.Away()
	key, top := AttachmentsKey+origin, j.outermost()
	switch {
	case origin == "":
		return true, nil
	case slices.Contains(top.kept().Declined, key): // The thread goes on as it began.
		return false, nil
	case slices.Contains(j.Models.Approved, key):
		return true, nil
	}
	agreed, err := j.Confirm(ctx, Confirmation{Question: question.New(j.skill.ID, what, server), Key: key})
	if agreed {
		j.session.emit(Event{Learned: &Learned{Approved: key}})
		return true, err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	top.attachments.declined = union(top.attachments.declined, []string{key})
	return false, err
}

func fewOf(names []string) any {
	const most = 6
	if more := len(names) - most; more > 0 {
		return diag.Words("{names} and {count} more", "{names} 及另外 {count} 项", names[:most], more)
	}
	return names
}

func union(lists ...[]string) (all []string) {
	for _, name := range slices.Concat(lists...) {
		if !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all
}

func (j *job) drawOn(names ...string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.attachments.drawnOn = union(j.attachments.drawnOn, names)
}

// drawnOn names what is behind the texts that the job was given: earlier answers, its steps' and tools' results, and a model's words to it.
func (j *job) drawnOn() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	names := j.attachments.drawnOn
	for _, earlier := range j.request.Refinements {
		names = union(names, earlier.Private)
	}
	return names
}

// private is for Result.Private.
func (j *job) private() []string { return union(j.attachments.Private, j.drawnOn()) }

// forgetConversations has a follow-up start from the input as it may be sent now, and from the earlier answers.
func (j *job) forgetConversations() {
	kept := j.kept()
	kept.Conversations = nil
	j.request.Kept = &kept
}

func (j *job) keepDeclined(kept *Kept) {
	if kept != nil {
		kept.Declined = union(j.kept().Declined, j.attachments.declined)
	}
}
