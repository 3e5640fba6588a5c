package template

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2"
	"github.com/mitsuhiko/minijinja/minijinja-go/v2/value"
)

// methods are the Python methods that Jinja authors reach for. None of them changes its subject.
var methods = map[string]minijinja.FilterFunc{
	"items": asFilter("items"), "upper": asFilter("upper"), "lower": asFilter("lower"), "title": asFilter("title"),
	"capitalize": asFilter("capitalize"), "strip": asFilter("trim"), "replace": asFilter("replace"),
	"split": asFilter("split"), "splitlines": asFilter("lines"), "keys": asFilter("list"), "strftime": asFilter("date_format"),
	"lstrip":     withParameters("lstrip", strip(strings.TrimLeftFunc), "chars"),
	"rstrip":     withParameters("rstrip", strip(strings.TrimRightFunc), "chars"),
	"startswith": withParameters("startswith", hasAffix(strings.HasPrefix), "prefix"),
	"endswith":   withParameters("endswith", hasAffix(strings.HasSuffix), "suffix"),
	"values":     withParameters("values", values),
	"get":        withParameters("get", get, "key", "default"),
	"count":      withParameters("count", occurrences, "value"),
	"join": func(state minijinja.FilterState, separator value.Value, args []value.Value, _ keywords) (value.Value, error) {
		if len(args) != 1 {
			return separator, badArguments.New("join", "items")
		}
		return asFilter("join")(state, args[0], []value.Value{separator}, nil)
	},
}

func asFilter(name string) minijinja.FilterFunc {
	return func(state minijinja.FilterState, v value.Value, args []value.Value, kwargs keywords) (value.Value, error) {
		filter, _ := state.GetFilter(name)
		return filter(state, v, args, kwargs)
	}
}

func strip(trim func(string, func(rune) bool) string) func(*rendering, value.Value, arguments) value.Value {
	return func(_ *rendering, v value.Value, args arguments) value.Value {
		chars := map[rune]bool{}
		for _, r := range args.text("chars", "") {
			chars[r] = true
		}
		return sameKind(v, trim(plainText(v), func(r rune) bool { return chars[r] || len(chars) == 0 && unicode.IsSpace(r) }))
	}
}

func hasAffix(has func(text, affix string) bool) func(*rendering, value.Value, arguments) value.Value {
	return func(_ *rendering, v value.Value, args arguments) value.Value {
		var choices []value.Value
		for _, arg := range args {
			if choices, _ = arg.AsSlice(); choices == nil {
				choices = []value.Value{arg}
			}
		}
		text := plainText(v)
		return value.FromBool(slices.ContainsFunc(choices, func(affix value.Value) bool { return has(text, plainText(affix)) }))
	}
}

func values(_ *rendering, v value.Value, _ arguments) value.Value {
	var members []value.Value
	if v.Kind() == value.KindMap {
		for _, key := range v.Iter() {
			members = append(members, v.GetItem(key))
		}
	}
	return value.FromSlice(members)
}

func get(_ *rendering, v value.Value, args arguments) value.Value {
	if member := v.GetAttr(args.text("key", "")); !member.IsUndefined() {
		return member
	}
	if fallback, given := args["default"]; given {
		return fallback
	}
	return value.None()
}

func occurrences(_ *rendering, v value.Value, args arguments) value.Value {
	if text, ok := v.AsString(); ok {
		return value.FromInt(int64(strings.Count(text, args.text("value", ""))))
	}
	var count int64
	for _, item := range v.Iter() {
		if item.Equal(args["value"]) {
			count++
		}
	}
	return value.FromInt(count)
}
