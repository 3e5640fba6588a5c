package toolbox_test

import (
	"testing"

	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
	"siyuan-copilot/wasm/internal/workspace"
)

// asks reports whether a request is put to the user, who gives the answer.
func (b *bench) asks(tools *toolbox.Set, url string, answer tool.Decision) bool {
	before := len(b.asked)
	b.answers = []tool.Decision{answer}
	b.calls(tools, "httpRequest", get(url))
	return len(b.asked) > before
}

const api = "https://api.example.com/"

func TestHowLongAnAnswerHolds(t *testing.T) {
	b := newBench(t)
	tools := b.bind(webSkill)
	b.equal([]bool{
		b.asks(tools, api, tool.AllowOnce), b.asks(tools, api, tool.AllowRun), b.asks(tools, api+"more", tool.Deny),
		b.asks(tools, "https://a.cdn.example", tool.Deny), b.asks(b.start("s"), api, tool.Deny),
	}, "[true true false true true]")
	b.equal([]int{len(b.web.requests), len(b.Grants)}, []int{3, 0})
}

func TestOnlyAnOfferedAnswerAllows(t *testing.T) {
	b := newBench(t)
	tools := b.bind(webSkill)
	b.equal([]bool{b.asks(tools, api, "yes"), b.asks(tools, api, tool.AllowOnce)}, "[true false]")
	b.answers = nil
	b.fails(tools, "httpRequest", `{"url":"https://api.example.com/x","confirmed":true,"allowWrite":true}`, "tools.denied")
	b.Consent = nil
	b.fails(b.start("s"), "httpRequest", get(api), "tools.denied")
	b.equal(len(b.web.requests), 0)
}

func TestGrantLapsesWithTheSkillOrItsScripts(t *testing.T) {
	b := newBench(t)
	const frontmatter = "tools: [httpRequest, helper]\nhosts: [api.example.com]"
	b.write("s/tools/helper.js", "module.exports = () => 1")
	b.equal([]bool{b.asks(b.bind(frontmatter), api, tool.AllowAlways), b.asks(b.start("s"), api, tool.Deny)}, "[true false]")
	b.write("s/tools/helper.js", "module.exports = () => 2")
	b.equal([]bool{b.asks(b.start("s"), api, tool.AllowAlways), b.asks(b.start("s"), api, tool.Deny)}, "[true false]")
	b.equal(b.asks(b.bind(frontmatter+"\nversion: 2"), api, tool.Deny), true)
}

func TestNestedSkillHasOnlyWhatThisRunWasAllowed(t *testing.T) {
	b := newBench(t)
	b.declare("outer", webSkill)
	b.asks(b.bind(webSkill), api, tool.AllowAlways)
	session := toolbox.NewSession(b.Host)
	outer := b.open(session, "outer", false)
	inner := b.open(session, "s", true)
	b.equal(b.asks(inner, api, tool.AllowAlways), true)
	b.equal([]any{b.asked[1].Choices, len(b.web.requests)}, "[[deny once run] 1]")
	b.asks(outer, api, tool.AllowRun)
	b.equal([]any{b.asks(inner, api, tool.Deny), len(b.web.requests)}, "[false 3]")
}

func TestUndoOfAForeignJournal(t *testing.T) {
	b := newBench(t)
	b.kernelOver("http://kernel.test")
	remaining, problems := b.Workspace().Undo(t.Context(), []workspace.JournalEntry{{Version: 3, Undo: []byte(`{}`)}, {Version: 1}})
	b.equal([]any{len(remaining), problems[0].Code, problems[1].Code, len(b.web.requests)}, "[2 tools.irreversible tools.not-undone 0]")
}
