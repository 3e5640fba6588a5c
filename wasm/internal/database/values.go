package database

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/html"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// The forms of a Date cell.
const (
	MinuteLayout = "2006-01-02 15:04"
	PeriodMark   = " ~ "
)

var wrongKind = diag.Define(diag.Error, "database.wrong-kind", "“{value}” does not suit the column “{column}”, which takes {kind}.", "“{value}”不适合“{column}”列，该列只接受{kind}。")

var takes = map[Kind]diag.Text{
	Date:     diag.Words("a date, such as 2026-12-07", "日期，例如 2026-12-07"),
	Checkbox: diag.Words("true or false", "“是”或“否”"),
	URL:      diag.Words("a web address or a siyuan:// link", "网址或 siyuan:// 链接"),
	Links:    diag.Words("web addresses or siyuan:// links", "网址或 siyuan:// 链接"),
	Email:    diag.Words("an email address", "邮箱地址"),
	Phone:    diag.Words("a phone number", "电话号码"),
	Computed: diag.Words("only what SiYuan works out", "思源自己算出的值"),
}

var (
	safeAddress = textutil.Pattern(`(?i)^(?:https?://|siyuan://blocks/|assets/|www\.)[^\s<>"]+$`)
	email       = textutil.Pattern(`^[^\s@<>"]+@[^\s@<>"]+\.[^\s@<>"]+$`)
	phone       = textutil.Pattern(`^[+(]*\d[\d ()./,#x转-]*$`)
	opensTag    = textutil.Pattern(`<([a-zA-Z/!?])`)
)

// Accept gives a value in the one form that a cell of the column has, or says why it cannot go there.
// An option that the column lacks is accepted, and writing it adds it.
func (c Column) Accept(value string) (string, error) {
	if value = strings.TrimSpace(value); value == "" && c.Kind != Computed {
		return "", nil
	}
	cell, suits := value, true
	narrow := strings.Map(textutil.Narrow, value)
	switch c.Kind {
	case Title:
		cell = Inert(textutil.OneLine(value))
	case Text:
		cell = Inert(value)
	case Number:
		return c.number(value)
	case Date:
		cell, suits = period(narrow)
	case Select:
		cell = c.option(value)
	case MultiSelect:
		cell = c.options(value)
	case Checkbox:
		cell, suits = ticked(narrow)
	case URL:
		suits = safeAddress().MatchString(value)
	case Links:
		cell, suits = links(value)
	case Email:
		cell, suits = narrow, email().MatchString(narrow)
	case Phone:
		cell, suits = narrow, phone().MatchString(narrow)
	case Computed:
		suits = false
	}
	if !suits {
		return "", c.unsuited(value, takes[c.Kind])
	}
	return cell, nil
}

func (c Column) unsuited(value string, wanted diag.Text) error {
	return wrongKind.New(textutil.Cut(value, 60), c.Name, wanted)
}

// Inert widens each < that would open a tag, since SiYuan draws a cell as HTML in the name of a group and in a template.
// web/runs/row-edits.ts does the same to a correction.
func Inert(text string) string { return opensTag().ReplaceAllString(text, "＜$1") }

// links widens the signs that would make a label markup, which is how SiYuan's tooltip draws it.
func links(text string) (string, bool) {
	var lines []string
	for line := range strings.Lines(text) {
		address, label, _ := strings.Cut(textutil.OneLine(line), " ")
		if !safeAddress().MatchString(address) {
			return "", false
		}
		if html.UnescapeString(label) != label {
			label = strings.ReplaceAll(label, "&", "＆")
		}
		lines = append(lines, strings.TrimSpace(address+" "+strings.ReplaceAll(label, "<", "＜")))
	}
	return strings.Join(lines, "\n"), true
}

func period(text string) (string, bool) {
	ends := strings.Split(strings.NewReplacer("/", "-", ".", "-", "年", "-", "月", "-", "日", " ", "T", " ").Replace(text), "~")
	for i, end := range ends {
		if day, err := time.Parse("2006-1-2", textutil.OneLine(end)); err == nil {
			ends[i] = day.Format(time.DateOnly)
		} else if minute, err := time.Parse("2006-1-2 15:04", textutil.OneLine(end)); err == nil {
			ends[i] = minute.Format(MinuteLayout)
		} else {
			return "", false
		}
	}
	return strings.Join(ends, PeriodMark), len(ends) <= 2
}

func ticked(text string) (string, bool) {
	if text = strings.ToLower(text); slices.Contains([]string{"true", "yes", "1", "是", "✓", "✅"}, text) {
		return "true", true
	}
	return "", slices.Contains([]string{"false", "no", "0", "否"}, text)
}

// Option finds the column's own spelling of a value, whatever its case, width, spaces and emoji.
func (c Column) Option(value string) (string, bool) {
	if slices.Contains(c.Options, value) {
		return value, true
	}
	wanted := fold(value)
	// Of 🔴 Alert and 🟡 Alert, neither is meant more than the other.
	if found := slices.DeleteFunc(slices.Clone(c.Options), func(option string) bool { return fold(option) != wanted }); len(found) == 1 && wanted != "" {
		return found[0], true
	}
	return "", false
}

func (c Column) option(value string) string {
	if own, found := c.Option(value); found {
		return own
	}
	return Inert(textutil.OneLine(value))
}

// options cuts a list at its commas too, unless the column has an option with them.
func (c Column) options(value string) string {
	var chosen []string
	for line := range strings.Lines(value) {
		parts := []string{strings.TrimSpace(line)}
		if _, found := c.Option(parts[0]); !found {
			parts = strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",，、;；", r) })
		}
		for _, part := range parts {
			if option := c.option(part); option != "" && !slices.Contains(chosen, option) {
				chosen = append(chosen, option)
			}
		}
	}
	return strings.Join(chosen, "\n")
}

// fold drops case, width, spaces, emoji and the marks of prose. C, C# and C++ differ, as do A and A-, ≤5 and ≥5, and 1-3 and 13.
func fold(name string) string {
	runes := []rune(strings.ToLower(strings.Map(textutil.Narrow, name)))
	var kept []rune
	for i, r := range runes {
		joinsWords := strings.ContainsRune("-_/", r) && i > 0 && i+1 < len(runes) && unicode.IsLetter(runes[i-1]) && unicode.IsLetter(runes[i+1])
		isSign := strings.ContainsRune("#%&*@-/.", r) || unicode.In(r, unicode.Sm, unicode.Sc)
		if unicode.IsLetter(r) || unicode.IsNumber(r) || isSign && !joinsWords {
			kept = append(kept, r)
		}
	}
	return string(kept)
}
