package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/toolbox"
)

const testToken = "tok-0123456789abcdef"

// configureKernel replaces whatever the developer has configured by a file's content and variables given as NAME=VALUE.
func configureKernel(t *testing.T, file string, variables ...string) {
	name := filepath.Join(t.TempDir(), kernelConfigName)
	if err := os.WriteFile(name, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	for variable := range strings.FieldsSeq("BASE_URL API_URL TOKEN ALLOW_REMOTE TIMEOUT_MS DEFAULT_LIMIT MAX_LIMIT") {
		t.Setenv("SIYUAN_"+variable, "")
	}
	for _, variable := range append(variables, "CONFIG="+name) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv("SIYUAN_"+name, value)
	}
}

// invoked returns the envelope. code is the failure that is expected, or empty.
func invoked(t *testing.T, code, request string) gjson.Result {
	t.Helper()
	var out strings.Builder
	command := invokeCommand()
	command.SilenceErrors, command.SilenceUsage = true, true
	command.SetOut(&out)
	command.SetIn(strings.NewReader(request))
	command.SetArgs([]string{"-"})
	err := command.ExecuteContext(t.Context())
	envelope := gjson.Parse(out.String())
	if keys := envelope.Get("@keys").Raw; keys != `["ok","action","summary","text","data","warnings","meta"]` {
		t.Errorf("not an envelope: %s", out.String())
	}
	if envelope.Get("meta.code").Str != code || envelope.Get("ok").Bool() != (code == "") || (err == nil) != (code == "") {
		t.Errorf("%s: want %q, got %v and %s", request, code, err, out.String())
	}
	if token := os.Getenv("SIYUAN_TOKEN"); token != "" && strings.Contains(out.String(), token) {
		t.Errorf("the token is in %s", out.String())
	}
	return envelope
}

// TestKernelConfiguration makes no request.
func TestKernelConfiguration(t *testing.T) {
	for _, c := range []struct{ file, variables, want string }{
		{`{}`, "", "none"},
		{`{}`, "TOKEN=a", "http://127.0.0.1:6806 a"},
		{`{}`, "API_URL=localhost:7000/api/", "http://localhost:7000 "},
		{"\uFEFF{\"baseUrl\": \"http://[::1]:7000\",\r\n\"token\": \"file\"}", "", "http://[::1]:7000 file"},
		{`{"baseUrl":"http://localhost:1","token":"file"}`, "BASE_URL=http://localhost:2 API_URL=http://localhost:3 TOKEN=env", "http://localhost:2 env"},
		{`{}`, "BASE_URL=https://notes.example", "kernel.remote"},
		{`{}`, "BASE_URL=http://127.0.0.1.notes.example", "kernel.remote"},
		{`{}`, "BASE_URL=http://notes.example ALLOW_REMOTE=true", "kernel.remote-http"},
		{`{}`, "BASE_URL=https://notes.example ALLOW_REMOTE=1", "https://notes.example "},
		{`{"baseUrl":"https://notes.example","allowRemote":true}`, "", "https://notes.example "},
		{`{"baseUrl":"https://notes.example","allowRemote":true}`, "ALLOW_REMOTE=false", "kernel.remote"},
		{`{}`, "BASE_URL=http://localhost@notes.example", "kernel.bad-address"},
		{`{}`, "BASE_URL=http://localhost/?token=" + testToken, "kernel.bad-address"},
		{`{}`, "TIMEOUT_MS=soon", "kernel.bad-number"},
		{`{"tokn":"` + testToken + `"}`, "", "kernel.bad-config"},
		{`{"token":` + testToken + `}`, "", "kernel.bad-config"},
		{`{"token":"a\nb"}`, "", "kernel.bad-token"},
	} {
		configureKernel(t, c.file, strings.Fields(c.variables)...)
		kernel, err := kernelFromEnvironment()
		got := "none"
		if err != nil {
			got = diag.From(err)[0].Code
		} else if kernel != nil {
			got = kernel.BaseURL + " " + kernel.Token
		}
		if got != c.want || strings.Contains(fmt.Sprint(err), testToken) {
			t.Errorf("%s %s: want %s, got %s (%v)", c.file, c.variables, c.want, got, err)
		}
	}
}

func TestInvokeRefusesBeforeAnyRequest(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	configureKernel(t, `{}`, "BASE_URL="+server.URL, "TOKEN="+testToken)
	for code, cases := range map[string][]string{
		"invoke.bad-request": {
			``, `list the notebooks`, `[]`, `{"params":{}}`, `{"action":"get_version"} {}`, `{"action":"get_version","param":{}}`,
			"{\"action\":\"push_msg\",\"params\":{\"msg\":\"\xc4\xe3\",\"confirmed\":true}}",
		},
		"invoke.unknown-action":    {`{"action":"` + testToken + `"}`},
		"siyuan.bad-arguments":     {`{"action":"get_version","params":[]}`},
		"siyuan.missing-parameter": {`{"action":"remove_doc","params":{"confirmed":true}}`},
		"invoke.unconfirmed": {
			`{"action":"push_msg","params":{"msg":"a"}}`, `{"action":"create_notebook","params":{"name":"a","confirmed":"true"}}`,
		},
		"invoke.sql-unconfirmed": {
			`{"action":"sql_query","params":{"sql":"/* a */ delete from blocks","confirmed":true}}`,
			`{"action":"sql_query","params":{"sql":"WITH a AS (SELECT 1) UPDATE blocks SET memo = ''","allowWrite":true}}`,
		},
	} {
		for _, request := range cases {
			invoked(t, code, request)
		}
	}
	if requests.Load() != 0 {
		t.Errorf("%d requests were made", requests.Load())
	}
}

func TestInvokeReportsAFaultyServer(t *testing.T) {
	release := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/system/version" {
			<-release
		}
		fmt.Fprintf(w, `{"code":-1,"msg":"unknown %s"}`, r.Header.Get("Authorization"))
	}))
	defer server.Close()
	defer close(release)
	configureKernel(t, `{}`, "BASE_URL="+server.URL, "TOKEN="+testToken)
	if summary := invoked(t, "siyuan.refused", `{"action":"list_notebooks"}`).Get("summary").Str; !strings.Contains(summary, "unknown Token [token]") {
		t.Error(summary)
	}
	t.Setenv("SIYUAN_TIMEOUT_MS", "50")
	invoked(t, "invoke.timeout", `{"action":"get_version"}`)
}

// The skill's table of actions is all that an outside agent knows of them.
func TestOutsideSkillListsEveryParameter(t *testing.T) {
	content, err := os.ReadFile("../../../skills/siyuan/SKILL.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, action := range toolbox.Actions() {
		row := regexp.MustCompile("(?m)^\\| `" + action.Name + "` .*").FindString(string(content))
		for _, param := range action.Params {
			if !strings.Contains(row, "`"+param.Name+"`") {
				t.Errorf("%s lacks %s", action.Name, param.Name)
			}
		}
		if row == "" || strings.Contains(row, "| write") != action.MayWrite() {
			t.Errorf("%s is missing, or wrongly marked: %s", action.Name, row)
		}
	}
}

func TestHostInvoke(t *testing.T) {
	kernel := siyuantest.Start(t)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	configureKernel(t, `{"defaultLimit":2,"timeoutMs":120000}`, "BASE_URL="+kernel.BaseURL, "TOKEN="+kernel.Token, "MAX_LIMIT=3")
	create := `{"action":"create_doc_with_md","params":{"notebookId":%q,"path":"/日记/三月","markdown":%q,"confirmed":%t}}`
	text := strings.Repeat("needle\n\n", 5) + kernel.Token
	invoked(t, "invoke.unconfirmed", fmt.Sprintf(create, kernel.Notebook, text, false))
	id := invoked(t, "", fmt.Sprintf(create, kernel.Notebook, text, true)).Get("data.id").Str
	invoked(t, "siyuan.path-taken", fmt.Sprintf(create, kernel.Notebook, text, true))
	for request, want := range map[string][2]string{
		`{"action":"list_notebooks","params":{}}`:                                                                   {"text", "1. Notes (" + kernel.Notebook + ") [open]"},
		`{"action":"export_md_content","params":{"id":"` + id + `"}}`:                                               {"warnings.0", warnTokenHidden.Message.En},
		`{"action":"fulltext_search","params":{"keyword":"needle"}}`:                                                {"data.#", "2"},
		`{"action":"fulltext_search","params":{"keyword":"needle","limit":9}}`:                                      {"data.#", "3"},
		`{"action":"sql_query","params":{"sql":"UPDATE blocks SET memo = 'a'","confirmed":true,"allowWrite":true}}`: {"data.changed", "true"},
	} {
		if got := invoked(t, "", request).Get(want[0]).String(); got != want[1] {
			t.Errorf("%s: %s is %s, want %s", request, want[0], got, want[1])
		}
	}
	t.Setenv("SIYUAN_TOKEN", testToken)
	invoked(t, "siyuan.unauthorized", `{"action":"check_path_exists","params":{"notebookId":"`+kernel.Notebook+`","path":"/日记"}}`)
}
