// Package toolbox gives a skill the tools that it declares. Every call passes through here,
// so this is where arguments are checked and where consent is asked and recorded.
package toolbox

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/workspace"
)

// Host is what tools act on. Any field may be left out: the tools that need it then fail and say so.
type Host struct {
	Kernel *siyuan.Client
	Lock   workspace.Lock
	// Notes are searched and read in place of a Kernel.
	Notes []Note
	// Results answer for the built-ins that they name, in a skill's tests. Arguments are still checked.
	Results map[string]json.RawMessage
	// Replay answers for the tools that it names, scripts too.
	Replay    *Replay
	Transport http.RoundTripper
	Scripts   script.Runtime
	Consent   func(context.Context, ConsentRequest) (Decision, error)
	AskUser   func(context.Context, Question) (string, error)
	Grants    []Grant
	Wrote     func(JournalEntry)
	Granted   func(Grant)
}

// Workspace is nil where there is no kernel.
func (h Host) Workspace() *workspace.Workspace {
	if h.Kernel == nil {
		return nil
	}
	return &workspace.Workspace{Client: h.Kernel, Lock: h.Lock}
}

// Note is a note held in memory.
type Note struct{ ID, Title, Content string }

// Place is where a skill runs. What Input holds may pass the Markdown filter.
type Place struct{ DocID, BlockID, Input string }

// Session is one run's dealings with the user. Nested skills share it.
type Session struct {
	host Host
	// turn is held while the user is asked and while a write is done. It guards the rest.
	turn sync.Mutex
	// allowed holds the rights that the user gave for this run.
	allowed []string
	// denied holds the requests that the user refused, so that insisting does not ask again.
	denied []string
}

// NewSession begins a run.
func NewSession(host Host) *Session { return &Session{host: host} }

// Title is the text that a reference to a note or block would show.
func (s *Session) Title(ctx context.Context, id string) (title string, found bool, err error) {
	if s.host.Kernel != nil {
		return s.host.Kernel.Title(ctx, id)
	}
	note, found := s.note(id)
	return note.Title, found, nil
}

func (s *Session) note(id string) (Note, bool) {
	if at := slices.IndexFunc(s.host.Notes, func(n Note) bool { return n.ID == id }); at >= 0 {
		return s.host.Notes[at], true
	}
	return Note{}, false
}
