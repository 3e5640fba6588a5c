package model

// ModelsFault reports whether an error from Stream shows what the model can do, as opposed to the state of its server.
func ModelsFault(err error) bool {
	return isAny(err, cutAtLimit, cutByServer, onlyReasoning, withheld, unreadableCall, replyTooLarge, noTools, contextTooLong, contextOverrun, promptCut, reasoningOverrun, repeats, RefusesImages)
}

// TooLong reports whether err says that a prompt did not fit, whether or not it names a limit.
func TooLong(err error) bool { return isAny(err, contextTooLong, promptCut) }

// LacksTools reports whether err is a server's refusal of a request for its tools.
func LacksTools(err error) bool { return isAny(err, noTools) }
