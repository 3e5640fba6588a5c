package skill

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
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
func crossCheck(skills []Summary) {
	owners, known := claimCommands(skills), commands(skills)
	runs := map[string][]string{}
	for _, skill := range skills {
		for _, call := range skill.Calls {
			if target, ok := owners[strings.ToLower(call.Skill)]; ok && call.Runs && !skill.Shadowed {
				runs[skill.ID] = append(runs[skill.ID], skills[target].ID)
			}
		}
	}
	suggestions := 0
	for i := range skills {
		skill := &skills[i]
		cycle := cycleFrom(skill.ID, runs)
		for _, call := range skill.Calls {
			target, exists := owners[strings.ToLower(call.Skill)]
			switch {
			case !exists:
				d := skill.addAt(call, missingSkill.New(call.Skill))
				if suggestions++; suggestions <= maxDiagnostics { // each compares with the whole library
					Suggest(d, call.Skill, known)
				}
			case cycle != nil && call.Runs && !skill.Shadowed && skills[target].ID == cycle[1]:
				skill.addAt(call, skillCycle.New(describeCycle(cycle)))
			}
		}
		sortByPosition(skill.Diagnostics)
	}
}

func withoutCrossChecks(summary Summary) Summary {
	summary.Shadowed = false
	summary.Diagnostics = without(summary.Diagnostics, sharedCommand, replacesBundled, missingSkill, skillCycle)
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

func (s *Summary) addAt(call Call, d *diag.Diagnostic) *diag.Diagnostic {
	d.File, d.Line, d.Column, d.SourceLine = s.File, call.Line, call.Column, call.SourceLine
	s.Diagnostics = append(s.Diagnostics, d)
	return d
}

func commands(skills []Summary) []string {
	var all []string
	for _, skill := range skills {
		all = append(append(all, skill.ID), skill.Aliases...)
	}
	return all
}

// claimCommands maps each command, in lower case, to the index of the skill that it runs. Every id wins over every alias.
func claimCommands(skills []Summary) map[string]int {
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
	for i, skill := range skills {
		for _, alias := range skill.Aliases {
			if !skill.Shadowed {
				claim(alias, i)
			}
		}
	}
	return owners
}

func reportShared(command string, winner, loser *Summary) {
	for _, side := range []*Summary{winner, loser} {
		d := sharedCommand.New(command, winner.describe(), loser.describe())
		if loser.Source == FromBundled && winner.Source != FromBundled {
			d = replacesBundled.New(command, winner.describe())
		}
		if len(side.Diagnostics) < maxDiagnostics {
			side.addAt(Call{Line: 1, Column: 1}, d)
		}
	}
}

// cycleFrom returns a path that leads from start back to it, or nil.
func cycleFrom(start string, next map[string][]string) []string {
	seen := map[string]bool{}
	var walk func(trail []string) []string
	walk = func(trail []string) []string {
		for _, node := range next[trail[len(trail)-1]] {
			if node == start {
				return append(trail, node)
			}
			// A longer chain is refused by the limit on nesting, and following it from every skill would be quadratic.
			if !seen[node] && len(trail) < maxSteps {
				seen[node] = true
				if cycle := walk(append(trail, node)); cycle != nil {
					return cycle
				}
			}
		}
		return nil
	}
	return walk([]string{start})
}

func describeCycle(cycle []string) string { return strings.Join(cycle, " → ") }
