package siyuan

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/textutil"
)

// kinds is by the kernel's type. Any other type is computed, or from a later SiYuan, and so is only read.
var kinds = map[string]database.Kind{
	"block": database.Title, "text": database.Text, "number": database.Number, "date": database.Date,
	"select": database.Select, "mSelect": database.MultiSelect, "checkbox": database.Checkbox,
	"url": database.URL, "email": database.Email, "phone": database.Phone, "mAsset": database.Links,
}

// Key is a column as the kernel keeps it.
type Key struct {
	ID           string                `json:"id"`
	Name         string                `json:"name"`
	Type         string                `json:"type"`
	Desc         string                `json:"desc,omitempty"`
	Options      []Option              `json:"options,omitempty"`
	NumberFormat string                `json:"numberFormat,omitempty"`
	Relation     struct{ AvID string } `json:"relation,omitzero"`
	// Date says whether a new row gets the time at which it is added.
	Date struct{ AutoFillNow, FillSpecificTime bool } `json:"date,omitzero"`
}

// Option is one choice of a select column.
type Option struct {
	Name  string `json:"name"`
	Color string `json:"color"`
}

// NewKey is a column that is yet to be added, without its options.
func NewKey(column database.Column) Key {
	key := Key{ID: column.ID, Name: column.Name}
	for name, kind := range kinds {
		if kind == column.Kind {
			key.Type = name
		}
	}
	return key
}

// Column is the key as the engine knows it.
func (k Key) Column() database.Column {
	column := database.Column{ID: k.ID, Name: k.Name, About: k.Desc, Kind: cmp.Or(kinds[k.Type], database.Computed)}
	if k.Type == "number" && k.NumberFormat != "commas" {
		column.Format = k.NumberFormat
	}
	for _, option := range k.Options {
		if k.Type == "select" || k.Type == "mSelect" {
			column.Options = append(column.Options, option.Name)
		}
	}
	return column
}

// Value is a cell as the kernel keeps it. Written to one, it changes the fields that it has.
type Value struct {
	KeyID    string    `json:"keyID,omitempty"`
	Row      string    `json:"blockID,omitempty"`
	Type     string    `json:"type,omitempty"`
	Detached bool      `json:"isDetached,omitempty"`
	Block    *words    `json:"block,omitempty"`
	Text     *words    `json:"text,omitempty"`
	Number   *quantity `json:"number,omitempty"`
	Date     *period   `json:"date,omitempty"`
	Options  []choice  `json:"mSelect,omitzero"`
	URL      *words    `json:"url,omitempty"`
	Email    *words    `json:"email,omitempty"`
	Phone    *words    `json:"phone,omitempty"`
	Assets   []asset   `json:"mAsset,omitzero"`
	Checkbox *tick     `json:"checkbox,omitempty"`
	Template *words    `json:"template,omitempty"`
	Created  *period   `json:"created,omitempty"`
	Updated  *period   `json:"updated,omitempty"`
	Relation *related  `json:"relation,omitempty"`
	Rollup   *related  `json:"rollup,omitempty"`
}

type words struct {
	Content string `json:"content"`
	// ID is the block that a row is bound to.
	ID string `json:"id,omitempty"`
	// Rich is SiYuan 3.8's formatted text, which is shown in place of Content until it is set to null.
	Rich json.RawMessage `json:"rich,omitempty"`
}

type quantity struct {
	Content    float64 `json:"content"`
	IsNotEmpty bool    `json:"isNotEmpty"`
}

type period struct {
	Start    int64 `json:"content"`
	HasStart bool  `json:"isNotEmpty"`
	End      int64 `json:"content2"`
	HasEnd   bool  `json:"isNotEmpty2"`
	ShowsEnd bool  `json:"hasEndDate"`
	DayOnly  bool  `json:"isNotTime"`
}

type choice struct {
	Content string `json:"content"`
	Color   string `json:"color"`
}

type asset struct {
	Type    string `json:"type"`
	Name    string `json:"name"`
	Content string `json:"content"`
}

func (a asset) line() string {
	return textutil.OneLine(strings.ReplaceAll(a.Content, " ", "%20") + " " + a.Name)
}

type tick struct {
	Checked bool `json:"checked"`
}

type related struct {
	BlockIDs []string `json:"blockIDs"`
	// Contents is filled in only when a view is rendered.
	Contents []Value `json:"contents"`
}

// Bound is the note or block that the row with this title stands for, if any.
func (v Value) Bound() string {
	if v.Detached || v.Block == nil {
		return ""
	}
	return v.Block.ID
}

// In gives the value as the text of a cell, with dates in the zone. A nil zone is this device's.
func (v Value) In(zone *time.Location) string {
	var lines []string
	switch v.Type {
	case "block":
		return textutil.OneLine(v.Block.text())
	case "text":
		return v.Text.text()
	case "url":
		return v.URL.text()
	case "email":
		return v.Email.text()
	case "phone":
		return v.Phone.text()
	case "template":
		return withoutMarkup(v.Template.text())
	case "date":
		return v.Date.text(zone)
	case "created":
		return v.Created.text(zone)
	case "updated":
		return v.Updated.text(zone)
	case "relation":
		return v.Relation.text(zone)
	case "rollup":
		return v.Rollup.text(zone)
	case "number":
		if v.Number != nil && v.Number.IsNotEmpty {
			return strconv.FormatFloat(v.Number.Content, 'f', -1, 64)
		}
	case "checkbox":
		if v.Checkbox != nil && v.Checkbox.Checked {
			return "true"
		}
	case "select", "mSelect":
		for _, option := range v.Options {
			// A column that once took several keeps them, and shows the first.
			if option.Content != "" && (lines == nil || v.Type == "mSelect") {
				lines = append(lines, option.Content)
			}
		}
	case "mAsset":
		for _, link := range v.Assets {
			lines = append(lines, link.line())
		}
	}
	return strings.Join(lines, "\n")
}

// Gist tells a stored value from another on any device. It is empty for an empty cell.
func (v Value) Gist() string {
	switch {
	case v.Type == "date" && v.Date != nil && v.Date.HasStart:
		return textutil.JSON(v.Date)
	case v.Type == "relation" && v.Relation != nil:
		return strings.Join(v.Relation.BlockIDs, "\n")
	case kinds[v.Type] == "":
		return ""
	}
	return v.In(time.UTC)
}

func (w *words) text() string {
	if w == nil {
		return ""
	}
	return strings.TrimSpace(w.Content)
}

func (p *period) text(zone *time.Location) string {
	if p == nil || !p.HasStart {
		return ""
	}
	layout := database.MinuteLayout
	if p.DayOnly {
		layout = time.DateOnly
	}
	format := func(millis int64) string {
		at := time.UnixMilli(millis)
		return at.In(zoneAt(at, zone)).Format(layout)
	}
	if p.ShowsEnd && p.HasEnd {
		return format(p.Start) + database.PeriodMark + format(p.End)
	}
	return format(p.Start)
}

func zoneAt(at time.Time, zone *time.Location) *time.Location {
	if zone == nil {
		return deviceZone(at)
	}
	return zone
}

func (r *related) text(zone *time.Location) string {
	if r == nil {
		return ""
	}
	var parts []string
	for _, value := range r.Contents {
		if text := value.In(zone); text != "" {
			parts = append(parts, strings.ReplaceAll(text, "\n", ", "))
		}
	}
	return strings.Join(parts, ", ")
}

// withoutMarkup is what a template column shows of its HTML.
func withoutMarkup(markup string) string {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return markup
	}
	var text strings.Builder
	for node := range root.Descendants() {
		if node.Type == html.TextNode && node.Parent.Data != "style" && node.Parent.Data != "script" {
			text.WriteString(node.Data)
		}
	}
	return strings.TrimSpace(text.String())
}

// Value makes what is written to put text, which the column has accepted, in the place of old.
// The key has every option that the text names.
func (k Key) Value(text string, old Value, zone *time.Location) Value {
	v, plain := Value{Type: k.Type}, &words{Content: text}
	if held := cmp.Or(old.Text, old.Block); held != nil && held.Rich != nil {
		plain.Rich = json.RawMessage("null")
	}
	lines := Lines(text)
	switch k.Type {
	case "block":
		v.Block = plain
	case "text":
		v.Text = plain
	case "url":
		v.URL = plain
	case "email":
		v.Email = plain
	case "phone":
		v.Phone = plain
	case "number":
		number, err := strconv.ParseFloat(strings.Replace(text, "%", "e-2", 1), 64)
		v.Number = &quantity{number, err == nil}
	case "checkbox":
		v.Checkbox = &tick{text != ""}
	case "date":
		start, end, isPeriod := strings.Cut(text, database.PeriodMark)
		v.Date = &period{millis(start, zone), text != "", millis(end, zone), isPeriod, isPeriod, !strings.Contains(text, ":")}
	case "select", "mSelect":
		v.Options = []choice{}
		for _, name := range lines {
			v.Options = append(v.Options, choice{name, k.Options[k.Option(name)].Color})
		}
	case "mAsset":
		v.Assets = []asset{}
		for _, line := range lines {
			line = textutil.OneLine(line)
			// A new one is never an image, which SiYuan would load.
			address, label, _ := strings.Cut(line, " ")
			link := asset{"file", label, address}
			if at := slices.IndexFunc(old.Assets, func(held asset) bool { return held.line() == line }); at >= 0 {
				link = old.Assets[at]
			}
			v.Assets = append(v.Assets, link)
		}
	}
	return v
}

// Lines gives the options or links of a cell.
func Lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// At is the value that a date column has by default in a row that is added at that time.
func (k Key) At(now time.Time) Value {
	return Value{Type: k.Type, Date: &period{Start: now.UnixMilli(), HasStart: true, DayOnly: !k.Date.FillSpecificTime}}
}

// Option gives the index of an option, or -1.
func (k Key) Option(name string) int {
	return slices.IndexFunc(k.Options, func(option Option) bool { return option.Name == name })
}

// Restoring makes what is written to bring old back.
func (k Key) Restoring(old Value) Value {
	v := k.Value("", Value{}, time.UTC)
	_ = json.Unmarshal([]byte(textutil.JSON(old)), &v) // The kernel leaves out the field of an empty value.
	if v.KeyID, v.Row, v.Detached = "", "", false; v.Block != nil {
		v.Block.ID = ""
	}
	return v
}

// millis is 0 for no date.
func millis(text string, zone *time.Location) int64 {
	layout := database.MinuteLayout[:min(len(text), len(database.MinuteLayout))]
	at, err := time.Parse(layout, text)
	if text == "" || err != nil {
		return 0
	}
	// The offset depends on the moment that is sought, so the first is only a guess.
	for range 2 {
		at, _ = time.ParseInLocation(layout, text, zoneAt(at, zone))
	}
	return at.UnixMilli()
}
