// Package diag gives every problem a stable code, a position and wording in English and Chinese.
package diag

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Kind is one sort of problem. Its texts hold {placeholders}, which New fills
// in the order of their first appearance in the English message, then the English fix.
type Kind struct {
	Severity Severity
	Code     string
	Message  Text
	Fix      Text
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

// Kinds lists every Kind that the linked packages define.
func Kinds() []*Kind { return kinds }

// New fills the placeholders. A Text or a Diagnostic among the values is shown in each language.
func (k *Kind) New(values ...any) *Diagnostic {
	var enPairs, zhPairs []string
	for i, name := range Placeholders(k.Message.En + k.Fix.En) {
		if i < len(values) {
			text := textOf(values[i])
			enPairs, zhPairs = append(enPairs, name, text.En), append(zhPairs, name, text.Zh)
		}
	}
	en, zh := strings.NewReplacer(enPairs...), strings.NewReplacer(zhPairs...)
	return &Diagnostic{
		Severity:  k.Severity,
		Code:      k.Code,
		Message:   en.Replace(k.Message.En),
		MessageZh: zh.Replace(k.Message.Zh),
		Fix:       Text{En: en.Replace(k.Fix.En), Zh: zh.Replace(k.Fix.Zh)},
	}
}

// Matches reports whether err is, or holds, a diagnostic of this kind.
func (k *Kind) Matches(err error) bool {
	return slices.ContainsFunc(From(err), func(d *Diagnostic) bool { return d.Code == k.Code })
}

// Placeholders lists the distinct {names} in a text. Only letters make a name, so
// `{{ x }}` and `{% raw %}` in a message are plain text.
func Placeholders(text string) []string {
	var names []string
	for _, rest := range strings.Split(text, "{")[1:] {
		name, _, closed := strings.Cut(rest, "}")
		if closed && isWord(name) && !slices.Contains(names, "{"+name+"}") {
			names = append(names, "{"+name+"}")
		}
	}
	return names
}

func isWord(s string) bool {
	return s != "" && strings.Trim(strings.ToLower(s), "abcdefghijklmnopqrstuvwxyz") == ""
}

func textOf(value any) Text {
	switch v := value.(type) {
	case Text:
		return v
	case []string:
		return Text{En: strings.Join(v, ", "), Zh: strings.Join(v, "、")}
	case error:
		if d, ok := errors.AsType[*Diagnostic](v); ok {
			return d.Text()
		}
	}
	plain := fmt.Sprint(value)
	return Text{En: plain, Zh: plain}
}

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
