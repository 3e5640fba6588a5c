package skill

import (
	"cmp"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var needsShell = diag.Define(diag.Warning, "skill.needs-shell",
	"this skill refers to shell or Python commands, which cannot run here; the model can only describe those steps",
	"此技能用到 shell 或 Python 命令，这里无法执行；模型只能描述这些步骤")

var (
	shells  = []string{"bash", "sh", "shell", "zsh", "console", "powershell", "pwsh", "cmd", "bat"}
	pythons = []string{"python", "python3", "py"}

	// scriptCall matches a script of the skill's folder, and an interpreter that is given a file.
	scriptCall = textutil.Pattern(`\bscripts/[\w./-]+\.(?:py|sh|ps1|[cm]?js|ts)\b|\b(?:python3?|bash|sh|uv run) [\w./${}-]+\.(?:py|sh)\b`)
	// inlineRun matches Claude Code's !`command`, and an order to run a package manager.
	inlineRun = textutil.Pattern("(?i)(?:^| )!`[a-z]|(?:\\b(?:run|execute) |运行 ?|执行 ?)`?(?:pip3? install|npm install|npx) ")
	// runOrder matches the verb where a clause begins, which leaves out "a dry run" and 运行时.
	runOrder = textutil.Pattern(`(?i)(?:^|[,.:;] |\b(?:then|and|first|now|always|must|please) )[\W\d]*(?:run|execute)\b` +
		`|(?:^|[，。：；先再后请须并]|直接)[^\pL]*(?:运行|执行)(?:$|[^时期结环效计器])`)
	stepTitle   = textutil.Pattern(`(?i)^[\W\d]*(?:step|phase) \d|^[^\pL]*(?:步骤 ?\d|第 ?[\d一二三四五六七八九十]+ ?步)|^\W*\d+[.、)]`)
	commandTool = textutil.Pattern(`(?i)\bCLI\b|command[- ]line|命令行`)
)

// findShellUse returns the offset of the first command that a skill wants run, or -1. Code that it only shows, as a
// guide to a language or a product does, needs no shell.
func findShellUse(description, body string) int {
	var fence, language, heading, lead string
	offset := 0
	for line := range strings.Lines(body) {
		text := strings.TrimSpace(strings.TrimLeft(line, " \t>"))
		mark, info := fenceOf(text)
		switch {
		case fence != "" && strings.HasPrefix(mark, fence) && info == "":
			fence, language, lead = "", "", ""
		case fence == "" && mark != "":
			fence, language = mark, info
			if isOrdered(language, description, heading, lead) {
				return offset + strings.Index(line, mark)
			}
		case language == "" || slices.Contains(shells, language):
			if at := findCall(line); at >= 0 {
				return offset + at
			}
			if fence == "" && strings.HasPrefix(text, "#") {
				heading = text
			}
			lead = cmp.Or(text, lead)
		}
		offset += len(line)
	}
	return -1
}

// fenceOf returns the marks and the language of a line that opens or closes a code block.
func fenceOf(line string) (mark, language string) {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return "", ""
	}
	info := strings.TrimLeft(line, line[:1])
	if strings.Contains(info, "`") {
		return "", ""
	}
	language, _, _ = strings.Cut(strings.TrimSpace(info), " ")
	return line[:len(line)-len(info)], strings.ToLower(language)
}

// isOrdered reports whether a code block is to be run: the line above says so, or it holds commands and is a step of
// a procedure, or the skill is there to drive a program. A numbered heading alone is as often a chapter.
func isOrdered(language, description, heading, lead string) bool {
	if !slices.Contains(shells, language) {
		return slices.Contains(pythons, language) && runOrder().MatchString(lead)
	}
	inStep := stepTitle().MatchString(strings.TrimLeft(heading, "#0123456789.、) "))
	return inStep || lead != heading && stepTitle().MatchString(lead) || runOrder().MatchString(lead) || commandTool().MatchString(description)
}

// findCall shows the patterns only likely lines, since they are slow.
func findCall(line string) int {
	has := func(hints ...string) bool {
		return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(line, hint) })
	}
	var at []int
	if has("scripts/", ".py", ".sh") {
		at = scriptCall().FindStringIndex(line)
	}
	if at == nil && has(" install ", "npx ", "!`") {
		at = inlineRun().FindStringIndex(line)
	}
	if at == nil {
		return -1
	}
	return at[0]
}
