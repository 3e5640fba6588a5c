package diag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"siyuan-copilot/wasm/internal/sorting"
)

// List is several diagnostics, reported together.
type List []*Diagnostic

var (
	unexpected = Define(Error, "unexpected", "{cause}", "意外错误：{cause}")
	// Stopped is what a context's cancellation means to a user.
	Stopped = Define(Error, "run.stopped", "The run was stopped.", "运行已停止。")
)

// From returns the diagnostics in err. Any other error becomes one with the code "unexpected".
func From(err error) List {
	var list List
	var one *Diagnostic
	switch {
	case err == nil:
		return nil
	case errors.As(err, &list):
		return list
	case errors.As(err, &one):
		return List{one}
	case errors.Is(err, context.Canceled):
		return List{Stopped.New()}
	}
	return List{unexpected.New(err)}
}

// Err returns the list's errors, or nil when it holds only warnings and notices.
func (l List) Err() error {
	var failures List
	for _, d := range l {
		if d.Severity == Error {
			failures = append(failures, d)
		}
	}
	if failures == nil {
		return nil
	}
	return failures
}

// Sort orders the list by position.
func (l List) Sort() {
	sorting.Stable(l, func(a, b *Diagnostic) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
}

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

func (l List) chinese() string {
	lines := make([]string, len(l))
	for i, d := range l {
		if lines[i] = d.where() + d.MessageZh; i < len(l)-1 {
			lines[i] = strings.TrimSuffix(lines[i], "。")
		}
	}
	return strings.Join(lines, "；")
}

// Report formats the list as a compiler would: position, message, source line and fix.
func (l List) Report() string {
	var out strings.Builder
	for _, d := range l {
		fmt.Fprintf(&out, "%s%s: %s [%s]\n", d.where(), d.Severity, d.Message, d.Code)
		if d.SourceLine != "" {
			fmt.Fprintf(&out, "%5d | %s\n      | %s^\n", d.Line, d.SourceLine, caretIndent(d))
		}
		if fix := d.CommandFix(); fix != "" {
			fmt.Fprintf(&out, "  fix: %s\n", fix)
		}
	}
	return out.String()
}

// caretIndent is as wide on a terminal as the source line up to the column.
func caretIndent(d *Diagnostic) string {
	const firstWideRune = 0x2E80
	before := []rune(d.SourceLine)
	before = before[:min(len(before), max(d.Column-1, 0))]
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return r
		case r >= firstWideRune:
			return '\u3000'
		}
		return ' '
	}, string(before))
}
