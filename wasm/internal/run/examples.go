package run

import (
	"slices"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/skill"
)

// exampleTurns shows the examples in the input's language, or all of them if none is.
func (j *job) exampleTurns() (turns []model.Message) {
	examples := slices.DeleteFunc(slices.Clone(j.skill.Examples), func(e skill.Example) bool { return LanguageOf(e.Input) != j.vars["inputLanguage"] })
	if len(examples) == 0 {
		examples = j.skill.Examples
	}
	for _, example := range examples {
		turns = append(turns, model.Message{Role: "user", Content: example.Input}, model.Message{Role: "assistant", Content: example.Answer})
	}
	return turns
}
