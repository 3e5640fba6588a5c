package skill

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/template"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	defaultMaxToolCalls = 8
	defaultToolTimeout  = 3 * time.Second
	// MaxDiagnostics keeps a file that is wrong on every line from taking quadratic time.
	MaxDiagnostics = 100
)

var (
	noPrompt = diag.Define(diag.Error, "skill.no-prompt", "the skill {id} has no prompt", "技能 {id} 没有提示词").
			WithFix("Write the instructions below the frontmatter; in a file with sections, after <!-- prompt -->.",
			"请在 frontmatter 下方写上指令；分区块的文件请写在 <!-- prompt --> 之后。")
	noName = diag.Define(diag.Warning, "skill.no-name", "the skill has no name, so it is listed as {id}", "技能没有 name，列表中显示为 {id}").
		WithFix("Add `name:` to the frontmatter, between two lines of --- at the top.", "请在文件开头两行 --- 之间加上 `name:`。")
	noFolder = diag.Define(diag.Warning, "skill.no-folder", "{file} takes its command from its folder, and has no folder of its own", "{file} 以所在文件夹为命令名，但它没有自己的文件夹").
			WithFix("Move it into a folder named after the command.", "请把它移到以命令命名的文件夹中。")
	sectionsIgnored = diag.Define(diag.Warning, "skill.sections-ignored", "{file} is sent as it is written, so its sections are plain text", "{file} 会原样发送，其中的区块标记只是普通文本").
			WithFix("Add `template: jinja` to the frontmatter.", "请在 frontmatter 中加上 `template: jinja`。")
)

var onlyComments = textutil.Pattern(`^(?:\s|\{#[^#]*#\}|<!--[^>]*-->)*$`)

// loader holds what is needed only while one file becomes a Skill.
type loader struct {
	*Skill
	files   Files
	builtIn []string
	file    diag.Span
	front   frontmatter
	// declared holds the tools asked for, before they are bound.
	declared []declaredTool
	// wantsNoTools is set by an empty list of tools.
	wantsNoTools bool
	// lints wait until every name that a template may print is known.
	lints   []func(known []string)
	dropped int
}

// Load parses the skill in a file, and binds its tools to scripts or to the names in builtIn.
func Load(at Location, files Files, builtIn []string) *Skill {
	l := &loader{files: files, builtIn: builtIn, file: diag.WholeFile(at.File, ""), Skill: &Skill{
		Summary:      Summary{Location: at, ID: at.Command(), Input: InputAuto, Insert: InsertCursor, General: dialectOf(at.File) != nocoBase},
		MaxToolCalls: defaultMaxToolCalls,
		ToolTimeout:  defaultToolTimeout,
		verbatim:     NamedByFolder(at.File),
	}}
	if text, err := files.Read(at, at.File); err != nil {
		l.add(diag.From(err)...)
	} else {
		l.parse(text)
	}
	l.finish()
	return l.Skill
}

func (l *loader) parse(text string) {
	l.file = diag.WholeFile(l.File, text)
	if at := findConflict(text); at >= 0 {
		l.report(unmerged.New(), at)
		return
	}
	body := l.splitFrontmatter()
	if l.readFields(l.parseFrontmatter()); l.Save.Fill != nil {
		l.Input = InputNone // Each row is its input.
	}
	if l.Name.En == "" && l.Diagnostics.Err() == nil {
		l.report(noName.New(l.ID), 0)
	}
	if l.verbatim {
		l.readVerbatim(trimSpan(body))
	} else {
		l.readSections(l.splitSections(body))
	}
	if l.promptIsEmpty() && len(l.Steps) == 0 && l.Diagnostics.Err() == nil {
		l.report(noPrompt.New(l.ID), body.Start)
	}
	l.translate()
	l.addDateParam()
	l.addInstructionParam()
	l.bindTools()
	l.addGatherRight()
	known := l.Variables()
	for _, lint := range l.lints {
		lint(known)
	}
}

// promptIsEmpty also counts a prompt of comments alone, as in a skeleton that was never filled in.
func (l *loader) promptIsEmpty() bool {
	return l.Body == "" || l.System == nil && onlyComments().MatchString(l.Body)
}

func (l *loader) readVerbatim(body diag.Span) {
	l.Body = body.Text()
	l.readMentions(body)
	if at := findShellUse(l.Description.En, l.Body); at >= 0 {
		l.reportOnce(needsShell, body.Start+at)
	}
	if at := strings.Index("\n"+l.Body, "\n<!-- prompt -->"); at >= 0 {
		l.report(sectionsIgnored.New(path.Base(l.File)), body.Start+at)
	}
}

func (l *loader) readSections(sections map[string]diag.Span) {
	if span, ok := sections["prompt"]; ok && span.Text() != "" {
		l.Body = span.Text()
		l.Prompt = l.compile(template.Compile, span, nil)
	}
	if span, ok := sections["usage"]; ok {
		l.Usage.En = strings.TrimSpace(metricMarker().ReplaceAllString(span.Text(), ""))
		if l.Params == nil {
			l.readUsageParams(span)
		}
	}
	if span, ok := sections["tools"]; ok {
		l.readToolsSection(unfence(span))
	}
	if span, ok := sections["output"]; ok {
		spec, problems := answer.Parse(span)
		if l.Output = spec; spec != nil {
			l.lints = append(l.lints, func(known []string) { l.add(spec.LintConditions(span, known)...) })
		}
		l.add(problems...)
	}
	if span, ok := sections["template"]; ok {
		l.Template = l.compile(template.Compile, span, nil, resultVariables...)
	}
}

type compiler func(diag.Span) (*template.Template, diag.List)

// compile makes a template that sees `extra` besides the usual variables. place, if given, corrects positions.
func (l *loader) compile(compile compiler, span diag.Span, place func(*diag.Diagnostic), extra ...string) *template.Template {
	add := func(problems diag.List) {
		for _, d := range problems {
			if place != nil {
				place(d)
			}
			l.add(d)
		}
	}
	template, problems := compile(span)
	add(problems)
	if template == nil {
		return nil
	}
	l.templates = append(l.templates, template)
	l.lints = append(l.lints, func(known []string) {
		l.checkStepsRead(template, span, add)
		known = slices.Concat(known, extra)
		if slices.Contains(extra, "data") && l.Output != nil {
			known = append(known, l.Output.Properties()...)
		}
		if slices.Contains(extra, "data") && l.Save.Rows != nil {
			known = append(known, RowsVariable)
		}
		add(template.Lint(known))
	})
	return template
}

func (l *loader) finish() {
	if dialectOf(l.File) != sectioned && !l.OwnsFolder() {
		l.report(noFolder.New(l.File), 0)
		l.addAlias(l.Name.En)
	}
	l.addAlias(l.ID)
	l.Name.En = cmp.Or(l.Name.En, l.ID)
	for _, text := range []*diag.Text{&l.Name, &l.Description, &l.Usage} {
		text.Zh = cmp.Or(text.Zh, text.En)
	}
	l.ModelAdvice, l.HasRules = modelAdvice(l.Usage), l.Rules != nil
	if l.Diagnostics.Err() != nil {
		// What a broken file asks for is not known, so it gets nothing.
		l.Tools, l.StepTools, l.ToolNames, l.Hosts = nil, nil, nil, nil
	}
	l.Diagnostics.Sort()
	if l.dropped > 0 {
		l.Diagnostics = append(l.Diagnostics, moreProblems.New(l.dropped).At(l.file, l.file.End))
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%d:%s", len(l.file.Whole), l.file.Whole)
	for _, tool := range slices.Concat(l.Tools, l.StepTools) {
		if tool.Script != nil {
			fmt.Fprintf(hash, "%q%d:%s", tool.Name, len(tool.Script.Source), tool.Script.Source)
		}
	}
	for _, source := range l.Rules.sources() {
		fmt.Fprintf(hash, "%d:%s", len(source), source)
	}
	l.Fingerprint = hex.EncodeToString(hash.Sum(nil))
}

// addAlias adds a command. Spaces become hyphens, since a typed command ends at its first space.
func (l *loader) addAlias(name string) {
	if alias := strings.Join(strings.Fields(strings.TrimPrefix(name, "/")), "-"); alias != "" && !l.Answers(alias) {
		l.Aliases = append(l.Aliases, alias)
	}
}

var moreProblems = diag.Define(diag.Info, "skill.more-problems", "{count} more problems are not shown", "另有 {count} 个问题未显示")

// report adds a diagnostic at a byte offset in the file, and returns it.
func (l *loader) report(d *diag.Diagnostic, offset int) *diag.Diagnostic {
	if l.add(d) {
		d.At(l.file, offset)
	}
	return d
}

func (l *loader) reportOnce(kind *diag.Kind, offset int) {
	if !kind.Matches(l.Diagnostics) {
		l.report(kind.New(), offset)
	}
}

// add keeps diagnostics up to the limit, and past it still the first error. It reports whether it kept them all.
func (l *loader) add(problems ...*diag.Diagnostic) bool {
	dropped := l.dropped
	for _, d := range problems {
		if len(l.Diagnostics) < MaxDiagnostics || d.Severity == diag.Error && l.Diagnostics.Err() == nil {
			l.Diagnostics = append(l.Diagnostics, d)
		} else {
			l.dropped++
		}
	}
	return l.dropped == dropped
}
