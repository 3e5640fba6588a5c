// Package jobs runs one skill over many notes, and writes each result exactly once however often it is interrupted.
package jobs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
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
			WithFix("For the command, set SIYUAN_BASE_URL and SIYUAN_TOKEN.", "使用命令行时，请设置 SIYUAN_BASE_URL 和 SIYUAN_TOKEN。")
	noSource = diag.Define(diag.Error, "batch.no-source", "Name a folder, a tag, search words or an SQL query.", "请指定文件夹、标签、搜索词或 SQL 查询。")
	noNotes  = diag.Define(diag.Error, "batch.no-notes", "No note in an open notebook matches {source}.", "已打开的笔记本中没有符合 {source} 的笔记。")
	tooMany  = diag.Define(diag.Error, "batch.too-many", "More than the limit of {limit} notes match.", "符合条件的笔记超过 {limit} 篇的上限。").
			WithFix("Run it over fewer at a time.", "请分几次运行。")
	twoPlaces = diag.Define(diag.Error, "batch.two-places", "Results cannot both be collected in a new note and go --in-place or --beside.", "结果不能既汇总到新笔记，又使用 --in-place 或 --beside。")
)

// Plan checks an order, lists its notes and estimates its tokens. It writes nothing and calls no model.
func Plan(ctx context.Context, runner *run.Runner, order Order) (Batch, error) {
	kernel := runner.Tools.Kernel
	if kernel == nil {
		return Batch{}, noKernel.New()
	}
	notes, err := selectNotes(ctx, kernel, order)
	if err != nil {
		return Batch{}, err
	}
	started := time.Now()
	batch := Batch{
		Version: version, Order: order, Notebook: notes[0].Notebook, Now: runner.Now.Format(time.RFC3339),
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

func selectNotes(ctx context.Context, kernel *siyuan.Client, order Order) (notes []siyuan.Selected, err error) {
	var selection siyuan.Selection
	switch source := strings.TrimSpace(order.Source); {
	case source == "":
		err = noSource.New()
	case order.Kind == FromFolder:
		selection, err = kernel.InFolder(ctx, cmp.Or(order.FolderID, source))
	case order.Kind == FromTag:
		selection = siyuan.Tagged(source)
	case order.Kind == FromSearch:
		selection = siyuan.Matching(source)
	case order.Kind == FromSQL:
		selection, err = kernel.Queried(ctx, source)
	default:
		err = noSource.New()
	}
	if err == nil {
		notes, err = kernel.Select(ctx, selection, maxNotes+1)
	}
	switch {
	case err != nil:
		return nil, err
	case len(notes) == 0:
		return nil, noNotes.New(order.Source)
	case len(notes) > maxNotes:
		return nil, tooMany.New(maxNotes)
	}
	return notes, nil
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
