package prose

import (
	"strings"

	"siyuan-copilot/wasm/internal/textutil"
)

const (
	textKinds = `(?:transcripts?|transcription|text|notes?|document|article|paragraphs?|e-?mail|input|log|chat|conversation|minutes|report|message|sentences?|recording|list|table|snippet|file|string|essay|thread|meeting|discussion)`
	kindsZh   = `(?:转写|转录|文本|文字|文档|文章|笔记|记录|纪要|段落|邮件|输入|日志|对话|群聊|发言|表述|内容|片段|句子|列表|表格|材料|周报|报告|数据|代码|字符串|长文)稿?`
)

var (
	// A description is a noun phrase whose head is a kind of text, or that says what a text holds.
	describes = textutil.Pattern(`^(?:(?:an?|any|some|one|two|three|several|about|~?\d+ words of|\d+) )?(?:[\w-]+,? ){0,4}` + textKinds + `(?:$|,| ?\(| (?:with|without|containing|that|which|where|in which|about|from|in (?:mixed|english|chinese)|of (?:an?|the|about|\d+)|mentioning|including|having|lacking|discussing|written|longer|shorter|over)\b)|` +
		`^(?:contains?|containing|includes?|including|mentions|has no)\b|^(?:empty|blank|none|same as\b.*|(?:as|see) (?:above|tc.*))$|` +
		`^(?:[带含]有?|包含|不[含带]|没有|缺少|围绕|关于|涉及|只[有含]|一[段篇份封条组个]|任意|标准|普通|典型|超长|很长|较长|纯|中英|英文|中文|空白?|约? ?\d+ ?[字轮行段条]).*` + kindsZh + `(?:$|[,(、;]|约|共|但|其中|无|没有|含|包含)|` +
		`^[^,]*的[^,]{0,6}(?:转写|转录|文本|输入|片段|对话|文件|段落)稿?(?:$|[,(])|(?:约|大约|超过|不少于) ?\d+ ?(?:轮发言|轮对话|字)[)]?$|^(?:空|为空|无|同上|同 ?tc.*)$`)
	// states matches what only a real text has: a speaker, a verb of its own, an order or a time.
	states = textutil.Pattern(`^[^,(]{1,12}: ?\S|[?!]|^(?:i|we|you|he|she|they|it|the|this|that|my|our|please|(?:\w+ )?\w*[^s\W] (?:a|an)|(?:\w+ ){1,2}(?:the|me|my|this|our)|send|write|read|check|review|fix|update|finish|call|book|translate|summari[sz]e)\b|` +
		`^(?:[\w-]+ ){1,5}(?:is|are|was|were|will|has|have|must|should|sent|wrote|needs?)\b|\b(?:tomorrow|yesterday|today|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b|` +
		`我|[你您]|^请|[明昨今]天|[下本上]周|周[一二三四五六日]|已经|了(?:$|,)`)
	relative = textutil.Pattern(`\b(?:that|which|where|whose|without|containing|mentioning|with an?|with the|of|about|from)\b.*`)
	excerpt  = textutil.Pattern(`"[^"]*"|“[^”]*”|「[^」]*」`)
)

// DescribesInput reports whether a test's input tells what a text would be like, in place of being that text.
func DescribesInput(input string) bool {
	const longest = 40
	text := strings.Trim(fold(input), " \t.。()[]<>【】")
	if strings.Contains(text, "\n") || size(text) > longest {
		return false
	}
	text = excerpt().ReplaceAllString(text, "某某")
	isOneSentence := !strings.Contains(text, "。") && !strings.Contains(text, ". ")
	return isOneSentence && describes().MatchString(text) && !states().MatchString(relative().ReplaceAllString(text, ""))
}
