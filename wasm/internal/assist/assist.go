// Package assist has a model draft a skill's instructions, or improve its prompt, for the Studio.
package assist

import (
	"context"
	"encoding/json"
	"strings"

	"siyuan-copilot/wasm/internal/agent"
	"siyuan-copilot/wasm/internal/answer"
	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/run"
)

var unknownTask = diag.Define(diag.Error, "assist.unknown-task", "The Studio has no task {task}.", "技能工作室没有 {task} 这项任务。")

// prompt is how a task is put to a model. LANGUAGE in its system message is that of the brief.
type prompt struct {
	system, schema string
	examples       []agent.Example
	temperature    float64
}

var prompts = map[Task]prompt{
	Draft: {
		temperature: 0.3,
		system: `You write instructions for an assistant that will be given a text from the user's notes. Do not do the task yourself.
Say in one to four sentences what it must do with any such text, and what its answer must look like.
Write the name and the instructions in LANGUAGE.`,
		examples: []agent.Example{{
			Input:  "The task:\nfind the questions",
			Answer: `{"instructions": "List every question in the text below, one on each line. Write nothing else.", "name": "Find questions", "command": "find-questions"}`,
		}, {
			Input:  "An example of a text:\nWe fly to Rome, then drive to Pisa.\n\nThe answer wanted for it:\nRome, Pisa",
			Answer: `{"instructions": "Name the places in the text below, separated by commas. Write nothing else.", "name": "Places", "command": "list-places"}`,
		}, {
			Input:  "任务：\n起个标题",
			Answer: `{"instructions": "为下面的文字起一个简短的标题。只输出标题。", "name": "起标题", "command": "make-title"}`,
		}, {
			Input:  "示例文本：\n先飞北京，再开车去天津。\n\n期望的回答：\n北京、天津",
			Answer: `{"instructions": "找出下面文字中的地名，用顿号分隔。不要输出其他内容。", "name": "提取地名", "command": "list-places"}`,
		}},
		schema: `{"type": "object", "required": ["instructions", "name", "command"], "properties": {
			"instructions": {"type": "string", "minLength": 4},
			"name": {"type": "string", "description": "a title of two or three words", "minLength": 1},
			"command": {"type": "string", "description": "two English words joined by a hyphen"}}}`,
	},
	Improve: {
		temperature: 0.5,
		system: `The user's prompt gave wrong answers in tests. Write a better prompt, in the same language.
Keep what it asks for, and keep everything in curly braces as it is. Add or change only what the tests show to be missing.
State general rules. Do not copy a test's input into the prompt.`,
		examples: []agent.Example{{
			Input: "<prompt>\nWhich city is this about?\n\n{{ selection }}\n</prompt>\n\n<test>\nInput:\nWe met in Oslo.\n\n" +
				"Wrong answer:\nThe text is about the city of Oslo.\n\nThe answer failed these checks:\nequals: Oslo\n</test>",
			Answer: `{"reason": "The prompt did not ask for the name alone.", "prompt": "Which city is this about? Answer with its name only, with no other words.\n\n{{ selection }}"}`,
		}},
		schema: `{"type": "object", "required": ["reason", "prompt"], "properties": {
			"reason": {"type": "string", "description": "one sentence on what was missing"},
			"prompt": {"type": "string", "description": "the whole better prompt", "minLength": 8}}}`,
	},
}

// Propose asks the model once, and once more if its answer has not the task's form.
func Propose(ctx context.Context, runner run.Runner, request Request, learn func(run.Learned)) (proposal Proposal, err error) {
	task, known := prompts[request.Task]
	if !known {
		return proposal, unknownTask.New(request.Task)
	}
	helper, err := runner.Agent(ctx, "studio", request.Model, learn)
	if err != nil {
		return proposal, err
	}
	helper.Temperature, helper.Input = &task.temperature, request.Brief
	helper.Format, _ = answer.Parse(diag.WholeFile("", task.schema))
	language := run.LanguageOf(request.Brief)
	system := strings.Replace(task.system, "LANGUAGE", language, 1)
	reply, err := helper.Answer(ctx, helper.Open(system, run.ExamplesIn(language, task.examples), strings.TrimSpace(request.Brief)))
	if err == nil {
		err = json.Unmarshal(reply.Data, &proposal)
	}
	return proposal, err
}
