package automation

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/sorting"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/toolbox"
)

// Each automation is a folder. Of two versions of one file a sync keeps one, so what must not be lost has a file that
// nobody else writes: each pause, each held change, and each device's runs.
const (
	root    = "/data/storage/petal/copilot/automations"
	version = 1

	termsFile, startFile                = "automation", "start"
	pausePrefix, runsPrefix, heldPrefix = "pause-", "runs-", "held-"
)

var (
	unreadable = diag.Define(diag.Error, "automation.unreadable",
		"A file of an automation is damaged, or is from a newer Copilot Skills: {file}", "自动化的文件已损坏，或来自更新版本的 Copilot 技能：{file}").
		WithFix("Update the plugin, or delete the automation and set it up again.", "请更新插件，或删除该自动化后重新设置。")
	gone = diag.Define(diag.Error, "automation.gone", "No automation has the id {id}. It may have been deleted.", "没有 ID 为 {id} 的自动化，它可能已被删除。")
)

// terms are what the user agreed to.
type terms struct {
	Automation Automation `json:"automation"`
	Name       diag.Text  `json:"name"`
	At         time.Time  `json:"at"`
	Rights     string     `json:"rights"`
	Places     places     `json:"places"`
	Device     string     `json:"device"`
	DeviceName string     `json:"deviceName"`
}

// start is the moment of turning on, or of resuming after the user's own pause. Nothing from before it is made up.
type start struct {
	At time.Time `json:"at"`
	// Moved is true if it came from another device then.
	Moved bool `json:"moved,omitempty"`
	// Resumed counts the pauses since, which it made by itself.
	Resumed int `json:"resumed,omitempty"`
	// Stamp and Saved are that moment on the kernel's clock: as it dates blocks, and files.
	Stamp string `json:"stamp,omitempty"`
	Saved int64  `json:"saved,omitempty"`
	// Notes had the tag, or were in the folder, at that moment.
	Notes []string `json:"notes,omitempty"`
}

type pause struct {
	Why diag.List `json:"why,omitempty"`
}

// runs is what one device has done.
type runs struct {
	// Done are the last times that had their run, in the order of the runs. They are on the wall clock, so that a change of zone brings none back.
	Done []string `json:"times,omitempty"`
	Last *Outcome `json:"last,omitempty"`
	Zone string   `json:"zone,omitempty"`
	// Notes is by id.
	Notes map[string]seen `json:"notes,omitempty"`
	// Failing counts the rounds in a row that failed for no one note's fault.
	Failing retry `json:"failing,omitzero"`
	// Rest is until when nothing is tried.
	Rest time.Time `json:"rest,omitzero"`
	// Attempts are the runs that have begun and not succeeded, by note. A timed one has no note.
	Attempts map[string]attempt `json:"attempts,omitempty"`
	// Since stands for the start that the failures came after. They do not count after another.
	Since string `json:"since"`
}

// seen is a watched note as it was last dealt with.
type seen struct {
	Stamp string `json:"stamp,omitempty"`
	// Digest is that of the user's content when it last ran, At.
	Digest string `json:"digest,omitempty"`
	At     int64  `json:"at,omitempty"`
}

// held is a change that waits. A later one of the same Slot takes its place.
type held struct {
	Held
	Slot string `json:"slot"`
	// Notes are those that it would write to.
	Notes     []string        `json:"notes,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

func (h held) postponed() toolbox.Postponed {
	return toolbox.Postponed{Arguments: h.Arguments, Shown: *h.Call}
}

// stored is an automation with all that its folder holds.
type stored struct {
	terms
	start start
	// pauses is by file.
	pauses map[string]pause
	// runs is the owner's, with what other devices have done.
	runs runs
	// done has the times of every device's Done.
	done []string
	// setBack is true if runs has changed for a clock that was set back, and is yet to be saved.
	setBack bool
	held    []held
	// broken names the files that it cannot run without, and unread those of held changes.
	broken, unread diag.List
}

func (a *stored) id() string { return a.Automation.ID }

func (a *stored) paused() bool { return len(a.pauses)+len(a.broken) > 0 }

func digest(values ...any) string { return textutil.Digest(6, values...) }

func isID(id string) bool { return id != "" && strings.Trim(id, "0123456789abcdef") == "" }

func fileOf(id, name string) string { return path.Join(root, id, name+".json") }

// put goes on after a stop, since it records what has happened.
func (s *Service) put(ctx context.Context, id, name string, value any) error {
	content := textutil.JSON(map[string]any{"version": version, "data": value})
	return s.notes.WriteFile(context.WithoutCancel(ctx), fileOf(id, name), []byte(content))
}

func (s *Service) list(ctx context.Context, folder string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.notes.FS(ctx, root), folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

// load fails with gone or unreadable where there are no terms to be had.
func (s *Service) load(ctx context.Context, id string) (*stored, error) {
	if !isID(id) {
		return nil, gone.New(id)
	}
	entries, err := s.list(ctx, id)
	if err != nil {
		return nil, err
	}
	a, byDevice := &stored{pauses: map[string]pause{}}, map[string]runs{}
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if !isJSON {
			continue
		}
		content, err := fs.ReadFile(s.notes.FS(ctx, root), id+"/"+entry.Name())
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		read := func(into any, problems *diag.List) bool {
			file := gjson.GetManyBytes(content, "version", "data")
			ok := gjson.ValidBytes(content) && file[0].Int() == version && file[1].IsObject() && json.Unmarshal([]byte(file[1].Raw), into) == nil
			if !ok {
				*problems = append(*problems, unreadable.New(fileOf(id, name)))
			}
			return ok
		}
		switch {
		case name == termsFile:
			if !read(&a.terms, &a.broken) || a.id() != id {
				return nil, unreadable.New(fileOf(id, name))
			}
		case name == startFile:
			read(&a.start, &a.broken)
		case strings.HasPrefix(name, pausePrefix):
			var one pause
			read(&one, &a.broken)
			a.pauses[name] = one
		case strings.HasPrefix(name, runsPrefix):
			var one runs
			read(&one, &a.broken)
			byDevice[name[len(runsPrefix):]] = one
		case strings.HasPrefix(name, heldPrefix):
			if one := (held{}); read(&one, &a.unread) {
				one.ID = name[len(heldPrefix):]
				a.held = append(a.held, one)
			}
		}
	}
	if a.id() == "" { // A sync may bring another device's runs after the deletion.
		return nil, gone.New(id)
	}
	if a.start.At.IsZero() && a.broken == nil {
		a.broken = diag.List{unreadable.New(fileOf(id, startFile))}
	}
	sorting.Stable(a.held, func(a, b held) int { return strings.Compare(a.At, b.At) })
	a.merge(byDevice, s.runner.Now)
	return a, nil
}

func (a *stored) merge(byDevice map[string]runs, now time.Time) {
	r, since := byDevice[a.Device], digest(a.start.At, a.start.Resumed)
	if r.Since != since {
		r.Zone = ""
	}
	if r.Since != since || r.waitsAhead(now) {
		r.forgetFailures()
	}
	r.Since = since
	if r.Attempts == nil {
		r.Attempts = map[string]attempt{}
	}
	if r.Notes == nil {
		r.Notes = map[string]seen{}
	}
	for _, other := range byDevice {
		a.done = append(a.done, other.Done...)
		if other.Last != nil && (r.Last == nil || instant(other.Last.At).After(instant(r.Last.At))) {
			r.Last = other.Last
		}
		for id, note := range other.Notes {
			if note.At > r.Notes[id].At {
				r.Notes[id] = note
			}
		}
	}
	a.runs = r
}

func instant(written string) time.Time {
	at, _ := time.Parse(time.RFC3339, written) // One that cannot be read is long ago.
	return at
}

// loadAll names those that cannot be read, and goes on.
func (s *Service) loadAll(ctx context.Context) (all []*stored, problems diag.List, err error) {
	entries, err := s.list(ctx, ".")
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		switch a, err := s.load(ctx, entry.Name()); {
		case err == nil:
			all, problems = append(all, a), append(append(problems, a.broken...), a.unread...)
		case unreadable.Matches(err):
			problems = append(problems, diag.From(err)...)
		case !gone.Matches(err):
			return nil, nil, err
		}
	}
	return all, problems, err
}

// saveRuns is for the holder of the claim. It does not bring back the folder of one that was deleted meanwhile.
func (s *Service) saveRuns(ctx context.Context, a *stored) error {
	if entries, err := s.list(context.WithoutCancel(ctx), a.id()); entries == nil {
		return err
	}
	return s.put(ctx, a.id(), runsPrefix+s.device, a.runs)
}
