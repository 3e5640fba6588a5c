package run_test

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
)

const (
	lenasTodo   = "Lena will renew the certificate tomorrow."
	lenasAnswer = `{"todos": [{"action": "renew the certificate", "owner": "Lena", "deadline": "tomorrow"}], "summary": [], "decisions": [], "risks": []}`
)

func (b *bench) notices() (messages []string) {
	for _, event := range b.events {
		if event.Notice != nil {
			messages = append(messages, event.Notice.Message)
		}
	}
	return messages
}

func TestTodosAndMinutesCountFromTheDayOfTheMeeting(t *testing.T) {
	for _, c := range []struct{ above, heading, title, args, due, notice string }{
		{"", "Ops call", "Operations", "", "2024-06-11", "2024-06-10, which is today"},
		{"", "【2024-05-06 Ops】", "2024-01-01", "", "2024-05-07", "2024-05-06, the text's own date"},
		{"## Ops call, May 6", "", "2024-01-01", "", "2024-05-07", "2024-05-06, the text's own date"},
		{"", "Ops call", "2024-01-01", "", "2024-01-02", "2024-01-01, the date in the note's title"},
		{"", "Launch on 2024-09-01", "Friday", "", "2024-06-11", "today"},
		{"", "# 2024-05-06", "", "--date 2024-03-04", "2024-03-05", "2024-03-04, as --date says"},
		{"", "", "", "--date 1月5日", "2024-01-06", "2024-01-05"},
		{"", "", "", "--date June 12", "2024-06-13", "2024-06-12"},
		{"", "# 2024-03-02 outage review", "", "", "tomorrow", "unclear which day the text's dates count from (2024-03-02, 2024-06-10)"},
	} {
		for _, id := range []string{"todo-extractor", "meeting-minutes"} {
			b, text := bundledBench(t, modeltest.Text(lenasAnswer)), c.heading+"\n"+lenasTodo
			input := run.Input{Selection: text, Document: c.above + "\n" + text, Title: c.title}
			contains(t, b.succeed(run.Request{Skill: id, Args: c.args, Input: input}).Markdown, "· Lena · "+c.due)
			contains(t, strings.Join(b.notices(), "\n"), c.notice)
			equal(t, strings.Contains(b.lastPrompt(), "--date"), false)
		}
	}
}

func TestOnlyASkillThatAsksGetsTheDayAndItsFlag(t *testing.T) {
	b := newBench(t, map[string]string{
		"asks": `{{ selection }} [{{ baseDate }}] [{{ baseDate or "unclear" }}] {{ "tomorrow" | date(base=baseDate) }} {{ "July 1" | date(base=baseDate) }}`,
		"not":  `{{ selection }} {{ "tomorrow" | date }}`,
		"own":  "---\nparams:\n  baseDate: {default: mine}\n---\n{{ selection }} {{ baseDate }}",
		"flow": "---\nsteps:\n  - {skill: asks, with: {date: '{{ baseDate }}'}}\n---\n",
	}, echo)
	const dated = "2024-05-06 sync\nNothing."
	contains(t, b.succeed(on("asks", dated)).Markdown, "[2024-05-06] [2024-05-06] 2024-05-07 2024-07-01")
	contains(t, b.succeed(on("asks", "# 2024-05-06 outage review\nNothing.")).Markdown, "[] [unclear] tomorrow 2024-07-01")
	contains(t, b.succeed(on("own", dated)).Markdown, "mine")
	contains(t, b.succeed(on("not", dated)).Markdown, "2024-06-11")
	equal(t, len(b.notices()), 0)

	request := on("flow", dated)
	request.Args = "--date 2024-01-02"
	contains(t, b.succeed(request).Markdown, "2024-01-03")
	equal(t, strings.Join(b.notices(), "\n"), "Dates count from 2024-01-02, as --date says.")
	request.Skill = "not"
	b.fail(request, "skill.unknown-flag")
}

func TestTheMeetingSummaryBearsTheMeetingsDay(t *testing.T) {
	result := bundledBench(t, modeltest.Text("Lisbon.")).succeed(on("meeting-summary", "# Sync, May 6\nWe chose Lisbon."))
	equal(t, result.Markdown, "**2024-05-06 meeting summary**\n\nLisbon.")
	equal(t, result.Remember["custom-last-meeting-date"], "2024-05-06")
}

func TestHostTheDayIsFoundInTheNote(t *testing.T) {
	kernel := siyuantest.Start(t)
	for i, c := range []struct{ title, above, daily, due string }{
		{"Log", "", "", "2024-02-02"},
		{"Diary", "", "20240305", "2024-03-06"},
		{"2024-04-08 Ops", "", "20240305", "2024-04-09"},
		{"Calls", "## Ops call, Jan 15\n\nNothing.\n\n## Ops call, Jan 29\n\n### Actions\n\n", "", "2024-01-30"},
	} {
		block := "20240201120000-abc123" + string(rune('0'+i))
		written := "{: id=\"" + block + "\" updated=\"20240201120000\"}"
		id := kernel.Create(t, "/"+c.title, c.above+lenasTodo+"\n"+written)
		if c.daily != "" {
			kernel.API(t, "attr/setBlockAttrs", "id", id, "attrs", map[string]string{"custom-dailynote-" + c.daily: c.daily})
		}
		for _, stored := range []string{block, id} {
			b := bundledBench(t, modeltest.Text(lenasAnswer))
			b.Tools.Kernel = kernel.Client
			contains(t, b.succeed(run.Request{Skill: "todo-extractor", Input: run.Input{BlockID: stored, Stored: true}}).Markdown, "· Lena · "+c.due)
		}
	}
}
