package api

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"siyuan-copilot/wasm/internal/diag"
)

// This package links every other, so it sees every diagnostic of the engine.
func TestEveryDiagnosticIsDistinctAndInBothLanguages(t *testing.T) {
	seen := map[string]bool{}
	for _, kind := range diag.Kinds() {
		if seen[kind.Code] {
			t.Errorf("%s is defined twice", kind.Code)
		}
		seen[kind.Code] = true
		en, zh := diag.Placeholders(kind.Message.En+kind.Fix.En), diag.Placeholders(kind.Message.Zh+kind.Fix.Zh)
		if !slices.Equal(slices.Sorted(slices.Values(en)), slices.Sorted(slices.Values(zh))) {
			t.Errorf("%s has %v in English and %v in Chinese", kind.Code, en, zh)
		}
		passesOn := kind.Message.En == "{text}" // which has its own two languages
		if !passesOn && !strings.ContainsFunc(kind.Message.Zh, func(r rune) bool { return r > unicode.MaxASCII }) || (kind.Fix.En == "") != (kind.Fix.Zh == "") {
			t.Errorf("%s lacks its Chinese", kind.Code)
		}
	}
	if !seen["skill.not-found"] || !seen["chat.no-model"] {
		t.Error("the list of diagnostics is not whole")
	}
}
