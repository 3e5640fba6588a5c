package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	testKey   = "sk-0123456789abcdef"
	greetKeys = "params:\n  who: {type: string, required: true, description: Whom to greet}\n  times: {type: number, default: 1}"
	greetBody = "Greet {{ who }} {{ times }} times. {{ arguments }} Text: {{ input }}"
)

func echo(w http.ResponseWriter, r modeltest.Request) { modeltest.Text(r.Prompt())(w, r) }

// TestMCP gives the server no configuration, so it has all from the SiYuan at its default address.
func TestMCP(t *testing.T) {
	siyuan := newFakeSiYuan(t)
	built := build(t, siyuan.URL)
	putSkill(t, siyuan.folder, "greet", greetKeys, greetBody)
	putSkill(t, siyuan.folder, "broken", "", "{% if %}")
	putSkill(t, siyuan.folder, "cloud", "input: none\nmodel: big:cloud", "Hello.")
	putSkill(t, siyuan.folder, "coach", "dialogue: true", "Ask me about my plan.")
	putSkill(t, siyuan.folder, "curious", "input: none\ntools: [askUser]", "Ask.")
	putSkill(t, siyuan.folder, "count", "", "<!-- prompt -->\nCount {{ input }}\n<!-- output -->\n"+`{"type": "json", "schema": {"n": {"type": "number"}}}`)
	putSettings(t, siyuan.folder, object{"disabled": []string{"flashcards"}})
	model := func(t *testing.T, replies ...modeltest.Reply) *modeltest.Server {
		server := modeltest.New(t, replies...)
		siyuan.conf.Store(object{"ai": provider(server.URL, "small", "big:cloud")})
		return server
	}
	cases := map[string]func(t *testing.T, protocol string){
		"lists and runs": func(t *testing.T, protocol string) {
			server, c := model(t, echo), built.connect(t, protocol, nil)
			skills := c.list().Get("skills")
			holds(t, skills.Get(`#(id=="greet").parameters.0`), `"name":"who"`, `"required":true`, "Whom to greet")
			holds(t, skills.Get(`#(id=="broken").problem`), "broken.md")
			if !skills.Get(`#(id=="polish")`).Exists() || skills.Get(`#(id=="flashcards")`).Exists() {
				t.Errorf("the skills are %s", skills.Get("#.id"))
			}
			for _, arguments := range []any{
				"--who 张三 --times 9007199254740993 {{ today }}",
				object{"who": "张三", "times": 9007199254740993, "words": "{{ today }}"},
				`{"who": "张三", "times": 9007199254740993, "words": "{{ today }}"}`,
			} {
				answer := c.run(object{"skill": "/greet", "text": "one\r\ntwo", "arguments": arguments})
				holds(t, answer.Get("markdown"), "Greet 张三 9007199254740993 times. {{ today }} Text: one\ntwo")
			}
			if sent := server.Requests()[0]; sent.Header.Get("Authorization") != "Bearer "+testKey || sent.JSON.Get("model").Str != "small" {
				t.Errorf("sent %v and %s", sent.Header, sent.JSON)
			}
			model(t, modeltest.Text(`{"n": 3}`))
			holds(t, c.run(object{"skill": "count", "text": "3 apples"}).Get("data"), `{"n":3}`)
		},
		"names the cause of an error": func(t *testing.T, protocol string) {
			model(t, modeltest.Error(http.StatusUnauthorized, "wrong key "+testKey))
			c := built.connect(t, protocol, nil)
			c.refused(object{}, "mcp.no-skill")
			c.refused(object{"skill": "greeet"}, "greet")
			c.refused(object{"skill": "broken"}, "broken.md")
			c.refused(object{"skill": "flashcards", "text": "a"}, "mcp.disabled")
			c.refused(object{"skill": "greet", "text": "a"}, "--who")
			c.refused(object{"skill": "greet", "arguments": "--who a"}, "its text or its note")
			c.refused(object{"skill": "greet", "arguments": object{"who": "a", "times": "many"}}, "must be a number")
			c.refused(object{"skill": "greet", "arguments": object{"who": []string{"a"}}}, "mcp.nested-value")
			c.refused(object{"skill": "polish", "text": "a", "write": true}, "mcp.write-needs-note")
			c.refused(object{"skill": "polish", "text": "a", "confirmed": true}, "confirmed")
			c.refused(object{"skill": "polish", "text": strings.Repeat("a", 3<<20)}, "2 MB")
			c.refused(object{"thread": "gone", "reply": "a"}, "mcp.no-thread")
			c.refused(object{"skill": "greet", "text": "a", "arguments": "--who a"}, "wrong key [key]")
		},
		"asks before a remote model": func(t *testing.T, protocol string) {
			server, cloud := model(t, modeltest.Text("fine")), object{"skill": "cloud"}
			built.connect(t, protocol, nil).refused(cloud, "Nothing was sent", "no MCP elicitation", "--yes")
			built.connect(t, protocol, says("decline", nil)).refused(cloud, "Nothing was sent", "declined")
			built.connect(t, protocol, says("cancel", nil)).refused(cloud, "Nothing was sent")
			if len(server.Requests()) > 0 {
				t.Fatal("the text was sent")
			}
			c := built.connect(t, protocol, says("accept", nil), "--chinese")
			holds(t, c.run(cloud).Get("markdown"), "fine")
			holds(t, c.asked(), "/cloud 想把文本发送给 big:cloud")
			holds(t, built.connect(t, protocol, nil, "--yes").run(cloud).Get("markdown"), "fine")
		},
		"asks while an encrypted notebook is unlocked": func(t *testing.T, protocol string) {
			defer siyuan.unlocked.Store(false)
			server, polish := model(t, func(w http.ResponseWriter, r modeltest.Request) {
				siyuan.unlocked.Store(true)
				modeltest.Text("A secret.")(w, r)
			}), object{"skill": "polish", "text": "Some words."}
			c := built.connect(t, protocol, nil)
			if answer, text := c.call("run_skill", polish, true); strings.Contains(answer.Raw+text, "secret") {
				t.Errorf("one that was unlocked during the run gave %s", text)
			}
			c.refused(polish, "mcp.encrypted", "no MCP elicitation")
			if len(server.Requests()) != 1 {
				t.Error("the skill ran again")
			}
			c = built.connect(t, protocol, says("accept", nil))
			holds(t, c.run(polish).Raw+c.run(polish).Raw, "A secret.")
			if asked := c.asked(); len(asked) != 1 {
				t.Errorf("asked %q", asked)
			}
		},
		"prefers SiYuan's models to an inherited variable": func(t *testing.T, protocol string) {
			model(t, modeltest.Text("SiYuan's"))
			other, hello := modeltest.New(t, modeltest.Text("the other")), object{"skill": "greet", "text": "a", "arguments": "--who a"}
			inheriting := built.with("OPENAI_BASE_URL=" + other.URL)
			c := inheriting.connect(t, protocol, nil)
			holds(t, c.run(hello).Get("markdown"), "SiYuan's")
			holds(t, inheriting.connect(t, protocol, nil, "--base-url", other.URL).run(hello).Get("markdown"), "the other")
			siyuan.conf.Store(object{})
			holds(t, c.run(hello).Get("markdown"), "the other")
			putSettings(t, siyuan.folder, object{"models": object{"localOnly": true}})
			defer putSettings(t, siyuan.folder, object{"disabled": []string{"flashcards"}})
			inheriting.connect(t, protocol, nil, "--model", "big:cloud").refused(hello, "big:cloud")
		},
		"keeps a parameter named words apart from the free words": func(t *testing.T, protocol string) {
			model(t, echo)
			putSkill(t, siyuan.folder, "brief", "params:\n  words: {type: number}", "At most {{ words }}, {{ arguments }}: {{ input }}")
			c, arguments := built.connect(t, protocol, nil), map[string]string{"words": "50", "_words": "用中文"}
			holds(t, c.run(object{"skill": "brief", "text": "a", "arguments": arguments}).Get("markdown"), "At most 50, 用中文: a")
			prompt, _ := c.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "brief", Arguments: arguments})
			holds(t, prompt.Messages[0].Content.(*sdk.TextContent).Text, textutil.JSON(arguments))
		},
		"continues a dialogue": func(t *testing.T, protocol string) {
			server, c := model(t, modeltest.Text("What is your goal?"), modeltest.Text("And by when?")), built.connect(t, protocol, nil)
			first := c.run(object{"skill": "coach", "text": "My plan"})
			holds(t, first, `"waitingForReply":true`)
			c.refused(object{"thread": first.Get("thread").Str, "reply": "a", "text": "Another"}, "mcp.other-run")
			holds(t, c.run(object{"thread": first.Get("thread").Str, "reply": "To sail"}).Get("markdown"), "And by when?")
			holds(t, server.Requests()[1].Prompt(), "My plan", "What is your goal?", "To sail")
			for _, nothing := range []any{nil, "", object{}} {
				c.run(object{"thread": first.Get("thread").Str, "reply": "To sail", "skill": "", "text": "", "arguments": nothing})
			}
		},
		"passes a tool's question on": func(t *testing.T, protocol string) {
			ask := modeltest.Calls("askUser", `{"question":"Which colour?"}`)
			server, c := model(t, ask, modeltest.Text("ok"), ask, modeltest.Text("ok")), built.connect(t, protocol, says("accept", object{"answer": "teal"}))
			c.run(object{"skill": "curious"})
			holds(t, c.asked(), "/curious asks: Which colour?")
			holds(t, server.Requests()[1].Prompt(), "teal")
			holds(t, built.connect(t, protocol, nil, "--yes").run(object{"skill": "curious"}).Get("notices"), "Not answered", "Which colour?")
		},
		"reports progress, and stops": func(t *testing.T, protocol string) {
			hungUp := make(chan bool, 1)
			arrived := make(chan bool, 1)
			model(t, func(w http.ResponseWriter, r modeltest.Request) {
				arrived <- true
				modeltest.Stall(func() { hungUp <- true }, modeltest.Content("So"))(w, r)
			})
			c := built.connect(t, protocol, nil)
			ctx, stop := context.WithCancel(t.Context())
			params := &sdk.CallToolParams{Name: "run_skill", Arguments: object{"skill": "greet", "text": "a", "arguments": "--who a"}}
			params.SetProgressToken("p")
			go func() { _, _ = c.CallTool(ctx, params) }()
			holds(t, await(t, c.progress), "Asking the model")
			await(t, arrived)
			stop()
			await(t, hungUp)
			c.list()
		},
		"has each skill as a prompt": func(t *testing.T, protocol string) {
			server, c := model(t, echo), built.connect(t, protocol, nil)
			holds(t, textutil.JSON(c.prompt("greet").Arguments), `{"name":"who","description":"Whom to greet","required":true},{"name":"times"}`, `"text"`)
			get := func(name string, arguments map[string]string) string {
				result, err := c.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: name, Arguments: arguments})
				if err != nil {
					return err.Error()
				}
				return result.Messages[len(result.Messages)-1].Content.(*sdk.TextContent).Text
			}
			holds(t, get("greet", map[string]string{"who": "Ann", "text": "Hi", "times": ""}), "Greet Ann 1 times.  Text: Hi")
			holds(t, get("greet", map[string]string{"who": "Ann", "note": "/A/B"}), "run_skill", `{"skill":"greet","note":"/A/B","arguments":{"who":"Ann"}}`)
			holds(t, get("greet", map[string]string{"who": "Ann", "times": "many"}), "must be a number")
			holds(t, get("todo-extractor", map[string]string{"text": "Call Bo"}), "run_skill", "Call Bo")
			holds(t, get("ask-notes", map[string]string{"words": "Why?"}), "run_skill", `"words":"Why?"`)
			holds(t, get("greet", map[string]string{"who": "Ann", "text": "Hi", "words": "--from-tag work"}), "run_skill", "--from-tag work")
			holds(t, get("polish", map[string]string{"text": "Sum wurds." + strings.Repeat("\n\n很长的一段话。", 20_000) + "完"}), "Sum wurds.", "。完")
			holds(t, get("weekly-report", map[string]string{"from-notes": "true"}), "run_skill", "from-notes")
			holds(t, get("polish", nil), "run_skill", "ask me for it")
			if c.prompt("broken") != nil || c.prompt("flashcards") != nil || len(server.Requests()) > 0 {
				t.Error("a skill that cannot run is offered, or a model was called")
			}
		},
		"starts before SiYuan, and sees new skills": func(t *testing.T, protocol string) {
			server := model(t, echo)
			siyuan.off.Store(true)
			c, polish := built.connect(t, protocol, nil), object{"skill": "polish", "text": "Some words."}
			holds(t, c.list().Get("notices"), "SiYuan did not answer at "+siyuan.URL)
			c.refused(polish, "SiYuan did not answer")
			marked := c.run(object{"skill": "todo-extractor", "text": "Ivan may call.\n\n- [ ] Paint the fence"})
			holds(t, marked.Raw, "Paint the fence", "prose was not read", `"proseNotRead":true`)
			holds(t, built.with("OPENAI_BASE_URL="+server.URL).connect(t, protocol, nil).run(polish).Get("notices"), "mcp.no-siyuan")
			built.with("OPENAI_BASE_URL="+server.URL, "SIYUAN_BASE_URL="+siyuan.URL).connect(t, protocol, nil).refused(polish, "SiYuan did not answer")
			await(t, c.changes)
			siyuan.off.Store(false)
			putSkill(t, siyuan.folder, "fresh", "input: none", "Just made.")
			holds(t, c.run(object{"skill": "fresh"}).Get("markdown"), "Just made.")
			holds(t, c.list().Get("skills.#.id"), `"fresh"`)
			await(t, c.changes)
			if c.prompt("fresh") == nil || os.Remove(filepath.Join(siyuan.folder, "data/plugins/copilot/agents/fresh.md")) != nil || c.prompt("fresh") != nil {
				t.Error("the prompts do not follow the library")
			}
		},
	}
	for name, test := range cases {
		for _, protocol := range protocols {
			t.Run(name+" "+protocol, func(t *testing.T) { test(t, protocol) })
		}
	}
	t.Run("ends before a client would drop the result", func(t *testing.T) {
		var replies []modeltest.Reply
		for i := range 10 {
			replies = append(replies, modeltest.Calls("askUser", fmt.Sprintf(`{"question":"Number %d?"}`, i)))
		}
		model(t, append(replies, modeltest.Text("Thanks."))...)
		putSkill(t, siyuan.folder, "nosy", "input: none\ntools: [askUser]\nmax_tool_calls: 12", "Ask.")
		holds(t, built.connect(t, protocols[1], says("accept", object{"answer": "a"})).run(object{"skill": "nosy"}), "Thanks.", "as many questions as a client allows: Number 9?")
	})
	for name, end := range map[string]func(*exec.Cmd, io.Closer) error{
		"its input": func(_ *exec.Cmd, input io.Closer) error { return input.Close() },
		"a signal":  func(server *exec.Cmd, _ io.Closer) error { return server.Process.Signal(syscall.SIGTERM) },
	} {
		t.Run("ends with "+name+", also while it asks", func(t *testing.T) {
			model(t, echo)
			server := built.command("mcp")
			input, _ := server.StdinPipe()
			output, _ := server.StdoutPipe()
			if err := server.Start(); err != nil {
				t.Fatal(err)
			}
			defer func() { _ = server.Process.Kill() }()
			lines := bufio.NewScanner(output)
			exchange := func(message, reply string) {
				fmt.Fprint(input, message+"\r\n")
				lines.Scan()
				holds(t, lines.Text(), reply)
			}
			exchange(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"elicitation":{}},"clientInfo":{"name":"a","version":"1"}}}`, "siyuan-copilot")
			exchange(`{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n"+`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"run_skill","arguments":{"skill":"cloud"}}}`, `"properties":{}`)
			ended := make(chan error, 1)
			go func() { ended <- cmp.Or(end(server, input), server.Wait()) }()
			if err := await(t, ended); err != nil {
				t.Error(err)
			}
		})
	}
	t.Run("takes an answer only for its own question", func(t *testing.T) {
		server, c := model(t, echo), built.connect(t, protocols[1], says("decline", nil))
		for _, state := range []string{"", "made up"} {
			result, err := c.CallTool(t.Context(), &sdk.CallToolParams{
				Name: "run_skill", Arguments: object{"skill": "cloud"}, RequestState: state,
				InputResponses: sdk.InputResponseMap{"question": &sdk.ElicitResult{Action: "accept"}},
			})
			if err != nil || !result.IsError || len(server.Requests()) > 0 {
				t.Errorf("%v %s", err, textutil.JSON(result))
			}
		}
	})
}

func (c *client) prompt(name string) *sdk.Prompt {
	listed, err := c.ListPrompts(c.t.Context(), nil)
	if err != nil {
		c.t.Fatal(err)
	}
	if i := slices.IndexFunc(listed.Prompts, func(p *sdk.Prompt) bool { return p.Name == name }); i >= 0 {
		return listed.Prompts[i]
	}
	return nil
}
