//go:build !js

package script

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
)

// New returns the runtime that runs each script in goja, in a child process of this same program.
// goja has no memory limit and cannot be interrupted inside a built-in such as a regular expression,
// but a process can be measured and ended.
func New() Runtime { return opener(startProcess) }

type process struct {
	command *exec.Cmd
	orders  *json.Encoder
	stderr  bytes.Buffer
	// reports is closed once the child has ended; only then may logs and stderr be read.
	reports chan Report
	logs    []string
}

func startProcess() (sandbox, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{command: exec.Command(self), reports: make(chan Report)}
	// No keys: the child gets nothing of our environment but the time zone.
	p.command.Env = []string{childMark + "=1"}
	if zone, set := os.LookupEnv("TZ"); set {
		p.command.Env = append(p.command.Env, "TZ="+zone)
	}
	p.command.Stderr = &p.stderr
	stdin, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	p.orders = json.NewEncoder(stdin)
	go p.listen(json.NewDecoder(stdout))
	return p, nil
}

func (p *process) listen(messages *json.Decoder) {
	defer close(p.reports)
	for {
		var message Message
		switch {
		case messages.Decode(&message) != nil:
			_ = p.command.Wait() // Its standard error says more than its status.
			return
		case message.Report == nil:
			p.logs = append(p.logs, message.Log)
		default:
			message.Report.Logs, p.logs = p.logs, nil
			p.reports <- *message.Report
		}
	}
}

func (p *process) ask(ctx context.Context, order Order) (Report, error) {
	_ = p.orders.Encode(order) // This fails only when the child has died, which is told below.
	select {
	case <-ctx.Done():
		return Report{}, ctx.Err()
	case report, alive := <-p.reports:
		if !alive {
			return Report{Fault: p.causeOfDeath()}, nil
		}
		return report, nil
	}
}

// causeOfDeath reads the last words of the child, or of its Go runtime.
func (p *process) causeOfDeath() *Fault {
	words := p.stderr.String()
	switch {
	case strings.Contains(words, "stack overflow"):
		return &Fault{Kind: FaultRecursion}
	case strings.Contains(words, "out of memory"), strings.Contains(words, "len out of range"):
		return &Fault{Kind: FaultMemory}
	}
	first, _, _ := strings.Cut(words, "\n")
	return &Fault{Kind: FaultSandbox, Message: strings.TrimSpace(p.command.ProcessState.String() + " " + first)}
}

func (p *process) end() []string {
	_ = p.command.Process.Kill() // It may have ended by itself.
	var logs []string
	for late := range p.reports {
		logs = append(logs, late.Logs...)
	}
	return append(logs, p.logs...)
}
