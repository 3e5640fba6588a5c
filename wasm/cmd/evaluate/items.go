package main

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"
)

// item is a line of a list, as a reader of the note would take it.
type item struct {
	action, owner, due string
	// loose is true of a line that ignores the format. It gets credit for an owner anywhere in it.
	loose bool
}

var (
	listItem    = regexp.MustCompile(`^\s*(?:[-*+] |\d+[.、)）]|[a-z][.)] |✅)[\s✅]*(.*)`)
	noneFound   = regexp.MustCompile(`(?i)^\W*(?:no todos|没有待办事项)\W*$`)
	isoDate     = regexp.MustCompile(`\d{4}-\d\d-\d\d`)
	placeholder = regexp.MustCompile(`(?i)^(?:|-|owner|none|n/a|tbd|unassigned|unknown|负责人|待定|待确认|未定|未知|没有负责人.?|无|due date.*|截止日期.*|⚡.*)$`)
	ownerLabel  = regexp.MustCompile(`(?i)^(?:owner|负责人) ?[:：] ?`)
	dueLabel    = regexp.MustCompile(`(?i)^(?:due(?: date)?|deadline|截止(?:日期|时间)?) ?[:：]`)
	formatEcho  = regexp.MustCompile(`(?i)^(?:事项|action) · `)
	// A dot with no space beside it may be part of a name.
	spacedDot = regexp.MustCompile(` ·|· `)
	unmarked  = strings.NewReplacer("*", "", `\`, "")
)

// parse is lenient, so that the plain prompt loses nothing by a slip in the format.
func parse(n note, markdown string) (items []item) {
	for line := range strings.Lines(markdown) {
		line = strings.TrimSpace(line)
		listed := listItem.FindStringSubmatch(line)
		if listed == nil || noneFound.MatchString(line) {
			continue
		}
		text, last := html.UnescapeString(unmarked.Replace(listed[1])), len(items)-1
		switch {
		case formatEcho.MatchString(text):
		case last >= 0 && (ownerLabel.MatchString(text) || dueLabel.MatchString(text)): // a field on a line of its own
			more := itemOf(n, items[last].action+" · "+text)
			items[last].due = cmp.Or(items[last].due, more.due)
			if ownerLabel.MatchString(text) {
				items[last].owner, items[last].loose = more.owner, false
			}
		default:
			items = append(items, itemOf(n, text))
		}
	}
	return items
}

func itemOf(n note, text string) item {
	fields := spacedDot.Split(text, -1)
	if len(fields) == 1 {
		fields = strings.Split(text, "·")
	}
	if len(fields) == 1 {
		return item{action: text, due: isoDate.FindString(text), loose: true}
	}
	found := item{action: strings.TrimSpace(fields[0]), due: isoDate.FindString(strings.Join(fields[1:], " "))}
	owner := ownerLabel.ReplaceAllString(strings.Trim(fields[1], " @"), "")
	if !placeholder.MatchString(owner) && !isoDate.MatchString(owner) && !n.hasDeadline(owner) {
		found.owner = owner
	}
	return found
}

// hasDeadline tells a deadline that stayed a phrase, such as 尽快, from the owner in whose place it stands.
func (n note) hasDeadline(field string) bool {
	isOwner := slices.ContainsFunc(n.answer, func(t todo) bool { return sameOwners(t.Owner, field) })
	return !isOwner && slices.ContainsFunc(n.answer, func(t todo) bool { return overlap(field, t.Deadline) >= leastOverlap })
}
