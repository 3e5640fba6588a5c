package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

const maxResultBytes = 32 << 10

var warnCut = diag.Define(diag.Warning, "tools.result-cut",
	"The result of {tool} is {size} KB; the model was given the first {limit} KB.", "{tool} 的结果有 {size} KB，只把前 {limit} KB 交给了模型。")

var cutMark = textutil.Pattern(`\n?\[Cut here: the whole result is \d+ bytes\.\]\s*$`)

// WithoutCutMark takes the mark of a cut off the end of a result, or of a model's copy of one.
func WithoutCutMark(text string) (shown string, wasCut bool) {
	shown = cutMark().ReplaceAllString(text, "")
	return shown, shown != text
}

// trace runs the job. A failure is only a warning to the user, since the run goes on.
func (j Job) trace(ctx context.Context, name, arguments string) Trace {
	trace, start := Trace{Name: name, Arguments: arguments}, time.Now()
	var result Result
	err := context.Cause(ctx)
	if err == nil {
		result, err = j.Run(ctx, &trace)
	}
	trace.Millis, trace.OK = time.Since(start).Milliseconds(), err == nil
	trace.Acted = trace.OK && (trace.Acted || j.Acts)
	if err != nil {
		trace.Result = "Error: " + Explain(err)
		for _, problem := range diag.From(err) {
			trace.Diagnostics = append(trace.Diagnostics, trace.forUser(*problem))
		}
		return trace
	}
	trace.Result, trace.Data = result.Readable(), json.RawMessage(textutil.JSON(result.Data))
	trace.Diagnostics = append(trace.Diagnostics, result.Warnings...)
	return trace
}

// forModel adds the warnings to the result, and keeps the whole within the limit.
func (t *Trace) forModel() {
	if t.OK && len(t.Diagnostics) > 0 {
		// In front, where a cut leaves them.
		t.Result = "Note: " + Explain(t.Diagnostics) + "\n" + t.Result
	}
	size := len(t.Result)
	if size <= maxResultBytes {
		return
	}
	mark := fmt.Sprintf("\n[Cut here: the whole result is %d bytes.]", size)
	shown := strings.ToValidUTF8(t.Result[:maxResultBytes-len(mark)], "")
	t.Result, t.Withheld = shown+mark, t.Result[len(shown):]
	t.Diagnostics = append(t.Diagnostics, warnCut.New(t.Name, (size+1023)>>10, maxResultBytes>>10))
}
