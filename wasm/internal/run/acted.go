package run

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

var onlyActed = diag.Define(diag.Info, "run.only-acted", "/{skill} has done its work with {tools}, and has no text to insert.", "/{skill} 已通过 {tools} 完成操作，没有需要插入的文字。")

// noteActed records tools that wrote or sent something for this skill. A skill that has done so needs no text to succeed.
func (j *job) noteActed(tools ...string) {
	j.actions.Add(int32(len(tools)))
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, name := range tools {
		if !slices.Contains(j.acted, name) {
			j.acted = append(j.acted, name)
		}
	}
}

func (j *job) hasActed() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.acted != nil
}
