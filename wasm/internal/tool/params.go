package tool

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/markdown"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	errNotObject = diag.Define(diag.Error, "siyuan.bad-arguments",
		"The arguments must be one JSON object.", "参数必须是一个 JSON 对象。")
	errUnknownParam = diag.Define(diag.Error, "siyuan.unknown-parameter",
		"There is no parameter {name}. The parameters are: {names}.", "没有参数 {name}。可用参数：{names}。")
	errMissingParam = diag.Define(diag.Error, "siyuan.missing-parameter",
		"The parameter {name} is required.", "缺少必填参数 {name}。")
	errBadParam = diag.Define(diag.Error, "siyuan.bad-parameter",
		"The parameter {name} must be {wanted}.", "参数 {name} 必须是{wanted}。")
)

// Kind is a sort of value: how it is described to a model, and how it is read.
type Kind struct {
	schema string
	wanted diag.Text
	read   func(value any) (any, bool)
}

// The kinds of parameter.
var (
	ID   = stringKind(diag.Words("an id such as 20250317123456-abc1234", "形如 20250317123456-abc1234 的 ID"), markdown.IsID)
	Text = stringKind(diag.Words("text that is not blank", "非空文本"), func(s string) bool { return strings.TrimSpace(s) != "" })
	// AnyText may be empty.
	AnyText = stringKind(diag.Words("text", "文本"), func(string) bool { return true })
	IDs     = listOf(ID, diag.Words("a list of one or more ids", "至少含一个 ID 的列表"))
	Texts   = listOf(Text, diag.Words("a list of one or more texts", "至少含一项的文本列表"))
	TextMap = Kind{`"type":"object","additionalProperties":{"type":"string"}`, diag.Words("an object whose values are text", "值均为文本的对象"), readTextMap}
	// Object has values of any sort.
	Object = Kind{`"type":"object"`, diag.Words("an object", "对象"), func(value any) (any, bool) {
		object, ok := value.(map[string]any)
		return object, ok
	}}
	Objects = Kind{`"type":"array","items":{"type":"object"}`, diag.Words("a list of one or more objects", "至少含一个对象的列表"), readObjects}
	Flag    = Kind{`"type":"boolean"`, diag.Words("true or false", " true 或 false"), func(value any) (any, bool) {
		flag, err := strconv.ParseBool(strings.Trim(textutil.JSON(value), `"`))
		return flag, err == nil
	}}
)

func stringKind(wanted diag.Text, valid func(string) bool) Kind {
	return Kind{`"type":"string"`, wanted, func(value any) (any, bool) {
		text, ok := value.(string)
		return text, ok && valid(text)
	}}
}

// OneOf is a choice among words.
func OneOf(words ...string) Kind {
	kind := stringKind(diag.Words(strings.Join(words, " or "), " "+strings.Join(words, " 或 ")),
		func(s string) bool { return slices.Contains(words, s) })
	kind.schema += `,"enum":` + textutil.JSON(words)
	return kind
}

// Wanting words what the kind wants, for the message about a wrong value.
func (k Kind) Wanting(wanted diag.Text) Kind {
	k.wanted = wanted
	return k
}

// Count is a whole number in a range. Small models often quote one, so digits in a string do too.
func Count(least, most int) Kind {
	wanted := diag.Words("a whole number from {least} to {most}", " {least} 到 {most} 之间的整数", least, most)
	return Kind{`"type":"integer"`, wanted, func(value any) (any, bool) {
		number, err := strconv.Atoi(strings.Trim(textutil.JSON(value), `"`))
		return number, err == nil && number >= least && number <= most
	}}
}

// listOf takes a lone item as a list of one.
func listOf(item Kind, wanted diag.Text) Kind {
	return Kind{`"type":"array","items":{"type":"string"}`, wanted, func(value any) (any, bool) {
		values, isList := value.([]any)
		if !isList {
			values = []any{value}
		}
		var texts []string
		for _, value := range values {
			text, ok := item.read(value)
			if !ok {
				return nil, false
			}
			texts = append(texts, text.(string))
		}
		return texts, texts != nil
	}}
}

func readTextMap(value any) (any, bool) {
	values, isMap := value.(map[string]any)
	texts := map[string]string{}
	for name, value := range values {
		text, ok := value.(string)
		if !ok {
			return nil, false
		}
		texts[name] = text
	}
	return texts, isMap
}

// readObjects takes a lone object as a list of one.
func readObjects(value any) (any, bool) {
	values, isList := value.([]any)
	if !isList {
		values = []any{value}
	}
	var objects []map[string]any
	for _, value := range values {
		object, ok := value.(map[string]any)
		if !ok {
			return nil, false
		}
		objects = append(objects, object)
	}
	return objects, objects != nil
}

// Param is one argument of an action.
type Param struct {
	Name     string
	Kind     Kind
	Optional bool
	// About is for the model, where the name does not say enough.
	About string
	// Aliases are what an author's own schema might call it.
	Aliases []string
}

func (p Param) isCalled(name string) bool {
	return strings.EqualFold(p.Name, name) || slices.Contains(p.Aliases, name)
}

// Params are an action's arguments, in the order that a model should write them.
type Params []Param

// Schema is the shortest JSON Schema that tells a model what to send.
func (params Params) Schema() json.RawMessage {
	var properties, required []string
	for _, p := range params {
		schema := p.Kind.schema
		if p.About != "" {
			schema += `,"description":` + textutil.JSON(p.About)
		}
		properties = append(properties, textutil.JSON(p.Name)+":{"+schema+"}")
		if !p.Optional {
			required = append(required, p.Name)
		}
	}
	schema := `{"type":"object","properties":{` + strings.Join(properties, ",") + "}"
	if required != nil {
		schema += `,"required":` + textutil.JSON(required)
	}
	return json.RawMessage(schema + "}")
}

// Fit reports whether arguments of these names could make a whole call.
func (params Params) Fit(names []string) bool {
	stray := func(name string) bool {
		return !slices.Contains(consentFlags, name) && !slices.ContainsFunc(params, func(p Param) bool { return p.isCalled(name) })
	}
	missing := func(p Param) bool { return !p.Optional && !slices.ContainsFunc(names, p.isCalled) }
	return !slices.ContainsFunc(names, stray) && !slices.ContainsFunc(params, missing)
}

// ParseObject reads a call's arguments.
func ParseObject(arguments json.RawMessage) (map[string]any, error) {
	given := map[string]any{}
	if len(arguments) > 0 && json.Unmarshal(arguments, &given) != nil {
		return nil, errNotObject.New()
	}
	return given, nil
}

var consentFlags = []string{"confirmed", "allowWrite"}

// Parse reports every mistake at once. The flags confirmed and allowWrite are
// dropped unread: whoever writes the arguments cannot consent for the user.
func (params Params) Parse(arguments json.RawMessage) (Args, error) {
	given, err := ParseObject(arguments)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(given, func(name string, _ any) bool { return slices.Contains(consentFlags, name) })
	args := Args{}
	var mistakes diag.List
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if mistake := params.read(args, name, given[name]); mistake != nil {
			mistakes = append(mistakes, mistake)
		}
	}
	for _, p := range params {
		if _, present := args[p.Name]; !present && !p.Optional {
			mistakes = append(mistakes, errMissingParam.New(p.Name))
		}
	}
	return args, mistakes.Err()
}

func (params Params) read(args Args, name string, value any) *diag.Diagnostic {
	at := slices.IndexFunc(params, func(p Param) bool { return p.isCalled(name) })
	if at < 0 {
		names := make([]string, len(params))
		for i, p := range params {
			names[i] = p.Name
		}
		return errUnknownParam.New(name, textutil.JSON(names))
	}
	p := params[at]
	if list, isList := value.([]any); value == nil || p.Optional && (value == "" || isList && len(list) == 0) {
		return nil
	}
	var ok bool
	if args[p.Name], ok = p.Kind.read(value); !ok {
		return errBadParam.New(p.Name, p.Kind.wanted)
	}
	return nil
}

// Args are parsed arguments. One that was left out reads as its zero value.
type Args map[string]any

func arg[T any](args Args, name string) T {
	value, _ := args[name].(T)
	return value
}

// Text reads an ID, Text, AnyText or OneOf.
func (a Args) Text(name string) string { return arg[string](a, name) }

// Count reads a Count.
func (a Args) Count(name string) int { return arg[int](a, name) }

// List reads IDs or Texts.
func (a Args) List(name string) []string { return arg[[]string](a, name) }

// Flag reads a Flag.
func (a Args) Flag(name string) bool { return arg[bool](a, name) }

// Object reads an Object.
func (a Args) Object(name string) map[string]any { return arg[map[string]any](a, name) }

// Objects reads Objects.
func (a Args) Objects(name string) []map[string]any { return arg[[]map[string]any](a, name) }

// Map reads a TextMap.
func (a Args) Map(name string) map[string]string { return arg[map[string]string](a, name) }
