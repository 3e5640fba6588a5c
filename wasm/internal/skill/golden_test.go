package skill_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	. "siyuan-copilot/wasm/internal/skill"
)

var update = flag.Bool("update", false, "rewrite the expected parts of testdata/*.txtar")

// TestMain fixes the seed of the property tests. Pass -rapid.seed=0 to explore.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// monday is 10 June 2024 in Beijing.
var monday = time.Date(2024, time.June, 10, 9, 0, 0, 0, time.FixedZone("CST", 8*60*60))

var builtInTools = []string{"searchNotes", "getNoteContent", "fulltext_search", "delete_block", "httpRequest", "readSkillFile", "getSkill"}

// placesOf makes a library of files whose paths begin with agents/, siyuan/, bundled/ or tools/.
func placesOf(files fs.FS) library.Places {
	sub := func(dir string) fs.FS {
		place, _ := fs.Sub(files, dir)
		return place
	}
	return library.Places{User: sub("agents"), SiYuan: sub("siyuan"), Bundled: sub("bundled"), Tools: sub("tools"), Parent: files, KnownTools: builtInTools}
}

func filesOf(namesAndTexts ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return files
}

func loadText(file, text string) *Skill {
	return placesOf(filesOf("agents/"+file, text)).Load(Location{Source: FromUser, File: file})
}

func codes(list diag.List) string {
	var all []string
	for _, d := range list {
		all = append(all, strings.TrimPrefix(d.Code, "skill."))
	}
	return strings.Join(all, " ")
}

func archives(t testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/*.txtar")
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[path] = archive
	}
	return all
}

// Each archive is a library. A part named "load" describes the skill above it, "library" lists them all,
// and one named "/command arguments" holds the messages for the archive's "input".
func TestArchives(t *testing.T) {
	for path, archive := range archives(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			files := fstest.MapFS{}
			for _, part := range archive.Files {
				if !strings.HasPrefix(part.Name, "/") {
					files[part.Name] = &fstest.MapFile{Data: part.Data}
				}
			}
			places, above, input := placesOf(files), "", ""
			for i, part := range archive.Files {
				var got string
				switch {
				case part.Name == "load":
					got = describe(places.Load(Location{Source: FromUser, File: above}))
				case part.Name == "library":
					got = describeLibrary(places.Scan(t.Context(), nil, monday))
				case strings.HasPrefix(part.Name, "/"):
					got = describeRequest(t, places, part.Name, input)
				case part.Name == "input":
					input = strings.TrimSpace(string(part.Data))
					continue
				default:
					above = strings.TrimPrefix(part.Name, "agents/")
					continue
				}
				if archive.Files[i].Data = []byte(got); got != string(part.Data) && !*update {
					t.Errorf("%s, after %s:\n%s\nwant:\n%s", part.Name, above, got, part.Data)
				}
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// describe prints the diagnostics, then each thing that differs from a skill that declares nothing.
func describe(s *Skill) string {
	var out strings.Builder
	for _, d := range s.Diagnostics {
		out.WriteString(diag.List{d}.Report())
		if d.FixedLine != "" {
			fmt.Fprintf(&out, "  fixed: %s\n", d.FixedLine)
		}
	}
	return out.String() + facts(s)
}

func facts(s *Skill) string {
	var out strings.Builder
	bare := loadText(s.File, "")
	got, plain := factsOf(s), factsOf(bare)
	for _, name := range slices.Sorted(maps.Keys(got)) {
		if !reflect.DeepEqual(got[name], plain[name]) {
			fmt.Fprintf(&out, "%s = %s\n", name, strings.TrimSpace(encode(got[name])))
		}
	}
	return out.String()
}

func factsOf(s *Skill) map[string]any {
	all := map[string]any{
		"aliases": s.Aliases, "name": shown(s.Name), "description": shown(s.Description), "usage": shown(s.Usage), "version": s.Version,
		"input": s.Input, "insert": s.Insert, "hosts": s.Hosts, "triggers": s.Triggers, "general": s.General,
		"prerequisites": s.Prerequisites, "needs": s.Needs, "model": s.Model, "temperature": s.Temperature, "top_p": s.TopP,
		"max_tokens": s.MaxTokens, "max_tool_calls": s.MaxToolCalls, "tool_timeout": s.ToolTimeout.String(), "extra": s.Extra,
		"body": s.Body, "system": s.System != nil, "template": s.Template != nil, "concat": s.Combine.Concat, "combine": s.Combine.Prompt != nil,
	}
	if s.Output != nil {
		all["output"] = s.Output.Properties()
	}
	for i, p := range s.Params {
		all[fmt.Sprintf("param %d %s", i+1, p.Name)] = compact(p.Type, p.Options, p.Default, map[bool]string{true: "required"}[p.Required], shown(p.Description))
	}
	for use, tools := range map[string][]Tool{"tool ": s.Tools, "step tool ": s.StepTools} {
		for _, tool := range tools {
			code := "built-in"
			if tool.Script != nil {
				code = tool.Script.File
			}
			all[use+tool.Name] = compact(code, tool.Description, tool.Parameters)
		}
	}
	for _, r := range s.Remember {
		all["remember "+r.Name] = r.Attr
	}
	for i, step := range s.Steps {
		all[fmt.Sprintf("step %d %s", i+1, step.ID)] = compact(step.Skill+step.Tool, step.With, step.After)
	}
	return all
}

func shown(text diag.Text) any {
	if text.En == text.Zh {
		return text.En
	}
	return text
}

func compact(values ...any) []any {
	return slices.DeleteFunc(values, func(v any) bool { return reflect.ValueOf(v).IsZero() })
}

func encode(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err.Error()
	}
	return out.String()
}

func describeLibrary(skills []Summary, problems diag.List) string {
	var out strings.Builder
	for _, s := range skills {
		fmt.Fprintf(&out, "/%s %s:%s%s\n%s", s.ID, s.Source, s.File, map[bool]string{true: " (shadowed)"}[s.Shadowed], s.Diagnostics.Report())
	}
	return out.String() + problems.Report()
}

func describeRequest(t *testing.T, places library.Places, line, input string) string {
	command, typed, _ := strings.Cut(line, " ")
	s, err := places.Find(t.Context(), command, nil)
	if err != nil {
		return diag.From(err).Report()
	}
	bound, err := s.Bind(Arguments{Typed: typed}, nil, monday)
	if err != nil {
		return diag.From(err).Report()
	}
	vars := map[string]any{}
	if IsChinese(cmp.Or(input, bound.Words)) {
		vars["inputLanguage"] = "Chinese"
	}
	system, user, err := s.Messages(t.Context(), vars, bound, input, monday)
	switch {
	case err != nil:
		return diag.From(err).Report()
	case system == "":
		return user + "\n"
	}
	return "[system]\n" + system + "\n[user]\n" + user + "\n"
}
