package ask

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"
	"time"
	"unicode"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/prose"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	noInstruction = diag.Define(diag.Error, "keep.no-instruction", "This run of /{skill} has no instruction to save.", "/{skill} 的这次运行没有可保存的指令。")
	noName        = diag.Define(diag.Error, "keep.no-name", "The name needs a letter or a digit, since it becomes the command.", "名称会用作命令，需要包含文字或数字。")
	nameTaken     = diag.Define(diag.Error, "keep.name-taken", "/{command} is taken. Choose another name.", "/{command} 已被占用，请换一个名称。")
	notCopied     = diag.Define(diag.Error, "keep.not-copied", "{file} cannot be copied with another instruction.", "无法用另一条指令复制 {file}。").
			WithFix("Copy it in the Studio.", "请在工作室中复制它。")
)

// reservedCommands are the host's, or are file names that the library does not load.
var reservedCommands = []string{"ask", "skill", "skills", "con", "prn", "aux", "nul"}

// Keep makes the file of a skill that repeats a run's instruction. It writes nothing.
func Keep(ctx context.Context, places library.Places, request KeepRequest) (Kept, error) {
	base, err := places.Find(ctx, request.Run.Skill, request.Run.Location)
	if err != nil {
		return Kept{}, err
	}
	instruction := instructionOf(base, request.Run)
	if !base.Instructed || instruction[0] == "" {
		return Kept{}, noInstruction.New(base.ID)
	}
	skills, problems := places.Scan(ctx, request.Known, time.Now())
	if err := problems.Err(); err != nil {
		return Kept{}, err
	}
	isTaken := func(command string) bool {
		return slices.Contains(reservedCommands, command) || !library.MayBeSkill(command+".md") ||
			slices.ContainsFunc(skills, func(s skill.Summary) bool { return s.Answers(command) })
	}
	name := textutil.OneLine(request.Name)
	if name == "" {
		name = suggestName(instruction[0], isTaken)
	}
	command := commandFor(name)
	if command == "" {
		return Kept{}, noName.New()
	}
	if isTaken(command) {
		return Kept{}, nameTaken.New(command)
	}
	source, err := fs.ReadFile(places.Of(base.Source), base.File)
	if err != nil {
		return Kept{}, err
	}
	kept := Kept{Name: name, Command: command, File: command + ".md", Instruction: instruction}
	kept.Text = skill.WithInstruction(base.File, string(source), name, instruction)
	places.User = fstest.MapFS{kept.File: {Data: []byte(kept.Text)}}
	if made := places.Load(skill.Location{Source: skill.FromUser, File: kept.File}); made.Diagnostics.Err() != nil || !slices.Equal(made.Instruction, instruction) {
		return Kept{}, notCopied.New(base.File)
	}
	return kept, nil
}

// instructionOf leaves out the follow-ups that were questions about an answer.
func instructionOf(base *skill.Skill, request run.Request) []string {
	instruction := []string{base.InstructionIn(skill.Arguments{Typed: request.Args, Argv: request.Argv, Values: request.Values})}
	for _, followUp := range request.Refinements {
		if words := strings.TrimSpace(followUp.Instruction); !prose.IntentOf(words).IsQuestion() {
			instruction = append(instruction, words)
		}
	}
	return instruction
}

// commandFor is a name's letters and digits, with hyphens between its words.
func commandFor(name string) string {
	const longest = 40
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) })
	command := []rune(strings.Join(words, "-"))
	return strings.TrimRight(string(command[:min(len(command), longest)]), "-")
}

// suggestName is the instruction's first few words, with a number if their command is taken.
func suggestName(instruction string, isTaken func(command string) bool) string {
	const mostWords, mostHan = 5, 12
	words := strings.Fields(strings.Map(func(r rune) rune {
		if r != '\'' && (unicode.IsPunct(r) || unicode.IsSymbol(r)) {
			return ' '
		}
		return r
	}, instruction))
	stem := []rune(strings.Join(words[:min(len(words), mostWords)], " "))
	for stem = stem[:min(len(stem), 3*mostHan)]; textutil.CountHan(string(stem)) > mostHan; {
		stem = stem[:len(stem)-1]
	}
	first := strings.TrimSpace(string(stem))
	if commandFor(first) == "" {
		first = "My skill"
	}
	name := first
	for number := 2; isTaken(commandFor(name)) && number < 1000; number++ {
		name = first + " " + textutil.JSON(number)
	}
	return name
}
