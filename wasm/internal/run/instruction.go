package run

import (
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/prose"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

var cannotReplace = diag.Define(diag.Warning, "run.cannot-replace", "{cause} It can only go below.", "{cause}因此只能插入到下方。")

var namesText = textutil.Pattern(`\b(?:above|(?:this|these|that|previous|last) (?:text|paragraphs?|section|list|table|sentences?|code))\b|` +
	`\b(?:it|this)[?.]?$|上面|以上|上述|上文|前面|上一段|这一?[段句]|这些`)

// followInstruction lets the words of an Instructed skill settle what it reads, and whether Enter replaces that.
func (j *job) followInstruction() {
	in := j.request.Input
	words := strings.ToLower(j.skill.InstructionIn(j.arguments()))
	wanted := prose.IntentOf(words)
	j.thread.instructed = wanted
	pointedAt := !blank(in.Selection) || in.Whole || j.scope != skill.InputAuto && j.request.Scope == ""
	if !pointedAt && j.scope == skill.InputAuto {
		j.scope = j.scopeFor(words, wanted)
	}
	if j.skill.Insert == skill.InsertReplace && j.guessesPlace() && (wanted.KeepsText() || !pointedAt) {
		j.skill.Insert, j.offersRewrite = skill.InsertPreview, j.outer == nil
	}
	switch {
	case j.scope == skill.InputNone:
		j.skill.Combine = skill.Combine{}
	case !wanted.KeepsText():
		// The parts of a changed text are joined, not merged. Blocks that are edited need neither.
		j.skill.Combine = skill.Combine{Concat: !j.editsInput() || !j.hasBlocks() || j.told == skill.InsertBeside}
	}
}

// guessesPlace is true when only the instruction and its answer tell whether the text is to be replaced.
func (j *job) guessesPlace() bool {
	return j.skill.Instructed && j.request.Insert == "" && j.told == ""
}

// scopeFor is for a run with nothing selected. It writes at the cursor, unless the words need a text to work on.
func (j *job) scopeFor(words string, wanted prose.Intent) skill.InputScope {
	in := j.request.Input
	hasNearText := !blank(in.Block + in.Above)
	switch {
	case namesNote().MatchString(words) && (hasNearText || j.hasBlocks() || in.Document != ""):
		return skill.InputDocument
	case !hasNearText || bringsText(words):
	case j.told != "", wanted.Change > prose.Extend && !wanted.KeepsText(), namesText().MatchString(words), j.asksAboutShown(words):
		return skill.InputAuto
	}
	return skill.InputNone
}

// bringsText is true of "翻译成英文：今天下雨", and not of "改成表格：姓名、年龄", where the colon only says more.
func bringsText(words string) bool {
	return translatesHeld().MatchString(words) && !namesText().MatchString(words)
}

var translatesHeld = textutil.Pattern(`(?:翻译|译成|润色|translate|polish|proofread)[^:：]*(?:: |：)\s*\S|(?:翻译|translate) ?["“「]|["”」] ?翻译`)

// editAsInstructed never fails for an answer's shape: what cannot replace the text can still go below it.
func (j *job) editAsInstructed(ctx context.Context, result *Result, reply response) (err error) {
	if j.offersRewrite && !j.thread.aside && j.hasBlocks() && j.scope != skill.InputNone && !blank(j.input) {
		scope := j.scope
		if j.selectsAll {
			scope = skill.InputSelection
		}
		if j.blocks, err = j.blocksOf(ctx, scope); err != nil {
			return err
		}
	}
	err = j.layOver(ctx, result, reply)
	switch problems := diag.From(err); {
	case err == nil:
	case !slices.ContainsFunc(problems, func(d *diag.Diagnostic) bool { return strings.HasPrefix(d.Code, "note.") }):
		return err
	case result.Insert == skill.InsertPreview:
	case !j.guessesPlace():
		return err
	default:
		result.Insert = skill.InsertPreview
		j.notify(cannotReplace.New(problems[0]))
	}
	return nil
}
