package toolbox_test

import (
	"testing"

	"siyuan-copilot/wasm/internal/toolbox"
)

// asks reports whether a request is put to the user, who gives the answer.
func (b *bench) asks(box *toolbox.Box, url string, answer toolbox.Decision) bool {
	before := len(b.asked)
	b.answers = []toolbox.Decision{answer}
	b.calls(box, "httpRequest", get(url))
	return len(b.asked) > before
}

const api = "https://api.example.com/"

func TestHowLongAnAnswerHolds(t *testing.T) {
	b := newBench(t)
	box := b.box(webSkill)
	b.equal([]bool{
		b.asks(box, api, toolbox.AllowOnce), b.asks(box, api, toolbox.AllowRun), b.asks(box, api+"more", toolbox.Deny),
		b.asks(box, "https://a.cdn.example", toolbox.Deny), b.asks(b.start("s"), api, toolbox.Deny),
	}, "[true true false true true]")
	b.equal([]int{len(b.web.requests), len(b.Grants)}, []int{3, 0})
}

func TestOnlyAnOfferedAnswerAllows(t *testing.T) {
	b := newBench(t)
	box := b.box(webSkill)
	b.equal([]bool{b.asks(box, api, "yes"), b.asks(box, api, toolbox.AllowOnce)}, "[true false]")
	b.answers = nil
	b.fails(box, "httpRequest", `{"url":"https://api.example.com/x","confirmed":true,"allowWrite":true}`, "tools.denied")
	b.Consent = nil
	b.fails(b.start("s"), "httpRequest", get(api), "tools.denied")
	b.equal(len(b.web.requests), 0)
}

func TestGrantLapsesWithTheSkillOrItsScripts(t *testing.T) {
	b := newBench(t)
	const frontmatter = "tools: [httpRequest, helper]\nhosts: [api.example.com]"
	b.write("s/tools/helper.js", "module.exports = () => 1")
	b.equal([]bool{b.asks(b.box(frontmatter), api, toolbox.AllowAlways), b.asks(b.start("s"), api, toolbox.Deny)}, "[true false]")
	b.write("s/tools/helper.js", "module.exports = () => 2")
	b.equal([]bool{b.asks(b.start("s"), api, toolbox.AllowAlways), b.asks(b.start("s"), api, toolbox.Deny)}, "[true false]")
	b.equal(b.asks(b.box(frontmatter+"\nversion: 2"), api, toolbox.Deny), true)
}

func TestNestedSkillHasOnlyWhatThisRunWasAllowed(t *testing.T) {
	b := newBench(t)
	b.declare("outer", webSkill)
	b.asks(b.box(webSkill), api, toolbox.AllowAlways)
	session := toolbox.NewSession(b.Host)
	outer := b.open(session, "outer", nil)
	inner := b.open(session, "s", outer)
	b.equal(b.asks(inner, api, toolbox.AllowAlways), true)
	b.equal([]any{b.asked[1].Choices, len(b.web.requests)}, "[[deny once run] 1]")
	b.asks(outer, api, toolbox.AllowRun)
	b.equal([]any{b.asks(inner, api, toolbox.Deny), len(b.web.requests)}, "[false 3]")
}

func TestUndoOfAForeignJournal(t *testing.T) {
	b := newBench(t)
	b.kernelOver("http://kernel.test")
	remaining, problems := toolbox.Undo(t.Context(), b.Kernel, []toolbox.JournalEntry{{Version: 2, Undo: []byte(`{}`)}, {Version: 1}})
	b.equal([]any{len(remaining), problems[0].Code, problems[1].Code, len(b.web.requests)}, "[2 tools.irreversible tools.not-undone 0]")
}
