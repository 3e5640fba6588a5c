package diag

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Words is how all that a user reads is worded. The values fill the {placeholders} in the order of their first
// appearance in English. A Text or an error among them is shown in each language.
func Words(en, zh string, values ...any) Text {
	if len(values) == 0 {
		return Text{En: en, Zh: zh}
	}
	return filler(en, values)(Text{En: en, Zh: zh})
}

// Verbatim is a text that has no translation, such as a name.
func Verbatim(text string) Text { return Words(text, text) }

func filler(english string, values []any) func(Text) Text {
	var en, zh []string
	for i, name := range Placeholders(english) {
		if i < len(values) {
			text := textOf(values[i])
			en, zh = append(en, name, text.En), append(zh, name, text.Zh)
		}
	}
	return func(text Text) Text {
		return Text{En: strings.NewReplacer(en...).Replace(text.En), Zh: strings.NewReplacer(zh...).Replace(text.Zh)}
	}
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
		if list, ok := errors.AsType[List](v); ok {
			return Text{En: v.Error(), Zh: list.chinese()}
		}
		return Cause(v.Error())
	}
	return Verbatim(fmt.Sprint(value))
}
