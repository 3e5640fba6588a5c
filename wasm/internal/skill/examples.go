package skill

import (
	"siyuan-copilot/wasm/internal/diag"
)

var badExample = diag.Define(diag.Error, "skill.bad-example", "the example's answer does not fit the output section: {cause}", "示例的 answer 不符合 output 区块：{cause}")

// Example is an earlier turn that shows the model what to do. A small model copies one that stands in the prompt.
type Example struct{ Input, Answer string }

func (l *loader) readExamples(e entry) {
	for _, item := range items(e) {
		fields := l.fields(item, names(exampleTerms)...)
		example, index := Example{l.text(fields["input"]), l.text(fields["answer"])}, len(l.Examples)
		if example.Input == "" || example.Answer == "" {
			l.refuse(item, diag.Words("a list of entries, each with an input and an answer", "列表，每项都有 input 和 answer"))
			continue
		}
		l.Examples = append(l.Examples, example)
		// The output section is read after the frontmatter.
		l.lints = append(l.lints, func([]string) {
			if l.Output == nil {
				return
			}
			data, err := l.Output.Read(example.Answer)
			if err != nil {
				l.report(badExample.New(err), l.offset(fields["answer"].Node))
			}
			l.Examples[index].Answer = string(data)
		})
	}
}
