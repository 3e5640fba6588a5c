package run

import (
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
			WithFix("Select some text and run it again. The command takes --input.", "请先选中文本再运行；命令行可用 --input。")
	// NoInput refuses a run that has no text.
	NoInput = diag.Define(diag.Error, "run.no-input", "/{skill} has no text to work on.", "/{skill} 没有可处理的文本。").
		WithFix("Select some text, or run it on the line below the text. The command takes --input.", "请选中文本，或在文本下方的空行运行；命令行可用 --input。")
)

func (j *job) readStored(ctx context.Context) (err error) {
	in, kernel := &j.request.Input, j.Tools.Kernel
	if !in.Stored || kernel == nil {
		return nil
	}
	if in.DocID, err = kernel.NoteOf(ctx, in.BlockID); err != nil {
		return err
	}
	if in.Selection, err = kernel.Markdown(ctx, in.BlockID); err == nil && blank(in.Selection) {
		return NoInput.New(j.skill.ID)
	}
	if in.Block, in.Stored = in.Selection, false; in.BlockID == in.DocID {
		in.Document = in.Selection
	}
	return err
}

func (j *job) chooseInput(ctx context.Context) (err error) {
	in := j.request.Input
	j.scope = j.skill.Input
	switch {
	case j.scope == skill.InputNone:
	case j.scope == skill.InputDocument:
		j.input, err = j.document(ctx)
	case j.scope == skill.InputSelection, j.scope == skill.InputAuto && !blank(in.Selection):
		j.scope, j.input = skill.InputSelection, in.Selection
	case !blank(in.Block):
		j.scope, j.input = skill.InputBlock, in.Block
	case !blank(in.Selection):
		j.scope, j.input = skill.InputSelection, in.Selection
	default:
		j.scope, j.input = skill.InputAbove, in.Above
	}
	if len(j.input) > MaxInput {
		return InputTooLarge.New()
	}
	return err
}

// checkInput refuses to ask a model about nothing, since it would make something up.
func (j *job) checkInput() error {
	switch {
	case !blank(j.input) || j.scope == skill.InputNone:
		return nil
	case j.skill.Input == skill.InputSelection:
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
	if text == "" && kernel != nil && in.DocID != "" {
		var err error
		if text, err = kernel.Markdown(ctx, in.DocID); err != nil {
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
