package library

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"siyuan-copilot/skills"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

var monday = time.Date(2024, time.June, 10, 9, 0, 0, 0, time.UTC)

// placesOf makes a library of files whose paths begin with agents/, bundled/ or tools/.
func placesOf(files fs.FS) Places {
	user, _ := fs.Sub(files, "agents")
	bundled, _ := fs.Sub(files, "bundled")
	tools, _ := fs.Sub(files, "tools")
	return Places{User: user, Bundled: bundled, Tools: tools, KnownTools: []string{"searchNotes"}}
}

func filesOf(namesAndTexts ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return files
}

func codes(list diag.List) string {
	var all []string
	for _, d := range list {
		all = append(all, strings.TrimPrefix(d.Code, "skill."))
	}
	return strings.Join(all, " ")
}

func named(name string) string { return "---\nname: " + name + "\n---\nHi" }

// watchedFS records which files are read, and fails on one path.
type watchedFS struct {
	files  fstest.MapFS
	broken string
	mu     sync.Mutex
	read   []string
}

func (w *watchedFS) Open(name string) (fs.File, error) {
	if name == w.broken {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("the disk is gone")}
	}
	if w.files[name] != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.read = append(w.read, name)
	}
	return w.files.Open(name)
}

// picker rescans as the page does, which sends its last list back as JSON.
type picker struct {
	*watchedFS
	t     *testing.T
	now   time.Time
	known []skill.Summary
}

func newPicker(t *testing.T) *picker {
	return &picker{watchedFS: &watchedFS{files: fstest.MapFS{}}, t: t, now: monday}
}

func (p *picker) save(name, text string) {
	p.files[name] = &fstest.MapFile{Data: []byte(text), ModTime: p.now.Truncate(time.Second)}
}

func (p *picker) expect(want string) {
	p.t.Helper()
	p.read = nil
	skills, _ := placesOf(p).Scan(p.t.Context(), p.known, p.now)
	p.known = nil
	if err := json.Unmarshal([]byte(textutil.JSON(skills)), &p.known); err != nil {
		p.t.Fatal(err)
	}
	var rows []string
	for _, s := range skills {
		rows = append(rows, strings.TrimSpace(s.ID+"="+s.Name.En+" "+codes(s.Diagnostics)))
	}
	if got := strings.Join(rows, ", "); got != want {
		p.t.Errorf("listed %q, want %q", got, want)
	}
}

func (p *picker) wait() { p.now = p.now.Add(time.Minute) }

func TestScanFollowsEveryChange(t *testing.T) {
	p := newPicker(t)
	p.save("agents/a.md", named("one"))
	p.expect("a=one")
	p.save("agents/a.md", named("two")) // the same second, and the same size
	p.wait()
	p.expect("a=two")
	p.save("agents/a.md", named("six"))
	p.expect("a=six")
	p.files["agents/b.md"] = p.files["agents/a.md"]
	delete(p.files, "agents/a.md")
	p.expect("b=six")
	delete(p.files, "agents/b.md")
	p.expect("")
}

func TestScanReadsOnlyWhatChanged(t *testing.T) {
	p := newPicker(t)
	p.save("agents/a.md", named("A"))
	p.save("agents/b/SKILL.md", named("B"))
	p.wait()
	p.expect("a=A, b=B")
	p.save("agents/a.md", named("C"))
	p.expect("a=C, b=B")
	if !slices.Equal(p.read, []string{"agents/a.md"}) {
		t.Errorf("read %v", p.read)
	}
}

func TestScanRechecksWhatAnUnchangedSkillNeeds(t *testing.T) {
	p := newPicker(t)
	p.save("agents/a.md", "---\nname: A\ntools: mine\nsteps: [{skill: b}]\n---\nHi")
	p.wait()
	p.expect("a=A unknown-tool missing-skill")
	p.expect("a=A unknown-tool missing-skill")
	p.save("agents/b.md", named("B"))
	p.save("agents/b.old.md", named("Old"))
	p.wait()
	p.expect("a=A unknown-tool, b=B shared-command, b=Old shared-command")
	delete(p.files, "agents/b.md")
	p.save("tools/mine.js", "")
	p.wait()
	p.expect("a=A, b=Old")
	if p.known[1].Shadowed {
		t.Error("b.old.md is still shadowed")
	}
}

func TestAFailedReadIsShownAndTriedAgain(t *testing.T) {
	p := newPicker(t)
	p.save("agents/a.md", named("A"))
	p.save("agents/b.md", named("B"))
	p.wait()
	p.broken = "agents/a.md"
	p.expect("a=a unreadable, b=B")
	if got := p.known[0].Diagnostics[0].Message; got != "a.md cannot be read: the disk is gone" {
		t.Error(got)
	}
	p.broken = ""
	p.expect("a=A, b=B")
}

func TestNothingStandsInForWhatCannotBeRead(t *testing.T) {
	files := filesOf("agents/a.md", "---\nname: Mine\ntools: searchNotes\n---\nHi", "bundled/a.md", named("Bundled"), "tools/searchNotes.js", "")
	if s, err := placesOf(&watchedFS{files: files, broken: "agents"}).Find(t.Context(), "a", nil); !skill.Unreadable.Matches(err) {
		t.Errorf("found %v, %v", s, err)
	}
	s, _ := placesOf(&watchedFS{files: files, broken: "tools"}).Find(t.Context(), "a", nil)
	if codes(s.Diagnostics) != "unreadable" || s.Tools != nil {
		t.Errorf("%v with tools %v", s.Diagnostics, s.Tools)
	}
}

func TestFindTrustsAHintOnlyWhileItHolds(t *testing.T) {
	places := placesOf(filesOf("agents/moved/a.md", named("Moved"), "agents/b.md", named("B"), "tools/a.md", named("Script")))
	for _, hint := range []skill.Location{{Source: skill.FromUser, File: "a.md"}, {Source: skill.FromUser, File: "b.md"}, {Source: skill.FromUser, File: "../tools/a.md"}, {Source: skill.SharedTools, File: "a.md"}} {
		if s, err := places.Find(t.Context(), "/a", &hint); err != nil || s.Name.En != "Moved" {
			t.Errorf("hint %v: %v, %v", hint, s, err)
		}
	}
}

func TestFingerprintCoversScripts(t *testing.T) {
	fingerprint := func(script string) string {
		s, _ := placesOf(filesOf("agents/a.md", "---\ntools: mine\n---\nHi", "tools/mine.js", script)).Find(t.Context(), "a", nil)
		return s.Fingerprint
	}
	if fingerprint("1\n") == fingerprint("2\n") || fingerprint("1\n") != fingerprint("1\r\n") {
		t.Error("the fingerprint does not follow the script's text")
	}
}

func TestLinkedFoldersAreSearchedAndLoopsEnd(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, filesOf("elsewhere/SKILL.md", named("Linked"), "agents/README.md", "")); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"linked": "../elsewhere", "dangling.md": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(root, "agents", link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	places := Places{User: os.DirFS(filepath.Join(root, "agents"))}
	skills, _ := places.Scan(t.Context(), nil, monday)
	if len(skills) != 2 || codes(skills[0].Diagnostics) != "unreadable" || skills[1].Name.En != "Linked" {
		t.Errorf("listed %v", skills)
	}
	if err := os.Symlink(".", filepath.Join(root, "agents", "loop")); err != nil {
		t.Fatal(err)
	}
	if _, problems := places.Scan(t.Context(), nil, monday); codes(problems) != "too-deep" {
		t.Errorf("a loop gave %v", problems)
	}
}

// folderOf writes skills to disk, since listing an in-memory folder takes time for every file in the whole tree.
func folderOf(t testing.TB, count int, text func(i int) string) Places {
	dir := t.TempDir()
	for i := range count {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("skill-%04d.md", i)), []byte(text(i)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Places{User: os.DirFS(dir)}
}

func TestALibraryPastItsLimitSaysSoAndKeepsTheBundledSkills(t *testing.T) {
	places := folderOf(t, MaxSkills+1, func(int) string { return "Hi" })
	places.Bundled = filesOf("bundled.md", named("Bundled"))
	skills, problems := places.Scan(t.Context(), nil, monday)
	if len(skills) != MaxSkills+1 || skills[MaxSkills].ID != "bundled" || codes(problems) != "too-many-skills" {
		t.Errorf("%d skills, %v", len(skills), problems)
	}
	if _, err := places.Find(t.Context(), "skill-5000", nil); !tooManySkills.Matches(err) {
		t.Errorf("the skill past the limit gave %v", err)
	}
}

func BenchmarkScan(b *testing.B) {
	typical, err := fs.ReadFile(skills.Bundled, "todo-extractor.md")
	if err != nil {
		b.Fatal(err)
	}
	for _, count := range []int{100, 1000} {
		places, later := folderOf(b, count, func(int) string { return string(typical) }), time.Now().Add(time.Hour)
		known, _ := places.Scan(b.Context(), nil, later)
		for name, known := range map[string][]skill.Summary{"first": nil, "unchanged": known} {
			b.Run(fmt.Sprintf("%d/%s", count, name), func(b *testing.B) {
				for b.Loop() {
					_, _ = places.Scan(b.Context(), known, later)
				}
			})
		}
	}
}

func TestAFolderIsSharedWithASkillBelowThatHasRules(t *testing.T) {
	for below, want := range map[string]bool{named("Plain"): true, "---\nname: Ruled\nrules: {read: stars}\n---\nHi": false} {
		places := placesOf(filesOf("agents/team/a.md", named("A"), "agents/team/tools/stars.js", "", "agents/team/more/b.md", below))
		if got := places.Alone(t.Context(), skill.Location{Source: skill.FromUser, File: "team/a.md"}); got != want {
			t.Errorf("with %q below, alone is %v", below, got)
		}
	}
}
