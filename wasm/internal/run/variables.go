package run

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/siyuan"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/template"
)

func (j *job) loadVariables(ctx context.Context) error {
	in := j.request.Input
	maps.Copy(j.vars, map[string]any{
		"selection": j.input, "input": j.input, "blockContent": in.Block, "blockId": in.BlockID, "docId": in.DocID,
		"inputLanguage": LanguageOf(j.input),
	})
	remembers := slices.ContainsFunc(j.skill.Remember, func(r skill.Remember) bool { return j.skill.Uses(r.Name) })
	return j.fetch(ctx, func(name string) bool { return j.skill.Uses(name) || name == "attrs" && remembers })
}

// fetch asks the kernel only for the variables that are used and not yet there.
func (j *job) fetch(ctx context.Context, uses func(variable string) bool) error {
	defer maps.Copy(j.vars, j.request.Input.Vars)
	wanted := func(name string) bool {
		_, loaded := j.vars[name]
		return !loaded && uses(name)
	}
	if wanted("document") {
		if _, err := j.document(ctx); err != nil {
			return err
		}
	}
	if slices.ContainsFunc([]string{"title", "tags", "attrs"}, wanted) {
		if err := j.fetchNote(ctx); err != nil {
			return err
		}
	}
	if wanted("filePath") || wanted("notebookId") {
		if err := j.fetchWhereabouts(ctx); err != nil {
			return err
		}
	}
	if wanted(workspaceTags) {
		if err := j.fetchWorkspaceTags(ctx); err != nil {
			return err
		}
	}
	if wanted("backlinks") {
		return j.fetchBacklinks(ctx)
	}
	return nil
}

func (j *job) inKernel() bool { return j.Tools.Kernel != nil && j.request.Input.DocID != "" }

func (j *job) fetchNote(ctx context.Context) (err error) {
	in := j.request.Input
	note := siyuan.Note{Title: in.Title, Attrs: in.Attrs}
	if j.inKernel() {
		if note, err = j.Tools.Kernel.Note(ctx, in.DocID); err != nil {
			return err
		}
		maps.Copy(note.Attrs, in.Attrs)
		maps.DeleteFunc(note.Attrs, func(_, value string) bool { return value == "" })
	}
	maps.Copy(j.vars, map[string]any{"title": note.Title, "tags": note.Tags, "attrs": note.Attrs})
	for _, remembered := range j.skill.Remember {
		if value, ok := note.Attrs[remembered.Attr]; ok {
			j.vars[remembered.Name] = value
		}
	}
	// What another skill remembered is there too, but never in place of a variable of ours.
	for attr, value := range note.Attrs {
		if name, custom := strings.CutPrefix(attr, "custom-"); custom && !slices.Contains(j.skill.Variables(), camelCase(name)) {
			j.vars[camelCase(name)] = value
		}
	}
	return nil
}

func (j *job) fetchWhereabouts(ctx context.Context) (err error) {
	j.vars["notebookId"], j.vars["filePath"] = "", j.request.Input.Path
	if j.inKernel() {
		j.vars["notebookId"], j.vars["filePath"], err = j.Tools.Kernel.Whereabouts(ctx, j.request.Input.DocID)
	}
	return err
}

func camelCase(hyphenated string) string {
	words := strings.Split(hyphenated, "-")
	for i, word := range words[1:] {
		if word != "" {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

func (j *job) fetchBacklinks(ctx context.Context) (err error) {
	var links []siyuan.Backlink
	if j.inKernel() {
		links, err = j.Tools.Kernel.Backlinks(ctx, j.request.Input.DocID)
	}
	values := make([]map[string]string, len(links))
	for i, link := range links {
		values[i] = map[string]string{"id": link.ID, "docId": link.DocID, "title": link.Title, "path": link.Path, "markdown": link.Markdown}
	}
	j.vars["backlinks"] = values
	return err
}

// renderArgument expands a template in an argument or a default. It may name any attribute, so it always gets them.
func (j *job) renderArgument(ctx context.Context, source string) (string, error) {
	template, problems := template.Compile(diag.WholeFile("", source))
	if template == nil {
		return "", problems
	}
	if err := j.fetch(ctx, func(name string) bool { return name == "attrs" || template.Uses(name) }); err != nil {
		return "", err
	}
	return template.Render(ctx, j.vars, j.Now)
}

// LanguageOf tells languages apart by script alone. A Chinese note is often full of English terms, so those count by the word.
func LanguageOf(text string) string {
	const sample = 8 << 10
	var han, kana, hangul, words int
	inWord := false
	for _, r := range text[:min(len(text), sample)] {
		wasInWord := inWord
		inWord = false
		switch {
		case unicode.Is(unicode.Han, r):
			han++
		case unicode.In(r, unicode.Hiragana, unicode.Katakana):
			kana++
		case unicode.Is(unicode.Hangul, r):
			hangul++
		case unicode.IsLetter(r):
			if inWord = true; !wasInWord {
				words++
			}
		}
	}
	switch {
	case han+kana+hangul <= words:
		return "English"
	case hangul > han+kana:
		return "Korean"
	case kana*4 > han:
		return "Japanese"
	}
	return "Chinese"
}
