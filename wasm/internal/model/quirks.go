package model

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

// adaptation is what one call knows of its server's refusals. Each change is made once, which bounds the retries.
type adaptation struct {
	Quirks
	learned bool
	// droppedOnce was refused for its value in this request, which says nothing about the next one.
	droppedOnce []string
	// user holds the fields that the user set, which are never changed.
	user Fields
}

func newAdaptation(target Target) adaptation {
	a := adaptation{Quirks: target.Quirks, user: target.Fields}
	if target.isAnthropic() && !a.StrictSchema {
		// A refusal that is remembered from before was for want of strict.
		a.StrictSchema, a.Dropped = true, slices.DeleteFunc(slices.Clone(a.Dropped), func(name string) bool { return name == jsonSchemaMode })
	}
	return a
}

func (a *adaptation) drops(name string) bool {
	return slices.Contains(a.Dropped, name) || slices.Contains(a.droppedOnce, name)
}

func (a *adaptation) limitName() string {
	if a.UseMaxCompletionTokens {
		return maxCompletionTokens
	}
	return maxTokens
}

// adapt renames or drops the parameter that a refusal names. It returns nil when no change can help.
func (a *adaptation) adapt(refused *refusal, sent object, request Request) *diag.Diagnostic {
	if !refused.aboutTheRequest() {
		return nil
	}
	if overflow := refused.overflow(); overflow != nil {
		if sent[a.limitName()] != nil && !a.user.setsLimit() && overflow.onlyTheAnswer() {
			return a.drop(a.limitName(), false)
		}
		return nil
	}
	name := a.refusedParameter(refused, sent, request)
	aboutValue := refused.says("too large", "range", "at most", "less than", "greater than", "between", "invalid schema")
	switch {
	case name == "":
		return nil
	case name == jsonSchemaMode && !a.StrictSchema && refused.says("strict") && !refused.says("restrict"):
		a.StrictSchema, a.learned = true, true
		return strictWanted.New()
	case name == jsonSchemaMode && a.StrictSchema: // it has the mode, so the fault is in this schema
		return a.drop(name, false)
	case name == maxTokens && !aboutValue:
		a.UseMaxCompletionTokens, a.learned = true, true
		return renamedParameter.New(name, a.limitName())
	}
	return a.drop(name, !aboutValue)
}

func (a *adaptation) refusedParameter(refused *refusal, sent object, request Request) string {
	for _, name := range []string{a.limitName(), "top_p", "temperature", "stream_options"} {
		if sent[name] != nil && !a.user.has(name) && refused.says(name) {
			return name
		}
	}
	if mode := a.jsonMode(request); mode != "" &&
		refused.says("response_format", "response format", mode, "json mode", "schema", "grammar", "structured output", "mime type") {
		return mode
	}
	for _, name := range []string{"reasoning_content", "reasoning_details", "reasoning"} {
		echoed := slices.ContainsFunc(request.Messages, func(m Message) bool {
			return slices.ContainsFunc(m.Parts, func(p Part) bool { return p.State != nil && p.State.Fields[name] != nil })
		})
		if echoed && !a.drops(name) && refused.says(name) && !refused.says("missing", "passed back", "required") {
			return name
		}
	}
	if !a.drops(systemRole) && refused.says("system role", "role 'system'", "developer instruction", "does not support 'system'") {
		return systemRole
	}
	return ""
}

func (a *adaptation) drop(name string, lasting bool) *diag.Diagnostic {
	if lasting {
		a.Dropped, a.learned = append(slices.Clone(a.Dropped), name), true
	} else {
		a.droppedOnce = append(a.droppedOnce, name)
	}
	return droppedParameter.New(name)
}
