// Package lutetest gives tests SiYuan's own Markdown parser. Neither the engine nor the command may import it.
package lutetest

import "github.com/88250/lute"

// New returns Lute with every option that SiYuan's kernel or its editor sets, and all inline syntax on.
func New() *lute.Lute {
	l := lute.New()
	for _, set := range []func(bool){
		l.SetProtyleWYSIWYG, l.SetSpin, l.SetSanitize, l.SetKramdownIAL, l.SetTextMark, l.SetHTMLTag2TextMark,
		l.SetBlockRef, l.SetFileAnnotationRef, l.SetSuperBlock, l.SetCallout, l.SetGitConflict,
		l.SetInlineAsterisk, l.SetInlineUnderscore, l.SetSup, l.SetSub, l.SetTag, l.SetMark, l.SetGFMStrikethrough,
		l.SetInlineMath, l.SetInlineMathAllowDigitAfterOpenMarker, l.SetImgPathAllowSpace, l.SetParagraphBeginningSpace,
		l.SetDataTask, l.SetArbitraryTaskListItemMarker, l.SetEnsureListItemParagraph,
	} {
		set(true)
	}
	for _, set := range []func(bool){
		l.SetGFMStrikethrough1, l.SetFootnotes, l.SetToC, l.SetIndentCodeBlock, l.SetAutoSpace, l.SetHeadingID,
		l.SetSetext, l.SetYamlFrontMatter, l.SetLinkRef, l.SetCodeSyntaxHighlight, l.SetExportNormalizeTaskListMarker,
	} {
		set(false)
	}
	l.SetUnorderedListMarker("-")
	return l
}
