package retrieve

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/workspace"
)

const largeNotebook = "20250101000000-large00"

// fill writes a notebook of 100,000 paragraphs and headings, drawn at random from the guides, so that every term of a
// question about them is as common as it can be. It has 1,900 notes of 50 blocks and one of 5,000; half have a date as title.
func fill(b testing.TB, k *siyuantest.Kernel) {
	type object = map[string]any
	texts := func(kind string) (all []string) {
		for _, row := range k.API(b, "query/sql", "stmt", "SELECT content FROM blocks WHERE content != '' AND type = '"+kind+"' ORDER BY id LIMIT 100000").Array() {
			all = append(all, row.Get("content").Str)
		}
		return all
	}
	paragraphs, headings, random := texts("p"), texts("h"), rand.New(rand.NewPCG(1, 2))
	folder := filepath.Join(k.Workspace, "data", largeNotebook)
	write := func(name string, content object) {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), []byte(textutil.JSON(content)), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	write(".siyuan/conf.json", object{"name": "Large", "closed": true})
	made := 0
	for n := range 1901 {
		day := time.Date(2021, 1, 1+n, 9, 0, 0, 0, time.UTC)
		block := func(kind string, children ...object) object {
			made++
			id := fmt.Sprintf("%s-%07d", day.Format("20060102150405"), made)
			return object{"ID": id, "Type": kind, "Properties": object{"id": id, "updated": id[:14]}, "Children": children}
		}
		size, title := 50, headings[random.IntN(len(headings))]
		if n == 1900 {
			size = 5000
		}
		if n%2 == 1 {
			title = day.Format("2006年1月2日 ") + title
		}
		var children []object
		for i := range size {
			kind, from := "NodeParagraph", paragraphs
			if i%10 == 0 {
				kind, from = "NodeHeading", headings
			}
			children = append(children, block(kind, object{"Type": "NodeText", "Data": from[random.IntN(len(from))]}))
			if i%10 == 0 {
				children[i]["HeadingLevel"] = 2
			}
		}
		note := block("NodeDocument", children...)
		note["Spec"], note["Properties"].(object)["title"] = "2", title
		write(note["ID"].(string)+".sy", note)
	}
	open(b, k, largeNotebook, 101_901)
}

// open opens a notebook, and waits until so many of its blocks are in the index.
func open(b testing.TB, k *siyuantest.Kernel, notebook string, blocks int64) {
	k.API(b, "notebook/openNotebook", "notebook", notebook)
	for last, giveUp := int64(-1), time.Now().Add(10*time.Minute); time.Now().Before(giveUp); time.Sleep(time.Second) {
		k.API(b, "sqlite/flushTransaction")
		count := k.API(b, "query/sql", "stmt", "SELECT count(*) AS n FROM blocks WHERE box = '"+notebook+"'").Get("0.n").Int()
		if count >= blocks && count == last {
			return
		}
		last = count
	}
	b.Fatal("SiYuan did not index ", notebook)
}

const chinese = "同步以后笔记里的图片和文档不见了，怎么恢复数据"

var timed = []struct {
	name  string
	query Query
}{
	{"short", Query{Text: "同步密钥忘了"}},
	{"chinese", Query{Text: chinese}},
	{"english", Query{Text: "how do I search for a block in my notes and open the document in a new tab"}},
	{"period", Query{Text: chinese, From: day("2023-03-01"), To: day("2023-03-31")}},
	{"passage", Query{OnePerNote: true, Text: "周一讨论了数据同步和备份的方案：工作空间里的资源文件太多，云端存储快满了，需要先清理未引用的图片，再导出旧笔记本。" +
		"Mara will write a template for daily notes, check the flashcard settings, and move the database of tasks into the shared notebook before the plugin is updated."}},
}

// BenchmarkLargeWorkspace times one search among 100,000 blocks: natively, and as wasm in Node with a new instance
// for each search, which is the plugin's slowest case.
func BenchmarkLargeWorkspace(b *testing.B) {
	k := withGuides(b)
	fill(b, k)
	timeSearches(b, k.Client)
}

func timeSearches(b *testing.B, kernel *siyuan.Client) {
	program := filepath.Join(b.TempDir(), "retrieve.wasm")
	output(b, exec.Command("go", "test", "-c", "-o", program, "."), "GOOS=js", "GOARCH=wasm")
	runner := filepath.Join(strings.TrimSpace(output(b, exec.Command("go", "env", "GOROOT"))), "lib", "wasm", "wasm_exec.js")
	for _, one := range timed {
		b.Run(one.name+"/native", func(b *testing.B) {
			for b.Loop() {
				if find(b, &workspace.Workspace{Client: kernel}, one.query) == nil {
					b.Fatal("nothing was found")
				}
			}
		})
		b.Run(one.name+"/wasm", func(b *testing.B) {
			// The first instance also compiles the code, which the plugin does once for all its runs.
			node := exec.Command("node", "testdata/instances.cjs", runner, strconv.Itoa(1+b.N), program, "-test.run=^$", "-test.bench=OneSearch", "-test.benchtime=1x")
			// Go has no fetch in a process that is called node.
			node.Args[0] = "engine"
			said := output(b, node, "GOGC=400", "SEARCH="+one.name, "SIYUAN_BASE_URL="+kernel.BaseURL, "SIYUAN_TOKEN="+kernel.Token)
			times := regexp.MustCompile(`(\d+) ns/op`).FindAllStringSubmatch(said, -1)
			if len(times) != 1+b.N {
				b.Fatal(said)
			}
			total := 0.0
			for _, took := range times[1:] {
				nanoseconds, _ := strconv.ParseFloat(took[1], 64)
				total += nanoseconds
			}
			b.ReportMetric(total/float64(b.N), "ns/op")
		})
	}
}

func output(b *testing.B, command *exec.Cmd, environment ...string) string {
	command.Env = append(os.Environ(), environment...)
	said, err := command.CombinedOutput()
	if err != nil {
		b.Fatal(err, string(said))
	}
	return string(said)
}

// BenchmarkOneSearch is what BenchmarkLargeWorkspace runs as wasm.
func BenchmarkOneSearch(b *testing.B) {
	kernel := &siyuan.Client{BaseURL: os.Getenv("SIYUAN_BASE_URL"), Token: os.Getenv("SIYUAN_TOKEN"), Transport: http.DefaultTransport}
	for _, one := range timed {
		if one.name == os.Getenv("SEARCH") {
			for b.Loop() {
				if find(b, &workspace.Workspace{Client: kernel}, one.query) == nil {
					b.Fatal("nothing was found")
				}
			}
			return
		}
	}
	b.Skip("BenchmarkLargeWorkspace runs this")
}
