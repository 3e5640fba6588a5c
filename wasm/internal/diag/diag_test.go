package diag

import (
	"errors"
	"fmt"
	"testing"
)

var (
	inner = Define(Error, "test.inner", "no key", "没有密钥")
	outer = Define(Warning, "test.outer", "{step} failed: {cause}", "因{cause}，{step} 失败").
		WithFix("Try {choices} or {% raw %}.", "可试 {choices} 或 {% raw %}。")
)

func TestReportCountsFromTheTopOfTheFile(t *testing.T) {
	body := WholeFile("a.md", "---\n---\n负责人 {{ x }}\n").Slice(8, 25)
	got := List{outer.New("{cause}", inner.New(), []string{"a", "b"}).At(body, body.Offset(1, 5))}.Report()
	want := "a.md:3:5: warning: {cause} failed: no key [test.outer]\n" +
		"    3 | 负责人 {{ x }}\n      | \u3000\u3000\u3000 ^\n  fix: Try a, b or {% raw %}.\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestNestedDiagnosticsKeepTheirLanguage(t *testing.T) {
	if got := outer.New("s", inner.New(), "x").MessageZh; got != "因没有密钥，s 失败" {
		t.Error(got)
	}
}

func TestErrorsAndDiagnostics(t *testing.T) {
	if !inner.Matches(fmt.Errorf("wrapped: %w", List{outer.New(), inner.New()})) || inner.Matches(errors.New("x")) {
		t.Error("Matches does not follow the code")
	}
	if err := (List{outer.New()}).Err(); err != nil {
		t.Errorf("a warning is no failure: %v", err)
	}
}

func TestNearest(t *testing.T) {
	for word, want := range map[string]string{"temprature": "temperature", "Model": "model", "license": "", "x": ""} {
		if got := Nearest(word, []string{"temperature", "model", "y"}); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
