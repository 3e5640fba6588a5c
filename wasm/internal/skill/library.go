package skill

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
)

var (
	notFound = diag.Define(diag.Error, "skill.not-found", "there is no skill named {command}", "没有名为 {command} 的技能").
			WithFix("A skill's command is its file name up to the first dot, or the folder of its SKILL.md.", "技能的命令是文件名中第一个点之前的部分，或 SKILL.md 所在文件夹的名字。")
	sharedCommand = diag.Define(diag.Warning, "skill.shared-command", "/{command} runs {winner}, not {loser}", "/{command} 运行的是 {winner}，而不是 {loser}").
			WithFix("Rename one of them to use both.", "如需同时使用，请重命名其中一个。")
	missingSkill = diag.Define(diag.Error, "skill.missing-skill", "the skill needs the skill {command}, which does not exist", "此技能需要技能 {command}，但它不存在")
	skillCycle   = diag.Define(diag.Error, "skill.cycle", "these skills run each other in a cycle: {cycle}", "这些技能互相调用，形成循环：{cycle}").
			WithFix("Remove one of the steps.", "请删除其中一个步骤。")
)

// Places is where skills and shared scripts live. Any of the file systems may be nil.
type Places struct {
	User, SiYuan, Bundled, Tools fs.FS
	// Parent is the folder that holds User. Scan warns of skills that were left there.
	Parent fs.FS
	// KnownTools names the built-in tools. Any other name needs a script.
	KnownTools []string
}

var precedence = []Source{FromUser, FromSiYuan, FromBundled}

// Scan lists every skill in order of precedence, broken and shadowed ones too. The diagnostics are about the
// library as a whole. known is an earlier result, whose unchanged files are not read again; now is by the files' clock.
func (p Places) Scan(ctx context.Context, known []Summary, now time.Time) ([]Summary, diag.List) {
	sh := &shelf{Places: p}
	found, problems := sh.walkAll(ctx)
	earlier := map[Location]Summary{}
	for _, summary := range known {
		earlier[summary.Location] = summary
	}
	skills := make([]Summary, len(found))
	inParallel(ctx, len(found), func(i int) {
		stamp := sh.stamp(found[i], now)
		if old := earlier[found[i].Location]; stamp != "" && old.Stamp == stamp {
			skills[i] = withoutCrossChecks(old)
			return
		}
		skill, _ := sh.load(found[i].Location, found[i].size)
		if skills[i] = skill.Summary; !unreadable.Matches(skill.Diagnostics) {
			skills[i].Stamp = stamp
		}
	})
	if ctx.Err() != nil {
		return nil, diag.From(ctx.Err())
	}
	crossCheck(skills)
	return skills, append(problems, sh.strays()...)
}

func (sh *shelf) walkAll(ctx context.Context) (found []candidate, problems diag.List) {
	for _, source := range precedence {
		more, notes := sh.walk(ctx, source)
		found, problems = append(found, more...), append(problems, notes...)
		// Bundled skills do not count, and survive a user's library that is too large.
		if len(found) > MaxSkills && source != FromBundled {
			if found = found[:MaxSkills]; !tooManySkills.Matches(problems) {
				problems = append(problems, tooManySkills.New())
			}
		}
	}
	return found, problems
}

// Find loads the skill that a command names, always afresh. A broken skill is returned, with its Diagnostics.
// With a hint that still answers to the command, or with no command, nothing else is read.
func (p Places) Find(ctx context.Context, command string, hint *Location) (*Skill, error) {
	command = strings.TrimPrefix(strings.TrimSpace(command), "/")
	sh := &shelf{Places: p}
	if hint != nil && slices.Contains(precedence, hint.Source) && p.place(hint.Source) != nil && fs.ValidPath(hint.File) {
		skill, err := sh.load(*hint, 0)
		if err == nil && (command == "" || skill.Answers(command)) {
			return skill, nil
		}
	}
	var all []candidate
	for _, source := range precedence {
		found, problems := sh.walk(ctx, source)
		if len(found) > MaxSkills {
			found, problems = found[:MaxSkills], append(problems, tooManySkills.New())
		}
		if i := slices.IndexFunc(found, func(c candidate) bool { return strings.EqualFold(c.command(), command) }); i >= 0 {
			skill, _ := sh.load(found[i].Location, found[i].size)
			return skill, nil
		}
		// The skill may be in the part that could not be searched, so a later place must not stand in for it.
		if failures := diag.From(problems.Err()); failures != nil {
			return nil, failures[0]
		}
		all = append(all, found...)
	}
	return sh.findAlias(ctx, command, all)
}

func (sh *shelf) findAlias(ctx context.Context, command string, all []candidate) (*Skill, error) {
	summaries := make([]Summary, len(all))
	inParallel(ctx, len(all), func(i int) {
		skill, _ := sh.load(all[i].Location, all[i].size)
		summaries[i] = skill.Summary
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if i, ok := claimCommands(summaries)[strings.ToLower(command)]; ok {
		skill, _ := sh.load(all[i].Location, all[i].size)
		return skill, nil
	}
	if i := slices.IndexFunc(summaries, func(s Summary) bool { return s.Name.En == command || s.Name.Zh == command }); i >= 0 {
		d := notFound.New(command)
		return nil, suggest(d, summaries[i].ID, []string{summaries[i].ID})
	}
	return nil, suggest(notFound.New(command), command, commands(summaries))
}

func commands(skills []Summary) []string {
	var names []string
	for _, skill := range skills {
		names = append(append(names, skill.ID), skill.Aliases...)
	}
	return names
}

func withoutCrossChecks(summary Summary) Summary {
	summary.Shadowed = false
	summary.Diagnostics = slices.DeleteFunc(slices.Clone(summary.Diagnostics), func(d *diag.Diagnostic) bool {
		return d.Code == sharedCommand.Code || d.Code == missingSkill.Code || d.Code == skillCycle.Code
	})
	return summary
}

// claimCommands maps each command, in lower case, to the index of the skill that it runs. Every id wins over every alias.
func claimCommands(skills []Summary) map[string]int {
	owners := map[string]int{}
	claim := func(command string, i int) (won bool) {
		first, taken := owners[strings.ToLower(command)]
		if !taken {
			owners[strings.ToLower(command)] = i
			return true
		}
		for _, side := range []*Summary{&skills[first], &skills[i]} {
			if len(side.Diagnostics) < maxDiagnostics {
				d := sharedCommand.New(command, skills[first].describe(), skills[i].describe())
				side.Diagnostics = append(side.Diagnostics, d.At(diag.WholeFile(side.File, ""), 0))
			}
		}
		return false
	}
	for i := range skills {
		skills[i].Shadowed = !claim(skills[i].ID, i)
	}
	for i, skill := range skills {
		for _, alias := range skill.Aliases {
			if !skill.Shadowed {
				claim(alias, i)
			}
		}
	}
	return owners
}

func (l Location) describe() diag.Text {
	switch l.Source {
	case FromBundled:
		return diag.Text{En: "the bundled " + l.File, Zh: "内置的 " + l.File}
	case FromSiYuan:
		return diag.Text{En: "SiYuan's " + l.File, Zh: "思源的 " + l.File}
	}
	return inBoth(l.File)
}

// crossCheck adds the problems that no single file shows: shared commands, missing skills and cycles.
func crossCheck(skills []Summary) {
	owners, names := claimCommands(skills), commands(skills)
	runs := map[string][]string{}
	for _, skill := range skills {
		for _, call := range skill.Calls {
			if target, ok := owners[strings.ToLower(call.Skill)]; ok && call.Runs && !skill.Shadowed {
				runs[skill.ID] = append(runs[skill.ID], skills[target].ID)
			}
		}
	}
	for i := range skills {
		skill := &skills[i]
		cycle := cycleFrom(skill.ID, runs)
		for _, call := range skill.Calls {
			target, exists := owners[strings.ToLower(call.Skill)]
			switch {
			case !exists:
				skill.Diagnostics = append(skill.Diagnostics, suggest(call.place(missingSkill.New(call.Skill), skill.File), call.Skill, names))
			case cycle != nil && call.Runs && !skill.Shadowed && skills[target].ID == cycle[1]:
				skill.Diagnostics = append(skill.Diagnostics, call.place(skillCycle.New(strings.Join(cycle, " → ")), skill.File))
			}
		}
		sortByPosition(skill.Diagnostics)
	}
}

func (c Call) place(d *diag.Diagnostic, file string) *diag.Diagnostic {
	d.File, d.Line, d.Column, d.SourceLine = file, c.Line, c.Column, c.SourceLine
	return d
}
