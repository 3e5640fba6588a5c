package model

import (
	"unicode"

	"siyuan-copilot/wasm/internal/diag"
)

// firstWideRune starts the scripts that are written without spaces, at about a token a character.
const firstWideRune = 0x2E80

// EstimateTokens guesses a text's tokens for a model whose tokenizer we do not have. It leans high.
func EstimateTokens(text string) int {
	quarters := 0
	for _, r := range text {
		switch {
		case r >= firstWideRune || unicode.IsDigit(r):
			quarters += 4
		case r == ' ' || r <= unicode.MaxASCII && unicode.IsLetter(r):
			quarters++
		default:
			quarters += 2
		}
	}
	return (quarters + 3) / 4
}

// EstimatedTokens guesses the size of the request's prompt.
func (r Request) EstimatedTokens() int {
	tokens := r.textTokens()
	for _, image := range r.images() {
		tokens += image.tokens()
	}
	return tokens
}

func (r Request) textTokens() (tokens int) {
	const aroundMessage = 4
	for _, message := range r.Messages {
		tokens += aroundMessage + EstimateTokens(message.Text())
	}
	for _, tool := range r.OfferedTools() {
		tokens += EstimateTokens(tool.Name + tool.Description + string(tool.Parameters))
	}
	return tokens
}

// fewestTokens is a count that even the most frugal tokenizer exceeds on natural text.
func fewestTokens(messages []Message) int {
	const perWideRune, perWord, lettersPerToken = 0.36, 0.9, 12
	count := 0.0
	for _, message := range messages {
		letters := 0
		for _, r := range message.Text() {
			switch {
			case !isAlphanumeric(r):
				letters = 0
			case r >= firstWideRune:
				letters, count = 0, count+perWideRune
			default:
				if letters%lettersPerToken == 0 {
					count += perWord
				}
				letters++
			}
		}
	}
	return int(count)
}

// ContextError says that a prompt did not fit, so that the caller can split its input and try again.
type ContextError struct {
	*diag.Diagnostic
	// Limit is how many tokens the server takes, and Needed how many it counted. Each is 0 when it did not tell.
	Limit, Needed int
}

func (e *ContextError) Unwrap() error { return e.Diagnostic }

// promptCount is the server's account of a call.
type promptCount struct {
	read, cached, written int
	ollama                bool
	// window is the context size that the server named right after the call, or 0.
	window int
}

const (
	// smallestCut is the least that a server keeps of a prompt that it shortens.
	smallestCut = 200
	// slack is how far the count of a shortened prompt may lie from the size that it was cut to.
	slack = 8
)

func (c promptCount) cutError(target Target, request Request) error {
	estimate, turns := 0, 0
	for _, message := range request.Messages {
		estimate += EstimateTokens(message.Text())
		if message.Role != systemRole {
			turns++
		}
	}
	switch {
	case c.wasCut(target, request.Messages, estimate):
		limit := c.window
		if limit == 0 && turns == 1 { // with more turns, whole ones may have gone, which leaves any count
			limit = c.read
		}
		return &ContextError{Diagnostic: promptCut.New(target.Label(), c.read, max(estimate, c.read+1)), Limit: limit}
	case c.window > 0 && c.read+c.written > c.window:
		return &ContextError{Diagnostic: contextOverrun.New(target.Label(), c.read, c.written, c.window), Limit: c.window}
	}
	return nil
}

// wasCut asks for more proof the less the count looks like a cut, since an estimate can be far off,
// and some servers leave out the tokens that they had cached without saying so.
func (c promptCount) wasCut(target Target, messages []Message, estimate int) bool {
	const smallestOddCut = 1000
	if c.read == 0 || c.read < smallestCut && !c.ollama || len(messages) == 0 {
		return false
	}
	distance, tooFew := distanceToWindow(c.read, target.ContextTokens), c.read < fewestTokens(messages)
	switch {
	case c.window > 0:
		halved := max(c.read-c.window/2, c.window/2-c.read) <= slack && estimate >= c.window
		return c.read >= c.window-slack || halved || tooFew && estimate >= c.window
	case c.ollama && distance <= 1:
		return c.read < estimate || c.read == target.ContextTokens
	case c.ollama:
		return tooFew && estimate >= smallestCut
	case distance <= slack && c.cached <= c.read:
		return tooFew
	}
	return c.read >= smallestOddCut && c.read+c.cached < fewestTokens(messages[len(messages)-1:])
}

// distanceToWindow is how far a count lies from a usual context size, the known one, or half of either.
func distanceToWindow(count, known int) int {
	const smallestWindow = 2048 // no server defaults to less, and short prompts land on smaller powers of two by chance
	distance := min(max(count-known, known-count), max(count-known/2, known/2-count))
	for window := smallestWindow; window <= 1<<20; window *= 2 {
		distance = min(distance, max(count-window, window-count))
	}
	return distance
}
