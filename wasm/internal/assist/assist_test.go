package assist_test

import (
	"net/http"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/assist"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
)

func TestEachTaskGetsItsBriefAsTextAndIsRepaired(t *testing.T) {
	const brief = "任务：找出文字里的人名 {{ 1 + 1 }}"
	for task, c := range map[assist.Task]struct {
		reply, shown, hidden string
		want                 assist.Proposal
	}{
		assist.Draft: {`{"instructions": "找出人名。", "name": "人名", "command": "list-names"}`, "in Chinese.", "find the questions",
			assist.Proposal{Instructions: "找出人名。", Name: "人名", Command: "list-names"}},
		assist.Improve: {`{"reason": "Vague.", "prompt": "List {{ selection }}"}`, "Oslo", "起个标题",
			assist.Proposal{Reason: "Vague.", Prompt: "List {{ selection }}"}},
	} {
		server := modeltest.New(t, modeltest.Text("{}"), modeltest.Text(c.reply))
		runner := run.Runner{
			Chat:   &model.Client{Transport: http.DefaultTransport},
			Models: model.Settings{Endpoints: []model.Endpoint{{ID: "e", BaseURL: server.URL}}},
		}
		got, err := assist.Propose(t.Context(), runner, assist.Request{Task: task, Brief: brief}, func(run.Learned) {})
		if err != nil || got != c.want {
			t.Fatalf("%s: got %+v, %v", task, got, err)
		}
		if sent := server.Requests()[0].Prompt(); !strings.HasSuffix(sent, brief) || !strings.Contains(sent, c.shown) || strings.Contains(sent, c.hidden) {
			t.Errorf("%s sent:\n%s", task, sent)
		}
	}
}
