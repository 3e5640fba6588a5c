package toolbox

import (
	"context"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

// request is the arguments of a write. earlier is the write of an earlier attempt that it is another wording of.
type request struct {
	tool.Args
	earlier *workspace.JournalEntry
	// earlierRows are the rows that earlier attempts added with this tool.
	earlierRows []string
}

func (s *Set) text(markdown string) workspace.Text {
	return workspace.Text{Markdown: markdown, Input: s.place.Input}
}

// permit asks for a right unless the user has given it. The caller holds the turn.
func (s *Set) permit(ctx context.Context, right string, request tool.ConsentRequest) error {
	grant := tool.Grant{Skill: s.skill.ID, Right: right}
	if !s.nested {
		grant.Fingerprint = s.skill.Fingerprint
	}
	return s.consent.Permit(ctx, grant, request)
}

// Asking is what the user is asked about a write.
func Asking(write *workspace.Write) tool.ConsentRequest {
	question := tool.ConsentRequest{Summary: write.Summary, Notices: write.Notices, Irreversible: write.Irreversible}
	if len(write.Review) < 2 {
		question.Before, question.After = write.Before, write.After
		return question
	}
	for _, difference := range write.Review {
		question.Review = append(question.Review, tool.Difference{Before: difference.Before, After: difference.After})
	}
	return question
}

// write plans a write, and has the workspace do it once the user has agreed to exactly that.
func (s *Set) write(ctx context.Context, t Builtin, args tool.Args) (tool.Result, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	planning, cancel := s.timed(ctx)
	defer cancel()
	call, earlier, err := s.matchEarlier(planning, t, args)
	if err != nil {
		return tool.Result{}, err
	}
	// Other words cannot take the place of a write whose undo was not kept.
	if earlier != nil && (earlier.call.Arguments == call.Arguments || earlier.entry.Undo == nil) {
		return written("Done already: "+earlier.entry.Summary.En, earlier.call.Data, nil), nil
	}
	asked := request{Args: args, earlierRows: s.repeats.rows[call.Place]}
	if earlier != nil {
		asked.earlier = &earlier.entry
	}
	write, err := t.plan(s, planning, asked)
	if err != nil {
		return tool.Result{}, err
	}
	if s.host.Postpone != nil && !write.OnlyAdds() {
		return s.postpone(t, args, write)
	}
	ctx = workspace.Beforehand(ctx, func(likely *workspace.Outcome) {
		// A retry can tell by the added blocks or rows whether the write was made.
		if t.repeat == repeatInPlace && len(likely.Added) > 0 || t.repeat == repeatRows {
			likely.Entry.Call = call.record(*likely)
		}
	})
	outcome, err := s.workspace.Do(ctx, write, func(write *workspace.Write) error {
		question := Asking(write)
		if question.Tool = t.Name; !write.AlwaysAsk {
			question.Covers = new(diag.Words("Allowing more than once covers every use of {tool}, in any note.", "允许不止一次，即允许 {tool} 的每一次调用，不限文档。", t.Name))
		}
		return s.permit(ctx, t.Name, question)
	})
	if outcome.Entry != nil {
		s.seen.wrote(outcome)
		if err == nil && t.repeat != repeatAgain {
			outcome.Entry.Call = call.record(outcome)
		}
		if s.host.Wrote != nil {
			s.host.Wrote(*outcome.Entry)
		}
	}
	if err != nil {
		return tool.Result{}, err
	}
	warnings := slices.Concat(write.Notices, outcome.Warnings)
	if write.Idle() {
		return written("Nothing to change: it is so already.", outcome.Data, warnings), nil
	}
	s.workspace.FlushLater()
	return written("Done: "+write.Summary.En, outcome.Data, warnings), nil
}

func written(summary string, data any, warnings diag.List) tool.Result {
	return tool.Result{Summary: summary, Text: summary + "\n" + textutil.JSON(data), Data: data, Warnings: warnings}
}
