package siyuantest

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"siyuan-copilot/wasm/internal/siyuan"
)

const (
	// token and address stand for the kernel's own in all that is recorded.
	token   = "token-of-the-test"
	address = "kernel.test"
	// moment stands for every time, and begins every id.
	moment      = "20240101000000"
	recordAgain = "If that is meant, record it again: SIYUAN_RECORD=1 ./build.sh test kernel"
)

// Source gives each subtest its kernel.
type Source func(testing.TB) *Kernel

// exchange is one request with its reply, in the spelling of names.
type exchange struct {
	Request, Reply string
	Status         int
}

var (
	idOrTime  = regexp.MustCompile(`\b\d{14}(-[0-9a-z]{7})?\b`)
	requestID = regexp.MustCompile(`"reqId":\d+`)
	boundary  = regexp.MustCompile(`--[0-9a-f]{60}`)
	idList    = regexp.MustCompile(`"(?:ids|srcIDs)":\[[^\]]*\]`)
)

// names spells ids and times the same in every run: an id is numbered where it first appears.
type names struct{ stored, live map[string]string }

func newNames() *names { return &names{map[string]string{}, map[string]string{}} }

func (n *names) store(text string) string {
	return idOrTime.ReplaceAllStringFunc(text, func(id string) string {
		if len(id) == len(moment) {
			return moment
		}
		if id < moment { // Nothing made it, so it is a constant.
			return id
		}
		if n.stored[id] == "" {
			n.bind(id, fmt.Sprintf("%s-%07d", moment, len(n.stored)))
		}
		return n.stored[id]
	})
}

func (n *names) bind(live, stored string) { n.stored[live], n.live[stored] = stored, live }

// restore gives back the ids that the code under test made up. The kernel's own stay as they are stored.
func (n *names) restore(text string) string {
	return idOrTime.ReplaceAllStringFunc(text, func(id string) string {
		if id <= moment {
			return id
		}
		if n.live[id] == "" {
			n.bind(id, id)
		}
		return n.live[id]
	})
}

func (n *names) request(r *http.Request, body []byte) string {
	text := n.store(requestID.ReplaceAllString(strings.ReplaceAll(string(body), r.Host, address), `"reqId":0`))
	text = boundary.ReplaceAllString(text, "--boundary")
	// A set of ids may have been sorted by their live spelling.
	text = idList.ReplaceAllStringFunc(text, func(list string) string {
		return fmt.Sprintf(`"ids":%q`, slices.Sorted(slices.Values(idOrTime.FindAllString(list, -1))))
	})
	return r.URL.Path + " " + r.Header.Get("Authorization") + " " + text
}

// serve is a kernel whose requests go to answer, one at a time.
func serve(t testing.TB, notebook string, answer func(r *http.Request, body []byte) (status int, reply string)) *Kernel {
	var turn sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		turn.Lock()
		defer turn.Unlock()
		body, _ := io.ReadAll(r.Body)
		status, reply := answer(r, body)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(server.Close)
	return &Kernel{Client: &siyuan.Client{BaseURL: server.URL, Token: token, Transport: http.DefaultTransport}, Notebook: notebook}
}

// recordingOf names one file for TestHostX/part and TestReplayedX/part.
func recordingOf(t testing.TB) string {
	name := strings.TrimPrefix(strings.TrimPrefix(t.Name(), "TestHost"), "TestReplayed")
	return filepath.Join("testdata", "kernel", strings.ToLower(strings.NewReplacer("/", "-", "_", "-").Replace(name))+".json.gz")
}

// Recorded is a Source. With SIYUAN_RECORD set, a test that passes leaves its exchanges for Replayed.
func (k *Kernel) Recorded(t testing.TB) *Kernel {
	var exchanges []exchange
	t.Cleanup(func() {
		if os.Getenv("SIYUAN_RECORD") != "" && !t.Failed() {
			save(t, exchanges)
		}
	})
	names := newNames()
	names.store(k.Notebook)
	return serve(t, k.Notebook, func(r *http.Request, body []byte) (int, string) {
		status, reply, err := k.forward(r, body)
		if err != nil {
			t.Error(err)
			return http.StatusBadGateway, ""
		}
		exchanges = append(exchanges, exchange{names.request(r, body), names.store(strings.ReplaceAll(reply, r.Host, address)), status})
		return status, reply
	})
}

func (k *Kernel) forward(r *http.Request, body []byte) (status int, reply string, err error) {
	request, err := http.NewRequest(r.Method, k.BaseURL+r.URL.Path, bytes.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	request.Header.Set("Content-Type", r.Header.Get("Content-Type"))
	request.Header.Set("Authorization", strings.Replace(r.Header.Get("Authorization"), token, k.Token, 1))
	response, err := k.Transport.RoundTrip(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	return response.StatusCode, string(content), err
}

func save(t testing.TB, exchanges []exchange) {
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	lines := json.NewEncoder(packer)
	lines.SetEscapeHTML(false)
	lines.SetIndent("", " ")
	check(t, lines.Encode(exchanges))
	check(t, packer.Close())
	check(t, os.MkdirAll(filepath.Dir(recordingOf(t)), 0o755))
	check(t, os.WriteFile(recordingOf(t), packed.Bytes(), 0o644))
}

// Replayed is a Source that needs no SiYuan. The test fails unless it makes just the requests that were recorded.
func Replayed(t testing.TB) *Kernel {
	file, err := os.Open(recordingOf(t))
	check(t, err)
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	check(t, err)
	var unused []exchange
	check(t, json.NewDecoder(unpacked).Decode(&unused))
	return replay(t, unused)
}

func replay(t testing.TB, unused []exchange) *Kernel {
	t.Cleanup(func() {
		if len(unused) > 0 && !t.Failed() {
			t.Errorf("%d recorded requests were not made, the first being\n%s\n%s", len(unused), unused[0].Request, recordAgain)
		}
	})
	names := newNames()
	return serve(t, names.restore(moment+"-0000000"), func(r *http.Request, body []byte) (int, string) {
		asked := names.request(r, body)
		// Requests that are made at once come in any order, but none may pass a transaction.
		for i, recorded := range unused {
			if recorded.Request == asked && (i == 0 || !isTransaction(asked)) {
				unused = slices.Delete(unused, i, i+1)
				return recorded.Status, strings.ReplaceAll(names.restore(recorded.Reply), address, r.Host)
			}
			if isTransaction(recorded.Request) {
				break
			}
		}
		next := "nothing more"
		if len(unused) > 0 {
			next = unused[0].Request
		}
		if !t.Failed() {
			t.Errorf("the request\n%s\nis not the recorded one:\n%s\n%s", asked, next, recordAgain)
		}
		return http.StatusBadGateway, ""
	})
}

func isTransaction(request string) bool { return strings.HasPrefix(request, "/api/transactions ") }
