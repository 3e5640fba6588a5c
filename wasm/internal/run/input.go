package run

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/skill"
)

// MaxInput bounds the text that a run is given, in bytes.
const MaxInput = 2 << 20

var (
	// InputTooLarge refuses a text past MaxInput.
	InputTooLarge = diag.Define(diag.Error, "run.input-too-large", "The input is larger than the limit of 2 MB.", "输入超过 2 MB 的上限。").
			WithFix("Select less text.", "请少选一些文本。")
	noSelection = diag.Define(diag.Error, "run.no-selection", "/{skill} works on selected text, and nothing is selected.", "/{skill} 需要选中的文本，但现在没有选中任何内容。").
			WithFix("Select some text and run it again.", "请先选中文本再运行。").
			WithCommandFix("Select some text and run it again. The command takes --input.")
	// NoInput refuses a run that has no text.
	NoInput = diag.Define(diag.Error, "run.no-input", "/{skill} has no text to work on.", "/{skill} 没有可处理的文本。").
		WithFix("Select some text, or run it on the line below the text.", "请选中文本，或在文本下方的空行运行。").
		WithCommandFix("Select some text, or run it on the line below the text. The command takes --input.")
)

// readSwitches lets --whole, --in-place, --beside and the host stand in for the skill's own scope and place.
func (j *job) readSwitches(ctx context.Context) error {
	switches, err := j.skill.Switches(j.arguments())
	j.told = switches.Insert
	j.skill.Insert = cmp.Or(j.request.Insert, switches.Insert, j.skill.Insert)
	if j.scope = j.skill.Input; j.scope != skill.InputNone {
		j.scope = cmp.Or(j.request.Scope, switches.Input, j.scope)
	}
	return cmp.Or(err, j.switchToMany(ctx, switches))
}

func (j *job) chooseInput(ctx context.Context) error {
	if j.skill.Instructed {
		j.followInstruction()
	}
	if j.scope == skill.InputNotes {
		j.vars["document"] = "" // until readMany
		return nil
	}
	if j.scope == skill.InputAuto || j.scope == skill.InputBlock {
		j.scope = j.nearestScope(j.scope == skill.InputAuto)
	}
	if j.scope == skill.InputSelection && j.request.Input.Whole && j.outer == nil {
		j.scope, j.selectsAll = skill.InputDocument, true
	}
	if j.scope == skill.InputNone {
		return nil
	}
	return j.readScope(ctx)
}

func (j *job) readScope(ctx context.Context) (err error) {
	scope := j.scope
	if j.selectsAll {
		scope = skill.InputSelection
	}
	if j.input, err = j.textOf(ctx, scope); len(j.input) > MaxInput {
		return InputTooLarge.New()
	}
	// A skill that reads the note as {{ document }} gets what it was told to read instead.
	if j.scope == skill.InputDocument || j.skill.Input == skill.InputDocument {
		j.vars["document"] = j.input
	}
	return err
}

// nearestScope is the text at the caret.
func (j *job) nearestScope(selectionFirst bool) skill.InputScope {
	switch in := j.request.Input; {
	case !blank(in.Selection) && (selectionFirst || blank(in.Block)):
		return skill.InputSelection
	case !blank(in.Block):
		return skill.InputBlock
	}
	return skill.InputAbove
}

// scopes lists what the card can switch between.
func (j *job) scopes() (scopes []skill.InputScope) {
	in := j.request.Input
	if j.outer != nil || j.pages.shown == nil || j.scope == skill.InputNone || j.many != nil {
		return nil
	}
	if nearest := j.nearestScope(j.skill.Input != skill.InputBlock); j.scope != skill.InputSection && j.scope != skill.InputDocument {
		scopes = append(scopes, j.scope)
	} else if !in.Whole && !blank(in.Selection+in.Block+in.Above) {
		scopes = append(scopes, nearest)
	}
	return append(scopes, skill.InputSection, skill.InputDocument)
}

// checkInput refuses to ask a model about nothing, since it would make something up.
func (j *job) checkInput() error {
	switch {
	case !blank(j.input) || j.scope == skill.InputNone:
		return nil
	case j.scope == skill.InputSelection:
		return noSelection.New(j.skill.ID)
	case j.lacksText, j.bound.Words == "" && j.needsText():
		return NoInput.New(j.skill.ID)
	}
	return nil
}

// needsText is true of a skill that names its scope, or prints its input with no fallback.
func (j *job) needsText() bool {
	return j.skill.Input != skill.InputAuto || j.skill.Prompt != nil && slices.ContainsFunc([]string{"selection", "input"}, j.skill.Prompt.Prints)
}

// document reads the whole note once, without the line that holds the typed command.
func (j *job) document(ctx context.Context) (string, error) {
	if text, loaded := j.vars["document"].(string); loaded {
		return text, nil
	}
	in, kernel := j.request.Input, j.Tools.Kernel
	text := in.Document
	if j.needsOwnBlocks() {
		blocks, err := j.blocksOf(ctx, skill.InputDocument)
		if err != nil {
			return "", err
		}
		j.tellLeftOut(blocks)
		text = blocks.Text()
	} else if text == "" && kernel != nil && in.DocID != "" {
		var err error
		if text, err = j.export(ctx, in.DocID, skill.InputDocument); err != nil {
			return "", err
		}
		if in.Block == "" && in.Selection == "" && in.BlockID != "" && in.BlockID != in.DocID {
			// A line that the kernel has not saved yet is not in the text either.
			command, _ := kernel.Markdown(ctx, in.BlockID)
			text = withoutCommand(text, command)
		}
	}
	if len(text) > MaxInput {
		return "", InputTooLarge.New()
	}
	j.vars["document"] = text
	return text, nil
}

func withoutCommand(document, command string) string {
	padded, line := "\n\n"+document+"\n\n", "\n\n"+command+"\n\n"
	at := strings.LastIndex(padded, line)
	if at < 0 || !isCommand(command) {
		return document
	}
	return strings.Trim(padded[:at]+"\n\n"+padded[at+len(line):], "\n")
}

func isCommand(line string) bool { return strings.TrimLeft(line, "/、／") != line }

// ownText is what the user wrote. Its images and attributes may stay in an answer; a model's or a tool's may not.
func (j *job) ownText() string {
	if j.outer != nil {
		return j.outer.ownText()
	}
	if document, _ := j.vars["document"].(string); document != "" && document != j.input {
		return j.input + "\n\n" + document
	}
	return j.input
}

func blank(text string) bool { return strings.Trim(text, " \t\r\n\u00a0\u3000\u200b") == "" }
