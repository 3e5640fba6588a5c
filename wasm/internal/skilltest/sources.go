package skilltest

import (
	"cmp"
	"encoding/json"
	"time"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

var badSource = diag.Define(diag.Error, "test.bad-source", "a source's date is written as 2024-06-10, and own as true or false", "来源的 date 应写成 2024-06-10，own 应为 true 或 false")

// sources gives a case's passages as the result of the skill's search, so that its recording outlives a change of the ranking.
func (r *reader) sources(node *yaml.Node, results map[string]json.RawMessage) {
	if node == nil {
		return
	}
	passages := []run.Passage{}
	for i, item := range r.list(node, "sources", aList) {
		fields, _ := r.fields(item, diag.Words("a source", "来源"), "id", "title", "heading", "date", "content", "own")
		text := func(key string) string { return r.text(fields[key], key) }
		id, own := cmp.Or(text("id"), noteID(i+1)), text("own")
		passage := run.Passage{ID: id, NoteID: id, Title: text("title"), Heading: text("heading"), Date: text("date"), Text: text("content"), Own: own == "true"}
		if _, err := time.Parse(time.DateOnly, passage.Date); err != nil && passage.Date != "" || own != "" && own != "true" && own != "false" {
			r.report(badSource.New(), item)
		}
		passages = append(passages, passage)
	}
	results[skill.SearchTool] = json.RawMessage(textutil.JSON(passages))
}
