package run

import (
	"context"
	"maps"
	"slices"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/skill"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	wordsAsText = diag.Define(diag.Info, "run.words-as-text",
		"There is no other text, so /{skill} works on the words that you typed.", "没有其他文本，/{skill} 处理的是你输入的文字。")
	onlyWords = diag.Define(diag.Info, "run.only-words",
		"There is no text to work on, so /{skill} gets only the words that you typed.", "没有可处理的文本，/{skill} 只收到了你输入的文字。")
)

const (
	theNote = `\b(?:(?:this|(?:the |this )?(?:whole|entire|current)) (?:note|page|doc|document|article)|the note)\b|` +
		`(?:这篇|这份|这个|本篇|整篇|整个|当前)的?(?:笔记|文档|文章|页面)|这篇|本文|全文|本页`
	someText = `(?:this|these|that|the|my) (?:text|paragraph|section|selection|content|notes?|page|doc|document|article)(?: above| below)?|this$|(?:the |everything )?(?:above|below)|` +
		`(?:上面|以上|上述|下面|以下|这段|这些|选中)的?(?:文字|文本|内容|段落|话)?|上文|下文`
	languages = `english|chinese|japanese|korean|french|german|spanish|portuguese|italian|russian|arabic`
)

var (
	namesNote = textutil.Pattern(theNote)
	// pointer matches "this note" and "the above into French", and not "this note is short".
	pointer       = textutil.Pattern(`^(?:` + theNote + `|` + someText + `)(?:$|,| (?:in|into|to|as|for|with|briefly)\b| ?[成为]|[里中]?的[^,是]{0,6}$)`)
	namesLanguage = textutil.Pattern(`^(?:(?:in|into|to) (?:\w+ )?(?:` + languages + `)|(?:用|[翻译]*[成为])(?:简体|繁体)?[中英日韩法德俄][文语](?:回答|输出)?)$`)
	narrowsTask   = textutil.Pattern(`^(?:only|just|focus(?:ing)? on|ignore|without|keep it|make it|be brief|briefly)\b|\bonly$|^(?:只[看要列写提]|仅[列限]|侧重|重点[看是放关]|忽略|简[短洁])`)
	courtesy      = textutil.Pattern(`\bplease\b|^(?:请|帮我|把|将|对)+|一下|[.!。]+$`)
	heldText      = textutil.Pattern(`(?s)["“「](.+)["”」]|(?:: |：)\s*(\S.*)`)
)

// readWords settles what free words are when the run has no other text: the text itself, or an instruction about one.
// An instruction that names the note gets the note. Any other leaves checkInput to refuse the run.
func (j *job) readWords(ctx context.Context) error {
	j.notify(j.bound.Notices...)
	words := j.bound.Words
	if j.skill.Instructed || !blank(j.input) || blank(words) || j.skill.Input == skill.InputNone || j.skill.Input == skill.InputSelection {
		return nil
	}
	plain, asked := j.plainWords(), j.request.Asked
	points := !j.bound.Quoted && j.pointsAtText(plain)
	instructs := asked || points || !j.bound.Quoted && j.isInstruction(plain)
	placesWords := j.skill.Uses("arguments")
	takesWords := j.needsText() && !placesWords && !j.skill.Uses("document") && !j.skill.Uses("blockContent")
	switch held := textWithin(words); {
	case asked && takesWords && held != "":
		j.takeWords(held)
	case placesWords && !j.needsText():
	case points || asked && namesNote().MatchString(plain):
		err := j.takeNote(ctx, plain)
		j.lacksText = blank(j.input) && (j.needsText() || len(j.skill.Tools) == 0)
		return err
	case !j.needsText():
		j.bound.Instructs = instructs && (j.skill.Uses("selection") || j.skill.Uses("input"))
	case instructs && !placesWords:
		j.lacksText = true
	case takesWords:
		j.takeWords(words)
		j.bound.Words = ""
	default:
		j.notify(onlyWords.New(j.skill.ID))
	}
	return nil
}

// textWithin finds the text that a request brings along, in quotes or after a colon.
func textWithin(request string) string {
	held := heldText().FindStringSubmatch(request)
	if held == nil || namesNote().MatchString(strings.ToLower(strings.Replace(request, held[0], "", 1))) {
		return ""
	}
	return held[1] + held[2]
}

func (j *job) takeNote(ctx context.Context, plain string) error {
	if !namesNote().MatchString(plain) {
		return nil
	}
	note, err := j.textOf(ctx, skill.InputDocument)
	if len(note) > MaxInput {
		return InputTooLarge.New()
	}
	if !blank(note) {
		j.vars["document"] = note
		j.setInput(skill.InputDocument, note)
	}
	return err
}

// takeWords leaves the scope empty, so that an answer has nothing in the note to replace.
func (j *job) takeWords(text string) {
	j.setInput(skill.InputNone, text)
	j.notify(wordsAsText.New(j.skill.ID))
}

func (j *job) setInput(scope skill.InputScope, text string) {
	j.scope, j.input = scope, text
	maps.Copy(j.vars, map[string]any{"selection": text, "input": text, "inputLanguage": LanguageOf(text)})
}

// plainWords is the free words without courtesies and the skill's own names: "please summarise this note" is "this note".
func (j *job) plainWords() string {
	words := courtesy().ReplaceAllString(strings.ToLower(strings.Map(textutil.Narrow, j.bound.Words)), "")
	for _, name := range slices.Concat([]string{j.skill.ID, j.skill.Name.En, j.skill.Name.Zh}, j.skill.Aliases) {
		before, after, _ := strings.Cut(words, strings.ToLower(name))
		if !endsInLatin(before) && !endsInLatin(after[:min(len(after), 1)]) {
			words = before + after
		}
	}
	return strings.TrimLeft(textutil.OneLine(words), ", ")
}

func endsInLatin(text string) bool {
	return strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyz") != text
}

// pointsAtText is true of words that are about a text, as "list the todos in this note" is.
func (j *job) pointsAtText(plain string) bool {
	opening, named := pointer().FindString(plain), namesNote().FindString(plain)
	switch {
	case !j.needsText(): // To such a skill, "the article for Monday" is what to write.
		return opening != "" && opening == plain
	case opening != "" || named == "" || !isShort(plain):
		return opening != ""
	}
	// A text may well mention a document. It seldom ends on one, or calls it a note.
	isLast, isNote := strings.HasSuffix(plain, named), strings.HasSuffix(named, "note") || strings.HasSuffix(named, "笔记")
	return isLast && isNote || !j.rewrites() && (isLast || isNote)
}

// isInstruction goes by the kind of skill. Any few words can be translated or rewritten, but they are nothing to sum up.
func (j *job) isInstruction(plain string) bool {
	sumsUp := j.skill.Combine.Prompt != nil || j.skill.Input == skill.InputDocument
	return isShort(plain) && (sumsUp || namesLanguage().MatchString(plain) || !j.rewrites() && narrowsTask().MatchString(plain))
}

func (j *job) rewrites() bool {
	return j.skill.Combine.Concat || j.skill.Insert == skill.InsertReplace || j.skill.Insert == skill.InsertBeside
}

func isShort(words string) bool {
	const longestInstruction = 12 // words, or pairs of Chinese characters
	return len(strings.Fields(words))+textutil.CountHan(words)/2 <= longestInstruction
}
