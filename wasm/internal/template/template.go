// Package template compiles and renders the Jinja in skills, within limits on time and size.
package template

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2"
	"github.com/mitsuhiko/minijinja/minijinja-go/v2/value"

	"siyuan-copilot/wasm/internal/dates"
	"siyuan-copilot/wasm/internal/diag"
)

// Markdown is a value that RenderMarkdown prints as it is, also inside maps and slices.
type Markdown string

// Template is compiled Jinja. It may be rendered by several goroutines at once.
type Template struct {
	source   *source
	compiled *minijinja.Template
	names    names
}

// Compile parses a template. It returns nil if the list holds an error.
func Compile(src diag.Span) (*Template, diag.List) {
	return compile(scan(src))
}

// CompileCondition parses an expression, with or without {{ }} around it, for Holds.
func CompileCondition(src diag.Span) (*Template, diag.List) {
	text := src.Text()
	start, end := len(text)-len(strings.TrimLeft(text, " \t\r\n")), len(strings.TrimRight(text, " \t\r\n"))
	if start < end && strings.HasPrefix(text[start:], "{{") && strings.HasSuffix(text[start+2:end], "}}") {
		start, end = start+2, end-2
	}
	return compile(scanCondition(src.Slice(min(start, end), end)))
}

func compile(src *source, problem *diag.Diagnostic) (*Template, diag.List) {
	if problem != nil {
		return nil, diag.List{problem}
	}
	compiled, err := environment().TemplateFromString(src.prepared)
	if err != nil {
		return nil, src.syntaxErrors()
	}
	w := walker{source: src, names: names{read: map[string][]string{}}, bound: map[string]int{}}
	w.body(syntaxTree(compiled).field("Children"))
	if w.problems != nil {
		return nil, w.problems
	}
	return &Template{source: src, compiled: compiled, names: w.names}, nil
}

// Uses reports whether the template reads this top-level variable.
func (t *Template) Uses(name string) bool {
	_, used := t.names.read[name]
	return used
}

// Prints reports whether the template prints this variable somewhere with no fallback and no test before it.
func (t *Template) Prints(name string) bool {
	return slices.ContainsFunc(t.names.printed, func(u use) bool { return u.name == name })
}

// Members lists the constant members read from a variable: "a" for steps.a and for params["a"].
func (t *Template) Members(name string) []string {
	return slices.Compact(slices.Sorted(slices.Values(t.names.read[name])))
}

var undefinedName = diag.Define(diag.Warning, "prompt.undefined-name",
	"nothing defines `{name}`, so it prints as nothing", "`{name}` 没有定义，输出将为空").
	WithFix("Declare it under params, or give it a fallback: {{ {name} or '...' }}.", "请在 params 中声明它，或给出备用值：{{ {name} or '...' }}。")

// Lint warns of each name that is printed with no fallback and that neither known nor the template defines.
func (t *Template) Lint(known []string) diag.List {
	known = append([]string{"today", "now"}, known...)
	var problems diag.List
	seen := map[string]bool{}
	for _, use := range t.names.printed {
		if !seen[use.name] && !slices.Contains(known, use.name) && len(problems) < mostProblems {
			seen[use.name] = true
			problems = append(problems, suggest(undefinedName.New(use.name).At(t.source.span, use.offset), use.name, known))
		}
	}
	return problems
}

// Render fills the template. Values are printed, never rendered again.
// The variables today and now come from the clock unless vars has them.
func (t *Template) Render(ctx context.Context, vars map[string]any, now time.Time) (string, error) {
	return t.render(ctx, vars, &rendering{now: now})
}

// RenderMarkdown is Render for a note: strings are escaped so that they stay text, and Markdown values are not.
func (t *Template) RenderMarkdown(ctx context.Context, vars map[string]any, now time.Time) (string, error) {
	return t.render(ctx, vars, &rendering{now: now, markdown: true})
}

// Holds evaluates a condition.
func (t *Template) Holds(ctx context.Context, vars map[string]any, now time.Time) (bool, error) {
	text, err := t.Render(ctx, vars, now)
	return text != "", err
}

func (t *Template) render(ctx context.Context, vars map[string]any, r *rendering) (text string, err error) {
	all := map[string]any{"today": r.now.Format(time.DateOnly), "now": r.now}
	maps.Copy(all, vars)
	used := map[string]value.Value{}
	for name, v := range all {
		if reckoning, ok := v.(dates.Reckoning); ok {
			r.reckoning = reckoning
		}
		if t.Uses(name) {
			used[name] = toValue(v)
		}
	}
	r.ctx, r.started = ctx, time.Now()
	defer func() {
		// Limits stop a render by panicking, since not every hook of the library can return an error.
		if stopped := recover(); stopped != nil {
			text, err = "", t.failure(ctx, stopped, r.offset)
		}
	}()
	text, err = t.compiled.RenderCtx(context.WithValue(ctx, renderingKey{}, r), value.FromMap(used))
	if err != nil {
		return "", t.failure(ctx, err, r.offset)
	}
	r.fit(float64(len(text)))
	return text, nil
}

func toValue(v any) value.Value {
	switch v := v.(type) {
	case Markdown:
		return value.FromSafeString(string(v))
	case Listing:
		return v.value()
	case time.Time:
		return value.FromString(v.Format(minuteLayout))
	case dates.Reckoning:
		return value.FromString(v.String())
	case []byte:
		return value.FromString(string(v))
	}
	switch container := reflect.ValueOf(v); container.Kind() {
	case reflect.Slice:
		items := make([]value.Value, container.Len())
		for i := range items {
			items[i] = toValue(container.Index(i).Interface())
		}
		return value.FromSlice(items)
	case reflect.Map:
		members := make(map[string]value.Value, container.Len())
		for entry := container.MapRange(); entry.Next(); {
			members[entry.Key().String()] = toValue(entry.Value().Interface())
		}
		if len(members) == 2 && members["text"].Kind() == value.KindString && members["source"].Kind() == value.KindMap {
			return value.FromObject(sourced(members))
		}
		return value.FromMap(members)
	}
	return value.FromAny(v)
}

// sourced is an item of a list of strings that has its source. It prints as the string.
type sourced map[string]value.Value

func (s sourced) GetAttr(name string) value.Value { return value.FromMap(s).GetAttr(name) }
func (s sourced) ObjectRepr() value.ObjectRepr    { return value.ObjectReprMap }
func (s sourced) Keys() []string                  { return []string{"text", "source"} }
func (s sourced) String() string                  { return s["text"].String() }
