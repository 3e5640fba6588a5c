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
)

// Places is where skills and shared scripts live. Any of the file systems may be nil.
type Places struct {
	User, SiYuan, Bundled, Tools fs.FS
	// Parent is the folder that holds User. Scan warns of skills that were left there.
	Parent fs.FS
	// KnownTools names the built-in tools. Any other name needs a script.
	KnownTools []string
}

// prefetcher is a place where each read is a request.
type prefetcher interface {
	Prefetch(wanted int) (fs.FS, error)
}

// prefetchFrom is well past the number of single reads that a prefetch costs.
const prefetchFrom = 50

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
	skills, stamps := make([]Summary, len(found)), make([]string, len(found))
	inParallel(ctx, len(found), func(i int) { stamps[i] = sh.stamp(found[i], now) })
	var changed []int
	unread := map[Source]int{}
	for i, c := range found {
		if old := earlier[c.Location]; stamps[i] != "" && old.Stamp == stamps[i] {
			skills[i] = withoutCrossChecks(old)
		} else {
			changed = append(changed, i)
			unread[c.Source]++
		}
	}
	// After the stamps, so that no stamp is newer than the text that it stands for.
	sh.User, sh.SiYuan = prefetched(sh.User, unread[FromUser]), prefetched(sh.SiYuan, unread[FromSiYuan])
	inParallel(ctx, len(changed), func(n int) {
		i := changed[n]
		skill := sh.load(found[i].Location)
		if skills[i] = skill.Summary; !unreadable.Matches(skill.Diagnostics) {
			skills[i].Stamp = stamps[i]
		}
	})
	if ctx.Err() != nil {
		return nil, diag.From(ctx.Err())
	}
	crossCheck(skills)
	return skills, append(problems, sh.strays()...)
}

// prefetched fetches a place's files at once, if many are wanted and it can. Otherwise each is read, and names its own fault.
func prefetched(place fs.FS, wanted int) fs.FS {
	if remote, ok := place.(prefetcher); ok && wanted >= prefetchFrom {
		if files, err := remote.Prefetch(wanted); err == nil {
			return files
		}
	}
	return place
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
	if hint != nil && slices.Contains(precedence, hint.Source) && p.Of(hint.Source) != nil && fs.ValidPath(hint.File) {
		skill := sh.load(*hint)
		if command == "" || skill.Answers(command) && !unreadable.Matches(skill.Diagnostics) {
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
			return sh.load(found[i].Location), nil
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
	inParallel(ctx, len(all), func(i int) { summaries[i] = sh.load(all[i].Location).Summary })
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if i, ok := claimCommands(summaries)[strings.ToLower(command)]; ok {
		return sh.load(all[i].Location), nil
	}
	if i := slices.IndexFunc(summaries, func(s Summary) bool { return s.Name.En == command || s.Name.Zh == command }); i >= 0 {
		return nil, Suggest(notFound.New(command), summaries[i].ID, []string{summaries[i].ID})
	}
	return nil, Suggest(notFound.New(command), command, commands(summaries))
}

// Lint lists the user's skills as Scan does, or only the one in the given file. Replacing a bundled skill is no fault of a file.
func (p Places) Lint(ctx context.Context, file string) ([]Summary, diag.List) {
	if file != "" {
		// The rest of the library matters only to a skill that names others.
		if skill := (&shelf{Places: p}).load(Location{FromUser, file}); len(skill.Calls) == 0 || dialectOf(file) == sectioned && !MayBeSkill(file) {
			return []Summary{skill.Summary}, nil
		}
	}
	skills, problems := p.Scan(ctx, nil, time.Time{})
	skills = slices.DeleteFunc(skills, func(s Summary) bool { return s.Source != FromUser || file != "" && s.File != file })
	for i := range skills {
		skills[i].Diagnostics = without(skills[i].Diagnostics, replacesBundled)
	}
	return skills, problems
}
