package run

import (
	"context"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/gather"
	"siyuan-copilot/wasm/internal/skill"
)

// Foresight is what a run would do, as far as that is known before a model is called.
type Foresight struct {
	// Skills are the skill, and then those that it names, at any depth.
	Skills []*skill.Skill
	// Notes are those that are read in place of an input, if any are. NoneYet is set if there are none at present.
	Notes   gather.Choice
	NoneYet *diag.Diagnostic
	// Named has the titles of the notes that the arguments refer to.
	Named []string
	// Told is the place that --in-place or --beside names.
	Told skill.InsertMode
	// Database names the one that rows go to, and NewDatabase says that it would be created.
	Database    string
	NewDatabase bool
	// Place is that database's, if it was found.
	Place database.Place
}

// Foresee refuses what a run would refuse before it calls a model, and asks what it would ask until then. It needs a kernel.
func (r *Runner) Foresee(ctx context.Context, request Request) (Foresight, error) {
	s := newSession(r, request, func(Event) {})
	s.foresight = &Foresight{}
	j, err := s.prepare(ctx, request, nil, "")
	if err != nil {
		return Foresight{}, err
	}
	seen := *s.foresight
	seen.Skills, seen.Told, seen.Database = []*skill.Skill{j.skill}, j.told, j.databaseName
	if j.destination != nil {
		seen.NewDatabase, seen.Place = j.destination.New, j.destination.Table.Place
	}
	for _, ref := range append(j.attachments.references, j.outline) {
		if ref.Address != "" {
			seen.Named = append(seen.Named, ref.Name)
		}
	}
	known := map[string]bool{j.skill.ID: true}
	for i := 0; i < len(seen.Skills); i++ {
		for _, calls := range [][]skill.Call{seen.Skills[i].Calls, seen.Skills[i].Named} {
			for _, call := range calls {
				// One that is missing fails in its step, or is done without.
				if other, err := s.find(ctx, call.Skill, nil); err == nil && !known[other.ID] {
					known[other.ID], seen.Skills = true, append(seen.Skills, other)
				}
			}
		}
	}
	return seen, j.checkInput()
}

// foreseeMany checks a choice of notes, and has one note stand in for them: on the day of the run they will be others.
func (j *job) foreseeMany(ctx context.Context, m *many, choice gather.Choice) error {
	j.foresight.Notes, m.notes = choice, []gathered{{text: "…"}}
	_, err := choice.Find(ctx, j.Tools.Kernel, j.tools.Notes(), j.Now, MaxNotes, nil)
	if gather.NoNotes.Matches(err) {
		j.foresight.NoneYet, err = diag.From(err)[0].WithSeverity(diag.Warning), nil
	}
	return err
}

// FoundNoNotes is true of the error of a run whose choice of notes came to no text.
func FoundNoNotes(err error) bool { return gather.NoNotes.Matches(err) || NothingInNotes.Matches(err) }

// LacksText is true of the error of a run that was given no text.
func LacksText(err error) bool { return NoInput.Matches(err) || noSelection.Matches(err) }
