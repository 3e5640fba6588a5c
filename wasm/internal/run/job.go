package run

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"siyuan-copilot/wasm/internal/attachment"
	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/note"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/toolbox"
)

const maxNesting = 5

var (
	tooDeep = diag.Define(diag.Error, "run.too-deep", "Skills are nested more than {limit} deep: {chain}", "技能嵌套超过 {limit} 层：{chain}")
	cycle   = diag.Define(diag.Error, "run.cycle", "These skills run each other in a cycle: {chain}", "这些技能互相调用，形成循环：{chain}")
	noValue = diag.Define(diag.Error, "run.missing-value", "/{skill} needs a value for {flags}.", "/{skill} 需要提供 {flags} 的值。")
	unmet   = diag.Define(diag.Error, "run.unmet-prerequisite", "/{skill} needs the skill {needed}: {cause}", "/{skill} 需要技能 {needed}：{cause}")
)

// job is one skill at work within a session.
type job struct {
	*session
	skill   *skill.Skill
	request Request
	outer   *job
	// path is the Step of this job's events.
	path        string
	scope       skill.InputScope
	input       string
	lacksText   bool // the free words are about a text that is not there
	vars        map[string]any
	bound       skill.Bound
	base        dates.Base
	toolset     *toolbox.Set
	target      model.Target
	calledTools atomic.Bool
	// lacksModel is why the skill's rules answer alone, or nil.
	lacksModel error
	// reviewed is true if they will review the model's answer.
	reviewed bool
	// actions counts the calls that wrote or sent something.
	actions atomic.Int32
	// acted is for Result.Acted. The session's mutex guards it.
	acted []string
	pages pages
	// sharing guards pages while steps run.
	sharing sync.Mutex
	// stored is true of a run with no editor, and selectsAll of one whose selection is the whole note.
	stored, selectsAll bool
	// blocks are those that the answer edits, and parts how they were cut for it.
	blocks *note.Selection
	parts  []note.Part
	// offersRewrite is true of an answer that Enter only adds, but that may replace the input on request.
	offersRewrite bool
	around        surroundings
	attachments   attachments
	// many is nil unless this job has chosen many notes. outline is the note whose headings the result follows.
	many    *many
	outline attachment.Reference
	// knownTags are the workspace's, once they are needed.
	knownTags []string
	// destination is the database that rows are saved in. nestedRows are those of steps; the session's mutex guards them.
	destination  *database.Target
	databaseName string
	nestedRows   []*database.Proposal
	searched     searched
	thread       thread
	named        named
	// told is the place that --in-place or --beside names.
	told skill.InsertMode
	// steps, partLimit and partSize are for Result.Kept.
	steps               map[string]StepResult
	partLimit, partSize int
	// remembered and nestedTags gather the attributes and the tags of nested skills. The session's mutex guards them.
	remembered map[string]string
	nestedTags []string
}

// missingValues lets the host open its form.
type missingValues struct {
	*diag.Diagnostic
	names []string
}

func (m *missingValues) Unwrap() error { return m.Diagnostic }

// prepare does all that can refuse a request without a model.
func (s *session) prepare(ctx context.Context, request Request, outer *job, step string) (*job, error) {
	found, err := s.findFor(ctx, outer, request)
	if err != nil {
		return nil, err
	}
	j := &job{session: s, skill: found, request: request, outer: outer, path: step, vars: map[string]any{}, remembered: map[string]string{}}
	for _, stage := range []func(context.Context) error{j.checkNesting, j.checkNeeds, j.readSwitches, j.readPage, j.chooseInput, j.loadVariables, j.bind, j.readOutline, j.readMany, j.findReferences, j.checkSearch, j.readWords, j.readSurroundings, j.findBaseDate, j.openTarget, j.fitOutput, j.readThread, j.openDialogue, j.findNamed, j.openTools} {
		if err := stage(ctx); err != nil {
			return nil, err
		}
	}
	return j, nil
}

func (s *session) find(ctx context.Context, command string, hint *skill.Location) (*skill.Skill, error) {
	return runnable(s.Places.Find(ctx, command, hint))
}

// findCalled finds a skill that this one names, in its own repository first.
func (j *job) findCalled(ctx context.Context, command string) (*skill.Skill, error) {
	return runnable(j.Places.FindFrom(ctx, j.skill, command))
}

func (s *session) findFor(ctx context.Context, outer *job, request Request) (*skill.Skill, error) {
	if outer != nil && request.Location == nil {
		return outer.findCalled(ctx, request.Skill)
	}
	return s.find(ctx, request.Skill, request.Location)
}

func runnable(found *skill.Skill, err error) (*skill.Skill, error) {
	if err != nil {
		return nil, err
	}
	if found.Diagnostics.Err() != nil {
		return nil, found.Diagnostics
	}
	return found, nil
}

func (j *job) checkNesting(context.Context) error {
	var chain []string
	for at := j; at != nil; at = at.outer {
		chain = slices.Insert(chain, 0, at.skill.ID)
	}
	switch {
	case j.outer.isWithin(j.skill.Location):
		return cycle.New(strings.Join(chain, " → "))
	case len(chain) > maxNesting:
		return tooDeep.New(maxNesting, strings.Join(chain, " → "))
	}
	return nil
}

// checkNeeds covers the steps' skills too, so that a workflow does not fail for a name after paying for other steps.
func (j *job) checkNeeds(ctx context.Context) error {
	var problems diag.List
	for _, call := range j.skill.Calls {
		if _, err := j.findCalled(ctx, call.Skill); err != nil {
			problems = append(problems, unmet.New(j.skill.ID, call.Skill, diag.From(diag.From(err).Err())[0]))
		}
	}
	return problems.Err()
}

func (j *job) arguments() skill.Arguments {
	return skill.Arguments{Typed: j.request.Args, Argv: j.request.Argv, Values: j.request.Values}
}

func (j *job) bind(ctx context.Context) (err error) {
	render := func(source string) (string, error) {
		isDefault := slices.ContainsFunc(j.skill.Params, func(p skill.Param) bool { return p.Default == source })
		if j.request.Literal && !isDefault {
			return source, nil
		}
		return j.renderArgument(ctx, source)
	}
	if j.bound, err = j.skill.Bind(j.arguments(), render, j.Now); err != nil {
		return err
	}
	if missing := j.bound.Missing; missing != nil {
		return &missingValues{noValue.New(j.skill.ID, "--"+strings.Join(missing, ", --")), missing}
	}
	if blank(j.input) {
		j.vars["inputLanguage"] = LanguageOf(j.bound.Words)
	}
	maps.Copy(j.vars, j.bound.Variables())
	return nil
}

func (j *job) openTools(ctx context.Context) (err error) {
	place := toolbox.Place{DocID: j.request.Input.DocID, BlockID: j.request.Input.BlockID, Input: j.ownText(), Step: j.path, MayQueryOCR: j.mayQueryOCR}
	j.toolset, err = j.tools.Bind(ctx, j.skill, place, j.outer != nil, j.getSkillTool(), j.runSkillTool())
	return err
}

func (j *job) run(ctx context.Context) (*Result, error) {
	result, err := j.work(ctx)
	if err != nil {
		return nil, err
	}
	result.Private = j.private()
	return result, j.conclude(result)
}

func (j *job) work(ctx context.Context) (*Result, error) {
	if err := j.checkInput(); err != nil {
		return nil, err
	}
	if err := j.start(ctx); err != nil {
		return nil, err
	}
	if j.onlySteps() && len(j.request.Refinements) > 0 {
		return j.revise(ctx)
	}
	if err := j.runSteps(ctx); err != nil {
		return nil, err
	}
	if result, err := j.search(ctx); result != nil || err != nil {
		return result, err
	}
	if j.onlySteps() {
		return j.finishWithSources(ctx, response{})
	}
	if j.skill.Save.Fill != nil && !j.thread.aside {
		return j.fill(ctx)
	}
	ask := j.answerSeeing
	if j.lacksModel != nil {
		ask = j.answerAlone
	}
	reply, err := ask(ctx)
	// The steps left nothing to ask about, and a small model that is asked anyway makes something up.
	if len(j.skill.Steps) > 0 && !blank(j.input) && skill.EmptyPrompt.Matches(err) {
		j.notify(noneFound.New(j.skill.ID))
		return &Result{Insert: j.skill.Insert}, nil
	}
	if err != nil {
		return nil, j.withPartial(err, reply.text)
	}
	return j.finishWithSources(ctx, reply)
}

func (j *job) start(ctx context.Context) error {
	start := &Start{Skill: j.skill.Summary, Scope: j.scope, Scopes: j.scopes(), Told: j.told, JSON: j.skill.Output != nil && !j.thread.aside, Database: j.databaseName}
	for _, step := range j.skill.Steps {
		start.Steps = append(start.Steps, step.ID)
	}
	var choice model.Choice
	if j.skill.Body != "" || len(j.request.Refinements) > 0 {
		var err error
		if choice, err = j.chooseModel(ctx, j.skill.ID, j.skill.Model); j.mayGoWithout(err) {
			j.lacksModel, start.Read = err, j.read()
			j.emit(Event{Start: start})
			j.tellChosen()
			return nil
		} else if err != nil {
			return err
		}
		j.target, start.Model, start.Endpoint = choice.Target, choice.Model, choice.Label()
		start.Namesake = j.Models.HasNamesake(choice.Target)
	}
	if err := j.readAttachments(ctx); err != nil {
		return err
	}
	start.Read = j.read()
	j.emit(Event{Start: start})
	j.notify(choice.Notice)
	j.tellChosen()
	j.tellSeen()
	j.fitSurroundings()
	return nil
}

// onlySteps is true of a workflow that makes no model call of its own.
func (j *job) onlySteps() bool { return j.skill.Body == "" && len(j.skill.Steps) > 0 }

func (j *job) emit(event Event) {
	event.Step = path.Join(j.path, event.Step)
	j.session.emit(event)
}

func (j *job) notify(notices ...*diag.Diagnostic) {
	for _, notice := range notices {
		if notice != nil {
			j.emit(Event{Notice: notice})
		}
	}
}
