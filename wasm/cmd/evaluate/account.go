package main

import (
	"cmp"
	"fmt"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// account lists the faults of one answer, with the model's replies. It is empty for an answer that has none.
func account(c contender, n note, j judgement, got answer) string {
	var out strings.Builder
	if got.failure != nil {
		fmt.Fprintf(&out, "  failed  %s\n", textutil.OneLine(got.failure.Error()))
	}
	for _, want := range j.missed {
		fmt.Fprintf(&out, "  missed  %s\n", want)
	}
	for _, extra := range j.extra {
		fmt.Fprintf(&out, "  extra   %s\n", extra)
	}
	for _, p := range j.pairs {
		if !p.rightOwner {
			fmt.Fprintf(&out, "  owner   %s: %s, not %s\n", p.got.action, shown(p.got.owner), shown(p.want.Owner...))
		}
		if !p.rightDue {
			fmt.Fprintf(&out, "  date    %s: %s, not %s\n", p.got.action, shown(p.got.due), strings.TrimSpace(shown(p.want.Due...)+" "+p.want.Deadline))
		}
	}
	if out.Len() == 0 {
		return ""
	}
	for _, call := range got.calls {
		if call.Reply.Content != "" {
			fmt.Fprintf(&out, "  reply   %s\n", textutil.OneLine(call.Reply.Content))
		}
	}
	return fmt.Sprintf("%s (%s): %s\n%s\n", n.ID, n.Day.Format("Mon 2006-01-02"), c.title(), &out)
}

func (l label) String() string {
	return l.Action + " · " + shown(l.Owner...) + " · " + shown(l.Due...)
}

func (i item) String() string { return i.action + " · " + shown(i.owner) + " · " + shown(i.due) }

func shown(alternatives ...string) string { return cmp.Or(strings.Join(alternatives, "|"), "none") }
