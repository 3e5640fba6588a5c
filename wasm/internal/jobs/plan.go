// Package jobs runs one skill over many notes, and writes each result exactly once however often it is interrupted.
package jobs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/gather"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/skill"
)

const (
	version  = 1
	maxNotes = 5000
	// stampLength is that of the time at the start of a block's id.
	stampLength = len("20060102150405")
)

var (
	noKernel = diag.Define(diag.Error, "batch.no-kernel", "A batch needs a running SiYuan.", "批量运行需要连接思源。").
			WithFix("Run it in SiYuan.", "请在思源中运行。").
			WithCommandFix("For the command, set SIYUAN_BASE_URL and SIYUAN_TOKEN.")
	onlyUnbound = diag.Define(diag.Error, "batch.only-unbound", "No row of {view} is bound to a note, so a batch has none to run on.", "{view} 中没有绑定笔记的行，无法逐篇运行。").
			WithFix("Ask for one answer from all, which reads the cells.", "可改为“汇总成一个回答”，它会读取单元格。")
	readsMany = diag.Define(diag.Error, "batch.reads-many", "With these arguments /{skill} chooses its own notes, so each run would give the same.", "使用这些参数时，/{skill} 会自行选择笔记，逐篇运行的结果都一样。").
			WithFix("Run it once, by itself.", "请直接运行一次。")
	twoPlaces = diag.Define(diag.Error, "batch.two-places", "Results cannot both be collected in a new note and go --in-place or --beside.", "结果不能既汇总到新笔记，又使用 --in-place 或 --beside。")
)

// Plan checks an order, lists its notes and estimates its tokens. It writes nothing and calls no model.
func Plan(ctx context.Context, runner *run.Runner, order Order) (Batch, error) {
	kernel := runner.Tools.Kernel
	if kernel == nil {
		return Batch{}, noKernel.New()
	}
	if order.Together {
		return planTogether(ctx, runner, order)
	}
	if runner.ReadsMany(ctx, order.Request) { // Render reports what else is wrong.
		return Batch{}, readsMany.New(order.Request.Skill)
	}
	notes, unbound, err := selectNotes(ctx, runner, order)
	if err != nil {
		return Batch{}, err
	}
	started := time.Now()
	batch := Batch{
		Version: version, Order: order, Unbound: unbound, Notebook: notes[0].Notebook, Now: runner.Now.Format(time.RFC3339),
		ID: derivedID(started.Format("20060102150405"), strconv.FormatInt(started.UnixNano(), 10)+order.Source),
	}
	if order.Collect != "" {
		if _, batch.Collect, err = kernel.SiteFor(ctx, batch.Notebook, order.Collect); err != nil {
			return Batch{}, err
		}
	}
	request := batch.request(run.Input{Selection: "…", Document: "…", BlockID: notes[0].ID, DocID: notes[0].ID})
	calls := 1
	runner = new(*runner)
	runner.Unattended = true
	rendered, err := runner.Render(ctx, request, func(event run.Event) {
		if event.Start != nil {
			batch.SkillID = event.Start.Skill.ID
			batch.Name, calls = event.Start.Skill.Name, max(len(event.Start.Skill.Calls), 1)
			batch.Insert, batch.Database = event.Start.Told, event.Start.Database
		}
	})
	if run.NothingToSend.Matches(err) { // The stand-in for a note's text finds no passages, where the notes may.
		const usualPassages = 2500 // tokens
		rendered.EstimatedTokens = usualPassages
	} else if err != nil && !run.NoRequest.Matches(err) {
		return Batch{}, err
	}
	if batch.Insert != "" && batch.Collect != "" {
		return Batch{}, twoPlaces.New()
	}
	for _, note := range notes {
		batch.Notes = append(batch.Notes, Note{ID: note.ID, Path: note.Path, Status: Waiting})
		batch.EstimatedTokens += rendered.EstimatedTokens + calls*estimateTokens(note)
	}
	if batch.Database != "" {
		return batch, inOrderOfDays(ctx, runner, batch.Notes)
	}
	return batch, nil
}

// request is that of one note's run. Only an argument makes it a rewrite.
func (b Batch) request(input run.Input) run.Request {
	request := b.Request
	request.Input, request.Insert = input, cmp.Or(b.Insert, skill.InsertAppend)
	request.Skill, request.Apart = b.skillID(), b.Collect != ""
	return request
}

func (b Batch) skillID() string { return cmp.Or(b.SkillID, b.Request.Skill) }

// selectNotes gives each note once. unbound counts the rows of a view that have none.
func selectNotes(ctx context.Context, runner *run.Runner, order Order) (notes []siyuan.Selected, unbound int, err error) {
	choice := gather.Choice{string(order.Kind): cmp.Or(order.FolderID, order.Source)}
	found, err := choice.Find(ctx, runner.Tools.Kernel, runner.Tools.Workspace(), runner.Now, maxNotes, nil)
	seen := map[string]bool{}
	for _, one := range found {
		if one.Row != nil && one.Path == "" {
			unbound++
		} else if !seen[one.ID] {
			notes, seen[one.ID] = append(notes, one.Selected), true
		}
	}
	switch {
	case gather.NoNotes.Matches(err):
		err = gather.Choice{string(order.Kind): order.Source}.NothingFits(runner.Now) // as the user knows the folder
	case err == nil && notes == nil:
		err = onlyUnbound.New(order.Source)
	}
	return notes, unbound, err
}

// planTogether has the run itself say which notes it would read.
func planTogether(ctx context.Context, runner *run.Runner, order Order) (Batch, error) {
	batch := Batch{Version: version, Order: order}
	batch.Request.Values = map[string]string{skill.FromPrefix + string(order.Kind): cmp.Or(order.FolderID, order.Source)}
	rendered, err := runner.Render(ctx, batch.Request, func(event run.Event) {
		for _, one := range event.Attached {
			if one.Kind == run.AttachedNote && one.Read {
				batch.Notes = append(batch.Notes, Note{ID: one.Address, Path: one.Name, Status: Waiting})
			}
		}
	})
	if batch.EstimatedTokens = rendered.EstimatedTokens; err != nil && !run.NoRequest.Matches(err) {
		return Batch{}, err
	}
	return batch, nil
}

// estimateTokens needs no text: a Chinese character is three bytes and about a token, and other text has four characters to one.
func estimateTokens(note siyuan.Selected) int {
	wide := (note.Bytes - note.Characters) / 2
	return wide + (note.Characters-wide+3)/4
}

// derivedID is a block id that is the same for the same time and seed.
func derivedID(stamp, seed string) string {
	sum := sha256.Sum256([]byte(seed))
	digits := strconv.FormatUint(binary.BigEndian.Uint64(sum[:])|1<<63, 36)
	return stamp + "-" + digits[len(digits)-7:]
}
