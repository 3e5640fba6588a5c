package run

// The work that is done for a skill while the user is still choosing it. None of it is a run.

import (
	"cmp"
	"context"
	"unicode/utf8"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/workspace"
)

// standIns are two texts in each language that LanguageOf names.
var standIns = map[string][2]string{"English": {"x", "y"}, "Chinese": {"甲", "乙"}, "Japanese": {"あ", "い"}, "Korean": {"가", "나"}}

// Ahead parses the skill, gets its rules ready, and sends the fixed start of its request to a server that will cache it.
// It asks nothing and reports no fault: the run does both.
func (r *Runner) Ahead(ctx context.Context, client *model.Client, request AheadRequest) (reply AheadReply) {
	found, err := runnable(r.Places.Find(ctx, request.Skill, request.Location))
	if err != nil {
		return reply
	}
	defer inBackground(func() {
		if rules := found.Rules; rules != nil {
			r.prepareRule(ctx, found, rules.Read)
			r.prepareRule(ctx, found, rules.Review)
		}
	})()
	// These begin with a request that is not the skill's own.
	if !request.Send || found.Steps != nil || found.Search != nil || found.Save.Fill != nil {
		return reply
	}
	if target, may := client.AheadTarget(ctx, r.Models, found.ID, found.Model); may {
		if start, ok := r.fixedStart(ctx, found, request.Input); ok {
			reply.Sent = client.SendAhead(ctx, target, start, request.Sent)
		}
	}
	return reply
}

// inBackground returns a function that waits for the work to end.
func inBackground(work func()) (wait func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	return func() { <-done }
}

func (r *Runner) prepareRule(ctx context.Context, of *skill.Skill, rule *skill.Rule) {
	if rule != nil {
		script.Prepare(ctx, r.Tools.Scripts, ruleJob(of, rule))
	}
}

// fixedStart is what the skill's requests for two made-up notes have in common. They are made with no kernel and no notes,
// so nothing of the workspace can be in it. The input decides only the language, by which a skill's examples are chosen.
func (r *Runner) fixedStart(ctx context.Context, found *skill.Skill, input Input) (model.Request, bool) {
	apart := &Runner{Places: r.Places, Now: r.Now}
	apart.Tools.Scripts, apart.Tools.Notes = r.Tools.Scripts, workspace.Memory{}
	texts := standIns[apart.languageOf(ctx, found, input)]
	var requests [2]model.Request
	for i, text := range texts {
		request := Request{Location: &found.Location, Input: Input{Selection: text, Block: text, Above: text, Document: text}}
		// One note has all that a note can have and the other none, so that a template's conditions go both ways.
		if i == 0 {
			request.Input.furnish(found, text)
		}
		s := newSession(apart, request, func(Event) {})
		s.renders = true
		j, err := s.prepare(ctx, request, nil, "")
		if err != nil {
			return model.Request{}, false
		}
		first, err := j.ownOpening(ctx, text)
		if err != nil {
			return model.Request{}, false
		}
		requests[i] = first.request()
	}
	start := requests[0]
	start.Messages = commonStart(start.Messages, requests[1].Messages)
	return start, len(start.Messages) > 0
}

func (r *Runner) languageOf(ctx context.Context, found *skill.Skill, input Input) string {
	request := Request{Input: input}
	j := &job{session: newSession(r, request, func(Event) {}), skill: found, request: request}
	_ = j.readPage(ctx) // The run reports a page that cannot be read.
	in := j.request.Input
	return LanguageOf(cmp.Or(in.Selection, in.Block, in.Above, in.Document))
}

func (in *Input) furnish(of *skill.Skill, text string) {
	in.Title, in.Attrs, in.Vars = text, map[string]string{}, map[string]any{}
	for _, remembered := range of.Remember {
		in.Attrs[remembered.Attr] = text
	}
	for _, name := range NoteVariables {
		in.Vars[name] = text
	}
}

// commonStart ends in a turn of the user's, as chat templates demand. It is empty if nothing is in common.
func commonStart(a, b []model.Message) []model.Message {
	var common []model.Message
	for i := 0; i < min(len(a), len(b)) && a[i].Role == b[i].Role; i++ {
		one, other := a[i].Text(), b[i].Text()
		if lead := commonLead(one, other); !blank(lead) {
			common = append(common, model.Say(a[i].Role, lead))
		}
		if one != other {
			break
		}
	}
	if len(common) > 0 && common[len(common)-1].Role != "user" {
		common = append(common, model.Say("user", "…"))
	}
	return common
}

func commonLead(a, b string) string {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	for same > 0 && same < len(a) && !utf8.RuneStart(a[same]) {
		same--
	}
	return a[:same]
}
