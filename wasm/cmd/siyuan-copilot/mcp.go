package main

import (
	"context"
	"fmt"
	"os/signal"
	"strings"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/mcp"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/tool"
)

const lookTimeout = 10 * time.Second

var warnNoSiYuan = diag.Define(diag.Warning, "mcp.no-siyuan",
	"SiYuan's skills, notes and models are left out. {cause}", "思源中的技能、笔记和模型不可用。{cause}").
	WithFix("Start SiYuan. If it is locked or at another address, set SIYUAN_TOKEN or SIYUAN_BASE_URL in the client's configuration.",
		"请启动思源。如果它设有锁屏密码或位于其他地址，请在客户端配置中设置 SIYUAN_TOKEN 或 SIYUAN_BASE_URL。")

func mcpCommand() *cobra.Command {
	var host mcpHost
	var chinese bool
	command := &cobra.Command{
		Use: "mcp", Short: "Serve the skills to Claude Code, Cursor and other MCP clients, on standard input and output", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			// A client that dies must not cut a write short.
			signal.Ignore(syscall.SIGPIPE)
			return mcp.Serve(command.Context(), &sdk.StdioTransport{}, host, mcp.Options{Version: version, Agreed: host.yes, Chinese: chinese})
		},
	}
	host.add(command)
	command.Flags().Lookup("skills").Usage = "folder of skills, in place of those in SiYuan"
	command.Flags().Lookup("base-url").Usage = "address of an OpenAI-compatible server (default: the models set up in SiYuan, else $OPENAI_BASE_URL)"
	command.Flags().Lookup("yes").Usage = "agree beforehand to every write, web request, remote model, attachment and unlocked notebook"
	command.Flags().BoolVar(&chinese, "chinese", false, "ask in Chinese, and give the skills' Chinese names and descriptions")
	return command
}

// mcpHost is passed by value, so that each request has a set-up of its own.
type mcpHost struct{ runnerFlags }

// Open goes on without SiYuan only where the user has named none, and then has none of its models.
func (h mcpHost) Open(ctx context.Context, toRun bool) (library mcp.Library, err error) {
	kernel, err := kernelFromEnvironment()
	named := kernel != nil
	if err == nil && !named {
		kernel, err = kernelConfig{}.client()
	}
	if err != nil {
		return library, err
	}
	look, stop := context.WithTimeoutCause(ctx, lookTimeout, fmt.Errorf("SiYuan did not answer at %s within %s", kernel.BaseURL, lookTimeout))
	defer stop()
	stored, err := readPluginSettings(look, kernel)
	h.callsNoModel, h.needsSiYuan, h.prefersSiYuan, library.Disabled = !toRun, true, true, stored.Disabled
	switch {
	case err == nil:
	case errSettings.Matches(err):
		library.Notices = diag.List{diag.From(err)[0].WithSeverity(diag.Warning)}
	case named:
		return library, err
	default:
		h.needsSiYuan, library.Notices = false, diag.List{warnNoSiYuan.New(diag.From(err)[0])}
	}
	library.Runner, err = h.runner(ctx)
	if err == nil {
		// Standard input is the protocol's.
		library.Confirm, library.Tools.Consent, library.Tools.AskUser = nil, nil, nil
	}
	return library, err
}

func (h mcpHost) Run(ctx context.Context, runner *run.Runner, asked mcp.Turn, user *mcp.User) (outcome mcp.Outcome, err error) {
	request := asked.Request
	request.Model = h.model
	if request.Input, err = textInput("text", []byte(asked.Text)); err == nil && asked.Note != "" {
		request.Input, err = inNote(ctx, runner.Tools.Kernel, asked.Note, request.Input)
	}
	if siyuan.NoBlock.Matches(err) {
		user.Tell("A path in note starts with a slash, as in /Notebook/Folder/Title.")
	}
	if err != nil {
		return outcome, err
	}
	t := newTurn(runner, request, &thread{Turns: request.Refinements}, asked.Write, user.Tell)
	result, err := t.answer(ctx, func(event run.Event) { relay(event, user) })
	if err == nil {
		outcome = mcp.Outcome{Result: result, Markdown: textOf(result), Turns: t.talk.Turns}
		if result.Rows != nil {
			user.Tell("%s", result.Rows.Undecided().Report())
		}
		if err = t.write(ctx, result); tool.Denied.Matches(err) {
			user.Tell("The result was not written.")
			err = nil
		}
	} else if run.NoInput.Matches(err) || diag.From(err)[0].Code == "run.no-selection" {
		user.Tell("Give run_skill its text or its note.")
	}
	if t.recorder.trouble != nil {
		user.Tell("%s", diag.List{t.recorder.trouble}.Report())
	}
	outcome.Written, outcome.Undo = t.wrote, t.recorder.undoCommand()
	return outcome, err
}

// relay sends what passes as progress, and keeps the rest for the result.
func relay(event run.Event, user *mcp.User) {
	news := strings.TrimSpace(newsOf(event))
	switch {
	case event.Request != nil:
		user.Progress("Asking the model")
	case event.State != nil || event.Progress != nil:
		if news != "" {
			user.Progress(news)
		}
	default:
		user.Tell("%s", news)
	}
}
