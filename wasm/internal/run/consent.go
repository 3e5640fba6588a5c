package run

import (
	"context"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

var askAttachments = diag.Define(diag.Warning, "run.ask-attachments",
	"/{skill} would send {names} to {model}, which is not on this machine. May pictures, attached files and embeds of other notes go to this server from now on? With No, the run goes on without them.",
	"/{skill} 将把 {names} 发送给 {model}，它不在本机。今后允许把图片、附件和其他笔记的嵌入内容发送给这个服务器吗？选择“否”则不带它们继续。")

// mayShow asks, once for each server, before a picture, a file or another note's embed leaves the machine.
func (j *job) mayShow(ctx context.Context) (agreed bool, err error) {
	const mostNamed = 6
	origin, server := j.target.Away()
	key, top, names := "attachments "+origin, j.outermost(), j.private()
	switch {
	case origin == "" || names == nil:
		return true, nil
	case slices.Contains(top.kept().Declined, key): // The thread goes on as it began.
	case slices.Contains(j.Models.Approved, key):
		return true, nil
	default:
		var named any = names
		if more := len(names) - mostNamed; more > 0 {
			named = diag.Words("{names} and {count} more", "{names} 及另外 {count} 项", names[:mostNamed], more)
		}
		if agreed, err = j.Confirm(ctx, Confirmation{Question: askAttachments.New(j.skill.ID, named, server), Key: key}); agreed {
			j.session.emit(Event{Learned: &Learned{Approved: key}})
		}
		if agreed || err != nil {
			return agreed, err
		}
	}
	if j.kept().Private != nil { // They were kept for another model.
		j.forgetConversations()
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	top.sight.declined = append(top.sight.declined, key)
	return false, nil
}

// private names what needs consent: in the input now, and in the conversations that a follow-up goes on from.
func (j *job) private() []string {
	names := slices.Clone(j.sight.Private)
	for _, name := range j.kept().Private {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// forgetConversations has a follow-up start from the input as it may be sent now, and from the earlier answers.
func (j *job) forgetConversations() {
	kept := j.kept()
	kept.Conversations, kept.Private = nil, nil
	j.request.Kept = &kept
}

// keepConsent adds to Result.Kept what the next follow-up must know before it sends the conversations again.
func (j *job) keepConsent(kept *Kept) {
	if kept != nil {
		kept.Private = j.private()
		kept.Declined = slices.Compact(slices.Sorted(slices.Values(slices.Concat(j.kept().Declined, j.sight.declined))))
	}
}
