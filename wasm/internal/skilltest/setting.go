package skilltest

// What a case gives in place of SiYuan and the user.

import (
	"cmp"
	"encoding/json"
	"fmt"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/workspace"
)

const noteTags, workspaceTags = "tags", "workspaceTags"

// notes gives a note with no id one in SiYuan's form, the same in every run.
func (r *reader) notes(node *yaml.Node) (notes workspace.Memory) {
	for i, item := range r.list(node, "notes", aList) {
		fields, _ := r.fields(item, diag.Words("a note", "笔记"), "id", "title", "content")
		note := workspace.Note{ID: r.text(fields["id"], "id"), Title: r.text(fields["title"], "title"), Content: r.text(fields["content"], "content")}
		if note.ID == "" {
			note.ID = noteID(i + 1)
		}
		notes = append(notes, note)
	}
	return notes
}

// noteID numbers a case's notes from 1. The note that the skill runs in is 0.
func noteID(number int) string { return fmt.Sprintf("20240101000000-%07d", number) }

func (r *reader) vars(node *yaml.Node) map[string]any {
	fields, _ := r.fields(node, "vars", run.NoteVariables...)
	vars := map[string]any{}
	for name, value := range fields {
		// A tag may look like a number.
		if name == workspaceTags || name == noteTags && cmp.Or(given(value), value).Kind == yaml.SequenceNode {
			vars[name] = append([]string{}, r.textList(value, name)...)
		} else {
			vars[name] = answer.Value(json.RawMessage(asJSON(value)))
		}
	}
	return vars
}

func (r *reader) calls(node *yaml.Node) (calls []toolAnswer) {
	for _, item := range r.list(node, "calls", aList) {
		fields, _ := r.fields(item, diag.Words("a call", "调用"), "tool", "arguments", "result", "data")
		call := toolAnswer{Tool: r.text(fields["tool"], "tool"), Arguments: asJSON(fields["arguments"]), Text: r.text(fields["result"], "result")}
		if fields["data"] != nil {
			call.Data = json.RawMessage(asJSON(fields["data"]))
		}
		calls = append(calls, call)
	}
	return calls
}

func (r *reader) refinements(node *yaml.Node) (refinements []run.Refinement) {
	for _, item := range r.list(node, "refinements", aList) {
		fields, _ := r.fields(item, diag.Words("a refinement", "修改要求"), "reply", "instruction")
		refinements = append(refinements, run.Refinement{Reply: r.text(fields["reply"], "reply"), Instruction: r.text(fields["instruction"], "instruction")})
	}
	return refinements
}
