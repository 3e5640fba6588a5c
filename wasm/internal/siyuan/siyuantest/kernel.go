// Package siyuantest runs a real SiYuan kernel for tests whose names start with TestHost,
// and replays what it answered for those whose names start with TestReplayed.
package siyuantest

import (
	"bytes"
	"context"
	"flag"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	bootTimeout   = 2 * time.Minute
	logBytesShown = 4000
)

// Without a kernel, go test selects no host test by itself.
func init() {
	if os.Getenv("SIYUAN_KERNEL") == "" {
		testing.Init()
		_ = flag.Set("test.skip", "^TestHost")
	}
}

// Kernel is SiYuan in a temporary workspace, with an access code set so that the token matters.
type Kernel struct {
	*siyuan.Client
	// Workspace is its folder on disk, and Notebook is the id of its one notebook.
	Workspace, Notebook string
	process             int
}

// Start boots a kernel that stops with the test. That takes seconds, so share one among subtests.
func Start(t testing.TB) *Kernel {
	t.Helper()
	program, resources := os.Getenv("SIYUAN_KERNEL"), os.Getenv("SIYUAN_APP")
	if program == "" || resources == "" {
		t.Fatal("this test needs real SiYuan: set SIYUAN_KERNEL and SIYUAN_APP")
	}
	home, port := t.TempDir(), freePort(t)
	k := &Kernel{Client: &siyuan.Client{BaseURL: "http://127.0.0.1:" + port, Transport: http.DefaultTransport}, Workspace: filepath.Join(home, "workspace")}
	check(t, os.Mkdir(k.Workspace, 0o755))
	command := exec.Command(program, "serve", "--workspace="+k.Workspace, "--wd="+resources, "--port="+port, "--lang=en", "--accessAuthCode=test-access-code")
	// Its own HOME keeps the workspace out of the developer's list.
	command.Env = append(os.Environ(), "HOME="+home)
	var log bytes.Buffer
	command.Stdout, command.Stderr = &log, &log
	check(t, command.Start())
	k.process = command.Process.Pid
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
		if t.Failed() {
			t.Logf("the end of SiYuan's log:\n%s", log.Bytes()[max(log.Len()-logBytesShown, 0):])
		}
	})
	k.awaitBoot(t)
	conf, err := os.ReadFile(filepath.Join(k.Workspace, "conf", "conf.json"))
	check(t, err)
	k.Token = gjson.GetBytes(conf, "api.token").Str
	k.Notebook = k.API(t, "notebook/createNotebook", "name", "Notes").Get("notebook.id").Str
	return k
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func (k *Kernel) awaitBoot(t testing.TB) {
	ctx, cancel := context.WithTimeout(t.Context(), bootTimeout)
	defer cancel()
	for boot := (struct{ Progress float64 }{}); boot.Progress < 100; time.Sleep(50 * time.Millisecond) {
		if err := k.Call(ctx, "system/bootProgress", nil, &boot); ctx.Err() != nil {
			t.Fatalf("SiYuan did not boot: %v", err)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// API calls the kernel directly and returns the reply's data. The body is given as a name, then its value, and so on.
func (k *Kernel) API(t testing.TB, endpoint string, namesAndValues ...any) gjson.Result {
	t.Helper()
	body := map[string]any{}
	for i := 0; i < len(namesAndValues); i += 2 {
		body[namesAndValues[i].(string)] = namesAndValues[i+1]
	}
	var data any
	err := k.Call(t.Context(), endpoint, body, &data)
	if problems := diag.From(err); err != nil && problems[0].Code != "siyuan.no-data" {
		t.Fatal(err)
	}
	return gjson.Parse(textutil.JSON(data))
}

// Create makes a note at a path such as "/Meetings/June", waits until it is indexed, and returns its id.
func (k *Kernel) Create(t testing.TB, path, markdown string) string {
	t.Helper()
	id := k.API(t, "filetree/createDocWithMd", "notebook", k.Notebook, "path", path, "markdown", markdown).Str
	k.API(t, "sqlite/flushTransaction")
	return id
}

// Text is a note as Markdown.
func (k *Kernel) Text(t testing.TB, id string) string {
	t.Helper()
	text, err := k.Markdown(t.Context(), id)
	check(t, err)
	return text
}

// State is a note with all its ids and attributes, for telling whether anything in it has changed.
func (k *Kernel) State(t testing.TB, id string) string {
	t.Helper()
	return siyuan.Comparable(k.API(t, "block/getBlockKramdown", "id", id).Get("kramdown").Str)
}

// Child is the id of the first block directly in parent that holds the text.
func (k *Kernel) Child(t testing.TB, parent, text string) string {
	t.Helper()
	for _, child := range k.API(t, "block/getChildBlocks", "id", parent).Array() {
		if strings.Contains(child.Get("markdown").Str, text) {
			return child.Get("id").Str
		}
	}
	t.Fatalf("no block in %s holds %q", parent, text)
	return ""
}

// Delete removes a block as a user would.
func (k *Kernel) Delete(t testing.TB, id string) {
	t.Helper()
	k.API(t, "block/deleteBlock", "id", id)
	k.API(t, "sqlite/flushTransaction")
}

// Edit changes a block as a user would.
func (k *Kernel) Edit(t testing.TB, id, markdown string) {
	t.Helper()
	k.API(t, "block/updateBlock", "id", id, "dataType", "markdown", "data", markdown)
	k.API(t, "sqlite/flushTransaction")
}
