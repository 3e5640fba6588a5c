package library

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

const (
	// MaxSkills bounds a library.
	MaxSkills = 5000
	// maxDepth and maxFolders also end a loop of symbolic links.
	maxDepth      = 8
	maxFolders    = 4 * MaxSkills
	parallelReads = 16
	// settleTime is how long after a change a second one can still hide behind the same whole-second time.
	settleTime = 2 * time.Second
)

// parentFolder names Places.Parent, which holds no skills.
const parentFolder skill.Source = "parent"

var (
	tooManySkills = diag.Define(diag.Error, "skill.too-many-skills", "the library passes the limit of 5,000 skills or 20,000 folders; the rest are not loaded", "技能库超过 5,000 个技能或 20,000 个文件夹的上限，其余未加载").
			WithFix("Move what you do not use out of the skills folder.", "请把不用的内容移出技能文件夹。")
	tooDeep        = diag.Define(diag.Warning, "skill.too-deep", "{folder} is more than 8 folders deep, and is not searched", "{folder} 的层级超过 8 层，未被搜索")
	wrongExtension = diag.Define(diag.Warning, "skill.wrong-extension", "{file} is not loaded, because its name does not end in .md", "{file} 的扩展名不是 .md，未被加载").
			WithFix("Rename it. Windows may be hiding the last extension.", "请重命名。Windows 可能隐藏了最后的扩展名。")
	misplaced = diag.Define(diag.Warning, "skill.misplaced", "{file} is beside the agents folder, where skills are not loaded", "{file} 位于 agents 文件夹之外，不会作为技能加载").
			WithFix("Move it into data/plugins/copilot/agents/.", "请把它移到 data/plugins/copilot/agents/ 中。")
)

var notSkill = textutil.Pattern(`(?i)^(?:(?:readme|changelog|contributing|license|notice|third[-_]party[\w-]*)(?:[._-][a-z]{2}(?:[_-][a-z]{2,4})?)?|test_cases)\.md$`)

// scan is one look at the places. It lists each folder at most once, since each listing may be a request.
type scan struct {
	Places
	listings     sync.Map // folder to func() listing
	repositories sync.Map // folder to repository
	judged       sync.Map // location to the bytes that isDocument read, until the skill is loaded
}

// candidate is a file that has been seen and not yet read. It is a skill if it has the evidence that it needs.
type candidate struct {
	skill.Location
	file       skill.File
	repository string
	needs      evidence
	// tests is nil if none can have it as an input.
	tests *tests
}

// Of returns the files of one place, or nil.
func (p Places) Of(source skill.Source) fs.FS {
	switch source {
	case skill.FromUser:
		return p.User
	case skill.FromSiYuan:
		return p.SiYuan
	case skill.FromBundled:
		return p.Bundled
	case skill.SharedTools:
		return p.Tools
	case parentFolder:
		return p.Parent
	}
	return nil
}

// listing is a folder's entries by name.
type listing struct {
	files, hidden []skill.File
	err           error
}

func (l listing) has(name string) bool {
	_, exists := slices.BinarySearchFunc(l.files, name, byName)
	return exists || slices.ContainsFunc(l.hidden, func(f skill.File) bool { return f.Name == name })
}

// List returns a folder's visible files by name. A folder that does not exist is empty.
func (sc *scan) List(in skill.Folder) ([]skill.File, error) {
	listed := sc.list(in)
	return listed.files, listed.err
}

func (sc *scan) list(in skill.Folder) listing {
	if parent, listed := sc.listings.Load(parentOf(in)); listed && in.Path != "." {
		if siblings := parent.(func() listing)(); siblings.err == nil && !siblings.has(path.Base(in.Path)) {
			return listing{}
		}
	}
	read, _ := sc.listings.LoadOrStore(in, sync.OnceValue(func() listing { return readFolder(sc.Of(in.Source), in.Path) }))
	return read.(func() listing)()
}

func byName(f skill.File, name string) int { return strings.Compare(f.Name, name) }

func readFolder(fsys fs.FS, dir string) listing {
	if fsys == nil {
		return listing{}
	}
	entries, err := fs.ReadDir(fsys, dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) && dir != "." {
		return listing{}
	}
	var files, hidden []skill.File
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") {
			hidden = append(hidden, skill.File{Name: name, IsDir: entry.IsDir()})
			continue
		}
		info, err := entry.Info()
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err = fs.Stat(fsys, path.Join(dir, name))
		}
		if err != nil {
			files = append(files, skill.File{Name: name, IsDir: entry.IsDir()}) // reading it will name the cause
		} else if info.IsDir() || info.Mode().IsRegular() {
			files = append(files, skill.File{Name: name, IsDir: info.IsDir(), Size: info.Size(), Modified: info.ModTime()})
		}
	}
	sort.Slice(files, func(a, b int) bool { return byName(files[a], files[b].Name) < 0 })
	return listing{files, hidden, err}
}

// inParallel calls do for each index below count, a few at a time, until the context ends.
func inParallel(ctx context.Context, count int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for i := 0; i < count && ctx.Err() == nil; i++ {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait()
}

// walk lists the skill files of one place, shallowest first and then by name, which is their order of precedence.
func (sc *scan) walk(ctx context.Context, source skill.Source) ([]candidate, diag.List) {
	return sc.walkFrom(ctx, skill.Folder{Source: source, Path: "."})
}

func (sc *scan) walkFrom(ctx context.Context, top skill.Folder) (found []candidate, problems diag.List) {
	source, level := top.Source, []string{top.Path}
	var visited []string
	for depth := 0; len(level) > 0; depth++ {
		if visited = append(visited, level...); len(visited) > maxFolders || len(found) > MaxSkills {
			return found, append(problems, tooManySkills.New())
		}
		if depth > maxDepth {
			return found, append(problems, tooDeep.New(level[0]))
		}
		inParallel(ctx, len(level), func(i int) { _, _ = sc.List(skill.Folder{Source: source, Path: level[i]}) })
		if ctx.Err() != nil {
			return nil, diag.From(ctx.Err())
		}
		var next []string
		for _, dir := range level {
			skills, folders, notes := sc.sortOut(skill.Folder{Source: source, Path: dir})
			found, next, problems = append(found, skills...), append(next, folders...), append(problems, notes...)
		}
		level = next
	}
	return sc.withTests(ctx, withoutMirrors(found), source, visited), problems
}

// sortOut tells a folder's skills from the sub-folders that may hold more. A skill's own folder holds no others,
// unless it is the top of a repository.
func (sc *scan) sortOut(in skill.Folder) (skills []candidate, folders []string, problems diag.List) {
	listed, home := sc.list(in), sc.repositoryOf(in)
	if listed.err != nil {
		return nil, nil, diag.List{skill.CannotRead(path.Join(string(in.Source), in.Path), listed.err)}
	}
	if home.skips(in.Path, listed.files) {
		return nil, nil, nil
	}
	seen := func(f skill.File) candidate {
		at := skill.Location{Source: in.Source, File: path.Join(in.Path, f.Name)}
		return candidate{at, f, home.path, home.needs(at, listed), nil}
	}
	for _, f := range listed.files {
		if !f.IsDir && skill.NamedByFolder(f.Name) && !sc.isDocument(seen(f)) {
			skills = append(skills, candidate{seen(f).Location, f, home.path, titled, nil})
		}
	}
	isSkillFolder, isTop := in.Path != "." && skills != nil, in.Path == home.path
	for _, f := range listed.files {
		file, lower := path.Join(in.Path, f.Name), strings.ToLower(f.Name)
		switch {
		case f.IsDir && home.shared && hiddenHome().MatchString("/"+f.Name):
			if isTop {
				folders = append(folders, path.Join(file, "skills"))
			}
		case f.IsDir:
			if (!isSkillFolder || isTop && home.shared && lower == "skills") && !slices.Contains([]string{"recordings", "node_modules", "__macosx"}, lower) {
				folders = append(folders, file)
			}
		case isSkillFolder || in.Source == skill.FromSiYuan || skill.NamedByFolder(f.Name):
		case MayBeSkill(f.Name):
			skills = append(skills, seen(f))
		case (strings.HasSuffix(lower, ".md.txt") || strings.HasSuffix(lower, ".markdown")) && !sc.isDocument(seen(f)):
			problems = append(problems, wrongExtension.New(file))
		}
	}
	for _, f := range listed.hidden {
		if isTop && f.IsDir && skillsHome().MatchString(f.Name) {
			folders = append(folders, path.Join(in.Path, f.Name, "skills"))
		}
	}
	sort.SliceStable(skills, func(a, b int) bool { return skills[a].File < skills[b].File })
	return skills, folders, problems
}

// withoutMirrors drops the copies and links that a repository keeps of its skills in hidden folders, for other programs.
func withoutMirrors(found []candidate) []candidate {
	key := func(c candidate) string { return c.repository + "/" + c.Command() }
	isHidden := func(c candidate) bool { return c.repository != "" && hiddenHome().MatchString("/"+c.File) }
	taken := map[string]bool{}
	for _, c := range found {
		if !isHidden(c) && c.OwnsFolder() {
			taken[key(c)] = true
		}
	}
	return slices.DeleteFunc(found, func(c candidate) bool {
		if !isHidden(c) {
			return false
		}
		isMirror := taken[key(c)]
		taken[key(c)] = true
		return isMirror
	})
}

// MayBeSkill reports whether a file of this name is a skill, unless it lies in the folder of another.
func MayBeSkill(name string) bool {
	return strings.EqualFold(path.Ext(name), ".md") && !notSkill().MatchString(name)
}

// strays warns of skills that were put in the plugin's folder, or in a folder there with a name like "agents".
func (sc *scan) strays() (problems diag.List) {
	files, _ := sc.List(skill.Folder{Source: parentFolder, Path: "."}) // only advice depends on it
	for _, f := range files {
		if f.IsDir && slices.Contains([]string{"agent", "skill", "skills"}, strings.ToLower(f.Name)) || !f.IsDir && MayBeSkill(f.Name) {
			problems = append(problems, misplaced.New(f.Name))
		}
	}
	return problems
}

// stamp digests the times of all that a skill is loaded from. It is empty unless each of them can be trusted.
func (sc *scan) stamp(c candidate, now time.Time) string {
	files, folders := []skill.File{c.file}, sc.ScriptFolders(c.Location)
	if c.OwnsFolder() {
		folders = append(folders, skill.Folder{Source: c.Source, Path: path.Dir(c.File)})
	}
	hash := sha256.New()
	fmt.Fprintln(hash, c.needs, c.tests != nil)
	for _, in := range folders {
		listed, err := sc.List(in)
		if err != nil {
			return ""
		}
		files = append(files, listed...)
		fmt.Fprintln(hash, in.Path, len(listed))
	}
	for _, f := range files {
		if f.IsDir {
			fmt.Fprintf(hash, "%q\n", f.Name)
			continue
		}
		if f.Modified.Unix() <= 0 || now.Sub(f.Modified) <= settleTime {
			return ""
		}
		fmt.Fprintf(hash, "%q %d %d\n", f.Name, f.Size, f.Modified.UnixNano())
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
