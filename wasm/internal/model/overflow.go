package model

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

// The wordings are in the tests, server by server.
var (
	overflowPhrases = []string{
		"context length", "context_length", "context size", "context_size", "context window", "input token count", "maximum model length",
		"range of input length", "token limit", "max_prompt_tokens", "max_seq_len", "maximum prompt length", "reduce the length of the messages",
	}
	overflowSentence = textutil.Pattern(`\b(?:prompt|inputs?|messages)\b[^.]{0,40}(?:too long|too many tokens|longer than|exceed[^.]{0,40}(?:length|tokens))` +
		`|\b(?:prompt|input|total) (?:tokens|length)[^.]{0,40}exceed|too many (?:input |prompt )?tokens` +
		`|(?:prompt|输入|上下文|提示词|消息)[^，。]{0,12}(?:超长|过长|太长|超[过出][^，。]{0,12}(?:长度|token)|长度超)`)
	// statedLimit lets only linking words stand before the number: after "exceeded" may come an error's code.
	statedLimit = textutil.Pattern(`(?:context (?:length|size|window)|model length|max(?:imum)? (?:prompt|input) length|tokens allowed|token limit|n_ctx|max_prompt_tokens|max_seq_len|tokens >|be \[1,)` +
		`(?:[ :=("]|is|of|only|limit)*(\d[\d,]*)`)
	statedPrompt = textutil.Pattern(`(\d+) (?:in the messages|of text input|input tokens)`)
	statedNeed   = textutil.Pattern(`(?:resulted in|requested|request has|request contains|request \(|too long:|count \(|input tokens \(|the first|contains at least|n_keep)\D{0,8}(\d[\d,]*)`)
)

// overflow recognises a prompt that is too long.
func (r *refusal) overflow() *ContextError {
	const zhipuTooLong = 1261
	worded := r.says(overflowPhrases...) ||
		r.aboutTheRequest() && !r.says("quota", "rate limit", "per min") && (r.code == zhipuTooLong || overflowSentence().MatchString(r.clues))
	if !r.is(413) && (r.is(429) || !worded) {
		return nil
	}
	return &ContextError{
		Limit:  cmp.Or(int(r.detail.Get("n_ctx").Int()), r.number(statedLimit())),
		Needed: cmp.Or(int(r.detail.Get("n_prompt_tokens").Int()), r.number(statedPrompt()), r.number(statedNeed())),
	}
}

// number is the pattern's smallest figure that is not the error's code, or 0.
func (r *refusal) number(pattern *regexp.Regexp) (found int) {
	for _, match := range pattern.FindAllStringSubmatch(r.clues, -1) {
		// Too many digits is as good as none.
		if n, err := strconv.Atoi(strings.ReplaceAll(match[1], ",", "")); err == nil && n != r.code && (found == 0 || n < found) {
			found = n
		}
	}
	return found
}

// onlyTheAnswer reports that the prompt fits, and only the room asked for the answer does not.
func (e *ContextError) onlyTheAnswer() bool { return e.Needed > 0 && e.Needed < e.Limit }

func (e *ContextError) worded(model, said string) *ContextError {
	e.Diagnostic = contextTooLong.New(model, said)
	if e.Limit > 0 && e.Needed > 0 {
		e.Diagnostic = contextTooLong.New(model, tokensOverLimit.New(e.Needed, e.Limit))
	}
	return e
}
