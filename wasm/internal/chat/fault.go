package chat

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

// ModelsFault reports whether an error from Stream shows what the model can do, as opposed to the state of its server.
func ModelsFault(err error) bool {
	kinds := []*diag.Kind{cutAtLimit, cutByServer, onlyReasoning, withheld, unreadableCall, replyTooLarge, noTools, contextTooLong, contextOverrun, promptCut}
	return slices.ContainsFunc(kinds, func(kind *diag.Kind) bool { return kind.Matches(err) })
}
