package tool

import (
	"context"
	"slices"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// Denied is the error of a call that the user did not allow.
var Denied = diag.Define(diag.Error, "tools.denied",
	"The user did not allow this, so it was not done: {summary}", "用户未允许，因此没有执行：{summary}")

// Consent keeps a user's answers for one run. It asks one question at a time, so callers take turns.
type Consent struct {
	// With no Ask, the answer is Deny.
	Ask func(context.Context, ConsentRequest) (Decision, error)
	// Grants are those of earlier runs. With no Granted, none can be added.
	Grants  []Grant
	Granted func(Grant)

	// allowed holds the rights that the user gave for this run.
	allowed []string
	// denied holds the requests that the user refused, so that insisting does not ask again.
	denied []string
}

// Permit asks for a grant's right unless the user has given it. A grant with no Fingerprint is neither looked up
// nor remembered, and a request with no Covers is never covered by an earlier answer.
func (c *Consent) Permit(ctx context.Context, grant Grant, request ConsentRequest) error {
	request.Skill, request.Choices = grant.Skill, []Decision{Deny, AllowOnce}
	if request.Covers != nil {
		remembers := grant.Fingerprint != ""
		if slices.Contains(c.allowed, grant.Right) || remembers && slices.Contains(c.Grants, grant) {
			return nil
		}
		request.Choices = append(request.Choices, AllowRun)
		if remembers && c.Granted != nil {
			request.Choices = append(request.Choices, AllowAlways)
		}
	}
	decision, err := c.decide(ctx, request)
	switch decision {
	case Deny:
		return Denied.New(request.Summary)
	case AllowAlways:
		c.Granted(grant)
		fallthrough
	case AllowRun:
		c.allowed = append(c.allowed, grant.Right)
	}
	return err
}

// decide gives one of the request's choices, or an error.
func (c *Consent) decide(ctx context.Context, request ConsentRequest) (Decision, error) {
	key := textutil.JSON(request)
	if c.Ask == nil || slices.Contains(c.denied, key) {
		return Deny, nil
	}
	decision, err := c.Ask(ctx, request)
	if err != nil {
		return "", err
	}
	if decision == Deny || !slices.Contains(request.Choices, decision) {
		c.denied = append(c.denied, key)
		return Deny, nil
	}
	return decision, nil
}
