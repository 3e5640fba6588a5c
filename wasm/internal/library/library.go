// Package library finds the skill files of a user, of SiYuan and of the bundle, reads them, and checks them against each other.
package library

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"sort"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/skill"
)

var (
	// NotFound is the error of a command that no skill has.
	NotFound = diag.Define(diag.Error, "skill.not-found", "there is no skill named {command}", "没有名为 {command} 的技能").
		WithFix("A skill's command is its file name up to the first dot, or the folder of its SKILL.md.", "技能的命令是文件名中第一个点之前的部分，或 SKILL.md 所在文件夹的名字。")
)

// Places is where skills and shared scripts live. Any of the file systems may be nil.
type Places struct {
	User, SiYuan, Bundled, Tools fs.FS
	// Parent is the folder that holds User. Scan warns of skills that were left there.
	Parent fs.FS
	// Lone is true when User stands for one folder of a library, such as a repository, and not for all of it.
	Lone bool
	// KnownTools names the built-in tools. Any other name needs a script.
	KnownTools []string
	// Last may be nil.
	Last *Last
}

var precedence = []skill.Source{skill.FromUser, skill.FromSiYuan, skill.FromBundled}

// Scan lists every skill in order of precedence, broken and shadowed ones too. The diagnostics are about the
// library as a whole. known is an earlier result, whose unchanged files are not read again; now is by the files' clock.
func (p Places) Scan(ctx context.Context, known []skill.Summary, now time.Time) ([]skill.Summary, diag.List) {
	sc := &scan{Places: p}
	found, problems := sc.walkAll(ctx)
	earlier := map[skill.Location]skill.Summary{}
	for _, summary := range known {
		earlier[summary.Location] = summary
	}
	skills := make([]skill.Summary, len(found))
	inParallel(ctx, len(found), func(i int) {
		// Before the read, so that no stamp is newer than the text that it stands for.
		stamp := sc.stamp(found[i], now)
		if old := earlier[found[i].Location]; old.Stamp != "" && (old.Stamp == stamp || old.Stamp == found[i].tests.stamped(stamp, now)) {
			skills[i] = withoutCrossChecks(old)
			skills[i].Repository = found[i].repository
			return
		}
		isDocument, byTests := sc.judge(found[i])
		if isDocument {
			return
		} else if byTests {
			stamp = found[i].tests.stamped(stamp, now)
		}
		if skills[i] = sc.load(found[i].Location).Summary; !skill.Unreadable.Matches(skills[i].Diagnostics) {
			skills[i].Stamp = stamp
		}
	})
	if ctx.Err() != nil {
		return nil, diag.From(ctx.Err())
	}
	skills = slices.DeleteFunc(skills, func(s skill.Summary) bool { return s.File == "" })
	crossCheck(skills)
	sort.SliceStable(skills, func(a, b int) bool { return !skills[a].Showcase && skills[b].Showcase })
	return skills, append(problems, sc.strays()...)
}

func (sc *scan) walkAll(ctx context.Context) (found []candidate, problems diag.List) {
	for _, source := range precedence {
		more, notes := sc.walk(ctx, source)
		found, problems = append(found, more...), append(problems, notes...)
		// Bundled skills do not count, and survive a user's library that is too large.
		if len(found) > MaxSkills && source != skill.FromBundled {
			if found = found[:MaxSkills]; !tooManySkills.Matches(problems) {
				problems = append(problems, tooManySkills.New())
			}
		}
	}
	return found, problems
}

// Load reads one file afresh. Even a file that cannot be read gives a skill to list.
func (p Places) Load(at skill.Location) *skill.Skill { return (&scan{Places: p}).load(at) }

func (sc *scan) load(at skill.Location) *skill.Skill {
	return sc.placed(skill.Load(at, sc, sc.KnownTools))
}

// placed adds what a skill has from its place in the library.
func (sc *scan) placed(loaded *skill.Skill) *skill.Skill {
	at := loaded.Location
	if at.Source == skill.FromUser {
		loaded.Repository = sc.repositoryOf(folderOfSkill(at)).path
	}
	if at.OwnsFolder() {
		loaded.Folder, _ = fs.Sub(sc.Of(at.Source), path.Dir(at.File)) // fails only for a path that cannot be read either
	}
	return loaded
}

// Find loads the skill that a command names, always afresh. A broken skill is returned, with its Diagnostics.
// With a hint that still answers to the command, or with no command, nothing else is read.
func (p Places) Find(ctx context.Context, command string, hint *skill.Location) (*skill.Skill, error) {
	command = bare(command)
	sc := &scan{Places: p}
	if hint != nil && slices.Contains(precedence, hint.Source) && p.Of(hint.Source) != nil && fs.ValidPath(hint.File) {
		hinted := p.Last.load(sc, *hint)
		if command == "" || hinted.Answers(command) && !skill.Unreadable.Matches(hinted.Diagnostics) {
			return hinted, nil
		}
	}
	return sc.find(ctx, command, "")
}

// FindFrom is Find for a skill that calls another. The skills of its own repository come first.
func (p Places) FindFrom(ctx context.Context, caller *skill.Skill, command string) (*skill.Skill, error) {
	return (&scan{Places: p}).find(ctx, bare(command), caller.Repository)
}

func bare(command string) string { return strings.TrimPrefix(strings.TrimSpace(command), "/") }

func (sc *scan) find(ctx context.Context, command, repository string) (*skill.Skill, error) {
	var all []candidate
	for _, source := range precedence {
		found, problems := sc.walk(ctx, source)
		found = ownFirst(found, repository)
		if len(found) > MaxSkills {
			found, problems = found[:MaxSkills], append(problems, tooManySkills.New())
		}
		if i := slices.IndexFunc(found, func(c candidate) bool { return strings.EqualFold(c.Command(), command) && !sc.isDocument(c) }); i >= 0 {
			return sc.load(found[i].Location), nil
		}
		// The skill may be in the part that could not be searched, so a later place must not stand in for it.
		if failures := diag.From(problems.Err()); failures != nil {
			return nil, failures[0]
		}
		all = append(all, found...)
	}
	return sc.findAlias(ctx, command, sc.withoutDocuments(ctx, all))
}

func (sc *scan) withoutDocuments(ctx context.Context, found []candidate) []candidate {
	inParallel(ctx, len(found), func(i int) {
		if sc.isDocument(found[i]) {
			found[i].needs = never
		}
	})
	return slices.DeleteFunc(found, func(c candidate) bool { return c.needs == never })
}

func (sc *scan) findAlias(ctx context.Context, command string, all []candidate) (*skill.Skill, error) {
	summaries := make([]skill.Summary, len(all))
	inParallel(ctx, len(all), func(i int) { summaries[i] = sc.load(all[i].Location).Summary })
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if i, ok := claimCommands(summaries)[strings.ToLower(command)]; ok {
		return sc.load(all[i].Location), nil
	}
	if i := slices.IndexFunc(summaries, func(s skill.Summary) bool { return s.Name.En == command || s.Name.Zh == command }); i >= 0 {
		return nil, skill.Suggest(NotFound.New(command), summaries[i].ID, []string{summaries[i].ID})
	}
	return nil, skill.Suggest(NotFound.New(command), command, commands(summaries))
}

// Lint lists the user's skills as Scan does, or only the one in the given file. Replacing a bundled skill is no fault of a file.
func (p Places) Lint(ctx context.Context, file string) ([]skill.Summary, diag.List) {
	if file != "" {
		// The rest of the library matters only to a skill that names others.
		if one := p.Load(skill.Location{Source: skill.FromUser, File: file}); len(one.Calls)+len(one.Named) == 0 || !skill.NamedByFolder(file) && !MayBeSkill(file) {
			return []skill.Summary{one.Summary}, nil
		}
	}
	skills, problems := p.Scan(ctx, nil, time.Time{})
	skills = slices.DeleteFunc(skills, func(s skill.Summary) bool { return s.Source != skill.FromUser || file != "" && s.File != file })
	for i := range skills {
		skills[i].Diagnostics = without(skills[i].Diagnostics, replacesBundled, customised)
	}
	return skills, problems
}

// Alone reports whether a skill has its folder to itself: no other is in it, and none below it may use its files.
func (p Places) Alone(ctx context.Context, at skill.Location) bool {
	sc := &scan{Places: p}
	found, _ := sc.walkFrom(ctx, folderOfSkill(at)) // what cannot be read holds no skill that runs
	return !slices.ContainsFunc(found, func(c candidate) bool {
		return c.Location != at && !sc.isDocument(c) && (path.Dir(c.File) == path.Dir(at.File) || c.repository != "" || mayUseScripts(sc.load(c.Location)))
	})
}

func mayUseScripts(s *skill.Skill) bool { return s.ToolNames != nil || s.HasRules }

// AloneInFolder reports whether no other skill is beside a skill.
func (p Places) AloneInFolder(at skill.Location) bool {
	sc := &scan{Places: p}
	found, _, _ := sc.sortOut(folderOfSkill(at)) // the skill was just read from it
	found = sc.withTests(context.Background(), found, at.Source, []string{path.Dir(at.File)})
	return !slices.ContainsFunc(found, func(c candidate) bool { return c.Location != at && !sc.isDocument(c) })
}
