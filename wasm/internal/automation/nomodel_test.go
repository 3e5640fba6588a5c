package automation_test

import (
	"testing"

	"siyuan-copilot/wasm/internal/automation"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/script"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
)

func TestHostMarksAloneAreNoResult(t *testing.T) {
	o := newOffice(t, siyuantest.Start(t))
	o.runner.Tools.Scripts = script.New()
	a := o.turnOn(watching("todo-extractor", automation.Watch{Tag: "无模型"}, automation.ToInput, ""))
	defer o.forget(a)
	id := o.kernel.Create(t, "/无模型", "方圆明天整理报价单。#无模型#\n\n- [ ] 续签合同")
	o.runner.Models = model.Settings{}
	o.holds(o.later(quiet).due("failed").outcomes[0].Diagnostics, "No model is set up")
	o.count(id, "续签合同", 1)
}
