package library

import (
	"slices"
	"sync/atomic"

	"siyuan-copilot/wasm/internal/skill"
)

// Last keeps the skill that was loaded last, so that running it parses nothing. Its files are still read each time,
// and it is parsed again if any of them differs.
type Last struct{ kept atomic.Pointer[parsed] }

// parsed is a skill, and for each thing that its loader was told, a check that it still holds.
type parsed struct {
	skill  *skill.Skill
	checks []func(skill.Files) bool
}

// load gives a copy, which a run may change. A nil Last keeps nothing.
func (l *Last) load(sc *scan, at skill.Location) *skill.Skill {
	if l == nil {
		return sc.load(at)
	}
	kept := l.kept.Load()
	if kept == nil || kept.skill.Location != at || !kept.holds(sc) {
		seen := &witness{files: sc}
		loaded := skill.Load(at, seen, sc.KnownTools)
		if loaded.Diagnostics.Err() != nil {
			return sc.placed(loaded)
		}
		kept = &parsed{loaded, seen.checks}
		l.kept.Store(kept)
	}
	own := *kept.skill
	own.Examples, own.Tools = slices.Clone(own.Examples), slices.Clone(own.Tools)
	return sc.placed(&own)
}

func (p *parsed) holds(files skill.Files) bool {
	return !slices.ContainsFunc(p.checks, func(holds func(skill.Files) bool) bool { return !holds(files) })
}

// witness notes what a loader is told. What failed once is never taken to hold.
type witness struct {
	files  skill.Files
	checks []func(skill.Files) bool
}

func (w *witness) note(source skill.Source, check func(skill.Files) bool) {
	if source != skill.FromBundled { // Those are part of the program.
		w.checks = append(w.checks, check)
	}
}

func (w *witness) Read(at skill.Location, shown string) (string, error) {
	text, failure := w.files.Read(at, shown)
	w.note(at.Source, func(files skill.Files) bool {
		now, err := files.Read(at, shown)
		return failure == nil && err == nil && now == text
	})
	return text, failure
}

func (w *witness) List(in skill.Folder) ([]skill.File, error) {
	listed, failure := w.files.List(in)
	w.note(in.Source, func(files skill.Files) bool {
		now, err := files.List(in)
		return failure == nil && err == nil && slices.EqualFunc(now, listed, sameFile)
	})
	return listed, failure
}

// sameFile leaves out the time, since what matters of a file's content has been read.
func sameFile(a, b skill.File) bool {
	return a.Name == b.Name && a.IsDir == b.IsDir && a.Size == b.Size
}

func (w *witness) ScriptFolders(of skill.Location) []skill.Folder {
	folders := w.files.ScriptFolders(of)
	w.note(of.Source, func(files skill.Files) bool { return slices.Equal(files.ScriptFolders(of), folders) })
	return folders
}
