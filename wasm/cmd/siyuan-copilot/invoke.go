package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/note"

	"github.com/spf13/cobra"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
	"siyuan-copilot/wasm/internal/toolbox"
	"siyuan-copilot/wasm/internal/workspace"
)

const (
	defaultInvokeMillis = 15_000
	maxInvocationBytes  = 4 << 20
	// A shorter token would be found in ordinary words, and hiding it would garble them.
	shortestHiddenToken = 6
)

var (
	errInvocation = diag.Define(diag.Error, "invoke.bad-request",
		"The request cannot be read: {cause}", "无法读取请求：{cause}").
		WithFix(`Send one JSON object: {"action": "…", "params": {…}}.`, `请发送一个 JSON 对象：{"action": "…", "params": {…}}。`)
	errUnknownAction = diag.Define(diag.Error, "invoke.unknown-action",
		"There is no action {name}. The actions are: {names}.", "没有 {name} 这个 action。可用的有：{names}。")
	errUnconfirmed = diag.Define(diag.Error, "invoke.unconfirmed",
		"{action} has side effects, and needs params.confirmed set to true.", "{action} 有副作用，需要把 params.confirmed 设为 true。").
		WithFix("Set it only after the user has agreed.", "请仅在用户同意后设置。")
	errSQLUnconfirmed = diag.Define(diag.Error, "invoke.sql-unconfirmed",
		"SQL that writes needs both params.allowWrite and params.confirmed set to true.", "写 SQL 需要把 params.allowWrite 和 params.confirmed 都设为 true。").
		WithFix("Set them only after the user has agreed.", "请仅在用户同意后设置。")
	errInvokeTimeout = diag.Define(diag.Error, "invoke.timeout",
		"SiYuan did not answer within {millis} ms.", "思源在 {millis} 毫秒内没有响应。").WithFix("SIYUAN_TIMEOUT_MS sets this limit.", "可用 SIYUAN_TIMEOUT_MS 调整此时限。")
	warnTokenHidden = diag.Define(diag.Warning, "invoke.token-hidden",
		"The API token occurs in the result, and is shown as [token].", "结果中出现了 API token，已显示为 [token]。")
)

type invocation struct {
	Action string          `json:"action"`
	Params json.RawMessage `json:"params"`
}

func invokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "invoke [JSON|-]",
		Short: `Do one action in SiYuan: {"action","params"} in, a result envelope out`,
		Long: "Do one action in SiYuan, and print {ok, action, summary, text, data, warnings, meta}.\n\n" +
			"A write needs params.confirmed, and SQL that writes also params.allowWrite.\n" +
			"SIYUAN_BASE_URL (default " + defaultKernelURL + ") and SIYUAN_TOKEN name the SiYuan.\n\nActions:\n" + actionList(),
		Example: `  siyuan-copilot invoke '{"action":"fulltext_search","params":{"keyword":"budget"}}'`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			source := cmd.InOrStdin()
			if len(args) == 1 && args[0] != "-" {
				source = strings.NewReader(args[0])
			}
			start := time.Now()
			config, configErr := loadKernelConfig()
			request, err := readInvocation(source)
			var result tool.Result
			if err = cmp.Or(err, configErr); err == nil {
				result, err = request.do(cmd.Context(), config)
			}
			envelope := result.Envelope(request.Action)
			if err != nil {
				envelope = failureEnvelope(request.Action, err)
			}
			envelope.Meta["millis"] = time.Since(start).Milliseconds()
			fmt.Fprintln(cmd.OutOrStdout(), withoutToken(envelope, config.Token))
			if err != nil {
				return errReported
			}
			return nil
		},
	}
}

func actionList() string {
	var lines []string
	for _, action := range toolbox.Actions() {
		var names []string
		for _, param := range action.Params {
			if param.Optional {
				names = append(names, "["+param.Name+"]")
			} else {
				names = append(names, param.Name)
			}
		}
		lines = append(lines, strings.TrimRight(fmt.Sprintf("  %-18s %s", action.Name, strings.Join(names, " ")), " "))
	}
	return strings.Join(lines, "\n")
}

func readInvocation(source io.Reader) (request invocation, err error) {
	content, err := io.ReadAll(io.LimitReader(source, maxInvocationBytes+1))
	if err != nil {
		return request, err
	}
	if len(content) > maxInvocationBytes {
		return request, errInvocation.New(fmt.Sprintf("it is larger than %d MB", maxInvocationBytes>>20))
	}
	if err := decodeStrictly("the request", content, &request); err != nil {
		return request, errInvocation.New(err)
	}
	if request.Action == "" {
		return request, errInvocation.New(`it has no "action"`)
	}
	return request, nil
}

func (i invocation) do(ctx context.Context, config kernelConfig) (tool.Result, error) {
	var names []string
	for _, action := range toolbox.Actions() {
		names = append(names, action.Name)
	}
	if !slices.Contains(names, i.Action) {
		return tool.Result{}, errUnknownAction.New(i.Action, names)
	}
	action := toolbox.Actions()[slices.Index(names, i.Action)]
	args, err := action.Params.Parse(i.Params)
	if err == nil && action.Writes(args) {
		err = i.requireConsent()
	}
	if err != nil {
		return tool.Result{}, err
	}
	kernel, err := config.client()
	if err != nil {
		return tool.Result{}, err
	}
	millis := cmp.Or(config.TimeoutMs, defaultInvokeMillis)
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(millis)*time.Millisecond, errInvokeTimeout.New(millis))
	defer cancel()
	recorder := newRecorder(kernel, note.NewID(), i.Action)
	host := toolbox.Host{Kernel: kernel, Lock: lockFile, Wrote: func(entry workspace.JournalEntry) { recorder.add(ctx, entry) }}
	result, err := toolbox.Invoke(ctx, host,
		toolbox.Invocation{Action: action, Args: args, DefaultLimit: int(config.DefaultLimit), MaxLimit: int(config.MaxLimit)})
	if recorder.trouble != nil {
		result.Warnings = append(result.Warnings, recorder.trouble)
	}
	return result, err
}

// requireConsent is the one place where these flags count: the caller holds the token, so it could write anyway.
func (i invocation) requireConsent() error {
	flags, err := tool.ParseObject(i.Params)
	switch confirmed := flags["confirmed"] == true; {
	case i.Action == "sql_query" && (!confirmed || flags["allowWrite"] != true):
		return errSQLUnconfirmed.New()
	case !confirmed:
		return errUnconfirmed.New(i.Action)
	}
	return err
}

func failureEnvelope(action string, err error) tool.Envelope {
	first := diag.From(err)[0]
	envelope := tool.Result{Summary: first.Message, Text: tool.Explain(err)}.Envelope(action)
	envelope.OK, envelope.Meta["code"] = false, first.Code
	return envelope
}

func withoutToken(envelope tool.Envelope, token string) string {
	encoded := textutil.JSON(token)
	encoded = encoded[1 : len(encoded)-1]
	if len(token) < shortestHiddenToken || !strings.Contains(textutil.JSON(envelope), encoded) {
		return textutil.JSON(envelope)
	}
	envelope.Warnings = append(envelope.Warnings, warnTokenHidden.New().Message)
	return strings.ReplaceAll(textutil.JSON(envelope), encoded, "[token]")
}
