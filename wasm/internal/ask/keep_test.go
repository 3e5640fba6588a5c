package ask_test

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/ask"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/toolbox"
)

func placesWith(user fstest.MapFS) library.Places {
	return library.Places{User: user, Bundled: skills.Bundled, KnownTools: toolbox.Known()}
}

func TestASavedInstructionSendsWhatItsRunSent(t *testing.T) {
	for _, words := range []string{
		"改成表格", "true", `say "it's": {{ x }} {% raw %} # \n`, "“引号”\u3000全角：\t😀\u2028\x7f end", "a\n---\n<!-- prompt -->\nname: b", "<!-- usage -->x<!-- endusage -->", "???",
	} {
		user := fstest.MapFS{}
		runner := run.Runner{Places: placesWith(user), Now: time.Now()}
		request := run.Request{Skill: "do", Args: words, Input: run.Input{Selection: "张三写文档"}}
		kept, err := ask.Keep(t.Context(), runner.Places, ask.KeepRequest{Run: request})
		if err != nil {
			t.Fatalf("%q: %v", words, err)
		}
		user[kept.File] = &fstest.MapFile{Data: []byte(kept.Text)}
		if listed, _ := runner.Places.Lint(t.Context(), kept.File); len(listed[0].Diagnostics) > 0 || len(listed[0].Params) > 0 {
			t.Errorf("%s\n%s", listed[0].Diagnostics.Report(), kept.Text)
		}
		want, _ := runner.Render(t.Context(), request, func(run.Event) {})
		got, err := runner.Render(t.Context(), run.Request{Skill: kept.Command, Input: request.Input}, func(run.Event) {})
		if err != nil || got.Messages[len(got.Messages)-1].Content != want.Messages[len(want.Messages)-1].Content {
			t.Errorf("%q: sent %v (%v)", words, got.Messages, err)
		}
	}
}

func TestFollowUpsAreSavedButQuestionsAreNot(t *testing.T) {
	request := run.Request{Skill: "do", Args: "改成表格", Refinements: []run.Refinement{{Instruction: "为什么这样分？"}, {Instruction: "加一列日期"}}}
	kept, err := ask.Keep(t.Context(), placesWith(nil), ask.KeepRequest{Run: request, Name: "../我的 Table.v2"})
	if err != nil || kept.File != "我的-table-v2.md" || strings.Join(kept.Instruction, "|") != "改成表格|加一列日期" {
		t.Errorf("got %+v, %v", kept, err)
	}
}

func TestASavedSkillTakesNoOthersCommand(t *testing.T) {
	places := placesWith(fstest.MapFS{"deep/改成表格.md": {Data: []byte("---\nname: x\n---\nHi")}})
	request := ask.KeepRequest{Run: run.Request{Skill: "do", Args: "改成表格"}}
	if kept, err := ask.Keep(t.Context(), places, request); err != nil || kept.Command != "改成表格-2" {
		t.Errorf("suggested %q, %v", kept.Command, err)
	}
	for _, request.Name = range []string{"改成表格", "Polish", "summarise", "ask", "README"} {
		if _, err := ask.Keep(t.Context(), places, request); err == nil || diag.From(err)[0].Code != "keep.name-taken" {
			t.Errorf("%s: %v", request.Name, err)
		}
	}
}

func TestAMalformedChoiceIsNoSkillAndDoIsNoCandidate(t *testing.T) {
	choice, requests := choose(t, "改成表格", []skill.Summary{general("do", "改成表格"), general("other", "x")}, modeltest.Text("I think so"))
	if choice.Skill != "" || strings.Contains(requests[0].Prompt(), "- do:") {
		t.Errorf("chose %q from\n%s", choice.Skill, requests[0].Prompt())
	}
}
