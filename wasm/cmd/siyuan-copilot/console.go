package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/term"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/textutil"
	"siyuan-copilot/wasm/internal/tool"
)

// console puts the engine's questions to the terminal. With no terminal the answer is no, unless --yes was given.
type console struct {
	yes   bool
	lines *bufio.Reader
}

func newConsole(yes bool) *console {
	c := &console{yes: yes}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		c.lines = bufio.NewReader(os.Stdin)
	}
	return c
}

func say(format string, values ...any) {
	fmt.Fprint(os.Stderr, textutil.Printable(fmt.Sprintf(format, values...)))
}

func (c *console) ask(ctx context.Context, prompt string) (string, error) {
	say("%s ", prompt)
	typed := make(chan string, 1)
	go func() {
		line, _ := c.lines.ReadString('\n') // the end of input is an empty answer
		typed <- strings.TrimSpace(line)
	}()
	select {
	case line := <-typed:
		return line, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (c *console) confirm(ctx context.Context, confirmation run.Confirmation) (bool, error) {
	say("%s\n", confirmation.Question.Message)
	if c.yes || c.lines == nil {
		return c.yes, nil
	}
	answer, err := c.ask(ctx, "[y]es or [n]o?")
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)), err
}

func (c *console) consent(ctx context.Context, request tool.ConsentRequest) (tool.Decision, error) {
	say("%s\n", request.Describe(func(text diag.Text) string { return text.En }))
	if c.yes {
		return tool.AllowOnce, nil
	}
	if c.lines == nil {
		say("Denied, since there is no terminal to ask. Allow it with --yes.\n")
		return tool.Deny, nil
	}
	prompt, forRun := "Allow: [y]es or [n]o?", slices.Contains(request.Choices, tool.AllowRun)
	if forRun {
		say("%s\n", request.Covers.En)
		prompt = "Allow: [y]es, for this [r]un, or [n]o?"
	}
	answer, err := c.ask(ctx, prompt)
	switch answer = strings.ToLower(answer); {
	case answer == "y" || answer == "yes":
		return tool.AllowOnce, err
	case answer == "r" && forRun:
		return tool.AllowRun, err
	}
	return tool.Deny, err
}

func sayLines(mark, text string) { say("%s", marked(mark, text)) }

// marked puts a mark before each line.
func marked(mark, text string) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		lines.WriteString(mark + strings.TrimSuffix(line, "\n") + "\n")
	}
	return lines.String()
}

func (c *console) askUser(ctx context.Context, question tool.Question) (string, error) {
	say("/%s asks: %s\n", question.Skill, question.Text)
	if c.lines == nil {
		say("Not answered, since there is no terminal.\n")
		return "", nil
	}
	sayLines("- ", strings.Join(question.Options, "\n"))
	return c.ask(ctx, ">")
}

// show prints the news of a run on standard error.
func show(event run.Event) { say("%s", newsOf(event)) }

// newsOf is what a user should know of an event, as whole lines. It is empty for most.
func newsOf(event run.Event) string {
	switch {
	case event.Start != nil:
		return event.Start.Skill.Diagnostics.Report()
	case event.Notice != nil:
		return diag.List{event.Notice}.Report()
	case event.Attached != nil:
		var lines strings.Builder
		for _, one := range event.Attached {
			outcome := "not read"
			if one.Read {
				outcome = "read"
			}
			fmt.Fprintf(&lines, "%s: %s %s (%s)\n", outcome, one.Kind, cmp.Or(one.Name, one.Address), one.Remark.En)
		}
		return lines.String()
	case event.State != nil:
		return fmt.Sprintf("step %s: %s\n", strings.TrimPrefix(event.Step+"/"+event.State.ID, "/"), event.State.Status)
	case event.Progress != nil && event.Progress.Done > 0:
		return fmt.Sprintf("%d of %d done\n", event.Progress.Done, event.Progress.Total)
	case event.Wrote != nil:
		return fmt.Sprintf("done: %s\n", event.Wrote.Summary.En)
	case event.Tool != nil:
		return fmt.Sprintf("tool %s (%d ms)\n", event.Tool.Name, event.Tool.Millis) + marked("  ", gjson.Get(event.Tool.Arguments, "sql").Str) +
			marked("  ", strings.Join(event.Tool.Logs, "\n")) + event.Tool.Diagnostics.Report()
	}
	return ""
}
