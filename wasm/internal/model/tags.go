package model

import (
	"slices"
	"strings"
)

// tagPair is one way to mark a stretch of a reply, in lower case.
type tagPair struct{ opener, closer string }

const (
	harmonyTurn, harmonyEnd       = "<|start|>assistant", "<|end|>"
	harmonyAnalysis, harmonyFinal = "<|channel|>analysis<|message|>", "<|channel|>final<|message|>"
)

// reasoningTags has no opener where only the end of the reasoning is marked.
var reasoningTags = []tagPair{
	{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<thought>", "</thought>"}, {"<thoughts>", "</thoughts>"},
	{"<reasoning>", "</reasoning>"}, {"<reason>", "</reason>"}, {"<seed:think>", "</seed:think>"}, {"<mm:think>", "</mm:think>"},
	{"[think]", "[/think]"}, {"◁think▷", "◁/think▷"}, {"<|think|>", "<|/think|>"},
	{"<|begin_of_thought|>", "<|end_of_thought|>"}, {"<|start_thinking|>", "<|end_thinking|>"}, {"<|channel>thought", "<channel|>"},
	{harmonyAnalysis, harmonyEnd}, {harmonyTurn + harmonyAnalysis, harmonyEnd}, {"", harmonyFinal},
	{harmonyTurn + "<|channel|>commentary<|message|>", harmonyEnd},
	{"", "assistantfinal"}, // the same, from a server that leaves special tokens out
}

// answerTags go around the answer that follows the reasoning.
var answerTags = []tagPair{
	{"<answer>", "</answer>"}, {"<|begin_of_solution|>", "<|end_of_solution|>"}, {"<|start_response|>", "<|end_response|>"},
	{harmonyTurn, ""}, {harmonyFinal, ""}, {"<|channel|>final <|constrain|>json<|message|>", ""}, {"", "<|return|>"}, {"", harmonyEnd},
}

// tagStarts are the characters that a tag begins with.
const tagStarts = "<[◁"

// lowerASCII folds the case of tags and keeps every offset.
func lowerASCII(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c - 'A' + 'a'
		}
	}
	return string(folded)
}

// nextTag finds the first tag, or the start of one at the text's end. With neither, at is the text's length.
func nextTag(text string) (at, length int, unfinished bool) {
	for i, r := range text {
		if strings.ContainsRune(tagStarts, r) {
			if length, unfinished = leadingTag(text[i:]); length > 0 || unfinished {
				return i, length, unfinished
			}
		}
	}
	return len(text), 0, false
}

// leadingTag returns the length of the tag that text begins with, or else whether more text may complete one.
func leadingTag(text string) (length int, unfinished bool) {
	const longestTag = 64
	text = lowerASCII(text[:min(len(text), longestTag)])
	for _, pairs := range [][]tagPair{reasoningTags, answerTags} {
		for _, pair := range pairs {
			for _, tag := range []string{pair.opener, pair.closer} {
				if strings.HasPrefix(text, tag) {
					length = max(length, len(tag))
				} else if strings.HasPrefix(tag, text) {
					unfinished = true
				}
			}
		}
	}
	return length, unfinished
}

// openingPair returns the pair whose opener the folded text begins with.
func openingPair(folded string) (tagPair, bool) {
	i := slices.IndexFunc(reasoningTags, func(pair tagPair) bool { return pair.opener != "" && strings.HasPrefix(folded, pair.opener) })
	if i < 0 {
		return tagPair{}, false
	}
	return reasoningTags[i], true
}

// offsetsOf lists where a tag stands. A text with more than a few is about the tag, and the rest would tell nothing new.
func offsetsOf(folded, tag string) (offsets []int) {
	const most = 64
	for from := 0; tag != "" && len(offsets) < most; {
		i := strings.Index(folded[from:], tag)
		if i < 0 {
			break
		}
		offsets, from = append(offsets, from+i), from+i+len(tag)
	}
	return offsets
}
