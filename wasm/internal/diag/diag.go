// Package diag gives every problem a stable code, a position and wording in English and Chinese.
package diag

import (
	"cmp"
	"fmt"
	"slices"
)

// Kind is one sort of problem. Its texts hold {placeholders}, which New fills
// in the order of their first appearance in the English message, then the English fix.
type Kind struct {
	Severity Severity
	Code     string
	Message  Text
	Fix      Text
	// commandFix may name flags and environment variables, which mean nothing in SiYuan.
	commandFix string
}

var kinds []*Kind

// Define declares a Kind. Call it at package level, so that Kinds lists it.
func Define(severity Severity, code, en, zh string) *Kind {
	kind := &Kind{Severity: severity, Code: code, Message: Text{En: en, Zh: zh}}
	kinds = append(kinds, kind)
	return kind
}

// WithFix adds the advice that goes with the message.
func (k *Kind) WithFix(en, zh string) *Kind {
	k.Fix = Text{En: en, Zh: zh}
	return k
}

// WithCommandFix adds the advice that the command prints in place of Fix. It takes no placeholders.
func (k *Kind) WithCommandFix(en string) *Kind {
	k.commandFix = en
	return k
}

// CommandFix is the advice for a terminal. It is no part of the diagnostic, which may be stored and shown in SiYuan.
func (d *Diagnostic) CommandFix() string {
	for _, kind := range kinds {
		if kind.Code == d.Code && kind.commandFix != "" && kind.Fix.En == d.Fix.En {
			return kind.commandFix
		}
	}
	return d.Fix.En
}

// Kinds lists every Kind that the linked packages define.
func Kinds() []*Kind { return kinds }

// New fills the placeholders, as Words does.
func (k *Kind) New(values ...any) *Diagnostic {
	fill := filler(k.Message.En+k.Fix.En, values)
	message := fill(k.Message)
	return &Diagnostic{Severity: k.Severity, Code: k.Code, Message: message.En, MessageZh: message.Zh, Fix: fill(k.Fix)}
}

// Matches reports whether err is, or holds, a diagnostic of this kind.
func (k *Kind) Matches(err error) bool {
	return slices.ContainsFunc(From(err), func(d *Diagnostic) bool { return d.Code == k.Code })
}

// Filled has the other language in place of one that is missing.
func (t Text) Filled() Text { return Text{En: cmp.Or(t.En, t.Zh), Zh: cmp.Or(t.Zh, t.En)} }

// Text returns the message in both languages.
func (d *Diagnostic) Text() Text { return Text{En: d.Message, Zh: d.MessageZh} }

// At places the diagnostic at a byte offset in a span.
func (d *Diagnostic) At(span Span, offset int) *Diagnostic {
	d.File = span.File
	d.Line, d.Column, d.SourceLine = span.locate(offset)
	return d
}

// WithSeverity changes the severity, for a problem that matters more or less where it was met.
func (d *Diagnostic) WithSeverity(severity Severity) *Diagnostic {
	d.Severity = severity
	return d
}

func (d *Diagnostic) Error() string { return d.where() + d.Message }

func (d *Diagnostic) where() string {
	switch {
	case d.File == "":
		return ""
	case d.Line == 0:
		return d.File + ": "
	}
	return fmt.Sprintf("%s:%d:%d: ", d.File, d.Line, d.Column)
}
