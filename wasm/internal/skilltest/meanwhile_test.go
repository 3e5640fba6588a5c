package skilltest

import (
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
)

func TestRecordingKeepsWhatWasRecordedMeanwhile(t *testing.T) {
	b := newFixture(t, echoSkill, oneCase, modeltest.Text("hello"))
	b.runner.Models.Endpoints[0].Models = []string{"slow", "quick"}
	err := b.suite().Run(t.Context(), b.runner, Plan{Live: true, Record: true, Models: models("slow")}, func(event Event) {
		if event.Outcome != nil {
			b.run(Plan{Live: true, Record: true, Models: models("quick")})
		} else if event.Save != nil {
			b.write(event.Save.File, event.Save.Text)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	b.expect(replay, Passed, Passed)
}
