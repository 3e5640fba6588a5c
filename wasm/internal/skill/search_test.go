package skill_test

import (
	"slices"
	"testing"

	. "siyuan-copilot/wasm/internal/skill"
)

func TestASearchIsCheckedAndCountsAmongTheRights(t *testing.T) {
	for frontmatter, want := range map[string]string{
		"search: {query: '{{ arguments }}', size: 900, order: newest}": "",
		"search: true":                                       "search-ignored prompt.undefined-name",
		"search: {exclude: true}":                            "search-ignored unknown-key prompt.undefined-name",
		"search: {query: a, notes: b}":                       "unknown-key",
		"search: {query: a, size: 5, order: new, cite: [a]}": "bad-value bad-value bad-value",
		"search: {query: '{{ sources }}'}":                   "sources-too-soon",
		"search: {query: a}\nsave: {fill: {column: a}}":      "search-and-fill",
		"steps: [{skill: b, input: '{{ sources }}'}]\nsearch: {query: '{{ steps.b.text }}'}": "sources-too-soon",
	} {
		s := loadText("a.md", "---\nname: A\n"+frontmatter+"\n---\n{{ sources }}")
		if got := codes(s.Diagnostics); got != want {
			t.Errorf("%s: got %q, want %q", frontmatter, got, want)
		}
		if searches := s.Search != nil && s.Diagnostics.Err() == nil; slices.Contains(s.ToolNames, SearchTool) != searches {
			t.Errorf("%s: the rights are %v", frontmatter, s.ToolNames)
		}
	}
}
