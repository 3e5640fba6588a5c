package skill_test

import (
	"reflect"
	"strings"
	"testing"

	. "siyuan-copilot/wasm/internal/skill"
)

// Each > is one level of indentation.
var indented = []string{
	"params:\n>owner:\n>>type: string\n>>default: Sam\n>>required: true\n>due:\n>>type: date\n>>description: The last day\n>brief: boolean",
	"params:\n>tone:\n>>options:\n>>>- warm\n>>>- plain\n>>default: warm\n>type: string",
	"tools:\n>- searchNotes\n>- getNoteContent\n>- delete_block",
	"description: |\n>First line\n>Second: line\n>- third",
	"zh:\n>name: 名称\n>description: >-\n>>第一行\n>>第二行\n>usage: 用法",
	"steps:\n>- id: one\n>  skill: summarize\n>- id: two\n>  skill: translate",
}

func TestOneOddIndentAmongSpacesReadsAsItsNeighbours(t *testing.T) {
	load := func(lines []string) *Skill {
		return loadText("a.md", "---\nname: A\n"+strings.Join(lines, "\n")+"\ninput: block\n---\nWork.")
	}
	read := func(s *Skill) []any {
		return []any{s.Params, s.ToolNames, s.Name, s.Description, s.Usage, len(s.Steps), s.Input}
	}
	for _, source := range indented {
		for _, step := range []string{"  ", "   ", "    "} {
			lines := strings.Split(source, "\n")
			clean := make([]string, len(lines))
			depths := make([]int, len(lines))
			for i, line := range lines {
				rest := strings.TrimLeft(line, ">")
				depths[i] = len(line) - len(rest)
				clean[i] = strings.Repeat(step, depths[i]) + rest
			}
			want := load(clean)
			if len(want.Diagnostics) > 0 {
				t.Fatal(want.Diagnostics.Report())
			}
			for i := 1; i < len(lines); i++ {
				depth := depths[i]
				for _, odd := range []string{"\t", "\u3000", strings.Repeat("\t", depth), strings.Repeat(step, depth-1) + "\t"} {
					mixed := append([]string{}, clean...)
					mixed[i] = odd + lines[i][depth:]
					got := load(mixed)
					if codes(got.Diagnostics) != "indentation" || got.Diagnostics[0].Line != i+3 || !reflect.DeepEqual(read(got), read(want)) {
						t.Errorf("%q\ngives %v\n%s", mixed, read(got), got.Diagnostics.Report())
					}
				}
			}
		}
	}
}

func TestATabInABlockOfTextStays(t *testing.T) {
	s := loadText("a.md", "---\nname: A\ndescription: |\n  one\n  \ttwo\n\tthree\n  \u3000four\n---\nWork.")
	if want := "one\n\ttwo\nthree\n\u3000four"; strings.TrimSpace(s.Description.En) != want || codes(s.Diagnostics) != "indentation" {
		t.Errorf("got %q\n%s", s.Description.En, s.Diagnostics.Report())
	}
}
