package agent

import (
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/model"
)

// Example is an earlier turn that shows the model what is wanted.
type Example struct{ Input, Answer string }

// Open begins a transcript, and describes the agent's Format in it.
func (a Agent) Open(system string, examples []Example, prompt string) (transcript Transcript) {
	question := model.Say("user", prompt)
	switch {
	case a.Format == nil:
	case len(examples) > 0: // the last turn must look like theirs
		system = strings.TrimSpace(system + "\n\n" + a.Format.Instruction())
	default:
		question = question.Followed(a.Format.Instruction())
	}
	if system != "" {
		transcript = Transcript{model.Say("system", system)}
	}
	for _, example := range examples {
		transcript = transcript.With(model.Say("user", example.Input), model.Say("assistant", example.Answer))
	}
	return transcript.With(question)
}

// With returns the transcript with more messages.
func (t Transcript) With(messages ...model.Message) Transcript {
	return append(slices.Clip(t), messages...)
}

// Adding returns the transcript with the words at its end, as part of the user's last message if it ends in one.
func (t Transcript) Adding(words string) Transcript {
	last := len(t) - 1
	if t[last].Role != "user" {
		return t.With(model.Say("user", words))
	}
	return t[:last].With(t[last].Followed(words))
}

// CalledTools is true when starting over could repeat something that was done.
func (t Transcript) CalledTools() bool {
	return slices.ContainsFunc(t, func(m model.Message) bool { return m.Calls() != nil })
}

// answered keeps the reply's provider state only beside tool calls, where servers ask for it. Elsewhere it would fill the context.
func (t Transcript) answered(reply model.Message) Transcript {
	if !t.CalledTools() {
		reply = model.Say("assistant", textOf(reply))
	}
	return t.With(reply)
}
