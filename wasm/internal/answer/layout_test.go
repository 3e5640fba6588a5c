package answer

import "testing"

func TestAFieldLineIsFilledOnceForEachItem(t *testing.T) {
	const data = `{"todos": [{"action": "a|b\n- *c*", "owner": "[PRIORITY]", "priority": "high"}, {"action": "d", "owner": ""}]}`
	const action = `a\|b<br>- \*c\*`
	for prompt, want := range map[string]string{
		"- [ACTION]: the verb\n- [OWNER]: who\n  - ✅ **[ACTION]** · 👤 [Owner] · ⚡ [priority]\nText:": "- ✅ **" + action + "** · 👤 [PRIORITY] · ⚡ high\n- ✅ **d**",
		"Use this format: `- [ ] [ACTION] **[OWNER]** [OTHER]`":                                      "- [ ] " + action + " **[PRIORITY]** [OTHER]\n- [ ] d  [OTHER]",
		"| What | Who |\n|:--|--|\n| [ACTION] | [OWNER] |":                                           "| What | Who |\n|:--|--|\n| " + action + " | [PRIORITY] |\n| d |  |",
		"格式：- [ACTION]（[OWNER]）":                                                                     "- " + action + "（[PRIORITY]）\n- d",
		"4. 输出格式为每条一行：[ACTION] / [OWNER]":                                                            action + " / [PRIORITY]\n\nd /",
		"See [action](https://a.test).":                                                              "| action | owner | priority | hours |\n| --- | --- | --- | --- |\n| " + action + " | [PRIORITY] | high |  |\n| d |  |  |  |",
	} {
		if got := specOf(t, todoList).Layout([]byte(data), prompt); got != want {
			t.Errorf("%s\n got %q\nwant %q", prompt, got, want)
		}
	}
}

func TestEveryPropertyIsShown(t *testing.T) {
	for _, c := range []struct{ schema, prompt, data, want string }{
		{`{"title": "string"}`, "", `{"title": "# a"}`, `\# a`},
		{`{"a": "string", "b": "number"}`, "", `{"b": 1.50, "a": "x"}`, "| a | b |\n| --- | --- |\n| x | 1.50 |"},
		{`{"type": "array", "items": "string"}`, "", `{"items": ["a", "1. b"]}`, "- a\n- 1\\. b"},
		{`{"gist": "string", "tags": "array"}`, "", `{"gist": "g", "tags": ["a"]}`, "**gist**: g\n\n**tags**\n\n- a"},
		{`{"dueDate": "string", "tags": "array", "n": "number"}`, "**[DUE_DATE]**: [TAGS]", `{"dueDate": "x", "tags": ["a", "b"], "n": 1}`, "**x**: a, b\n\n**n**: 1"},
	} {
		if got := specOf(t, c.schema).Layout([]byte(c.data), c.prompt); got != c.want {
			t.Errorf("%s\n got %q\nwant %q", c.data, got, c.want)
		}
	}
}
