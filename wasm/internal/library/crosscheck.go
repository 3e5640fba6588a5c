package library

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/skill"
)

var (
	sharedCommand = diag.Define(diag.Warning, "skill.shared-command", "/{command} runs {winner}, not {loser}", "/{command} 运行的是 {winner}，而不是 {loser}").
			WithFix("Rename one of them to use both.", "如需同时使用，请重命名其中一个。")
	replacesBundled = diag.Define(diag.Warning, "skill.replaces-bundled", "/{command} runs {winner}, not the bundled skill", "/{command} 运行的是 {winner}，而不是内置技能").
			WithFix("Rename it to use both.", "如需同时使用，请给它改名。")
	missingSkill = diag.Define(diag.Error, "skill.missing-skill", "the skill needs the skill {command}, which does not exist", "此技能需要技能 {command}，但它不存在").
			WithFix("Add {command}.md to the skills folder.", "请把 {command}.md 放入技能文件夹。")
	skillCycle = diag.Define(diag.Error, "skill.cycle", "these skills run each other in a cycle: {cycle}", "这些技能互相调用，形成循环：{cycle}").
			WithFix("Remove one of the steps.", "请删除其中一个步骤。")
)

// crossCheck adds the problems that no single file shows: shared commands, missing skills and cycles.
func crossCheck(skills []skill.Summary) {
	owners, known := claimCommands(skills), commands(skills)
	checkNamed(skills)
	runs := map[string][]string{}
	for _, s := range skills {
		for _, call := range s.Calls {
			if target, ok := owners[strings.ToLower(call.Skill)]; ok && call.Runs && !s.Shadowed {
				runs[s.ID] = append(runs[s.ID], skills[target].ID)
			}
		}
	}
	suggestions := 0
	for i := range skills {
		s := &skills[i]
		cycle := skill.CycleFrom(s.ID, runs)
		for _, call := range s.Calls {
			target, exists := owners[strings.ToLower(call.Skill)]
			switch {
			case !exists:
				d := missingSkill.New(call.Skill)
				addAt(s, call, d)
				if suggestions++; suggestions <= skill.MaxDiagnostics { // each compares with the whole library
					skill.Suggest(d, call.Skill, known)
				}
			case cycle != nil && call.Runs && !s.Shadowed && skills[target].ID == cycle[1]:
				addAt(s, call, skillCycle.New(skill.DescribeCycle(cycle)))
			}
		}
		s.Diagnostics.Sort()
	}
}

func withoutCrossChecks(summary skill.Summary) skill.Summary {
	summary.Shadowed = false
	summary.Diagnostics = without(summary.Diagnostics, sharedCommand, replacesBundled, missingSkill, skillCycle, NamedMissing)
	return summary
}

func without(list diag.List, kinds ...*diag.Kind) (rest diag.List) {
	for _, d := range list {
		if !slices.ContainsFunc(kinds, func(kind *diag.Kind) bool { return kind.Code == d.Code }) {
			rest = append(rest, d)
		}
	}
	return rest
}

func addAt(s *skill.Summary, call skill.Call, d *diag.Diagnostic) {
	d.File, d.Line, d.Column, d.SourceLine = s.File, call.Line, call.Column, call.SourceLine
	s.Diagnostics = append(s.Diagnostics, d)
}

func commands(skills []skill.Summary) []string {
	var all []string
	for _, s := range skills {
		all = append(append(all, s.ID), s.Aliases...)
	}
	return all
}

// claimCommands maps each command, in lower case, to the index of the skill that it runs. Every id wins over every alias.
func claimCommands(skills []skill.Summary) map[string]int {
	owners := map[string]int{}
	claim := func(command string, i int) (won bool) {
		first, taken := owners[strings.ToLower(command)]
		if taken {
			reportShared(command, &skills[first], &skills[i])
		} else {
			owners[strings.ToLower(command)] = i
		}
		return !taken
	}
	for i := range skills {
		skills[i].Shadowed = !claim(skills[i].ID, i)
	}
	for i, s := range skills {
		for _, alias := range s.Aliases {
			if !s.Shadowed {
				claim(alias, i)
			}
		}
	}
	return owners
}

func reportShared(command string, winner, loser *skill.Summary) {
	for _, side := range []*skill.Summary{winner, loser} {
		d := sharedCommand.New(command, describe(winner.Location), describe(loser.Location))
		if loser.Source == skill.FromBundled && winner.Source != skill.FromBundled {
			d = replacesBundled.New(command, describe(winner.Location))
		}
		if len(side.Diagnostics) < skill.MaxDiagnostics {
			addAt(side, skill.Call{Line: 1, Column: 1}, d)
		}
	}
}

func describe(l skill.Location) diag.Text {
	switch l.Source {
	case skill.FromBundled:
		return diag.Words("the bundled {file}", "内置的 {file}", l.File)
	case skill.FromSiYuan:
		return diag.Words("SiYuan's {file}", "思源的 {file}", l.File)
	}
	return diag.Verbatim(l.File)
}
