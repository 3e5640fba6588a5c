package toolbox

import (
	"context"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	errDenied = diag.Define(diag.Error, "tools.denied",
		"The user did not allow this, so it was not done: {summary}", "用户未允许，因此没有执行：{summary}")
	errChanged = diag.Define(diag.Error, "tools.changed-meanwhile",
		"The note changed while the user was being asked, so nothing was written.", "等待确认期间文档发生了变化，因此没有写入。")
	errNoUser = diag.Define(diag.Error, "tools.no-user", "There is no user here to ask.", "此处没有可以询问的用户。")
)

// permit asks for a right unless the user has given it. A request with no
// Covers is never covered by an earlier answer. The caller holds the turn.
func (b *Box) permit(ctx context.Context, right string, request ConsentRequest) error {
	grant := Grant{Skill: b.skill.ID, Fingerprint: b.skill.Fingerprint, Right: right}
	request.Skill, request.Choices = b.skill.ID, []Decision{Deny, AllowOnce}
	if request.Covers != nil {
		remembers := !b.nested && grant.Fingerprint != ""
		if slices.Contains(b.allowed, right) || remembers && slices.Contains(b.host.Grants, grant) {
			return nil
		}
		request.Choices = append(request.Choices, AllowRun)
		if remembers && b.host.Granted != nil {
			request.Choices = append(request.Choices, AllowAlways)
		}
	}
	decision, err := b.ask(ctx, request)
	switch decision {
	case Deny:
		return errDenied.New(request.Summary)
	case AllowAlways:
		b.host.Granted(grant)
		fallthrough
	case AllowRun:
		b.allowed = append(b.allowed, right)
	}
	return err
}

// ask gives one of the request's choices, or an error.
func (s *Session) ask(ctx context.Context, request ConsentRequest) (Decision, error) {
	key := textutil.JSON(request)
	if s.host.Consent == nil || slices.Contains(s.denied, key) {
		return Deny, nil
	}
	decision, err := s.host.Consent(ctx, request)
	if err != nil {
		return "", err
	}
	if decision == Deny || !slices.Contains(request.Choices, decision) {
		s.denied = append(s.denied, key)
		return Deny, nil
	}
	return decision, nil
}

// write plans a change, gets consent for exactly that change, does it and records it.
func (b *Box) write(ctx context.Context, name string, action siyuan.Action, args siyuan.Args) (siyuan.Result, error) {
	b.turn.Lock()
	defer b.turn.Unlock()
	plan := func() (*siyuan.Change, error) {
		ctx, cancel := b.timed(ctx)
		defer cancel()
		return action.Plan(ctx, b.request(args))
	}
	shown, err := plan()
	if err != nil {
		return siyuan.Result{}, err
	}
	request := ConsentRequest{Tool: name, Summary: shown.Summary, Before: shown.Before, After: shown.After, Irreversible: shown.Irreversible}
	if !shown.AlwaysAsk {
		request.Covers = new(siyuan.Words("Allowing more than once covers every use of {tool}, in any note.", "允许不止一次，即允许 {tool} 的每一次调用，不限文档。", name))
	}
	if err := b.permit(ctx, name, request); err != nil {
		return siyuan.Result{}, err
	}
	// The user may have taken minutes, and edited the note in another window.
	change, err := plan()
	if err != nil {
		return siyuan.Result{}, err
	}
	if change.Summary != shown.Summary || change.Before != shown.Before || change.After != shown.After {
		return siyuan.Result{}, errChanged.New()
	}
	result, err := b.host.Kernel.Apply(ctx, change)
	if b.host.Wrote != nil && (result.Reversal != nil || err == nil && !change.Passing) {
		b.host.Wrote(journalEntry(change.Summary, result.Reversal))
	}
	return result, err
}

func askUserTool() builtin {
	return builtin{asks: true, use: (*Box).askUser, Action: siyuan.Action{
		Name: "askUser", Description: "Ask the user a question, and wait for the answer.",
		Params: siyuan.Params{
			{Name: "question", Kind: siyuan.Text, Aliases: []string{"text", "prompt", "message"}},
			{Name: "options", Kind: siyuan.Texts, Optional: true, Aliases: []string{"choices"}},
		},
	}}
}

func (b *Box) askUser(ctx context.Context, args siyuan.Args) (siyuan.Result, error) {
	if b.host.AskUser == nil {
		return siyuan.Result{}, errNoUser.New()
	}
	b.turn.Lock()
	defer b.turn.Unlock()
	answer, err := b.host.AskUser(ctx, Question{Skill: b.skill.ID, Text: args.Text("question"), Options: args.List("options")})
	if answer == "" {
		return siyuan.Result{Text: "The user chose not to answer.", Data: ""}, err
	}
	return siyuan.Result{Text: answer, Data: answer}, err
}
