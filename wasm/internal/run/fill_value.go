package run

import (
	"encoding/json"
	"fmt"
	"strings"

	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var notOneValue = diag.Define(diag.Error, "fill.not-one-value", "The answer is not one value: {answer}", "回答不是一个值：{answer}")

// cellFormat is the agent.Format of one cell, and keeps what it last read.
type cellFormat struct {
	column  database.Column
	chinese bool
	// instructed is true when the user said in free words what to write.
	instructed bool
	// own is the skill's output section, which is asked for in place of the column's type. It may be nil.
	own *answer.Spec
	// shape has the last word on a reply: data is the answer to own, and else text is the value.
	shape func(text string, data json.RawMessage) (string, error)

	value string
	told  bool
	// fault is the model's, and broken the skill's, which asking again would not mend.
	fault, broken error
}

// wanted is the schema of the column's values, and the same in words.
func (c *cellFormat) wanted() (schema string, words diag.Text) {
	schema, words = `{"type":"string"}`, diag.Words("a string", "字符串")
	if len(c.column.Options) > 0 {
		options := textutil.JSON(c.column.Options)
		schema, words = `{"type":"string","enum":`+options+`}`, diag.Words("one of {options}", " {options} 中的一个", options)
	}
	switch c.column.Kind {
	case database.Number:
		if c.column.Format == database.Percent {
			return `{"type":"string","pattern":"^-?[0-9]+([.][0-9]+)?%$"}`, diag.Words(`a percentage, such as "12.5%"`, `百分数，例如 "12.5%"`)
		} else if c.column.Format != "" {
			return `{"type":"number"}`, diag.Words("a number, in {currency}", "以 {currency} 计的数字", c.column.Format)
		}
		return `{"type":"number"}`, diag.Words("a number", "数字")
	case database.Checkbox:
		return `{"type":"boolean"}`, diag.Words("true or false", " true 或 false")
	case database.Date:
		return `{"type":"string","pattern":"^[0-9]{4}-[0-9]{2}-[0-9]{2}( [0-9]{2}:[0-9]{2})?$"}`, diag.Words("a date as YYYY-MM-DD", " YYYY-MM-DD 格式的日期")
	case database.MultiSelect:
		return `{"type":"array","items":` + schema + `}`, diag.Words("a list, each item {item}", "列表，每一项是{item}", words)
	case database.URL, database.Links:
		words = diag.Words("a web address", "网址")
	}
	return schema, words
}

// Schema implements agent.Format.
func (c *cellFormat) Schema() json.RawMessage {
	if c.own != nil {
		return c.own.Schema()
	}
	schema, _ := c.wanted()
	return json.RawMessage(`{"type":"object","properties":{"value":{"anyOf":[` + schema + `,{"type":"null"}]}},"required":["value"],"additionalProperties":false}`)
}

// Instruction implements agent.Format.
func (c *cellFormat) Instruction() string {
	_, words := c.wanted()
	instruction := diag.Words(`Reply with JSON only: {"value": ...}. The value is {kind}, or null if the row does not tell.`,
		`只回复 JSON：{"value": ...}。value 是{kind}；看不出来就写 null。`, words)
	// A small model leans to what it read last. Asked for a fact it should rather give none, and asked to write it should write.
	if c.instructed && c.column.Kind == database.Text {
		instruction = diag.Words(`Reply with JSON only: {"value": ...}. Write null if nothing above tells, and otherwise a string.`,
			`只回复 JSON：{"value": ...}。没有依据时写 null，否则根据上面的内容写出字符串。`)
	}
	if c.chinese {
		return instruction.Zh
	}
	return instruction.En
}

// Read implements agent.Format.
func (c *cellFormat) Read(reply string) (json.RawMessage, error) {
	if c.fault = c.read(reply); c.fault != nil && c.own == nil {
		return nil, fmt.Errorf("%w If the row does not tell, the value is null.", c.fault) //nolint:staticcheck,revive // A model reads it.
	}
	return nil, c.fault
}

func (c *cellFormat) read(reply string) (err error) {
	var data json.RawMessage
	if c.own != nil {
		data, err = c.own.Read(reply)
	} else if reply, err = valueIn(reply); reply == "" {
		return err
	}
	if err != nil {
		return err
	}
	if reply, c.broken = c.shape(reply, data); c.broken != nil {
		return nil
	}
	_, isOption := c.column.Option(reply)
	if !isOption && untold().MatchString(strings.TrimSpace(reply)) {
		return nil
	}
	c.value, err = c.column.AcceptKnown(reply)
	c.told = err == nil
	return err
}

// valueIn also takes a bare value, and an object's only member under any name: not every server applies a schema.
func valueIn(reply string) (string, error) {
	reply = strings.TrimSpace(reply)
	if fenced := fence().FindStringSubmatch(reply); fenced != nil {
		reply = fenced[1]
	}
	var value any = reply
	if start := valueObject().FindStringIndex(reply); start != nil {
		var object map[string]any
		_ = json.NewDecoder(strings.NewReader(reply[start[0]:])).Decode(&object) // What is broken has no member.
		value = object
		for name, member := range object {
			if name == "value" || len(object) == 1 {
				value = member
			}
		}
	} else if strings.IndexAny(reply, `["`) == 0 {
		_ = json.Unmarshal([]byte(reply), &value) // What only starts like JSON is the text itself.
	}
	text, ok := database.CellText(value)
	if !ok || reply == "" {
		return "", notOneValue.New(textutil.Cut(textutil.OneLine(reply), 60))
	}
	return text, nil
}

var (
	fence       = textutil.Pattern("(?s)^```\\w*\\s*\n(.*?)\\s*```$")
	untold      = textutil.Pattern(`(?i)^(?:null|unknown|n/a|未知|看不出来|the row does not tell)?[.。]?$`)
	valueObject = textutil.Pattern(`^\{|\{[^{}]*"value"\s*:`)
)
