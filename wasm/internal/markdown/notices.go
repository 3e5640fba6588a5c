package markdown

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

var (
	imageLinked = diag.Define(diag.Warning, "markdown.image", "an image became a link, since showing it would contact {address}",
		"图片已改为链接，因为显示它会访问 {address}")
	linkDisabled = diag.Define(diag.Warning, "markdown.link", "the link to {address} became text, since it could run or open something on this computer",
		"指向 {address} 的链接已改为文字，因为它可能在本机运行或打开内容")
	htmlShown  = diag.Define(diag.Warning, "markdown.html", "HTML is shown as text: {text}", "HTML 已按文字显示：{text}")
	embedShown = diag.Define(diag.Warning, "markdown.embed", "an embed is shown as text, since it would run a query or a script: {text}",
		"嵌入块已按文字显示，因为它会执行查询或脚本：{text}")
	attributeRefused = diag.Define(diag.Warning, "markdown.attribute", "an attribute was not applied: {text}", "属性未生效：{text}")
	diagramShown     = diag.Define(diag.Warning, "markdown.diagram", "the {language} block is shown as code, since drawing it could run or load something",
		"{language} 代码块已按普通代码显示，因为绘制它可能运行或加载内容").
		WithFix("Only mermaid, and echarts as strict JSON, are drawn, and only without HTML, addresses, click handlers or directives.",
			"只有 mermaid 和严格 JSON 格式的 echarts 会被绘制，且其中不能含有 HTML、网址、点击事件或指令。")
	formulaShown = diag.Define(diag.Warning, "markdown.formula", "a formula is shown as code, since it holds a link, an image, HTML or a macro: {text}",
		"公式含有链接、图片、HTML 或宏，已按代码显示：{text}")
	unknownBlock = diag.Define(diag.Warning, "markdown.unknown-block", "no block has the id {id}, so it stays text", "找不到 ID 为 {id} 的块，已保留为文字")
	lookupFailed = diag.Define(diag.Warning, "markdown.lookup-failed", "block ids stay text, since they could not be looked up: {cause}", "无法查询块 ID，已保留为文字：{cause}")
	// TooLong is the error of a text that Split cannot cut small enough.
	TooLong = diag.Define(diag.Error, "markdown.too-long", "a passage with no break in it takes about {size} tokens, but only {budget} fit in one request: {text}",
		"有一段无法拆分的文字约 {size} 个 token，而一次请求只能容纳 {budget} 个：{text}").
		WithFix("Leave it out of the selection, or use a model with a larger context.", "请不要选中这一段，或改用上下文更长的模型。")
)

// notice reports each kind of change once, with its first example.
func (f *filter) notice(kind *diag.Kind, example string) {
	if !slices.ContainsFunc(f.notices, func(d *diag.Diagnostic) bool { return d.Code == kind.Code }) {
		f.notices = append(f.notices, kind.New(excerpt(example)))
	}
}

func excerpt(text string) string { return textutil.OneLine(textutil.Cut(text, 60)) }
