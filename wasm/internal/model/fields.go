package model

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	notAField = diag.Define(diag.Error, "chat.not-a-field", "\"{text}\" is not a request field.", "“{text}”不是请求字段。").
			WithFix("Write a name and a value, such as temperature=0.6, or one JSON object.", "请写成“名称=值”，例如 temperature=0.6，或写成一个 JSON 对象。")
	fieldTwice    = diag.Define(diag.Error, "chat.field-twice", "The request field {name} is given twice.", "请求字段 {name} 重复出现。")
	reservedField = diag.Define(diag.Error, "chat.reserved-field", "The request field {name} cannot be set: skills need it as they send it.", "不能设置请求字段 {name}：技能依赖它的原值。").
			WithFix("Remove it.", "请删除它。")
	badFieldValue = diag.Define(diag.Error, "chat.bad-field-value", "The request field {name} takes {wanted}, not {value}.", "请求字段 {name} 应为{wanted}，而不是 {value}。")
	wrappedFields = diag.Define(diag.Error, "chat.wrapped-fields", "extra_body belongs to OpenAI's Python library, and servers ignore it.", "extra_body 是 OpenAI Python 库的写法，服务端会忽略它。").
			WithFix("Write the fields inside it by themselves.", "请直接填写它里面的字段。")
)

const maxTokens, maxCompletionTokens = "max_tokens", "max_completion_tokens"

var (
	reservedFields = []string{"messages", "model", "stream", "stream_options", "tools", "tool_choice", "functions", "function_call", "response_format", "n"}
	fieldLine      = textutil.Pattern(`^"?([A-Za-z_][\w-]*)"?\s*[=:＝：]\s*(\S.*?)\s*[,，]?$`)
	fieldName      = textutil.Pattern(`^[A-Za-z_][\w-]*$`)
)

// ReadFields reads fields as people type them: `name=value` or `name: value` on each line, or one JSON object.
func ReadFields(typed string) (Fields, error) {
	fields := Fields{}
	var problems diag.List
	set := func(name, value string) {
		var compact bytes.Buffer
		if json.Compact(&compact, []byte(value)) != nil {
			problems = append(problems, badFieldValue.New(name, diag.Words("valid JSON or a single word", "有效的 JSON 或单个词"), excerpt(value)))
		} else if _, twice := fields[name]; twice {
			problems = append(problems, fieldTwice.New(name))
		} else {
			fields[name] = compact.Bytes()
		}
	}
	if typed = strings.TrimSpace(typed); strings.HasPrefix(typed, "{") && gjson.Valid(typed) {
		for name, value := range gjson.Parse(typed).ForEach {
			set(name.Str, value.Raw)
		}
		typed = ""
	}
	for line := range strings.Lines(typed) {
		line = strings.TrimSpace(line)
		if match := fieldLine().FindStringSubmatch(line); match != nil {
			set(match[1], asJSON(match[2]))
		} else if line != "" {
			return nil, notAField.New(excerpt(line))
		}
	}
	return fields, append(problems, fields.problems()...).Err()
}

// asJSON also takes a bare word, Python's constants, and digits from a Chinese keyboard.
func asJSON(value string) string {
	plain := strings.ToLower(strings.Map(narrow, value))
	switch {
	case gjson.Valid(value):
		return value
	case value == "None":
		return "null"
	case gjson.Valid(plain) && !strings.ContainsAny(plain, `"{[`):
		return plain
	case strings.HasPrefix(plain, ".") && gjson.Valid("0"+plain):
		return "0" + plain
	case fieldName().MatchString(value):
		return textutil.JSON(value)
	}
	return value
}

func (f Fields) problems() (problems diag.List) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		value := gjson.ParseBytes(f[name])
		switch wanted, fits := expectation(name, value); {
		case !fieldName().MatchString(name):
			problems = append(problems, notAField.New(excerpt(name)))
		case slices.Contains(reservedFields, strings.ToLower(name)): // some servers ignore case
			problems = append(problems, reservedField.New(name))
		case name == "extra_body" && !value.Get("google").Exists(): // Gemini does read it
			problems = append(problems, wrappedFields.New())
		case !fits && value.Type != gjson.Null:
			problems = append(problems, badFieldValue.New(name, wanted, excerpt(value.Raw)))
		}
	}
	return problems
}

// expectation knows the fields that mean the same on every server. Any other may have any value.
func expectation(name string, value gjson.Result) (wanted diag.Text, fits bool) {
	between := func(low, high float64) bool {
		return value.Type == gjson.Number && low <= value.Num && value.Num <= high
	}
	whole := value.Num == math.Trunc(value.Num)
	switch name {
	case "temperature":
		return diag.Words("a number from 0 to 2", "介于 0 和 2 之间的数"), between(0, 2)
	case "top_p", "min_p":
		return diag.Words("a number from 0 to 1", "介于 0 和 1 之间的数"), between(0, 1)
	case "presence_penalty", "frequency_penalty":
		return diag.Words("a number from -2 to 2", "介于 -2 和 2 之间的数"), between(-2, 2)
	case maxTokens, maxCompletionTokens:
		return diag.Words("a whole number above 0", "正整数"), between(1, math.MaxInt32) && whole
	case "top_k", "seed":
		return diag.Words("a whole number", "整数"), value.Type == gjson.Number && whole
	case "enable_thinking":
		return diag.Words("true or false", "布尔值 true 或 false"), value.IsBool()
	case "chat_template_kwargs":
		return diag.Words("a JSON object", "一个 JSON 对象"), value.IsObject()
	}
	return diag.Text{}, true
}

func (f Fields) has(name string) bool {
	_, set := f[name]
	return set
}

// setsLimit reports whether the user has a say on the answer's length, under either name.
func (f Fields) setsLimit() bool { return f.has(maxTokens) || f.has(maxCompletionTokens) }

// limit is the answer's greatest length, or nil.
func (f Fields) limit() *int {
	for _, name := range []string{maxTokens, maxCompletionTokens} {
		if value := gjson.ParseBytes(f[name]); value.Type == gjson.Number {
			return new(int(value.Int()))
		}
	}
	return nil
}

// Limit is the greatest length of this model's answer where a skill asks for the given one, or nil.
func (t Target) Limit(asked *int) *int {
	if t.Fields.setsLimit() {
		return t.Fields.limit()
	}
	return asked
}

// Options are the sampling values and other fields that go with a request to this model.
func (t Target) Options(request Request) Fields {
	quirks := newAdaptation(t)
	return quirks.options(request)
}

// options puts the user's fields over the skill's, less those that the server has refused.
func (a *adaptation) options(request Request) Fields {
	sent := Fields{}
	add := func(name string, value any, asked bool) {
		if asked && !a.drops(name) {
			sent[name], _ = json.Marshal(value) // a value that JSON lacks is left out
		}
	}
	add("temperature", request.Temperature, request.Temperature != nil)
	add("top_p", request.TopP, request.TopP != nil)
	add(a.limitName(), request.MaxTokens, request.MaxTokens != nil && !a.user.setsLimit())
	maps.Copy(sent, a.user)
	maps.DeleteFunc(sent, func(_ string, value json.RawMessage) bool { return gjson.ParseBytes(value).Type == gjson.Null })
	return sent
}
