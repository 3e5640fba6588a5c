package library

import (
	"slices"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/skill"
)

var (
	sharedCommand = diag.Define(diag.Warning, "skill.shared-command", "/{command} runs {winner}, not {loser}", "/{command} 运行的是 {winner}，而不是 {loser}").
			WithFix("Rename one of them to use both.", "如需同时使用，请重命名其中一个。")
	replacesBundled = diag.Define(diag.Warning, "skill.replaces-bundled", "/{command} runs {winner}, not the bundled skill", "/{command} 运行的是 {winner}，而不是内置技能").
			WithFix("Rename it to use both.", "如需同时使用，请给它改名。")
	customised   = diag.Define(diag.Info, "skill.customised", "/{command} runs your {winner} in place of {loser}", "/{command} 运行的是你的 {winner}，替代了{loser}")
	missingSkill = diag.Define(diag.Error, "skill.missing-skill", "the skill needs the skill {command}, which does not exist", "此技能需要技能 {command}，但它不存在").
			WithFix("Add {command}.md to the skills folder.", "请把 {command}.md 放入技能文件夹。")
	skillCycle = diag.Define(diag.Error, "skill.cycle", "these skills run each other in a cycle: {cycle}", "这些技能互相调用，形成循环：{cycle}").
			WithFix("Remove one of the steps.", "请删除其中一个步骤。")
)

// crossCheck adds the problems that no single file shows: shared commands, missing skills and cycles.
func crossCheck(skills []skill.Summary) {
	called, known := callees(skills), commands(skills)
	checkNamed(skills)
	// Skills go by their index, since two repositories may each have one of a name.
	runs := map[string][]string{}
	for i, s := range skills {
		for _, call := range s.Calls {
			if target, ok := called(&s, call); ok && call.Runs {
				runs[strconv.Itoa(i)] = append(runs[strconv.Itoa(i)], strconv.Itoa(target))
			}
		}
	}
	suggestions := 0
	for i := range skills {
		s := &skills[i]
		cycle, next := skill.CycleFrom(strconv.Itoa(i), runs), -1
		for step, index := range cycle {
			at, _ := strconv.Atoi(index)
			if cycle[step] = skills[at].ID; step == 1 {
				next = at
			}
		}
		for _, call := range s.Calls {
			target, exists := called(s, call)
			switch {
			case !exists:
				d := missingSkill.New(call.Skill)
				addAt(s, call, d)
				if suggestions++; suggestions <= skill.MaxDiagnostics { // each compares with the whole library
					skill.Suggest(d, call.Skill, known)
				}
			case call.Runs && target == next:
				addAt(s, call, skillCycle.New(skill.DescribeCycle(cycle)))
			}
		}
		s.Diagnostics.Sort()
	}
}

// callees settles the commands, and returns what finds the index of the skill that a call runs, as FindFrom does.
func callees(skills []skill.Summary) func(*skill.Summary, skill.Call) (int, bool) {
	owners, own := claimCommands(skills), map[string]int{}
	key := func(s *skill.Summary, command string) string { return s.Repository + "/" + strings.ToLower(command) }
	for i, s := range slices.Backward(skills) {
		for _, alias := range s.Aliases {
			if owner, taken := owners[strings.ToLower(alias)]; !taken || !strings.EqualFold(skills[owner].ID, alias) {
				own[key(&s, alias)] = i
			}
		}
		own[key(&s, s.ID)] = i
	}
	return func(from *skill.Summary, call skill.Call) (int, bool) {
		if i, ok := own[key(from, call.Skill)]; ok && from.Repository != "" {
			return i, true
		}
		i, ok := owners[strings.ToLower(call.Skill)]
		return i, ok
	}
}

func withoutCrossChecks(summary skill.Summary) skill.Summary {
	summary.Shadowed = false
	summary.Diagnostics = without(summary.Diagnostics, sharedCommand, replacesBundled, customised, missingSkill, skillCycle, NamedMissing)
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
	first, top := describe(winner.Location), skill.Call{Line: 1, Column: 1}
	for _, side := range []*skill.Summary{winner, loser} {
		switch {
		case len(side.Diagnostics) >= skill.MaxDiagnostics:
		// Taking its command is the only way to change a skill that is not the user's, and so no mistake.
		case winner.Source == skill.FromUser && loser.Source != skill.FromUser && strings.EqualFold(winner.ID, loser.ID):
			side.Diagnostics = append(side.Diagnostics, customised.New(command, first, describe(loser.Location)))
		case loser.Source == skill.FromBundled && winner.Source != skill.FromBundled:
			addAt(side, top, replacesBundled.New(command, first))
		default:
			addAt(side, top, sharedCommand.New(command, first, describe(loser.Location)))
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
