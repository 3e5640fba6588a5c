package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/picture"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

// The limit is on the text, which UTF-16 and CRLF can each double in a file.
const largestFile = 4 * run.MaxInput

// Piped output keeps these, and one at the start of a line hides its Markdown. grep and tput end a colour with the last two kinds.
var colourCodes = textutil.Pattern(`\x1b\[[0-9;:]*m|\x1b\[0?K|\x1b\(B`)

// inNote gives the tools and variables a current note.
func inNote(ctx context.Context, kernel *siyuan.Client, name string, given run.Input) (run.Input, error) {
	if kernel == nil {
		return given, errors.New("--note needs SiYuan: set SIYUAN_BASE_URL or SIYUAN_TOKEN")
	}
	id, err := kernel.IDOf(ctx, name)
	if err != nil {
		return given, err
	}
	noteID, err := kernel.NoteOf(ctx, id)
	if err != nil {
		return given, err
	}
	input := run.Input{Selection: given.Selection, Block: given.Block, Document: given.Document, BlockID: id, DocID: noteID, Attrs: given.Attrs, Files: given.Files}
	if input.Selection != "" {
		return input, nil
	}
	// An empty line or note is only a place, for a skill that needs no text of it.
	text, err := kernel.Markdown(ctx, id)
	input.Stored = strings.TrimSpace(text) != ""
	return input, err
}

// readInput reads a text or a picture.
func readInput(file string) (input run.Input, err error) {
	if file == "" {
		return input, nil
	}
	source := os.Stdin
	if file != "-" {
		if source, err = os.Open(file); err != nil {
			return input, err
		}
		defer source.Close()
	}
	data, err := io.ReadAll(io.LimitReader(source, max(largestFile, picture.MaxBytes)+1))
	if err != nil {
		return input, err
	}
	if picture.Is(data) {
		text, files := pictureInput(file, data)
		input = run.Input{Selection: text, Block: text, Document: text, Files: files}
	} else {
		input, err = textInput(file, data)
	}
	if file != "-" {
		input.Path, input.Title = file, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	}
	return input, err
}

// textInput gives the text for every scope.
func textInput(name string, data []byte) (run.Input, error) {
	if len(data) > largestFile {
		return run.Input{}, run.InputTooLarge.New()
	}
	text, err := library.Decode(name, data)
	text = strings.Trim(colourCodes().ReplaceAllString(text, ""), "\n")
	return run.Input{Selection: text, Block: text, Document: text}, err
}
