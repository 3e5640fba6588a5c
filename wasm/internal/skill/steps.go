package skill

import (
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/template"
)

const maxSteps = 100

var (
	badStep      = diag.Define(diag.Error, "skill.bad-step", "a step needs either `skill` or `tool`, and not both", "每个步骤必须有 `skill` 或 `tool`，且只能有其中之一")
	tooManySteps = diag.Define(diag.Error, "skill.too-many-steps", "the workflow passes the limit of 100 steps", "工作流超过 100 个步骤的上限")
	repeatedStep = diag.Define(diag.Error, "skill.repeated-step", "two steps have the id {id}", "有两个步骤的 id 都是 {id}").
			WithFix("Give each step an id of its own.", "请给每个步骤不同的 id。")
	unknownStep = diag.Define(diag.Error, "skill.unknown-step", "no step has the id {id}", "没有 id 为 {id} 的步骤")
	stepCycle   = diag.Define(diag.Error, "skill.step-cycle", "these steps wait for each other: {cycle}", "这些步骤互相等待：{cycle}").
			WithFix("Let one of them do without the other's result.", "请让其中一个步骤不再使用另一个的结果。")
)

func (l *loader) readSteps(e entry) {
	offsets := map[string]int{}
	for _, item := range items(e) {
		if len(l.Steps) == maxSteps {
			l.report(tooManySteps.New(), l.offset(item.Node))
			return
		}
		step, ok := l.readStep(item)
		if _, repeated := offsets[step.ID]; ok && repeated {
			l.report(repeatedStep.New(step.ID), l.offset(item.Node))
		} else if ok {
			l.Steps, offsets[step.ID] = append(l.Steps, step), l.offset(item.Node)
		}
	}
	after := map[string][]string{}
	for _, step := range l.Steps {
		after[step.ID] = step.After
	}
	var reported []string
	for _, step := range l.Steps {
		if cycle := CycleFrom(step.ID, after); cycle != nil && !slices.Contains(reported, step.ID) {
			l.report(stepCycle.New(DescribeCycle(cycle)), offsets[step.ID])
			reported = append(reported, cycle...)
		}
	}
}

func (l *loader) readStep(item entry) (step Step, ok bool) {
	if item.Kind != yaml.MappingNode {
		l.refuse(item, diag.Words("a list of steps, each with an id and a skill or tool", "步骤列表，每项包含 id 以及 skill 或 tool"))
		return step, false
	}
	fields := l.fields(item, names(stepTerms)...)
	step = Step{Skill: strings.TrimPrefix(l.text(fields["skill"]), "/"), Tool: l.text(fields["tool"])}
	step.ID = cmp.Or(l.text(fields["id"]), variableName(step.Skill+step.Tool))
	switch {
	case step.Skill == "" && step.Tool == "" && l.verbatim:
		return step, false // another program's idea of steps; its keys have been warned of
	case (step.Skill == "") == (step.Tool == ""):
		l.report(badStep.New(), l.offset(item.Node))
	case step.Skill != "":
		l.addCall(step.Skill, true, l.offset(fields["skill"].Node))
	default:
		l.declared = append(l.declared, declaredTool{Tool{Name: step.Tool}, forStep, l.offset(fields["tool"].Node)})
	}
	first := len(l.templates)
	step.Input, step.If = l.template(template.Compile, fields["input"]), l.template(template.CompileCondition, fields["if"])
	if with, ok := fields["with"]; ok {
		if step.With, ok = l.tree(with, func(leaf entry) any { return l.template(template.Compile, leaf) }).(map[string]any); !ok {
			l.refuse(with, wantMap)
		}
	}
	step.After = l.stepsRead(l.templates[first:])
	return step, true
}

// stepsRead lists the steps that the templates name. One that reads `steps` as a whole waits for all before it.
func (l *loader) stepsRead(templates []*template.Template) []string {
	var ids []string
	for _, template := range templates {
		members := template.Members("steps")
		ids = append(ids, members...)
		if len(members) == 0 && template.Uses("steps") {
			for _, earlier := range l.Steps {
				ids = append(ids, earlier.ID)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (l *loader) checkStepsRead(template *template.Template, span diag.Span, add func(diag.List)) {
	var ids []string
	for _, step := range l.Steps {
		ids = append(ids, step.ID)
	}
	if ids == nil {
		return // `steps` may be a property of the output
	}
	members := template.Members("steps")
	for _, id := range members[:min(len(members), MaxDiagnostics)] {
		if !slices.Contains(ids, id) {
			at := strings.Index(span.Text(), "steps."+id)
			if at >= 0 {
				at += len("steps.")
			}
			add(diag.List{Suggest(unknownStep.New(id).At(span, max(at, 0)), id, ids)})
		}
	}
}
