package skilltest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/tool"
)

// ranSQL wants a query that succeeded to match a pattern.
func ranSQL(w written) test {
	pattern, err := regexp.Compile(w.required())
	w.refuse(err)
	return func(e evidence) (bool, string, error) {
		var queries []string
		for _, call := range e.calls {
			if sql := gjson.Get(call.Arguments, "sql").Str; call.OK && sql != "" {
				queries = append(queries, sql)
			}
		}
		return slices.ContainsFunc(queries, pattern.MatchString), strings.Join(queries, "\n"), nil
	}
}

func namesOf(calls []tool.Trace) (names []string) {
	for _, call := range calls {
		names = append(names, call.Name)
	}
	return names
}
