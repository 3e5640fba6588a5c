package doctor_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"siyuan-copilot/wasm/internal/chat"
	"siyuan-copilot/wasm/internal/chat/chattest"
	"siyuan-copilot/wasm/internal/doctor"
	"siyuan-copilot/wasm/internal/skill"
)

var (
	hello, call = chattest.Text("Hello"), chattest.Calls("get_room_number", "{}")
	room, town  = chattest.Text("Room 7319."), chattest.Text(`{"town_name":"Paris"}`)
	goodSkill   = &fstest.MapFile{Data: []byte("---\ndescription: Says hello\n---\n<!-- prompt -->\nGreet {{ selection }}\n<!-- endprompt -->\n")}
)

func doctorFor(baseURL string) doctor.Doctor {
	return doctor.Doctor{
		Chat: &chat.Client{Transport: &http.Transport{}, RetryDelay: 1},
		Models: chat.Settings{
			Endpoints: []chat.Endpoint{{ID: "e", BaseURL: baseURL, APIKey: "sk-0123456789abcdef"}},
			Default:   &chat.ModelRef{Endpoint: "e", Model: chattest.Model},
		},
		Places: skill.Places{User: fstest.MapFS{"hello.md": goodSkill}},
	}
}

// expect compares the checks that did not pass, each as its name, its status and its findings' codes.
func expect(t *testing.T, d doctor.Doctor, want string) {
	t.Helper()
	var names, troubles []string
	healthy := d.Run(t.Context(), func(check doctor.Check) {
		if check.Status != doctor.Running {
			names = append(names, check.Name)
		}
		if check.Status != doctor.Running && check.Status != doctor.Passed {
			var trouble strings.Builder
			fmt.Fprint(&trouble, check.Name, " ", check.Status)
			for _, finding := range check.Findings {
				trouble.WriteString(" " + finding.Code)
			}
			troubles = append(troubles, trouble.String())
		}
	})
	if got := strings.Join(names, " "); got != "endpoint model streaming tools json skills" {
		t.Errorf("the checks were %s", got)
	}
	if got := strings.Join(troubles, "; "); got != want || healthy == strings.Contains(want, "failed") {
		t.Errorf("healthy: %v\n got %s\nwant %s", healthy, got, want)
	}
}

const theRest = "; streaming skipped; tools skipped; json skipped"

func TestWhatAServerCanDo(t *testing.T) {
	thinking := chattest.Events(chattest.Delta(`{"reasoning":"hm"}`), chattest.Finish("length"), chattest.Done)
	thought := func(text string) chattest.Reply {
		return chattest.Events(chattest.Reasoning(text), chattest.Finish("stop"), chattest.Done)
	}
	silencedByJSONMode := func(w http.ResponseWriter, r chattest.Request) {
		if r.JSON.Get("response_format").Exists() {
			thought("Let me see.")(w, r)
		} else {
			chattest.Text(`{"capital":"Paris"}`)(w, r)
		}
	}
	inOnePiece := chattest.Status(200, `{"choices":[{"message":{"content":"Hello"},"finish_reason":"stop"}]}`)
	for name, c := range map[string]struct {
		replies []chattest.Reply
		want    string
	}{
		"everything":                  {[]chattest.Reply{hello, call, room, town}, ""},
		"a reasoning model":           {[]chattest.Reply{chattest.Error(400, "temperature is not supported"), thinking, call, room, town}, ""},
		"no stream":                   {[]chattest.Reply{inOnePiece, call, room, town}, "streaming limited doctor.no-stream"},
		"tools are refused":           {[]chattest.Reply{hello, chattest.Error(400, "m does not support tools"), town}, "tools limited chat.no-tools"},
		"tools are ignored":           {[]chattest.Reply{hello, hello, town}, "tools limited doctor.tool-ignored"},
		"round 2 is refused":          {[]chattest.Reply{hello, call, chattest.Error(400, "bad role"), town}, "tools limited chat.refused"},
		"a made-up result":            {[]chattest.Reply{hello, call, chattest.Text("Room 101."), town}, "tools limited doctor.result-ignored"},
		"no schema":                   {[]chattest.Reply{hello, call, room, chattest.Text(`{"capital":"Paris"}`)}, "json limited doctor.no-schema"},
		"JSON comes as reasoning":     {[]chattest.Reply{hello, call, room, thought(`{"town_name":"Paris"}`)}, ""},
		"JSON mode gives nothing":     {[]chattest.Reply{hello, call, room, silencedByJSONMode}, "json limited doctor.no-schema"},
		"never any JSON":              {[]chattest.Reply{hello, call, room, chattest.Text("Paris.")}, "json failed doctor.json-fails output.no-json"},
		"only ever reasoning":         {[]chattest.Reply{hello, call, room, thought("Paris.")}, "json failed doctor.json-fails output.no-json"},
		"JSON mode breaks the server": {[]chattest.Reply{hello, call, room, chattest.Error(500, "boom")}, "json failed doctor.json-fails chat.server-failed"},
		"long reasoning":              {[]chattest.Reply{thinking, thinking, call, thinking, room, thinking, town}, ""},
		"a wrong key":                 {[]chattest.Reply{chattest.Error(401, "no")}, "model failed chat.wrong-key" + theRest},
		"an unknown model":            {[]chattest.Reply{chattest.Error(404, "model not found")}, "model failed chat.unknown-model" + theRest},
		"an empty answer":             {[]chattest.Reply{chattest.Text("")}, "model failed doctor.empty-answer" + theRest},
	} {
		t.Run(name, func(t *testing.T) { expect(t, doctorFor(chattest.New(t, c.replies...).URL), c.want) })
	}
}

func TestTheEndpoint(t *testing.T) {
	const unchecked = "; model skipped" + theRest
	expect(t, doctorFor(chattest.New(t, hello).URL+"/wrong"), "endpoint failed chat.wrong-address"+unchecked)

	unset := doctorFor("")
	unset.Models = chat.Settings{}
	expect(t, unset, "endpoint failed chat.no-model"+unchecked)

	replies := []chattest.Reply{hello, call, room, town}
	listless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			http.NotFound(w, r)
			return
		}
		reply := replies[0]
		replies = replies[1:]
		reply(w, chattest.Request{})
	}))
	expect(t, doctorFor(listless.URL), "endpoint limited doctor.no-list")
	listless.Close()
	expect(t, doctorFor(listless.URL), "endpoint failed chat.not-running"+unchecked)
}

func TestLocalOnlyContactsNoOtherMachine(t *testing.T) {
	d := doctorFor("https://cloud.test")
	d.Chat.Transport, d.Models.LocalOnly = nil, true // any request would panic
	expect(t, d, "endpoint failed chat.not-local; model skipped"+theRest)
}

func TestBrokenSkillsAreNamedAndCounted(t *testing.T) {
	d, folder := doctorFor(chattest.New(t, hello).URL), fstest.MapFS{"hello.md": goodSkill}
	for i := range 7 {
		folder[fmt.Sprintf("broken%d.md", i)] = &fstest.MapFile{Data: []byte(strings.Replace(string(goodSkill.Data), "}}", "", 1))}
	}
	d.Places.User = folder
	var last doctor.Check
	healthy := d.Run(t.Context(), func(check doctor.Check) { last = check })
	for _, part := range []string{"Your skills: 8.", "broken0.md:", "Further errors: 2."} {
		if healthy || last.Status != doctor.Failed || !strings.Contains(last.Findings.Error(), part) {
			t.Errorf("%q is missing from the failure:\n%s", part, last.Findings)
		}
	}
}

func TestStopReportsNothingFurther(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var last doctor.Check
	healthy := doctorFor(chattest.New(t, chattest.Stall(nil)).URL).Run(ctx, func(check doctor.Check) {
		if last = check; check.Name == "model" {
			stop()
		}
	})
	if healthy || last.Name != "model" || last.Status != doctor.Running {
		t.Errorf("healthy: %v, last: %+v", healthy, last)
	}
}
