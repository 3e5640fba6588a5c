package toolbox

import (
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/workspace"
)

// These have moved.
type (
	ConsentRequest = tool.ConsentRequest
	Decision       = tool.Decision
	Question       = tool.Question
	Grant          = tool.Grant
	Trace          = tool.Trace
	JournalEntry   = workspace.JournalEntry
)

// These have moved.
const (
	Deny        = tool.Deny
	AllowOnce   = tool.AllowOnce
	AllowRun    = tool.AllowRun
	AllowAlways = tool.AllowAlways
)
