package skill

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

const maxParams = 100

var (
	badParamName = diag.Define(diag.Error, "skill.bad-param-name", "`{name}` cannot name a parameter", "`{name}` 不能用作参数名").
			WithFix("Use letters, digits, hyphens and underscores.", "请使用文字、数字、连字符和下划线。")
	tooManyParams = diag.Define(diag.Error, "skill.too-many-params", "the skill passes the limit of 100 parameters", "技能的参数超过 100 个的上限")
	hidingParam   = diag.Define(diag.Warning, "skill.param-hides-variable", "the parameter {name} hides the variable of the same name", "参数 {name} 会遮住同名的内置变量").
			WithFix("Rename the parameter.", "请给参数改名。")
	noOptions = diag.Define(diag.Error, "skill.no-options", "the enum {name} has no options", "枚举参数 {name} 没有可选值").
			WithFix("Add `options: [a, b]`.", "请加上 `options: [a, b]`。")
	notAType = diag.Define(diag.Error, "skill.not-a-type", "`{value}` is not a type: string, number, boolean, date or enum", "`{value}` 不是参数类型：string、number、boolean、date 或 enum").
			WithFix("For a default, write `{name}: {default: {value}}`.", "如果它是默认值，请写成 `{name}: {default: {value}}`。")
	badDefault = diag.Define(diag.Error, "skill.bad-default", "the default cannot be used: {cause}", "默认值无法使用：{cause}")
)

var (
	paramName = textutil.Pattern(`^[\pL_][\pL\pN_-]*$`)
	// usageFlag captures an item's opening marks, the flag's name and the rest. A name is ASCII or not, since
	// a paste may lose the punctuation between an English name and its Chinese description.
	usageFlag = textutil.Pattern("^[\\s\\p{Zs}]*(?:[-*+•·|]|\\d+[.)、])?[\\s\\p{Zs}]*([`*\\[]*)(?:-\\w, *)?(?:--|——)([A-Za-z_][\\w-]*|\\pL[\\pL\\pN_-]*)(.*)")
	// usageType captures <type>, or a bare a|b|c, or a bare word.
	usageType = textutil.Pattern(`^(?:[ =\p{Zs}]*[<＜\[{]([^>＞\]}]+)[>＞\]}]` +
		`|[ =\p{Zs}]+((?:[\w.-]+(?:\\?\||｜))+[\w.-]+|(?:[\pL\pN.-]+(?:\\?\||｜))+[\pL\pN.-]+|\w[\w-]*|\pL+` + "`" + `))`)
	usageDefault = textutil.Pattern(`(?i)(?:默认值?(?:为|是)?[:：]?|\bdefaults?(?: to\b| is\b| ?[:：=])|[(（,;] ?default\b(?: to\b| is\b| ?[:：=])?)[\s\p{Zs}]*` +
		"(?:[`\"“「']([^`\"”」']*)[`\"”」']|([^,，。;；()（）|]*))")
	usageRequired = textutil.Pattern(`(?i)(?:^|[^非不])必[填需选]|(?:^|[(（\[,.;] ?)required\b`)
)

var typeWords = map[ParamType][]string{
	TypeString:  {"string", "text", "str", "name"},
	TypeNumber:  {"number", "int", "integer", "float", "num", "n", "count", "数字", "数量", "整数"},
	TypeBoolean: {"boolean", "bool"},
	TypeDate:    {"date", "yyyy-mm-dd", "日期"},
	TypeEnum:    {"enum"},
}

func typeNamed(word string) ParamType {
	for paramType, words := range typeWords {
		if containsFold(words, word) {
			return paramType
		}
	}
	return ""
}

func (s *Summary) paramNames() []string {
	names := make([]string, len(s.Params))
	for i, param := range s.Params {
		names[i] = param.Name
	}
	return names
}

func (l *loader) readParams(e entry) {
	l.Params = []Param{}
	for _, item := range l.paramEntries(e) {
		param := Param{Name: strings.TrimPrefix(item.key, "--")}
		fields := map[string]entry{"type": {"type", item.keyNode, item.Node}} // `due: date`
		if item.Kind != yaml.ScalarNode || item.isEmpty() {
			fields = l.fields(item, names(paramTerms)...)
		} else if typeNamed(item.Value) == "" && diag.Nearest(item.Value, typeTerm.Values) == "" {
			l.report(notAType.New(item.Value, item.key), l.offset(item.Node))
			fields = nil
		}
		param.Default, param.Required = l.text(fields["default"]), l.boolean(fields["required"])
		param.Description = diag.Verbatim(l.text(fields["description"]))
		for _, option := range items(fields["options"]) {
			if text := l.text(option); option.Style != 0 && option.Node != fields["options"].Node {
				param.Options = append(param.Options, text)
			} else {
				param.Options = append(param.Options, splitOn(text, ",，、|")...)
			}
		}
		param.Type = l.paramType(fields)
		defaultAt := l.offset(cmp.Or(fields["default"].Node, item.keyNode))
		l.addParam(param, l.offset(item.keyNode), defaultAt, diag.Error)
	}
}

// paramEntries also reads a list, whose items are names or have a `name` among their fields.
func (l *loader) paramEntries(e entry) []entry {
	if e.Kind != yaml.SequenceNode {
		return l.entries(e)
	}
	var named []entry
	for _, item := range items(e) {
		name, fields := item.Node, yaml.Node{Kind: yaml.MappingNode}
		for pair := range slices.Chunk(item.Content, 2) {
			if item.Kind == yaml.MappingNode && pair[0].Value == "name" {
				name = resolve(pair[1])
			} else {
				fields.Content = append(fields.Content, pair...)
			}
		}
		if name.Kind != yaml.ScalarNode {
			named = append(named, l.entries(item)...)
		} else {
			named = append(named, entry{name.Value, name, &fields})
		}
	}
	return named
}

func (l *loader) paramType(fields map[string]entry) ParamType {
	paramType := TypeString
	if e, ok := fields["type"]; ok {
		if paramType = typeNamed(e.Value); paramType == "" {
			paramType = ParamType(l.choice(e, typeTerm, string(TypeString)))
		}
	} else if e, ok := fields["default"]; ok {
		paramType = cmp.Or(typeNamed(strings.TrimPrefix(e.Tag, "!!")), TypeString)
		// A version such as 1.10, or a code such as 007, would change as a number.
		if n, _ := parseNumber(e.Value); paramType == TypeNumber && strconv.FormatFloat(n, 'f', -1, 64) != strings.TrimSuffix(e.Value, ".0") {
			paramType = TypeString
		}
	}
	if _, ok := fields["options"]; ok && paramType == TypeString {
		return TypeEnum
	}
	return paramType
}

// addParam checks a parameter. A default that was read out of prose only warns, as it may be no more than a remark.
func (l *loader) addParam(param Param, at, defaultAt int, defaultSeverity diag.Severity) {
	switch {
	case len(l.Params) == maxParams:
		l.reportOnce(tooManyParams, at)
		return
	case slices.Contains(l.paramNames(), param.Name):
		l.report(repeatedKey.New(param.Name), at)
		return
	case !paramName().MatchString(param.Name):
		l.report(badParamName.New(param.Name), at)
		return
	case param.Type == TypeEnum && len(param.Options) == 0:
		l.report(noOptions.New(param.Name), at)
	case slices.Contains(inputVariables, param.Name) || slices.Contains([]string{"params", "arguments", "steps"}, param.Name):
		l.report(hidingParam.New(param.Name), at)
	}
	if param.Default != "" && !hasTemplate(param.Default) {
		leapYear := time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)
		if _, problem := param.parse(param.Default, leapYear); problem != nil {
			l.report(badDefault.New(problem).WithSeverity(defaultSeverity), defaultAt).Fix = problem.Fix
			param.Default = ""
		}
	}
	l.Params = append(l.Params, param)
}

// readUsageParams finds the parameters in the usage section's items, such as "--due <date>: when (default: tomorrow)".
func (l *loader) readUsageParams(usage diag.Span) {
	offset := usage.Start
	for line := range strings.Lines(usage.Text()) {
		item := usageFlag().FindStringSubmatch(line)
		if item != nil && !containsFold(l.paramNames(), item[2]) && !tooManyParams.Matches(l.Diagnostics) {
			at := offset + strings.Index(line, item[2]+item[3])
			l.addParam(l.usageParam(item[2], item[3]), at, at, diag.Warning)
		}
		offset += len(line)
	}
}

func (l *loader) usageParam(name, rest string) Param {
	placeholder, rest := cutPlaceholder(rest)
	description := strings.Trim(rest, "`*]|:：-–—,， \t\u3000")
	if strings.Count(description, "`")%2 == 1 {
		description += "`"
	}
	param := Param{Name: name, Description: diag.Verbatim(description), Required: usageRequired().MatchString(description)}
	if found := usageDefault().FindStringSubmatch(description); found != nil {
		param.Default = cmp.Or(found[1], strings.Trim(found[2], " .*`"))
		if containsFold([]string{"空", "无", "留空", "empty", "none"}, param.Default) && !strings.Contains(placeholder, param.Default) {
			param.Default = ""
		}
	}
	switch options := splitOn(placeholder, `|｜\`); {
	case len(options) == 2 && containsFold(options, "true") && containsFold(options, "false"):
		param.Type = TypeBoolean
	case len(options) > 1:
		param.Type, param.Options = TypeEnum, options
	case placeholder == "" && l.isSwitch(param):
		param.Type = TypeBoolean
	default:
		param.Type = cmp.Or(typeNamed(placeholder), TypeString)
	}
	return param
}

func cutPlaceholder(text string) (placeholder, rest string) {
	rest = text
	if afterMarks := strings.TrimLeft(text, "`*"); strings.HasPrefix(afterMarks, " <") || strings.HasPrefix(afterMarks, " `<") {
		rest = strings.TrimLeft(afterMarks, " `") // `--due` <date>
	}
	found := usageType().FindStringSubmatch(rest)
	if found == nil {
		return "", text
	}
	rest = rest[len(found[0]):]
	word := strings.TrimSuffix(found[2], "`")
	// In "--brief keep it short", the first word belongs to the description.
	beginsSentence := len(rest) > 1 && rest[0] == ' ' && rest[1] >= 'a' && rest[1] <= 'z'
	if word != "" && beginsSentence && typeNamed(word) == "" && !strings.ContainsAny(word, "|｜") && word != strings.ToUpper(word) {
		return "", text
	}
	return strings.TrimSpace(found[1] + word), rest
}

// isSwitch decides about a flag with no placeholder. It takes a value if its default, an example or the prompt shows one.
func (l *loader) isSwitch(param Param) bool {
	if param.Default != "" {
		_, isBoolean := parseBoolean(param.Default)
		return isBoolean
	}
	for line := range strings.Lines(l.Usage.En) {
		_, after, found := strings.Cut(line, " --"+param.Name+" ")
		if after = strings.Trim(after, "` \n"); found && strings.Contains(line, "/"+l.ID) && after != "" && after[0] != '-' {
			return false
		}
	}
	return !strings.Contains(l.Body, "{{ "+variableName(param.Name)+" ") && !strings.Contains(l.Body, "{{"+variableName(param.Name)+"}}")
}
