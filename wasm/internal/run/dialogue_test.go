package run_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/prose"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/tool"
)

const tripPlanner = "Help the user plan a trip. Ask about dates and budget, one question at a time. Then write the plan."

// withFolder adds a skill as other programs write them.
func (b *bench) withFolder(id, body string) *bench {
	b.Places.User.(fstest.MapFS)[id+"/SKILL.md"] = &fstest.MapFile{Data: []byte("---\nname: " + id + "\n---\n" + body)}
	return b
}

func TestADialogueWaitsOnEveryTurn(t *testing.T) {
	for name, request := range map[string]run.Request{"nothing": {Skill: "trip"}, "words": {Skill: "trip", Args: "the above"}, "a selection": on("trip", "Kyoto")} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, nil, texts("When do you go?", "A. Train\nB. Plane", "Day 1: the old town, then the temples.", "Day 1: the old town.")...).withFolder("trip", tripPlanner)
			request, result := b.refinable(request)
			equal(t, b.lastSent("messages.#.role"), `["system","user"]`)
			for _, turn := range []string{"only in May", "use A", "shorter"} {
				equal(t, result.Dialogue && !result.Revises && result.Insert == skill.InsertPreview, true)
				request, result = b.refine(request, result, turn)
			}
			equal(t, result.Dialogue && result.Revises, true)
		})
	}
}

func TestWhichAnswersAreADialogue(t *testing.T) {
	const sometimes, question = "Write an agenda. If the date is missing, ask the user.", "Could you tell me which day you mean?"
	for _, c := range []struct {
		skill, input, reply string
		want                bool
	}{
		{sometimes, "budget", "Which day?\n\n1. Monday\n2. Friday", true},
		{sometimes, "budget", "1. Budget\n2. Hiring", false},
		{"Write an agenda.", "budget", question, true},
		{"Write an agenda.", "budget", "Who pays?", false},
		{"Put it into English.", "你说的是哪一天？", question, false},
		{"Translate the text.", "告诉我是哪一天", question, false},
		{"Write one quiz question on the text.", "days", question, false},
		{"---\ndialogue: false\n---\n" + tripPlanner, "Kyoto", question, false},
		{"---\ndialogue: true\n---\nPlan {{ selection }}", "", "Day 1.", true},
		{"---\nsystem: Interview me.\n---\n{{ selection }}", "my week", "Start with Monday.", true},
	} {
		b := newBench(t, map[string]string{"s": c.skill}, modeltest.Text(c.reply))
		if got := b.succeed(on("s", c.input)).Dialogue; got != c.want {
			t.Errorf("%q answers %q: %v", c.skill, c.reply, got)
		}
	}
}

func TestASkillsQuestionIsNoRewrite(t *testing.T) {
	b := newBench(t, map[string]string{"s": "---\ninsert: replace\n---\nMend the text. If a name is unclear, ask the user.\n{{ selection }}"}, texts("Which Sam do you mean?", "Sam Li ships it.")...)
	request, result := b.refinable(inParagraph("s", "Sam ship it."))
	equal(t, result.Dialogue && result.Rewrite == nil, true)
	_, result = b.refine(request, result, "Sam Li")
	equal(t, result.Rewrite != nil, true)
}

func TestAQuestionThatNobodyCanAnswerIsAnError(t *testing.T) {
	b := newBench(t, map[string]string{
		"agenda": "Write an agenda. If the date is missing, ask the user.",
		"flow":   "---\nsteps: [{id: a, skill: agenda}]\n---\n", "trips": "---\nsteps: [{id: a, skill: trip}]\n---\n",
	}, modeltest.Text("Which day is it?")).withFolder("trip", tripPlanner)
	b.fail(on("trips", "Kyoto"), "run.needs-dialogue")
	equal(t, b.calls(), 0)
	contains(t, b.fail(on("flow", "budget"), "run.unanswered").Diagnostics.Report(), "Which day is it?")
	b.Unattended = true
	b.fail(on("trip", "Kyoto"), "run.needs-dialogue")
	equal(t, b.fail(on("agenda", "budget"), "run.unanswered").Partial, "")
}

func TestANamedDialogueIsPassedOn(t *testing.T) {
	b := newBench(t, nil, modeltest.Calls("runSkill", `{"skillName":"trip"}`), modeltest.Text("Name a month."), modeltest.Text("Name a month.")).
		withFolder("trip", tripPlanner).withFolder("helper", "For travel, use the trip skill.")
	equal(t, b.succeed(on("helper", "Kyoto")).Dialogue, true)
}

func TestAskUserStillEndsInAResult(t *testing.T) {
	b := newBench(t, map[string]string{"s": "---\ntools: [askUser]\n---\n" + tripPlanner}, modeltest.Calls("askUser", `{"question":"When?"}`), modeltest.Text("Go in May."))
	b.Tools.AskUser = func(context.Context, tool.Question) (string, error) { return "May", nil }
	result := b.succeed(on("s", "Kyoto"))
	equal(t, !result.Dialogue && result.Insert == skill.InsertCursor, true)
}

func TestNoBundledSkillIsADialogue(t *testing.T) {
	b := newBench(t, nil)
	b.Places.User = os.DirFS("../../../skills")
	skills, _ := b.Places.Scan(b.ctx, nil, b.Now)
	equal(t, len(skills) > 10, true)
	for _, s := range skills {
		if !strings.HasPrefix(s.File, "siyuan/") && b.Places.Load(s.Location).Asking() > prose.Never {
			t.Errorf("%s passes for a dialogue", s.ID)
		}
	}
}
