package run_test

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
)

func TestExamplesAreEarlierTurnsInTheLanguageOfTheInput(t *testing.T) {
	const source = "---\nsystem: Shout.\nexamples: [{input: hi, answer: HI}, {input: 你好, answer: 你好！}]\n---\n{{ selection }}"
	for input, want := range map[string]string{
		"bye":   `["Shout.","hi","HI","bye"]`,
		"再见":    `["Shout.","你好","你好！","再见"]`,
		"さようなら": `["Shout.","hi","HI","你好","你好！","さようなら"]`,
	} {
		b := newBench(t, map[string]string{"shout": source}, modeltest.Text("!"))
		b.succeed(on("shout", input))
		equal(t, b.server.Requests()[0].JSON.Get("messages.#.content").Raw, want)
	}
}

func TestAnExampleMustFitTheOutput(t *testing.T) {
	const source = "---\nexamples: [{input: hi, answer: 'ANSWER'}]\n---\n" + todoSkill
	b := newBench(t, map[string]string{
		"good": strings.Replace(source, "ANSWER", `{"todos": []}`, 1), "bad": strings.Replace(source, "ANSWER", `{"todos": [{}]}`, 1),
	}, modeltest.Text(`{"todos": []}`))
	b.fail(on("bad", "text"), "skill.bad-example")
	b.succeed(on("good", "text"))
	contains(t, b.server.Requests()[0].JSON.Get("messages.0.content").Str, "Reply with JSON only")
	equal(t, b.server.Requests()[0].JSON.Get("messages.3.content").Str, "List the todos.\ntext")
}
