package skilltest

// A case as it is written to a test file.

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"siyuan-copilot/wasm/internal/textutil"
)

type draftCase struct {
	Name        string              `yaml:"name"`
	Input       quoted              `yaml:"input,omitempty"`
	Args        quoted              `yaml:"args,omitempty"`
	Asked       quoted              `yaml:"asked,omitempty"`
	Params      map[string]quoted   `yaml:"params,omitempty"`
	Now         time.Time           `yaml:"now"`
	Block       *quoted             `yaml:"block,omitempty"`
	Title       quoted              `yaml:"title,omitempty"`
	Document    quoted              `yaml:"document,omitempty"`
	Attrs       map[string]quoted   `yaml:"attrs,omitempty"`
	Vars        map[string]jsonText `yaml:"vars,omitempty"`
	OCR         map[string]quoted   `yaml:"ocr,omitempty"`
	Notes       []draftNote         `yaml:"notes,omitempty"`
	Databases   []draftDatabase     `yaml:"databases,omitempty"`
	Calls       []draftCall         `yaml:"calls,omitempty"`
	Refinements []draftRefinement   `yaml:"refinements,omitempty"`
	Assert      []draftAssertion    `yaml:"assert"`
}

type draftNote struct{ ID, Title quoted }

type draftDatabase struct {
	Name    quoted            `yaml:"name"`
	ID      quoted            `yaml:"id,omitempty"`
	Columns object            `yaml:"columns"`
	Rows    []draftRow        `yaml:"rows,omitempty"`
	Matches map[string]quoted `yaml:"matches,omitempty,flow"`
}

type draftRow struct {
	Cells  object   `yaml:"cells"`
	Edited []quoted `yaml:"edited,omitempty,flow"`
	Source quoted   `yaml:"source,omitempty"`
	Note   quoted   `yaml:"note,omitempty"`
}

type draftRefinement struct{ Reply, Instruction quoted }

type draftCall struct {
	Tool      string   `yaml:"tool"`
	Arguments jsonText `yaml:"arguments,omitempty"`
	Result    quoted   `yaml:"result"`
	Data      jsonText `yaml:"data,omitempty"`
}

type draftAssertion struct {
	Type  string `yaml:"type"`
	Value any    `yaml:"value"`
}

// quoted is a user's text. The YAML library's block style does not keep space at the start of a text, so that is quoted.
type quoted string

func (q quoted) MarshalYAML() (any, error) {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: string(q), Style: yaml.DoubleQuotedStyle}
	if strings.Contains(node.Value, "\n") && node.Value == strings.TrimSpace(node.Value) && !strings.ContainsAny(node.Value, "\u2028\u2029") {
		node.Style = yaml.LiteralStyle
	}
	return node, nil
}

// jsonText is written as the value that it holds, with its keys in their order.
type jsonText string

func (j jsonText) MarshalYAML() (any, error) { return jsonNode(gjson.Parse(string(j))), nil }

func jsonNode(value gjson.Result) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: cmp.Or(value.Raw, "null")}
	switch {
	case value.Type == gjson.String:
		node.Value, node.Style = value.Str, yaml.DoubleQuotedStyle
	case value.IsArray():
		node = &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, item := range value.Array() {
			node.Content = append(node.Content, jsonNode(item))
		}
	case value.IsObject():
		node = &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
		for key, member := range value.ForEach {
			node.Content = append(node.Content, jsonNode(key), jsonNode(member))
		}
	}
	return node
}

// object is a map whose keys keep their order.
type object []member

type member struct {
	key   string
	value any
}

func (o object) MarshalJSON() ([]byte, error) {
	var members []string
	for _, m := range o {
		members = append(members, textutil.JSON(m.key)+":"+textutil.JSON(m.value))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

func (o object) MarshalYAML() (any, error) { return jsonText(textutil.JSON(o)).MarshalYAML() }

func allQuoted(texts map[string]string) map[string]quoted {
	all := map[string]quoted{}
	for key, text := range texts {
		all[key] = quoted(text)
	}
	return all
}
