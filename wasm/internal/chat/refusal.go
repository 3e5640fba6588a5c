package chat

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
)

// refusal is a server's own report of a failure, under any status.
type refusal struct {
	status int
	// meant is the status that an error under 200 names in its body, else the status itself.
	meant int
	// message is safe to show.
	message string
	// clues is the message with the error's type, code and parameter, in lower case. It is never shown.
	clues      string
	detail     gjson.Result
	retryAfter time.Duration
}

func newRefusal(e Endpoint, status int, body string) *refusal {
	r := &refusal{status: status, meant: status}
	message := body
	if isJSON(body) {
		root := gjson.Parse(body)
		r.detail = firstOf(root, "error", "0.error", "choices.0.error", "@this")
		message = cmp.Or(r.detail.Str, firstOf(r.detail, "message", "msg", "detail", "base_resp.status_msg").String(), body)
		if upstream := r.detail.Get("metadata.raw").Str; upstream != "" { // OpenRouter
			message += ": " + upstream
		}
		if code := int(r.detail.Get("code").Int()); status == http.StatusOK && code >= 400 && code < 600 {
			r.meant = code
		}
	} else if strings.HasPrefix(strings.TrimSpace(body), "<") {
		message = pageText(body) + " (HTML)"
	}
	r.clues = strings.ToLower(message + " " + r.detail.Get("[type,code,param]").Raw)
	r.message = excerpt(e.redact(message))
	return r
}

// pageText is an error page's title, or else its words.
func pageText(page string) string {
	_, title, _ := strings.Cut(page, "<title>")
	if title, _, _ = strings.Cut(title, "<"); strings.TrimSpace(title) != "" {
		return title
	}
	var words []string
	for piece := range strings.SplitSeq(page, "<") {
		tag, text, _ := strings.Cut(piece, ">")
		if tag = strings.ToLower(tag); !strings.HasPrefix(tag, "script") && !strings.HasPrefix(tag, "style") {
			words = append(words, text)
		}
	}
	return strings.Join(words, " ")
}

func firstOf(value gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := value.Get(path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
}

func excerpt(text string) string {
	const longest = 500
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if len(text) > longest {
		text = text[:longest] + "…"
	}
	return strings.ToValidUTF8(text, "")
}

func (r *refusal) Error() string { return r.summary() }

func (r *refusal) summary() string {
	if r.meant == http.StatusOK {
		return r.message
	}
	return fmt.Sprintf("HTTP %d: %s", r.meant, cmp.Or(r.message, http.StatusText(r.meant)))
}

func (r *refusal) says(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(r.clues, phrase) })
}

func (r *refusal) is(statuses ...int) bool { return slices.Contains(statuses, r.meant) }

// aboutTheRequest includes 500, which llama.cpp and many gateways give for a bad parameter.
func (r *refusal) aboutTheRequest() bool { return r.is(200, 400, 422, 500) }

func (r *refusal) loading() bool { return r.is(503) && r.says("loading model", "model is loading") }

func (r *refusal) outOfCredit() bool {
	return r.is(402) || r.says("insufficient_quota", "insufficient balance", "credit balance", "余额不足")
}

func (r *refusal) wrongKey() bool {
	return r.is(401, 403) || r.is(200, 400) && r.says("api key", "api_key", "apikey", "unauthorized", "authentication")
}

func (r *refusal) unknownModel() bool {
	return !r.is(401, 429) && !r.lacksTools() && (r.says("deploymentnotfound", "模型不存在", "无可用渠道") || r.says("model") &&
		r.says("not found", "not_found", "not exist", "invalid model", "not a valid model", "unknown model", "no models loaded"))
}

func (r *refusal) lacksTools() bool {
	return r.says("not support tools", "support tool use", "--enable-auto-tool-choice", "requires --jinja", "not support function call")
}

func (r *refusal) transient() bool {
	lasting := r.outOfCredit() || r.unknownModel() || r.lacksTools() || r.overflow() != nil
	return !lasting && (r.is(408, 409, 429) || r.meant >= 500)
}

// overflow recognises a prompt that is too long. The wordings are in the tests, server by server.
func (r *refusal) overflow() *ContextError {
	tooLong := r.is(413) || !r.is(429) && r.says("context length", "context_length", "context size", "context_size", "context window",
		"prompt is too long", "prompt too long", "input is too long", "input token count", "maximum model length", "range of input length", "token limit")
	if !tooLong {
		return nil
	}
	limit := r.number(`(?:context (?:length|size|window)|model length|tokens allowed|token limit|n_ctx|tokens >|be \[1,)\D{0,16}(\d[\d,]*)`)
	needed := r.number(`(?:resulted in|requested|request has|request \(|too long:|count \(|the first|contains at least|n_keep)\D{0,8}(\d[\d,]*)`)
	return &ContextError{
		Limit:  cmp.Or(int(r.detail.Get("n_ctx").Int()), limit),
		Needed: cmp.Or(int(r.detail.Get("n_prompt_tokens").Int()), r.number(`(\d+) (?:in the messages|of text input|input tokens)`), needed),
	}
}

func (r *refusal) number(pattern string) int {
	match := regexp.MustCompile(pattern).FindStringSubmatch(r.clues)
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(strings.ReplaceAll(match[1], ",", "")) // too many digits is as good as none
	return n
}

func (r *refusal) explain(target Target) error {
	server, said := target.Label(), r.summary()
	if overflow := r.overflow(); overflow != nil {
		overflow.Diagnostic = contextTooLong.New(target.Model, said)
		if overflow.Limit > 0 && overflow.Needed > 0 {
			overflow.Diagnostic = contextTooLong.New(target.Model, tokensOverLimit.New(overflow.Needed, overflow.Limit))
		}
		return overflow
	}
	switch {
	case r.outOfCredit():
		return noCredit.New(server, said)
	case r.wrongKey() && target.key() == "":
		return missingKey.New(server, said)
	case r.wrongKey():
		return wrongKey.New(server, said)
	case r.is(429) && r.retryAfter > 0:
		return rateLimited.New(server, askedToWait.New(said, seconds(r.retryAfter)))
	case r.is(429):
		return rateLimited.New(server, said)
	case r.lacksTools():
		return noTools.New(target.Model, said)
	case r.is(404, 405) || r.meant/100 == 3 || r.says("unexpected endpoint"):
		return wrongAddress.New(target.Address(), said)
	case r.meant/100 == 4:
		return requestRefused.New(server, said)
	}
	return serverFailed.New(server, said)
}

// NotAmong is the error for a model that its server does not have.
func (t Target) NotAmong(models []Model, cause any) *diag.Diagnostic {
	const mostNames = 20
	names := make([]string, len(models))
	for i, model := range models {
		names[i] = model.Name
	}
	if nearest := diag.Nearest(t.Model, names); nearest != "" {
		names = append([]string{nearest}, slices.DeleteFunc(names, func(name string) bool { return name == nearest })...)
	}
	var available any = names
	switch {
	case len(names) == 0:
		available = diag.Text{En: "none listed", Zh: "未列出任何模型"}
	case len(names) > mostNames:
		available = slices.Concat(names[:mostNames], []string{fmt.Sprintf("… (+%d)", len(names)-mostNames)})
	}
	return unknownModel.New(t.Label(), t.Model, cause, available)
}
