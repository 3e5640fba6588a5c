package skill_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/library"
	. "siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/template"
)

func TestLineEndsAndByteOrderMarksChangeNothing(t *testing.T) {
	const clean = "---\nname: 待办\ndescription: b\n---\n<!-- prompt -->\nHi\n{{ typo }}\n"
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	notepadUnicode, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	want := describe(loadText("a.md", clean))
	for _, saved := range []string{windows, "\ufeff" + windows, notepadUnicode, strings.ReplaceAll(clean, "\n", "\r"), strings.TrimSpace(clean)} {
		if got := describe(loadText("a.md", saved)); got != want {
			t.Errorf("%q gave\n%s\nwant\n%s", saved, got, want)
		}
	}
}

func TestWhatIsNotTextNamesTheCause(t *testing.T) {
	for saved, position := range map[string]string{"---\nname: \xb4\xfd\xb0\xec\n---\nHi": "2:7", "PK\x03\x04\x00\x00": "1:5"} {
		want := "a.md:" + position + ": the file is not UTF-8 text: it is in another encoding, such as GBK (ANSI), or is not text at all"
		if got := loadText("a.md", saved).Diagnostics.Error(); got != want {
			t.Errorf("%q gave %s", saved, got)
		}
	}
}

func numbered(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i+1, i)
	}
	return out.String()
}

func TestLimits(t *testing.T) {
	front := func(yaml string) string { return "---\nname: A\n" + yaml + "\n---\nHi" }
	for name, c := range map[string]struct{ text, want string }{
		"a file of exactly 1 MB": {front("") + strings.Repeat("x", MaxFileSize-len(front(""))), ""},
		"one byte more":          {strings.Repeat("x", MaxFileSize+1), "too-large"},
		"aliases that multiply":  {front("a0: &a0 x\n" + numbered(40, "a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d, *a%[2]d]\n")), "frontmatter-too-large"},
		"merges that multiply":   {front("a0: &a0 {x: 1}\n" + numbered(40, "a%[1]d: &a%[1]d {<<: [*a%[2]d, *a%[2]d]}\n")), "frontmatter-too-large"},
		"a long text, repeated":  {front("a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a, ", 20) + "]"), "frontmatter-too-large"},
		"an alias in itself":     {front("a: &a [*a]"), "frontmatter-too-large"},
		"deep brackets":          {front("a: " + strings.Repeat("[", 20_000)), "bad-yaml"},
		"endless frontmatter":    {front(numbered(MaxFrontmatterItems, "k%d: %d\n")), "frontmatter-too-large"},
		"parameters":             {front("params:\n" + numbered(MaxParams+1, "  p%d: {default: %d}\n")), "too-many-params"},
		"steps":                  {front("steps:\n" + numbered(MaxSteps+1, "  - {id: s%d, skill: s%d}\n")), "too-many-steps"},
		"tools":                  {front("tools: " + numbered(MaxTools+1, "t%d_%d, ")), "too-many-tools"},
	} {
		if got := codes(loadText("a.md", c.text).Diagnostics); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAFloodOfWarningsIsCutAndHidesNoError(t *testing.T) {
	list := loadText("a.md", "---\nname: A\n---\nHi"+strings.Repeat("\n<!-- endusage -->", 500)+"\n<!-- prompt -->\n{{ a b }}").Diagnostics
	if len(list) > MaxDiagnostics+2 || list.Err() == nil || !MoreProblems.Matches(list) {
		t.Errorf("%d diagnostics: %s", len(list), codes(list))
	}
}

func TestArgumentsCannotInflateAPrompt(t *testing.T) {
	s := loadText("a/SKILL.md", strings.Repeat("$ARGUMENTS ", 5000))
	if _, _, err := s.Messages(t.Context(), nil, Bound{Raw: strings.Repeat("x", 1000)}, "", monday); !HugePrompt.Matches(err) {
		t.Errorf("got %v", err)
	}
}

func TestTheVocabularyIsWhatTheLoaderReads(t *testing.T) {
	language := Language(builtInTools)
	for _, key := range language.Keys {
		for _, value := range key.Values {
			if s := loadText("a.md", fmt.Sprintf("---\nname: A\n%s: %s\n---\nHi", key.Name, value)); s.Diagnostics != nil {
				t.Errorf("%s: %s gave %v", key.Name, value, s.Diagnostics)
			}
		}
	}
	for _, filter := range language.Filters {
		if _, problems := template.Compile(diag.WholeFile("", "{{ x | "+filter.Name+" }}")); problems != nil {
			t.Error(problems)
		}
	}
}

// However the frontmatter is spaced and punctuated, the skill is the same and nothing is an error.
func TestTypingHabitsChangeNothing(t *testing.T) {
	prose := rapid.StringMatching(`[a-z待办](([a-z周报，。：]| [a-z]|: [a-z]| #[a-z]|"|'|\[|\]){0,12})`)
	rapid.Check(t, func(t *rapid.T) {
		name, description := prose.Draw(t, "name"), prose.Draw(t, "description")
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "habit") }
		colon := func() string { return pick(": ", ":", "：", "： ", " : ", ":\u3000", ":\t") }
		clean := fmt.Sprintf("---\nname: %q\ndescription: %q\nmax_tokens: 512\nmodel: qwen3:4b\nparams:\n  due: date\n---\n<!-- prompt -->\nHi {{ due }}\n", name, description)
		typed := pick("", "\ufeff") + pick("", "\n", " \n\n", "\u200b") + pick("---", "--- ", "----") + "\nname" + colon() + name + "\ndescription" + colon() + description +
			pick("\n", "\n\n", "  \n") + pick("max_tokens", "maxTokens", "Max-Tokens") + colon() + pick("512", "５１２", `"512"`) + "\nmodel" + colon() + "qwen3:4b" +
			"\nparams" + colon() + "\n" + pick("  ", "\t", "\u3000", "\u00a0 ", " \t") + "due" + colon() + "date\n---\n" +
			pick("<!-- prompt -->", "<!--prompt-->", "!-- prompt --", "<!-- Prompt -->", "<!— prompt —>", "") + "\nHi {{ due }}" + pick("", "\n", "\n<!-- endprompt -->\n")
		s := loadText("a.md", strings.ReplaceAll(typed, "\n", pick("\n", "\r\n")))
		if got, want := facts(s), facts(loadText("a.md", clean)); got != want || s.Diagnostics.Err() != nil {
			t.Fatalf("%q gave\n%s\nwant\n%s", typed, describe(s), want)
		}
	})
}

func sampleSkills(t testing.TB) (texts []string) {
	all := archives(t)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		for _, part := range all[path].Files {
			if strings.HasSuffix(part.Name, ".md") && len(part.Data) > 0 {
				texts = append(texts, string(part.Data))
			}
		}
	}
	return texts
}

// checkLoaded holds what is true of any file at all.
func checkLoaded(t interface{ Fatalf(string, ...any) }, text string) {
	for _, file := range []string{"a.md", "a/SKILL.md"} {
		s := loadText(file, text)
		if s.Name.En == "" || s.Name.Zh == "" {
			t.Fatalf("%s has no name to list", file)
		}
		if s.Diagnostics.Err() != nil && (s.Tools != nil || s.StepTools != nil || s.Hosts != nil) {
			t.Fatalf("%s is broken, yet granted %v %v %v", file, s.Tools, s.StepTools, s.Hosts)
		}
		if s.Diagnostics.Err() == nil && !NamedByFolder(file) && s.Body != "" && s.Prompt == nil {
			t.Fatalf("%s has no error and no compiled prompt", file)
		}
		decoded, err := library.Decode(file, []byte(text))
		lines := strings.Split(decoded, "\n")
		for _, d := range s.Diagnostics {
			if err == nil && (d.Line < 1 || d.Line > len(lines) || d.Column < 1 || d.Column > utf8.RuneCountInString(lines[d.Line-1])+1) {
				t.Fatalf("%v points outside the file", d)
			}
		}
	}
}

func TestDamagedFilesStillLoad(t *testing.T) {
	samples := sampleSkills(t)
	splinters := []string{"", "\n", ":", "：", " #", "\"", "[", "{", "{{", "}}", "- ", "\t", "*a", "&a ", "---\n", "```", "<!-- prompt -->\n", "\u2028", "\u0085", "? ", "!!", "|"}
	rapid.Check(t, func(t *rapid.T) {
		text := []rune(rapid.SampledFrom(samples).Draw(t, "sample"))
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			from := rapid.IntRange(0, len(text)).Draw(t, "from")
			to := min(from+rapid.IntRange(0, 20).Draw(t, "length"), len(text))
			text = []rune(string(text[:from]) + rapid.SampledFrom(splinters).Draw(t, "splinter") + string(text[to:]))
		}
		checkLoaded(t, string(text))
	})
}

func FuzzLoad(f *testing.F) {
	for _, text := range sampleSkills(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkLoaded(t, text) })
}

func TestASkillWithNothingToAskIsAnError(t *testing.T) {
	const front = "---\nname: Empty\n---\n"
	texts := []string{"", " \n\t\r\n", "\ufeff", "\u3000\u200b\n", front, front + "\u00a0\n", front + "<!-- to do -->"}
	for file, more := range map[string][]string{
		"empty.md":       {front + "<!-- prompt -->\n\n<!-- endprompt -->", front + "<!-- usage -->\nHelp\n<!-- prompt -->", front + "{# to do #}"},
		"empty/SKILL.md": nil,
	} {
		for _, text := range append(more, texts...) {
			if problems := loadText(file, text).Diagnostics; !NoPrompt.Matches(problems.Err()) {
				t.Errorf("%s with %q: %s", file, text, problems.Report())
			}
		}
	}
}
