package automation

import (
	"context"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/schedule"
	"siyuan-copilot/wasm/internal/siyuan"
)

const (
	stampLayout = "20060102150405"
	mostMinutes = 7 * 24 * 60
)

var (
	oneTrigger = diag.Define(diag.Error, "automation.one-trigger", "Give one of a time, a tag to watch or a folder to watch.", "请在时间、要关注的标签和要关注的文件夹中指定一项。")
	badMinutes = diag.Define(diag.Error, "automation.bad-minutes", "The minutes that a note is left alone must be from 1 to {most}.", "笔记静置的分钟数须在 1 到 {most} 之间。")
	twoInputs  = diag.Define(diag.Error, "automation.two-inputs", "An automation that watches notes reads the note that changed, so it takes no other.", "关注笔记的自动化读取的是有变动的那篇笔记，不能另外指定。")
)

// occasion is a time, or a note, that may call for a run.
type occasion struct {
	// ready is when, and clock is the run's: for a missed time, that time.
	ready, clock time.Time
	note         siyuan.Watched
	saved        time.Time
}

func (a Automation) watchedFolder() string {
	if a.Watch == nil {
		return ""
	}
	return strings.TrimSpace(a.Watch.Folder)
}

func (a Automation) watchedTag() string {
	if a.Watch == nil {
		return ""
	}
	return strings.Trim(a.Watch.Tag, "#＃ \u3000/")
}

// trigger checks what sets the automation off, and puts it in words.
func (a Automation) trigger(folder string) (diag.Text, error) {
	switch w := a.Watch; {
	case (w == nil) == (strings.TrimSpace(a.When) == ""), w != nil && (a.watchedTag() == "") == (a.watchedFolder() == ""):
		return diag.Text{}, oneTrigger.New()
	case w == nil:
		times, err := schedule.Parse(a.When)
		if err != nil {
			return diag.Verbatim(a.When), err
		}
		return times.Words(), nil
	case w.Minutes < 1 || w.Minutes > mostMinutes:
		return diag.Text{}, badMinutes.New(mostMinutes)
	case a.Input != "":
		return diag.Text{}, twoInputs.New()
	case a.watchedTag() != "":
		return diag.Words("When a note tagged #{tag}# has been left alone for {minutes} min", "带 #{tag}# 标签的笔记静置 {minutes} 分钟后", a.watchedTag(), w.Minutes), nil
	}
	return diag.Words("When a note in {folder} has been left alone for {minutes} min", "{folder} 中的笔记静置 {minutes} 分钟后", folder, a.Watch.Minutes), nil
}

// agenda lists what is due and what will be, the earliest first. It writes nothing.
func (s *Service) agenda(ctx context.Context, a *stored) ([]occasion, error) {
	now, err := s.now(a)
	if err != nil {
		return nil, err
	}
	if a.Automation.Watch != nil {
		return s.changedNotes(ctx, a, now)
	}
	times, err := schedule.Parse(a.Automation.When)
	if err != nil {
		return nil, err
	}
	a.heedSetBack(times, now)
	at := times.Last(now)
	for !at.After(a.start.At) || a.hadItsRun(at) {
		if at = times.Next(latest(at, a.start.At).In(now.Location())); at.IsZero() {
			return nil, nil
		}
	}
	ready := latest(at, a.runs.Rest)
	if a.start.Moved && a.Device == s.device {
		ready = latest(ready, s.handedOver(times.Next(a.start.At.In(now.Location())), now))
	}
	return []occasion{{ready: ready.In(now.Location()), clock: at}}, nil
}

func latest(times ...time.Time) (last time.Time) {
	for _, at := range times {
		if at.After(last) {
			last = at
		}
	}
	return last
}
