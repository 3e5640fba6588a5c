package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

// freeWords is the member of the arguments that holds what follows no flag, under the name that ownName gives it.
const freeWords = "words"

var (
	errNoSkill     = diag.Define(diag.Error, "mcp.no-skill", "Give skill, which is an id from list_skills.", "请提供 skill，即 list_skills 返回的 id。")
	errDisabled    = diag.Define(diag.Error, "mcp.disabled", "The user has turned /{skill} off in Copilot's Studio.", "用户已在 Copilot 的工作台中停用 /{skill}。")
	errNoNote      = diag.Define(diag.Error, "mcp.write-needs-note", "write needs note, the note or block to write in.", "write 需要 note，即要写入的文档或块。")
	errNestedValue = diag.Define(diag.Error, "mcp.nested-value", "The value of {name} in arguments must be text, a number or a boolean.", "arguments 中 {name} 的值必须是文本、数字或布尔值。")
)

var runTool = &sdk.Tool{
	Name: "run_skill", Title: "Run a SiYuan skill",
	Description: "Run one of the user's SiYuan skills on text, on a note, or on many notes, and get its answer as Markdown with its data and sources. " +
		"Nothing is written to a note unless the user agrees. Pass on each notice to the user.",
	InputSchema: &jsonschema.Schema{
		Type: "object", AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
		PropertyOrder: []string{"skill", "text", "note", "arguments", "write", "thread", "reply"},
		Properties: map[string]*jsonschema.Schema{
			"skill": {Type: "string", Description: "The id from list_skills. Needed unless thread is given."},
			"text":  {Type: "string", Description: "Markdown to work on."},
			"note": {Type: "string", Description: "The note or block to run in: its id, a siyuan:// link, or a path of titles such as /Notebook/Folder/Title. " +
				"Its text is the input unless text is given."},
			"arguments": {
				AnyOf: []*jsonschema.Schema{{Type: "string"}, {Type: "object"}, {Type: "null"}},
				Description: `What a user types after the command, as in "--name value free words", or the same as {"name": "value", "words": "free words"}. ` +
					`Free words are a question or an instruction. Beside its own parameters, any skill takes one of these to read many notes: ` +
					`--from-daily PERIOD (such as "this week"), --from-folder PATH, --from-tag TAG, --from-search WORDS, --from-sql QUERY, --from-view DATABASE. ` +
					`--in-place and --beside change where write puts the result.`,
			},
			"write":  {Type: "boolean", Description: "Offer to put the result in note. The user is shown the change, and decides."},
			"thread": {Type: "string", Description: "The thread of an earlier result, to go on from. Give only reply and write with it."},
			"reply":  {Type: "string", Description: "The user's reply to the skill's question, or a follow-up such as \"shorter\"."},
		},
	},
}

// order is the arguments of run_skill. None of them is consent, since a model writes them.
type order struct {
	Skill     string          `json:"skill"`
	Text      string          `json:"text,omitempty"`
	Note      string          `json:"note,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Write     bool            `json:"write,omitempty"`
	Thread    string          `json:"thread,omitempty"`
	Reply     string          `json:"reply,omitempty"`
}

// answer holds all that the text does, since some clients show their model only one of the two.
type answer struct {
	Markdown string       `json:"markdown"`
	Data     any          `json:"data,omitempty" jsonschema:"the checked JSON of a skill that has an output schema"`
	Sources  []run.Source `json:"sources,omitempty"`
	Tags     []string     `json:"tags,omitempty"`
	Partial  bool         `json:"proseNotRead,omitempty" jsonschema:"no model is set up, so the result has only the items that the text marks"`
	Written  bool         `json:"written" jsonschema:"whether the result was put in the note"`
	Undo     string       `json:"undo,omitempty" jsonschema:"the command that takes back all that this run wrote"`
	Waiting  bool         `json:"waitingForReply,omitempty" jsonschema:"the Markdown is a question for the user"`
	Thread   string       `json:"thread" jsonschema:"for a reply or a follow-up"`
	Notices  []string     `json:"notices,omitempty"`
}

func (s *server) runSkill(ctx context.Context, request *sdk.CallToolRequest, given order) (*sdk.CallToolResult, *answer, error) {
	// The SDK's own reading rounds long numbers.
	arguments := gjson.GetBytes(request.Params.Arguments, "arguments")
	// Some models fill in every member, and those that they do not need with nothing.
	if given.Arguments = nil; strings.TrimSpace(arguments.Str) != "" || len(arguments.Map()) > 0 {
		given.Arguments = json.RawMessage(arguments.Raw)
	}
	done, err := s.calls.attend(ctx, request, func(ctx context.Context, user *User) ending {
		outcome, thread, err := s.take(ctx, given, user)
		return end(outcome, thread, user.told(), err)
	})
	return done.result, done.answer, err
}

func (s *server) take(ctx context.Context, given order, user *User) (outcome Outcome, thread string, err error) {
	given, earlier, err := s.threads.resume(given)
	switch {
	case err != nil:
		return outcome, "", err
	case strings.TrimSpace(given.Skill) == "":
		return outcome, "", errNoSkill.New()
	case given.Write && given.Note == "":
		return outcome, "", errNoNote.New()
	}
	library, err := s.host.Open(ctx, true)
	if err != nil {
		return outcome, "", err
	}
	user.Tell("%s", library.Notices.Report())
	found, err := library.find(ctx, given.Skill)
	if err != nil {
		return outcome, "", err
	}
	request, err := requestFor(found, given.Arguments)
	if err != nil {
		return outcome, "", err
	}
	if err := user.admitEncrypted(ctx, library, found.ID); err != nil {
		return outcome, "", err
	}
	library.Confirm, library.MayShare, library.Tools.Consent, library.Tools.AskUser = user.Confirm, user.MayShare, user.Consent, user.AskUser
	request.Refinements = earlier
	outcome, err = s.host.Run(ctx, library.Runner, Turn{Request: request, Text: given.Text, Note: given.Note, Write: given.Write}, user)
	// One may have been unlocked meanwhile.
	if refusal := user.admitEncrypted(ctx, library, found.ID); refusal != nil {
		user.forget()
		return Outcome{Written: outcome.Written, Undo: outcome.Undo}, "", refusal
	}
	if outcome.Result != nil {
		thread = s.threads.keep(given, outcome.Turns)
	}
	return outcome, thread, err
}

func (l Library) find(ctx context.Context, command string) (*skill.Skill, error) {
	found, err := l.Places.Find(ctx, command, nil)
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(l.Disabled, found.ID):
		return nil, errDisabled.New(found.ID)
	case found.Diagnostics.Err() != nil:
		return nil, found.Diagnostics
	}
	return found, nil
}

func hasParam(of skill.Summary, name string) bool {
	return slices.ContainsFunc(of.Params, func(param skill.Param) bool { return param.Name == name })
}

func requestFor(found *skill.Skill, arguments json.RawMessage) (run.Request, error) {
	request := run.Request{Skill: found.ID, Location: &found.Location, Literal: true, Values: map[string]string{}}
	given := gjson.ParseBytes(arguments)
	if given.Type == gjson.String {
		if !isEncodedObject(found, given.Str) {
			request.Args = given.Str
			return request, nil
		}
		given = gjson.Parse(given.Str)
	}
	values := given.Map()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch value := values[name]; {
		case value.Type == gjson.JSON:
			return request, errNestedValue.New(name)
		case value.Type == gjson.Null:
		case name == ownName(found.Summary, freeWords):
			request.Args = value.String()
		default:
			request.Values[strings.TrimPrefix(name, "--")] = value.String()
		}
	}
	return request, nil
}

// isEncodedObject spots an object that a client has sent as a string. JSON with other names is the user's text.
func isEncodedObject(found *skill.Skill, text string) bool {
	object := gjson.Parse(text)
	if !gjson.Valid(text) || !object.IsObject() {
		return false
	}
	for name := range object.Map() {
		if name != ownName(found.Summary, freeWords) && !found.Takes(name) {
			return false
		}
	}
	return true
}

// ending is the reply to one request.
type ending struct {
	result *sdk.CallToolResult
	answer *answer
}

func end(outcome Outcome, thread string, notices []string, failure error) ending {
	result := &sdk.CallToolResult{IsError: failure != nil}
	add := func(text string) {
		if text != "" {
			result.Content = append(result.Content, &sdk.TextContent{Text: text})
		}
	}
	if failure != nil {
		add(explain(failure))
	}
	add(outcome.Markdown)
	whole := &answer{Markdown: outcome.Markdown, Written: outcome.Written, Undo: outcome.Undo, Thread: thread, Notices: notices}
	if got := outcome.Result; got != nil {
		whole.Sources, whole.Tags, whole.Waiting = got.Sources, got.Tags, got.Dialogue
		whole.Partial = got.WithoutModel
		if got.Data != nil {
			whole.Data = got.Data
		}
		if got.Dialogue {
			whole.Notices = append(whole.Notices, "The skill waits for the user's reply, and nothing was written. Show them its words, then call run_skill with thread and their reply.")
		}
	}
	add(whole.remarks())
	return ending{result, whole}
}

// remarks is all but the Markdown, as text.
func (a *answer) remarks() string {
	var lines []string
	if a.Data != nil {
		lines = append(lines, "Data: "+textutil.JSON(a.Data))
	}
	if a.Tags != nil {
		lines = append(lines, "Tags: "+strings.Join(a.Tags, ", "))
	}
	for _, source := range a.Sources {
		role := "Also read"
		if source.Cited {
			role = "Source"
		}
		lines = append(lines, fmt.Sprintf("%s [%d]: %s %s siyuan://blocks/%s", role, source.Number, textutil.OneLine(source.Title), source.Date, source.ID))
	}
	lines = append(lines, a.Notices...)
	if a.Undo != "" {
		lines = append(lines, "To take the writes back: "+a.Undo)
	}
	if a.Thread != "" {
		lines = append(lines, "thread: "+a.Thread)
	}
	return strings.Join(lines, "\n")
}
