package skill

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/prose"
)

// readMentions finds where a verbatim body may name other skills. Steps say for themselves what runs.
func (l *loader) readMentions(body diag.Span) {
	if l.wantsNoTools || l.Steps != nil {
		return
	}
	for _, mention := range prose.Mentions(l.Body) {
		if l.Answers(mention.Name) || strings.EqualFold(mention.Name, l.Name.En) {
			continue
		}
		l.Mentions = append(l.Mentions, mention)
		isNew := !slices.ContainsFunc(l.Named, func(c Call) bool { return c.Skill == mention.Name })
		if mention.Sure && isNew && len(l.Named) < MaxDiagnostics {
			at := new(diag.Diagnostic).At(l.file, body.Start+mention.Offset)
			l.Named = append(l.Named, Call{Skill: mention.Name, Line: at.Line, Column: at.Column, SourceLine: at.SourceLine})
		}
	}
}

// Declares reports whether the model is given a tool.
func (s *Skill) Declares(tool string) bool {
	return slices.ContainsFunc(s.Tools, func(t Tool) bool { return t.Name == tool })
}
