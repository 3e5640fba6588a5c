package api

import (
	"maps"
	"slices"
	"testing"

	"siyuan-copilot/wasm/internal/run"
)

func TestAFormsBadValuesAreNamedAllAtOnce(t *testing.T) {
	const plan = "---\nparams:\n  count: {type: number}\n  day: {type: date}\n  until: {type: date, default: '{{ today }}'}\n  who: {required: true}\n---\n<!-- prompt -->\n{{ count }} {{ day }} {{ until }} {{ who }}\n<!-- endprompt -->"
	c := call{Environment: Environment{Files: map[string]string{"agents/plan.md": plan}}}
	for _, one := range []struct {
		values map[string]string
		want   []string
	}{
		{map[string]string{"count": "３", "day": "下周五"}, nil},
		{map[string]string{"count": "many", "day": "someday", "who": "Ann"}, []string{"count", "day"}},
	} {
		refused, err := checkValues(t.Context(), c, run.Request{Skill: "plan", Values: one.values})
		if got := slices.Sorted(maps.Keys(refused)); err != nil || !slices.Equal(got, one.want) {
			t.Errorf("%v: got %v, %v", one.values, refused, err)
		}
	}
}
