package template

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2"
	"github.com/mitsuhiko/minijinja/minijinja-go/v2/value"

	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

var ownFilters = map[string]minijinja.FilterFunc{
	"date":        withParameters("date", date, "base"),
	"date_add":    withParameters("date_add", dateAdd, "days", "weeks", "months", "years"),
	"date_format": withParameters("date_format", dateFormat, "format"),
	"truncate":    withParameters("truncate", truncate, "length", "killwords", "end", "leeway"),
	"ref":         withParameters("ref", ref, "title"),
	"wordcount":   withParameters("wordcount", wordCount),
	"+":           add,
	"~":           withParameters("~", concatenate, "other"),
	"*": func(_ minijinja.FilterState, v value.Value, args []value.Value, _ keywords) (value.Value, error) {
		return v.Mul(args[0])
	},
}

// arguments holds a filter's arguments by name, however they were passed. None counts as not given.
type arguments keywords

func (a arguments) text(name, fallback string) string {
	if v, given := a[name]; given {
		return plainText(v)
	}
	return fallback
}

func (a arguments) integer(name string, fallback int) int {
	const largest = 1e7
	text := a.text(name, strconv.Itoa(fallback))
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) > largest {
		panic(notInteger.New(name, excerpt(text)))
	}
	return int(number)
}

func withParameters(filter string, apply func(*rendering, value.Value, arguments) value.Value, parameters ...string) minijinja.FilterFunc {
	return func(state minijinja.FilterState, v value.Value, args []value.Value, kwargs keywords) (value.Value, error) {
		named := arguments{}
		for name, arg := range kwargs {
			if !slices.Contains(parameters, name) {
				return v, badArguments.New(filter, parameters)
			}
			named[name] = arg
		}
		if len(args) > len(parameters) {
			return v, badArguments.New(filter, parameters)
		}
		for i, arg := range args {
			named[parameters[i]] = arg
		}
		maps.DeleteFunc(named, func(_ string, arg value.Value) bool { return arg.IsNone() || arg.IsUndefined() })
		return apply(renderingOf(state), v, named), nil
	}
}

func add(state minijinja.FilterState, v value.Value, args []value.Value, _ keywords) (value.Value, error) {
	if v.Kind() == value.KindString && args[0].Kind() == value.KindString {
		return concatenate(renderingOf(state), v, arguments{"other": args[0]}), nil
	}
	return v.Add(args[0])
}

// concatenate escapes the text that is joined to Markdown, so that each stays what it was.
func concatenate(r *rendering, v value.Value, args arguments) value.Value {
	if other, given := args["other"]; given && (v.IsSafe() || other.IsSafe()) {
		return value.FromSafeString(r.text(v) + r.text(other))
	}
	return sameKind(v, plainText(v)+args.text("other", ""))
}

// sameKind returns text that is Markdown if the original was.
func sameKind(original value.Value, text string) value.Value {
	if original.IsSafe() {
		return value.FromSafeString(text)
	}
	return value.FromString(text)
}

// truncate is Jinja's, except that it counts Chinese characters as words, and that the length is a strict limit by default.
func truncate(_ *rendering, v value.Value, args arguments) value.Value {
	text, end, length := []rune(plainText(v)), args.text("end", "..."), max(args.integer("length", 255), 0)
	if len(text) <= length+max(args.integer("leeway", 0), 0) {
		return v
	}
	cut := length - len([]rune(end))
	if cut <= 0 {
		return sameKind(v, string(text[:length]))
	}
	if killwords, given := args["killwords"]; !given || !killwords.IsTrue() {
		wordStart := cut
		for wordStart > 0 && isLatin(text[wordStart]) && isLatin(text[wordStart-1]) {
			wordStart--
		}
		if wordStart > 0 {
			cut = wordStart
		}
	}
	return sameKind(v, strings.TrimRight(string(text[:cut]), " ")+end)
}

// wordCount counts each Chinese character as a word.
func wordCount(_ *rendering, v value.Value, _ arguments) value.Value {
	count, inWord := int64(0), false
	for _, r := range plainText(v) {
		isHan, isWord := textutil.IsHan(r), unicode.IsLetter(r) || unicode.IsDigit(r)
		if isHan || isWord && !inWord {
			count++
		}
		inWord = isWord && !isHan || inWord && (r == '\'' || r == '’')
	}
	return value.FromInt(count)
}

func isLatin(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Digit) }

// ref takes an id, or a search result or source with one. A source with no block gives nothing.
// Without a title it writes [[ID]], whose title the Markdown filter looks up.
func ref(_ *rendering, v value.Value, args arguments) value.Value {
	id, title := plainText(v), args.text("title", "")
	if v.Kind() == value.KindMap {
		id, title = plainText(v.GetAttr("id")), args.text("title", plainText(v.GetAttr("title")))
	}
	switch id = strings.TrimSpace(id); {
	case id == "" && v.Kind() == value.KindMap:
		return value.FromString("")
	case !markdown.IsID(id):
		return v
	case title == "":
		return value.FromSafeString("[[" + id + "]]")
	}
	return value.FromSafeString(markdown.Reference(id, title))
}
