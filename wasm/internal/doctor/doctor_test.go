package doctor_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"siyuan-copilot/wasm/internal/doctor"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

var (
	hello, call = modeltest.Text("Hello"), modeltest.Calls("get_room_number", "{}")
	room, town  = modeltest.Text("Room 7319."), modeltest.Text(`{"town_name":"Paris"}`)
	goodSkill   = &fstest.MapFile{Data: []byte("---\ndescription: Says hello\n---\n<!-- prompt -->\nGreet {{ selection }}\n<!-- endprompt -->\n")}
)

func doctorFor(baseURL string) doctor.Doctor {
	return doctor.Doctor{
		Chat: &model.Client{Transport: &http.Transport{}, RetryDelay: 1},
		Models: model.Settings{
			Endpoints: []model.Endpoint{{ID: "e", BaseURL: baseURL, APIKey: "sk-0123456789abcdef"}},
			Default:   &model.Ref{Endpoint: "e", Model: modeltest.Model},
		},
		Places: library.Places{User: fstest.MapFS{"hello.md": goodSkill}},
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
	thinking := modeltest.Events(modeltest.Delta(`{"reasoning":"hm"}`), modeltest.Finish("length"), modeltest.Done)
	thought := func(text string) modeltest.Reply {
		return modeltest.Events(modeltest.Reasoning(text), modeltest.Finish("stop"), modeltest.Done)
	}
	silencedByJSONMode := func(w http.ResponseWriter, r modeltest.Request) {
		if r.JSON.Get("response_format").Exists() {
			thought("Let me see.")(w, r)
		} else {
			modeltest.Text(`{"capital":"Paris"}`)(w, r)
		}
	}
	inOnePiece := modeltest.Status(200, `{"choices":[{"message":{"content":"Hello"},"finish_reason":"stop"}]}`)
	for name, c := range map[string]struct {
		replies []modeltest.Reply
		want    string
	}{
		"everything":                  {[]modeltest.Reply{hello, call, room, town}, ""},
		"a reasoning model":           {[]modeltest.Reply{modeltest.Error(400, "temperature is not supported"), thinking, call, room, town}, ""},
		"no stream":                   {[]modeltest.Reply{inOnePiece, call, room, town}, "streaming limited doctor.no-stream"},
		"tools are refused":           {[]modeltest.Reply{hello, modeltest.Error(400, "m does not support tools"), town}, "tools limited chat.no-tools"},
		"tools are ignored":           {[]modeltest.Reply{hello, hello, town}, "tools limited doctor.tool-ignored"},
		"round 2 is refused":          {[]modeltest.Reply{hello, call, modeltest.Error(400, "bad role"), town}, "tools limited chat.refused"},
		"a made-up result":            {[]modeltest.Reply{hello, call, modeltest.Text("Room 101."), town}, "tools limited doctor.result-ignored"},
		"no schema":                   {[]modeltest.Reply{hello, call, room, modeltest.Text(`{"capital":"Paris"}`)}, "json limited doctor.no-schema"},
		"JSON comes as reasoning":     {[]modeltest.Reply{hello, call, room, thought(`{"town_name":"Paris"}`)}, ""},
		"JSON mode gives nothing":     {[]modeltest.Reply{hello, call, room, silencedByJSONMode}, "json limited doctor.no-schema"},
		"never any JSON":              {[]modeltest.Reply{hello, call, room, modeltest.Text("Paris.")}, "json failed doctor.json-fails output.no-json"},
		"only ever reasoning":         {[]modeltest.Reply{hello, call, room, thought("Paris.")}, "json failed doctor.json-fails output.no-json"},
		"JSON mode breaks the server": {[]modeltest.Reply{hello, call, room, modeltest.Error(500, "boom")}, "json failed doctor.json-fails chat.server-failed"},
		"long reasoning":              {[]modeltest.Reply{thinking, thinking, call, thinking, room, thinking, town}, ""},
		"a wrong key":                 {[]modeltest.Reply{modeltest.Error(401, "no")}, "model failed chat.wrong-key" + theRest},
		"an unknown model":            {[]modeltest.Reply{modeltest.Error(404, "model not found")}, "model failed chat.unknown-model" + theRest},
		"an empty answer":             {[]modeltest.Reply{modeltest.Text("")}, "model failed doctor.empty-answer" + theRest},
	} {
		t.Run(name, func(t *testing.T) { expect(t, doctorFor(modeltest.New(t, c.replies...).URL), c.want) })
	}
}

func TestTheEndpoint(t *testing.T) {
	const unchecked = "; model skipped" + theRest
	expect(t, doctorFor(modeltest.New(t, hello).URL+"/wrong"), "endpoint failed chat.wrong-address"+unchecked)

	unset := doctorFor("")
	unset.Models = model.Settings{}
	expect(t, unset, "endpoint failed chat.no-model"+unchecked)

	replies := []modeltest.Reply{hello, call, room, town}
	listless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			http.NotFound(w, r)
			return
		}
		reply := replies[0]
		replies = replies[1:]
		reply(w, modeltest.Request{})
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
	d, folder := doctorFor(modeltest.New(t, hello).URL), fstest.MapFS{"hello.md": goodSkill}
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
	healthy := doctorFor(modeltest.New(t, modeltest.Stall(nil)).URL).Run(ctx, func(check doctor.Check) {
		if last = check; check.Name == "model" {
			stop()
		}
	})
	if healthy || last.Name != "model" || last.Status != doctor.Running {
		t.Errorf("healthy: %v, last: %+v", healthy, last)
	}
}
