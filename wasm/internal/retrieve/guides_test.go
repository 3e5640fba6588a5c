package retrieve

import (
	"os"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/workspace"
)

type question struct {
	Language, Question string
	// Answers has the blocks of which any one answers it.
	Answers []string
}

func questionsIn(b testing.TB, set string) (questions []question) {
	text, err := os.ReadFile("testdata/" + set + ".yaml")
	if err == nil {
		err = yaml.Unmarshal(text, &questions)
	}
	if err != nil {
		b.Fatal(err)
	}
	return questions
}

// withGuides is a kernel with SiYuan's English and Chinese guides, which keep their ids when they are opened.
func withGuides(b *testing.B) *siyuantest.Kernel {
	if os.Getenv("SIYUAN_KERNEL") == "" {
		b.Skip("this needs real SiYuan: set SIYUAN_KERNEL and SIYUAN_APP")
	}
	k := siyuantest.Start(b)
	open(b, k, "20210808180117-6v0mkxr", 1000)
	open(b, k, "20210808180117-czj9bvb", 1000)
	return k
}

// answerTexts has the text of each answering block, as it would be sent.
func answerTexts(b testing.TB, k *siyuantest.Kernel, questions []question) map[string]string {
	var ids []string
	for _, q := range questions {
		ids = append(ids, q.Answers...)
	}
	texts := map[string]string{}
	for _, row := range k.API(b, "query/sql", "stmt", "SELECT id, type, markdown FROM blocks WHERE id IN ('"+strings.Join(ids, "','")+"') LIMIT 10000").Array() {
		texts[row.Get("id").Str] = textOf(row.Get("type").Str, row.Get("markdown").Str)
	}
	for _, id := range ids {
		if texts[id] == "" {
			b.Fatalf("the guides have no text with the id %s", id)
		}
	}
	return texts
}

// rankOf is the number of the first passage that has an answering block whole, or 0. A table that was cut does not count.
func rankOf(q question, passages []Passage, texts map[string]string) int {
	return 1 + slices.IndexFunc(passages, func(p Passage) bool {
		return slices.ContainsFunc(q.Answers, func(id string) bool { return slices.Contains(p.Blocks, id) && strings.Contains(p.Markdown, texts[id]) })
	})
}

// BenchmarkGuides measures how often the answer is sent, by keywords alone.
func BenchmarkGuides(b *testing.B) {
	k := withGuides(b)
	for _, set := range []string{"tuning", "held-out", "unanswerable"} {
		b.Run(set, func(b *testing.B) {
			questions := questionsIn(b, set)
			texts := answerTexts(b, k, questions)
			var counts map[string]float64
			for b.Loop() {
				counts = map[string]float64{"questions": float64(len(questions))}
				for _, q := range questions {
					passages, err := Find(b.Context(), &workspace.Workspace{Client: k.Client}, Query{Text: q.Question})
					if err != nil {
						b.Fatal(err)
					}
					size := 0
					for _, p := range passages {
						size += p.Size()
					}
					counts["most-characters"] = max(counts["most-characters"], float64(size))
					counts["passages/question"] += float64(len(passages)) / float64(len(questions))
					counts["asked-"+q.Language]++
					rank := rankOf(q, passages, texts)
					for name, is := range map[string]bool{"hits": rank > 0, "hits-" + q.Language: rank > 0, "in-first-3": rank > 0 && rank <= 3, "empty": passages == nil} {
						if is {
							counts[name]++
						}
					}
				}
			}
			for name, count := range counts {
				b.ReportMetric(count, name)
			}
		})
	}
}
