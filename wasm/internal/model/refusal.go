package model

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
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
	// code is the server's own number for the error, or 0.
	code int
	// message is safe to show.
	message string
	// clues is the message with the error's type, code and parameter, in lower case. It is never shown.
	clues      string
	detail     gjson.Result
	retryAfter time.Duration
}

func newRefusal(e Endpoint, status int, body string) *refusal {
	r := &refusal{status: status, meant: status}
	body = inlineData().ReplaceAllString(body, ";base64,…")
	message := body
	if isJSON(body) {
		root := gjson.Parse(body)
		r.detail = firstOf(root, "error", "0.error", "choices.0.error", "@this")
		message = cmp.Or(r.detail.Str, firstOf(r.detail, "message", "msg", "detail", "base_resp.status_msg").String(), body)
		if upstream := r.detail.Get("metadata.raw").Str; upstream != "" { // OpenRouter
			message += ": " + upstream
		}
		r.code = int(firstOf(r.detail, "code", "base_resp.status_code").Int())
		if status == http.StatusOK && r.code >= 400 && r.code < 600 {
			r.meant = r.code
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
	return r.is(402) || r.says("insufficient_quota", "insufficient balance", "credit balance", "balance is insufficient", "余额不足")
}

func (r *refusal) wrongKey() bool {
	return r.is(401) || r.is(200, 400, 403) && r.says("api key", "api_key", "apikey", "unauthorized", "authentication") ||
		r.is(403) && r.says("key", "token", "credential", "密钥", "令牌")
}

func (r *refusal) wrongRegion() bool {
	return r.is(451) || r.is(200, 400, 403) && r.says("country", "territory", "your region", "unsupported region", "unsupported_region", "location is not supported", "所在地区", "所在的地区")
}

// refusedField returns the field of the user's that the refusal is about, or "".
func (r *refusal) refusedField(user Fields) string {
	overflow := r.overflow()
	words := strings.FieldsFunc(r.clues, func(r rune) bool { return r != '_' && (r > unicode.MaxASCII || !isAlphanumeric(r)) })
	for _, name := range slices.Sorted(maps.Keys(user)) {
		isLimit := name == maxTokens || name == maxCompletionTokens
		switch {
		case !r.aboutTheRequest() || gjson.ParseBytes(user[name]).Type == gjson.Null:
		case overflow == nil && slices.Contains(words, strings.ToLower(name)), overflow != nil && isLimit && overflow.onlyTheAnswer():
			return name
		}
	}
	return ""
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

func (r *refusal) explain(target Target) error {
	server, said := target.Label(), r.summary()
	switch field, overflow := r.refusedField(target.Fields), r.overflow(); {
	case field != "":
		return fieldRefused.New(server, field, said)
	case overflow != nil:
		return overflow.worded(target.Model, said)
	case r.wrongRegion():
		return wrongRegion.New(server, said)
	case r.outOfCredit():
		return noCredit.New(server, said)
	case (r.wrongKey() || r.is(403)) && target.key() == "":
		return missingKey.New(server, said)
	case r.wrongKey():
		return wrongKey.New(server, said)
	case r.is(403):
		return forbidden.New(server, said)
	case r.is(429) && r.retryAfter > 0:
		return rateLimited.New(server, askedToWait.New(said, seconds(r.retryAfter)))
	case r.is(429):
		return rateLimited.New(server, said)
	case r.lacksTools():
		return noTools.New(target.Model, said)
	case r.meant/100 == 3:
		return wrongAddress.New(target.Address(), notFollowed.New(said))
	case r.is(404, 405) || r.says("unexpected endpoint"):
		return wrongAddress.New(target.Address(), said)
	case r.is(400, 422) && len(target.Fields) > 0: // Ollama refuses reasoning_effort without naming it
		return refusedWithFields.New(server, said, slices.Sorted(maps.Keys(target.Fields)))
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
		available = diag.Words("none listed", "未列出任何模型")
	case len(names) > mostNames:
		available = slices.Concat(names[:mostNames], []string{fmt.Sprintf("… (+%d)", len(names)-mostNames)})
	}
	return unknownModel.New(t.Label(), t.Model, cause, available)
}
