package diag

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"gopkg.in/yaml.v3"
)

func schemaFault(t *testing.T, schema, value string) error {
	t.Helper()
	var parsed jsonschema.Schema
	var given any
	if err := errors.Join(json.Unmarshal([]byte(schema), &parsed), json.Unmarshal([]byte(value), &given)); err != nil {
		t.Fatal(err)
	}
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved.Validate(given)
}

// The errors are the libraries' own, so an upgrade that rewords one fails here.
func TestACauseIsInChineseAndKeepsItsEnglish(t *testing.T) {
	first := &Diagnostic{Message: "the reply holds no JSON", MessageZh: "回答中没有 JSON。"}
	second := &Diagnostic{Message: "too deep", MessageZh: "过深", File: "a.md"}
	yamlFault := func(text string) error { return yaml.Unmarshal([]byte(text), new(any)) }
	_, badPattern := regexp.Compile(strings.Repeat("(", 1) + "a")
	for _, c := range []struct {
		err  error
		want string
	}{
		{List{first, second}, "回答中没有 JSON；a.md: 过深"},
		{fmt.Errorf("%w Try again", List{first}), "回答中没有 JSON。"},
		{&fs.PathError{Op: "open", Path: "a.md", Err: fs.ErrNotExist}, "文件不存在"},
		{context.DeadlineExceeded, "等待超时"},
		{errors.New("TypeError: Failed to fetch"), "请求没有得到响应"},
		{json.Unmarshal([]byte("{,"), new(any)), "JSON 中不应出现“,”"},
		{json.Unmarshal([]byte("{"), new(any)), "JSON 不完整"},
		{badPattern, "正则表达式在 `(a` 处有误"},
		{yamlFault("a: [1"), "缺少逗号或 ]"},
		{yamlFault("a: b: c"), "这里不能有冒号，含冒号的值需要加引号"},
		{yamlFault(`a: "b`), "引号没有闭合"},
		{yamlFault("a: 1\na: 2"), `键 "a" 重复了`},
		{schemaFault(t, `{"minimum": 2.5}`, "1"), "不能小于 2.5"},
		{schemaFault(t, `{"exclusiveMaximum": 10}`, "10"), "应小于 10"},
		{schemaFault(t, `{"maxLength": 3}`, `"connection refused"`), "不能多于 3 个字符"},
		{schemaFault(t, `{"minItems": 2}`, "[1]"), "只有 1 项，至少要 2 项"},
		{schemaFault(t, `{"required": ["a"]}`, "{}"), `缺少键 ["a"]`},
		{errors.New("something new"), "原文“something new”"},
		{errors.New("思源内核没有响应。"), "思源内核没有响应。"},
	} {
		if got := Words("{cause}", "{cause}", c.err); got != (Text{En: c.err.Error(), Zh: c.want}) {
			t.Errorf("%v: got %+v, want %s", c.err, got, c.want)
		}
	}
}

func TestACancelledContextIsAStop(t *testing.T) {
	if err := fmt.Errorf("fetch: %w", context.Canceled); !Stopped.Matches(err) {
		t.Errorf("got %v", From(err))
	}
}

func TestOnlyATerminalGetsTheCommandsAdvice(t *testing.T) {
	defer func(before []*Kind) { kinds = before }(kinds)
	d := Define(Error, "test.advice", "none", "没有").WithFix("Select text.", "请选中文本。").WithCommandFix("Give --input.").New()
	if sent, _ := json.Marshal(d); strings.Contains(string(sent), "--input") || !strings.Contains(List{d}.Report(), "fix: Give --input.") {
		t.Errorf("sent %s and printed %s", sent, List{d}.Report())
	}
}
