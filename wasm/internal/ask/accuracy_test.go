package ask_test

import (
	"cmp"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/api"
	"siyuan-copilot/wasm/internal/ask"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/run"
)

// BenchmarkAccuracy routes labelled requests among the bundled skills with a real model.
func BenchmarkAccuracy(b *testing.B) {
	address, name := os.Getenv("LIVE_BASE_URL"), os.Getenv("LIVE_MODEL")
	if address == "" || name == "" {
		b.Skip("set LIVE_BASE_URL and LIVE_MODEL")
	}
	runner := run.Runner{
		Chat: &model.Client{Transport: http.DefaultTransport}, Now: time.Now(),
		Models: model.Settings{Endpoints: []model.Endpoint{{ID: "live", BaseURL: address}}},
	}
	skills, _ := api.WorkspacePlaces(b.Context(), nil).Scan(b.Context(), nil, time.Now())
	// Filling in parameters has no bearing on the choice.
	for i := range skills {
		skills[i].Params = nil
	}
	for _, set := range []string{"tuning", "held-out"} {
		b.Run(set, func(b *testing.B) {
			data, err := os.ReadFile("testdata/" + set + ".txt")
			if err != nil {
				b.Fatal(err)
			}
			counts := map[string]float64{}
			for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
				labels, text, _ := strings.Cut(line, " ")
				choice, err := ask.Choose(b.Context(), runner, ask.Request{Text: text, Skills: skills, Model: name}, func(run.Learned) {})
				kind := map[bool]string{true: "unfit", false: "fit"}[labels == "-"]
				counts[kind]++
				if err == nil && slices.Contains(strings.Split(labels, ","), cmp.Or(choice.Skill, "-")) {
					counts[kind+"-right"]++
				} else {
					b.Logf("%s: chose %q, not %s (%v)", text, choice.Skill, labels, err)
				}
			}
			for unit, count := range counts {
				b.ReportMetric(count, unit)
			}
		})
	}
}
