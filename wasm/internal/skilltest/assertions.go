package skilltest

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
)

const rubricType, toolUsedType = "llm-rubric", "trajectory:tool-used"

var assertionKeys = []string{"type", "value", "path", "threshold"}

// evidence is what a run left to be checked.
type evidence struct {
	saves
	output string
	// data is the skill's JSON answer if it has one, and else the output.
	data   string
	calls  []tool.Trace
	millis int64
	grade  func(rubric string) (pass bool, reason string, err error)
}

// test says whether an assertion holds, before any "not-", and what it looked at.
type test func(evidence) (holds bool, actual string, err error)

type assertion struct {
	Check
	test test
	// readsData is set when the test looks into JSON. Of any other output it can say nothing, so both of its forms fail.
	readsData bool
}

func (a assertion) check(e evidence) (Check, error) {
	if a.readsData && !gjson.Valid(e.data) {
		a.Actual = e.data
		return a.Check, notJSON.New(a.Line, a.Type)
	}
	holds, actual, err := a.test(e)
	a.Passed, a.Actual = err == nil && holds != strings.HasPrefix(a.Type, "not-"), actual
	return a.Check, err
}

// written is an assertion as the file has it. Reading its value reports what is wrong with that.
type written struct {
	*reader
	*Check
	at, value *yaml.Node
}

var assertionTypes = map[string]func(written) test{
	"equals": equals,
	"contains": func(w written) test {
		want := w.required()
		return onOutput(func(output string) bool { return strings.Contains(output, want) })
	},
	"icontains": func(w written) test {
		want := strings.ToLower(w.required())
		return onOutput(func(output string) bool { return strings.Contains(strings.ToLower(output), want) })
	},
	"contains-all": func(w written) test {
		wanted := w.items()
		return onOutput(func(output string) bool {
			return !slices.ContainsFunc(wanted, func(want string) bool { return !strings.Contains(output, want) })
		})
	},
	"contains-any": func(w written) test {
		wanted := w.items()
		return onOutput(func(output string) bool {
			return slices.ContainsFunc(wanted, func(want string) bool { return strings.Contains(output, want) })
		})
	},
	"regex": func(w written) test {
		pattern, err := regexp.Compile(w.required())
		w.refuse(err)
		return onOutput(pattern.MatchString)
	},
	"is-json":    isJSON,
	"json-path":  jsonPath,
	"sql":        ranSQL,
	"latency":    latency,
	"rows":       rowCounts,
	"row":        someRow,
	"cards":      cardCount,
	"card":       someCard,
	"tags":       gainedTags,
	toolUsedType: toolUsed,
	rubricType:   func(w written) test { return graded(w.required()) },
}

// Words lists what a test file may say, for an editor.
func Words() Vocabulary {
	return Vocabulary{
		AssertionTypes: slices.Sorted(maps.Keys(assertionTypes)), ColumnTypes: columnTypes, Statuses: statuses,
		Keys: map[string][]string{
			"case": caseKeys, "assert": assertionKeys, "vars": run.NoteVariables, "databases": databaseKeys,
			"rows": statuses, "row": wantedRowKeys, "card": cardKeys,
		},
	}
}

func (r *reader) assertion(node *yaml.Node) (a assertion) {
	fields, ok := r.fields(node, diag.Words("an assertion", "断言"), assertionKeys...)
	if !ok {
		return a
	}
	a.Check = Check{Type: r.text(fields["type"], "type"), Path: r.text(fields["path"], "path"), Line: node.Line}
	name := strings.TrimPrefix(a.Type, "not-")
	build, known := assertionTypes[name]
	if !known {
		names := slices.Sorted(maps.Keys(assertionTypes))
		skill.Suggest(r.report(unknownType.New(a.Type, names), node), name, names)
		return a
	}
	for key, owner := range map[string]string{"path": "json-path", "threshold": "latency"} {
		if fields[key] != nil && name != owner {
			r.report(unknownKey.New(key, []string{"type", "value"}), fields[key])
		}
	}
	value := given(fields["value"])
	if value == nil {
		value = given(fields["threshold"])
	}
	a.test = build(written{reader: r, Check: &a.Check, at: node, value: value})
	a.readsData = name == "json-path" || name == "equals" && value != nil && value.Kind != yaml.ScalarNode
	return a
}

func (w written) missing(key string) { w.report(wrongShape.New(w.Type+": "+key, notEmpty), w.at) }

func (w written) refuse(err error) {
	if err != nil {
		w.report(badValue.New(w.Type, err), w.value)
	}
}

// required refuses empty text, which every output contains.
func (w written) required() string {
	if w.Expected = w.text(w.value, "value"); w.value == nil || w.Expected == "" && w.value.Kind == yaml.ScalarNode {
		w.missing("value")
	}
	return w.Expected
}

// items reads a list or, as promptfoo does, text with commas.
func (w written) items() (items []string) {
	if w.value != nil && w.value.Kind == yaml.SequenceNode {
		items = w.textList(w.value, "value")
	} else {
		for item := range strings.SplitSeq(strings.ReplaceAll(w.text(w.value, "value"), "，", ","), ",") {
			items = append(items, strings.TrimSpace(item))
		}
	}
	if items == nil || slices.Contains(items, "") {
		w.missing("value")
	}
	w.Expected = strings.Join(items, "\n")
	return items
}

// comparable reads a value that is text, or a map or list that stands for JSON.
func (w written) comparable() (isJSON bool) {
	if isJSON = w.value.Kind != yaml.ScalarNode; isJSON {
		w.Expected = asJSON(w.value)
	} else {
		w.Expected = strings.TrimSpace(w.text(w.value, "value"))
	}
	return isJSON
}

func onOutput(holds func(output string) bool) test {
	return func(e evidence) (bool, string, error) { return holds(e.output), e.output, nil }
}

func equals(w written) test {
	if w.value == nil {
		w.missing("value")
		return nil
	}
	if w.comparable() {
		return func(e evidence) (bool, string, error) { return sameJSON(e.data, w.Expected), e.data, nil }
	}
	return onOutput(func(output string) bool { return output == w.Expected })
}

func sameJSON(a, b string) bool {
	return gjson.Valid(a) && reflect.DeepEqual(gjson.Parse(a).Value(), gjson.Parse(b).Value())
}

func isJSON(w written) test {
	var schema jsonschema.Schema
	if w.Expected = "JSON"; w.value != nil {
		w.comparable()
		w.refuse(json.Unmarshal([]byte(w.Expected), &schema))
	}
	resolved, err := schema.Resolve(nil)
	w.refuse(err)
	return func(e evidence) (bool, string, error) {
		return gjson.Valid(e.data) && resolved.Validate(gjson.Parse(e.data).Value()) == nil, e.data, nil
	}
}

// otherSyntax matches JSONPath, as in $.todos[0]. Such a path never exists, so its "not-" form could never fail.
var otherSyntax = textutil.Pattern(`^\$(?:$|[.[])|[\pL\d]\[(?:-?\d+|\*)\](?:$|[.[])`)

// jsonPath with no value asks only that the path exists.
func jsonPath(w written) test {
	if w.Path == "" {
		w.missing("path")
	}
	if otherSyntax().MatchString(w.Path) {
		w.report(notGJSON.New(w.Path), w.at)
	}
	isJSON := w.value != nil && w.comparable()
	isNumber := w.value != nil && (w.value.ShortTag() == "!!int" || w.value.ShortTag() == "!!float")
	return func(e evidence) (bool, string, error) {
		found := gjson.Get(e.data, w.Path)
		switch {
		case !found.Exists():
			return false, "", nil
		case isJSON || isNumber && found.Type == gjson.Number:
			return sameJSON(found.Raw, w.Expected), found.Raw, nil
		}
		return w.value == nil || strings.TrimSpace(found.String()) == w.Expected, found.String(), nil
	}
}

func latency(w written) test {
	limit, err := strconv.ParseUint(w.text(w.value, "threshold"), 10, 32)
	if err != nil {
		w.report(wrongShape.New(w.Type+": threshold", aDuration), w.at)
	}
	w.Expected = fmt.Sprintf("≤ %d ms", limit)
	return func(e evidence) (bool, string, error) {
		return e.millis <= int64(limit), fmt.Sprintf("%d ms", e.millis), nil
	}
}

// toolUsed wants all of a list used and, as "not-", none of it.
func toolUsed(w written) test {
	wanted, negated := w.items(), strings.HasPrefix(w.Type, "not-")
	return func(e evidence) (bool, string, error) {
		used := 0
		for _, name := range wanted {
			if slices.Contains(namesOf(e.calls), name) {
				used++
			}
		}
		return used == len(wanted) || negated && used > 0, strings.Join(namesOf(e.calls), "\n"), nil
	}
}

func graded(rubric string) test {
	return func(e evidence) (bool, string, error) { return e.grade(rubric) }
}
