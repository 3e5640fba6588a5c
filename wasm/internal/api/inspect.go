package api

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/skilltest"
	"siyuan-copilot/wasm/internal/textutil"
)

const maxSkillFiles = 1000

var tooManyFiles = diag.Define(diag.Error, "api.too-many-files", "{folder} passes the limit of 1,000 files", "{folder} 超过 1,000 个文件的上限")

var toolName = textutil.Pattern(`[\w-]+`)

func inspect(ctx context.Context, c call, location skill.Location) (reply Inspection, err error) {
	places := c.places(ctx)
	found, err := places.Find(ctx, "", &location)
	if err != nil {
		return reply, err
	}
	suite := skilltest.Load(places, found.Summary)
	reply = Inspection{Skill: found.Summary, Prompt: found.Body, Variables: found.Variables(), Tests: suite.Listing()}
	// Only a look at the whole library tells whether the skills that this one names exist.
	if len(found.Calls)+len(found.Named) > 0 && found.Source == skill.FromUser {
		if linted, _ := places.Lint(ctx, found.File); len(linted) > 0 {
			reply.Skill = linted[0]
		}
	}
	reply.TestWords = skilltest.Words()
	reply.Files, err = filesOf(ctx, places, found, suite)
	return reply, err
}

// filesOf lists what a skill is made of, its own file first.
func filesOf(ctx context.Context, places library.Places, s *skill.Skill, suite *skilltest.Suite) (files []SkillFile, err error) {
	place, dir := places.Of(s.Source), path.Dir(s.File)
	add := func(file SkillFile) {
		if !slices.ContainsFunc(files, func(f SkillFile) bool { return f.Path == file.Path }) {
			files = append(files, file)
		}
	}
	beside, err := namesIn(place, dir)
	if err != nil {
		return nil, err
	}
	alone := s.OwnsFolder() && s.Repository != dir || dir != "." && places.Alone(ctx, s.Location)
	// a.md and a.v2.md have one command, and so one test file and one recording.
	twinned := !s.OwnsFolder() && slices.ContainsFunc(beside, func(name string) bool {
		return name != path.Base(s.File) && library.MayBeSkill(name) && strings.HasPrefix(name, s.ID+".")
	})
	scripts, err := scriptsOf(places, s, alone)
	if err != nil {
		return nil, err
	}
	own := func(role FileRole, name string, shared bool) {
		add(SkillFile{Path: "agents/" + name, Role: role, Shared: shared})
	}

	own(RoleSkill, s.File, false)
	for _, name := range suite.Files {
		own(RoleTests, name, twinned)
	}
	for _, script := range scripts {
		add(script)
	}
	for _, name := range beside {
		if lower := strings.ToLower(name); dir != "." && (strings.HasPrefix(lower, "readme") || strings.HasPrefix(lower, "changelog")) && path.Ext(lower) == ".md" {
			own(RoleDocument, path.Join(dir, name), !alone)
		}
	}
	for _, c := range suite.Listing().Cases {
		if c.InputFile != "" && (dir == "." || strings.HasPrefix(c.InputFile, dir+"/")) {
			own(RoleOther, c.InputFile, !alone)
		}
		for _, name := range slices.Sorted(maps.Values(c.Pictures)) {
			own(RoleOther, name, !alone)
		}
	}
	if exists(place, suite.RecordingFile()) {
		own(RoleRecording, suite.RecordingFile(), twinned)
	}
	if s.OwnsFolder() {
		err = walkVisible(place, dir, func(name string) {
			if top, _, _ := strings.Cut(strings.TrimPrefix(name, dir+"/"), "/"); s.Repository != dir || !library.HoldsSkills(top) {
				own(RoleOther, name, !alone)
			}
		})
	}
	for i := 0; i < len(files) && err == nil; i++ {
		if name, inPlace := strings.CutPrefix(files[i].Path, "agents/"); inPlace && s.Source != skill.FromUser {
			files[i].Content, err = fs.ReadFile(place, name)
		}
	}
	return files, err
}

// scriptsOf lists the scripts that a skill uses, and all of a folder that it has to itself.
// The tools of a broken skill are not known, so it gets each script whose name its text holds.
func scriptsOf(places library.Places, s *skill.Skill, alone bool) (scripts []SkillFile, err error) {
	named := s.ToolNames
	for _, need := range s.Needs {
		named = append(slices.Clip(named), need.Name)
	}
	if s.Rules != nil {
		named = slices.Concat(named, s.Rules.Names)
	}
	if s.Diagnostics.Err() != nil {
		text, _ := fs.ReadFile(places.Of(s.Source), s.File) // loading the skill has reported a file that cannot be read
		named = toolName().FindAllString(string(text), -1)
	}
	var found []string
	for i, in := range places.ScriptFolders(s.Location) {
		place, top, isOwn, earlier := places.Of(in.Source), "agents", i == 0 && alone, found
		if place == nil || !isOwn && len(named) == 0 {
			continue
		}
		names, err := namesIn(place, in.Path)
		if err != nil {
			return nil, err
		}
		if in.Source == skill.SharedTools {
			top, found = "tools", append(found, places.KnownTools...)
		}
		for _, name := range names {
			if tool, ok := toolOf(name); ok && (isOwn || slices.Contains(named, tool) && !slices.Contains(earlier, tool)) {
				scripts, found = append(scripts, SkillFile{Path: path.Join(top, in.Path, name), Role: RoleScript, Shared: !isOwn}), append(found, tool)
			}
		}
	}
	return scripts, nil
}

func toolOf(file string) (name string, isScript bool) {
	name, extension, _ := strings.Cut(file, ".")
	return name, name != "" && (strings.EqualFold(extension, "js") || strings.EqualFold(extension, "ts"))
}

func setAliases(_ context.Context, _ call, request AliasesRequest) (string, error) {
	return skill.WithAliases(request.File, request.Text, request.Aliases)
}

func namesIn(place fs.FS, dir string) (names []string, err error) {
	entries, err := fs.ReadDir(place, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

func exists(place fs.FS, file string) bool {
	names, _ := namesIn(place, path.Dir(file)) // loading the skill has reported a folder that cannot be read
	return slices.Contains(names, path.Base(file))
}

func walkVisible(place fs.FS, root string, visit func(file string)) error {
	for queue, seen := []string{root}, 0; len(queue) > 0; queue = queue[1:] {
		entries, err := fs.ReadDir(place, queue[0])
		if err != nil {
			return err
		}
		for _, entry := range entries {
			seen++
			switch name := path.Join(queue[0], entry.Name()); {
			case seen > maxSkillFiles:
				return tooManyFiles.New(root)
			case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
			case entry.IsDir():
				queue = append(queue, name)
			default:
				visit(name)
			}
		}
	}
	return nil
}
