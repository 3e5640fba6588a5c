package model

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Say makes a message of one text.
func Say(role, text string) Message { return Message{Role: role, Parts: []Part{{Text: text}}} }

// Answering makes the message that gives a tool call its result.
func Answering(call ToolCall, result string) Message {
	return Message{Role: "tool", Parts: []Part{{Result: &ToolResult{CallID: call.ID, Text: result}}}}
}

// Text joins the message's texts and tool results.
func (m Message) Text() string {
	var text strings.Builder
	for _, part := range m.Parts {
		text.WriteString(part.Text)
		if part.Result != nil {
			text.WriteString(part.Result.Text)
		}
	}
	return text.String()
}

// Calls lists the tools that the message asks for.
func (m Message) Calls() (calls []ToolCall) {
	for _, part := range m.Parts {
		if part.Call != nil {
			calls = append(calls, *part.Call)
		}
	}
	return calls
}

// Followed returns the message with one more paragraph at its end.
func (m Message) Followed(text string) Message {
	m.Parts = append(slices.Clip(m.Parts), Part{Text: "\n\n" + text})
	return m
}

// stateFor is empty for any model but the one that sent it, since another would refuse its signatures.
func (m Message) stateFor(target Target) State {
	for _, part := range m.Parts {
		if part.State != nil && part.State.Model == target.Key() {
			return *part.State
		}
	}
	return State{}
}

// Flat is the message as it is shown and stored.
func (m Message) Flat() FlatMessage {
	flat := FlatMessage{Role: m.Role, Content: m.Text(), ToolCalls: m.Calls()}
	for _, part := range m.Parts {
		switch {
		case part.Result != nil:
			flat.ToolCallID = part.Result.CallID
		case part.Image != nil:
			flat.Images = append(flat.Images, FlatImage{Name: part.Image.Name, SHA256: part.Image.hash()})
		}
	}
	return flat
}

func (i *Image) hash() string {
	if i.Original != "" {
		return i.Original
	}
	return fmt.Sprintf("%x", sha256.Sum256(i.Data))
}

// Flatten is Flat for each message.
func Flatten(messages []Message) []FlatMessage {
	flat := make([]FlatMessage, len(messages))
	for i, message := range messages {
		flat[i] = message.Flat()
	}
	return flat
}

// Replying makes a model's message of its text and its calls.
func Replying(text string, calls []ToolCall) Message {
	message := Say("assistant", text)
	for _, call := range calls {
		message.Parts = append(message.Parts, Part{Call: &call})
	}
	return message
}
