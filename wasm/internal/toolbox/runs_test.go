package toolbox_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
	"siyuan-copilot/wasm/internal/workspace"
)

func (b *bench) allowAll() {
	b.Consent = func(_ context.Context, request tool.ConsentRequest) (tool.Decision, error) {
		b.asked = append(b.asked, request)
		return tool.AllowOnce, nil
	}
}

func byID(id string) string { return fmt.Sprintf(`{"id":%q}`, id) }

func testCutReads(b *bench, k *siyuantest.Kernel) {
	var paragraphs []string
	for i := range 12 {
		paragraphs = append(paragraphs, fmt.Sprintf("Paragraph %d: %s", i, strings.Repeat(fmt.Sprintf("word%d ", i), 600)+"end"))
	}
	whole := "teh start\n\n" + strings.Join(paragraphs, "\n\n")
	note := k.Create(b, "/Long", whole)
	b.place.DocID, b.place.Input = note, whole
	b.allowAll()
	b.write("s/tools/read.js", `module.exports = async () => (await window.siyuan.api.getNoteContent({})).data`)
	b.declare("s", "tools: [getNoteContent, get_block_kramdown, read, update_block, delete_block, runSkill]")
	b.declare("inner", "tools: [update_block]")
	shortened := update(note, "teh start\n\n"+strings.Join(paragraphs[:5], "\n\n"))

	for _, read := range [][2]string{{"getNoteContent", `{}`}, {"get_block_kramdown", byID(note)}} {
		tools := b.start("s")
		cut := b.works(tools, read[0], read[1]).Result
		b.fails(tools, "update_block", shortened, "tools.unseen")
		b.equal(hasCode(b.works(tools, "update_block", update(note, strings.Replace(cut, "teh", "the", 1))), "tools.rest-kept"), true)
		b.equal(k.Text(b, note) == strings.Replace(whole, "teh", "the", 1), true)
		_, problems := b.Workspace().Undo(b.Context(), b.journal[len(b.journal)-1:])
		b.equal(problems, "")
	}

	// The cut may be of a script's result or a nested skill's, and the write a nested skill's or a later turn's.
	session := toolbox.NewSession(b.Host)
	cut := b.works(b.open(session, "s", false), "read", `{}`).Result
	b.fails(b.open(session, "inner", true), "update_block", shortened, "tools.unseen")
	nesting := b.open(toolbox.NewSession(b.Host), "s", false, toolbox.Extra{Schema: model.ToolSchema{Name: "runSkill"},
		Run: func(context.Context, json.RawMessage) (string, error) { return whole, nil }})
	b.works(nesting, "runSkill", "")
	b.fails(nesting, "update_block", shortened, "tools.unseen")
	later := b.start("s")
	later.Recall(cut)
	last := k.Child(b, note, "Paragraph 11")
	b.fails(later, "delete_block", byID(last), "tools.unseen")

	// What has been read since may go.
	b.works(later, "getNoteContent", byID(last))
	b.works(later, "delete_block", byID(last))
	b.equal(strings.Count(k.Text(b, note), "Paragraph"), 11)
}

func testEditSinceTheRead(b *bench, k *siyuantest.Kernel) {
	note := k.Create(b, "/Typed in", "teh first line\n\nsecond line")
	b.place.DocID = note
	b.allowAll()
	tools := b.bind("tools: [getNoteContent, update_block]")
	text := b.works(tools, "getNoteContent", `{}`).Result
	k.Edit(b, k.Child(b, note, "second"), "second line, typed on")
	b.works(tools, "update_block", update(note, strings.Replace(text, "teh", "the", 1)))
	b.equal(k.Text(b, note), "the first line\n\nsecond line, typed on")

	b.works(tools, "getNoteContent", `{}`)
	k.Edit(b, k.Child(b, note, "second"), "mine")
	b.fails(tools, "update_block", update(note, "the first line"), "tools.changed-meanwhile")
	b.equal(k.Text(b, note), "the first line\n\nmine")
}

func testReferences(b *bench, k *siyuantest.Kernel) {
	note := k.Create(b, "/Referred to", "- apples\n- pears\n\nend")
	list := k.Child(b, note, "apples")
	k.Create(b, "/Referrer", fmt.Sprintf(`((%s "it"))`, k.Child(b, list, "pears")))
	tools := b.bind("tools: [update_block, delete_block]")
	b.fails(tools, "update_block", update(list, "- apples"), "tools.denied")
	b.fails(tools, "delete_block", byID(list), "tools.denied")
	for _, asked := range b.asked {
		b.holds(asked.Notices.Error(), "pears” goes away, and references to it in “Referrer”")
	}
	b.fails(tools, "update_block", update(list, "- apples\n- ripe pears"), "tools.denied")
	b.equal(len(b.asked[2].Notices), 0)
}

func testRetries(b *bench, k *siyuantest.Kernel) {
	note := k.Create(b, "/Retried", "start\n\nstale")
	stale := byID(k.Child(b, note, "stale"))
	b.place.DocID = note
	b.allowAll()
	b.declare("s", "tools: [createBlock, delete_block, getNoteContent]")
	retry := func(want string, texts ...string) {
		b.Helper()
		b.Earlier = b.journal
		tools := b.start("s")
		b.works(tools, "delete_block", stale)
		for _, text := range texts {
			if text == "read" {
				b.works(tools, "getNoteContent", `{}`)
			} else {
				b.works(tools, "createBlock", fmt.Sprintf(`{"markdown":%q}`, text))
			}
		}
		b.equal(strings.Fields(k.Text(b, note)), "[start "+want+"]")
	}
	retry("alpha alpha", "alpha", "alpha")
	retry("alpha alpha beta", "alpha", "alpha", "beta")
	b.equal(len(b.asked), 4)
	retry("first alpha beta", "first")
	retry("once alpha beta", "once", "alpha", "beta")
	// Neither the user's words nor what the model has read and adds to are replaced.
	k.Edit(b, k.Child(b, note, "once"), "mine")
	retry("mine alpha beta gamma", "gamma")
	retry("mine alpha beta gamma delta", "read", "delta")
	k.Delete(b, k.Child(b, note, "beta"))
	retry("mine alpha gamma delta beta", "beta")
}

// testWritersAtOnce is a batch whose skill reads one shared note, and then changes it.
func testWritersAtOnce(t *testing.T, k *siyuantest.Kernel) {
	const writers = 6
	var lines []string
	for i := range writers {
		lines = append(lines, fmt.Sprintf("slot %d is empty", i))
	}
	note := k.Create(t, "/Shared by a batch", strings.Join(lines, "\n\n")+"\n\n1. log")
	list, before, run := k.Child(t, note, "log"), k.State(t, note), newBench(t)
	run.Kernel, run.place.DocID = k.Client, note
	run.Consent = func(context.Context, tool.ConsentRequest) (tool.Decision, error) { return tool.AllowOnce, nil }
	var mu sync.Mutex
	wrote := run.Wrote
	run.Wrote = func(entry workspace.JournalEntry) { mu.Lock(); defer mu.Unlock(); wrote(entry) }
	run.declare("s", "tools: [getNoteContent, update_block, append_block]")
	var group sync.WaitGroup
	start := make(chan struct{})
	for i := range writers {
		tools := run.start("s")
		text := strings.Replace(run.works(tools, "getNoteContent", `{}`).Result, lines[i], fmt.Sprintf("slot %d is full", i), 1)
		group.Go(func() {
			<-start
			tools.Call(t.Context(), []model.ToolCall{
				{Name: "update_block", Arguments: update(note, text)},
				{Name: "append_block", Arguments: fmt.Sprintf(`{"dataType":"markdown","data":"done","parentID":%q}`, list)},
			}, func(trace tool.Trace) { run.equal(trace.Diagnostics, "") })
		})
	}
	close(start)
	group.Wait()
	run.equal(k.Text(t, note), strings.ReplaceAll(strings.Join(lines, "\n\n"), "empty", "full")+"\n\n1. log\n2. done\n3. done\n4. done\n5. done\n6. done\n7. done")
	_, problems := run.Workspace().Undo(t.Context(), run.journal)
	run.equal(problems, "")
	run.equal(k.State(t, note), before)
}
