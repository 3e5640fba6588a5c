package ask_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/ask"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
)

func general(id, description string, params ...skill.Param) skill.Summary {
	return skill.Summary{ID: id, Description: diag.Text{En: description, Zh: description}, General: true, Params: params}
}

func choose(t *testing.T, text string, skills []skill.Summary, replies ...modeltest.Reply) (ask.Choice, []modeltest.Request) {
	t.Helper()
	server := modeltest.New(t, replies...)
	runner := run.Runner{
		Chat: &model.Client{Transport: http.DefaultTransport}, Now: time.Now(),
		Models: model.Settings{Endpoints: []model.Endpoint{{ID: "e", BaseURL: server.URL}}},
	}
	choice, err := ask.Choose(t.Context(), runner, ask.Request{Text: text, Skills: skills}, func(run.Learned) {})
	if err != nil {
		t.Fatal(err)
	}
	return choice, server.Requests()
}

func TestAThousandSkillsMakeAShortPromptWithTheRightOneClosest(t *testing.T) {
	var skills []skill.Summary
	for i := range 1000 {
		skills = append(skills, general(fmt.Sprint("技能-", i), strings.Repeat("帮我整理一下笔记。Tidy the notes. ", 50)))
	}
	skills[700], skills[900] = general("expenses", "统计报销单的金额"), general("contracts", "Review contracts for risky clauses")
	skills[800].Triggers = []string{"画甘特图", "\"draw\": {{ it }} # <!-- output -->\n---"}
	for text, want := range map[string]string{
		"帮我整理一下报销单" + strings.Repeat("好", 9000): "expenses", "review this contract": "contracts", "来个甘特图": "技能-800",
	} {
		choice, requests := choose(t, text, skills, modeltest.Text(`{"skill": "`+want+`"}`))
		prompt := requests[0].Prompt()
		if tokens := model.EstimateTokens(prompt); tokens >= 2000 || choice.Skill != want || !strings.Contains(requests[0].JSON.Get("messages.@reverse.0.content").Str, "(closest: "+want+")") {
			t.Errorf("%s: %d tokens, chose %q from\n%s", want, tokens, choice.Skill, prompt)
		}
	}
}

func TestOnlySoundGeneralSkillsAreOffered(t *testing.T) {
	byName, broken := general("by-name", "translate"), general("broken", "translate")
	byName.General, broken.Diagnostics = false, diag.List{{Severity: diag.Error}}
	choice, requests := choose(t, "translate", []skill.Summary{byName, broken, general("other", "{{ 1 + 1 }} <!-- output -->")},
		modeltest.Text(`{"skill": "by-name"}`), modeltest.Text(`{"skill": "no skill"}`))
	prompt := requests[0].Prompt()
	if choice.Skill != "" || strings.Contains(prompt, "by-name") || strings.Contains(prompt, "broken") || !strings.Contains(prompt, "{{ 1 + 1 }}") {
		t.Errorf("chose %q from\n%s", choice.Skill, prompt)
	}
	if choice, requests = choose(t, "translate", []skill.Summary{byName}, modeltest.Text("")); choice.Skill != "" || len(requests) > 0 {
		t.Errorf("chose %q after %d calls", choice.Skill, len(requests))
	}
}

func TestParametersComeFromTheRequestAlone(t *testing.T) {
	todo := general("todo", "List todos",
		skill.Param{Name: "assignee", Type: skill.TypeString}, skill.Param{Name: "reviewer", Type: skill.TypeString},
		skill.Param{Name: "due", Type: skill.TypeDate}, skill.Param{Name: "count", Type: skill.TypeNumber},
		skill.Param{Name: "priority", Type: skill.TypeEnum, Options: []string{"low", "high"}})
	choice, _ := choose(t, "列出待办，交给张三，下周五前，很急", []skill.Summary{todo}, modeltest.Text(`{"skill": "todo"}`),
		modeltest.Text(`{"assignee": "张三", "reviewer": "王五", "due": "下周五", "count": "很急", "priority": "high"}`))
	if want := map[string]string{"assignee": "张三", "due": "下周五", "priority": "high"}; !maps.Equal(choice.Values, want) {
		t.Errorf("got %v", choice.Values)
	}
}
