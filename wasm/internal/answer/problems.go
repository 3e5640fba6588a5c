package answer

import "siyuan-copilot/wasm/internal/diag"

// mostProblems keeps a report short enough for a person, and for a small model's context.
const mostProblems = 8

// Faults in JSON, whoever wrote it.
var (
	cutOff      = diag.Define(diag.Error, "output.cut-off", "the JSON stops before its end", "JSON 不完整，在结束之前就中断了")
	badSyntax   = diag.Define(diag.Error, "output.syntax", "the JSON is not valid: expected {expected} before `{found}`", "JSON 格式有误：`{found}` 之前应为 {expected}")
	tooDeep     = diag.Define(diag.Error, "output.too-deep", "the JSON is nested too deeply: the limit is {limit} levels", "JSON 嵌套过深：上限为 {limit} 层")
	repeatedKey = diag.Define(diag.Error, "output.repeated-key", "the key \"{key}\" occurs twice in one object", "同一个对象中出现了两次键“{key}”")
)

// Faults in a skill's output section.
var (
	laxSection = diag.Define(diag.Warning, "output.lax-json", "this is not strict JSON, but it was understood", "这里不是严格的 JSON，但已按原意读取").
			WithFix("Use straight double quotes and half-width punctuation, with no comments or trailing commas.", "请使用半角双引号和半角标点，不要写注释或多余的逗号。")
	noSchema = diag.Define(diag.Error, "output.no-schema", "the output section has no schema", "output 区块缺少 schema").
			WithFix(`Write {"type": "json", "schema": {"title": {"type": "string"}}}.`, `请写成 {"type": "json", "schema": {"title": {"type": "string"}}}。`)
	unknownType = diag.Define(diag.Error, "output.unknown-type", "`{given}` is not a type here", "`{given}` 不是这里可用的类型").
			WithFix("Use one of: {choices}.", "可选：{choices}。")
	badSchema = diag.Define(diag.Error, "output.bad-schema", "the schema is not valid: {cause}", "schema 无效：{cause}")
	notSchema = diag.Define(diag.Error, "output.not-schema", "`{given}` is not a schema", "`{given}` 不是 schema").
			WithFix(`Write an object such as {"type": "string"}.`, `请写成 {"type": "string"} 这样的对象。`)
	badKeyword = diag.Define(diag.Error, "output.bad-keyword", "`{keyword}` must be written like {example}", "`{keyword}` 应写成 {example} 这样的形式")
	badRef     = diag.Define(diag.Error, "output.bad-ref", "`{ref}` names no part of this schema", "`{ref}` 没有指向本 schema 中的任何部分").
			WithFix("Define it under $defs and refer to it as #/$defs/NAME.", "请在 $defs 中定义它，并用 #/$defs/NAME 引用。")
	tangled = diag.Define(diag.Error, "output.tangled-schema", "the schema refers to itself in a circle, or combines more than {limit} schemas for one value",
		"schema 循环引用了自身，或为同一个值组合了超过 {limit} 个 schema")
	groundedType    = diag.Define(diag.Warning, "output.grounded-type", "`grounded` checks only text, so it does nothing here", "`grounded` 只检查文字，在这里不起作用")
	misplacedSource = diag.Define(diag.Error, "output.misplaced-source", "a source must be an integer property of a list's item", "来源必须是列表项的整数属性").
			WithFix(`Write "source": {"type": "integer", "grounded": "source"} among the item's properties.`, `请在列表项的 properties 中写 "source": {"type": "integer", "grounded": "source"}。`)
	misplacedWhen = diag.Define(diag.Error, "output.misplaced-when", "`when` belongs on a property", "`when` 只能写在属性上")
	unknownWhen   = diag.Define(diag.Warning, "output.unknown-when", "no parameter or variable is called `{name}`, so this property is never asked for", "没有名为 `{name}` 的参数或变量，因此永远不会请求这个属性")
	misspelt      = diag.Define(diag.Warning, "output.unknown-keyword", "`{keyword}` means nothing in a schema", "`{keyword}` 在 schema 中没有意义").
			WithFix("Did you mean `{nearest}`?", "是不是想写 `{nearest}`？")
)

// Faults in a reply. Their English is sent back to the model.
var (
	noJSON       = diag.Define(diag.Error, "output.no-json", "the reply holds no JSON", "回答中没有 JSON")
	severalJSON  = diag.Define(diag.Error, "output.several", "the reply holds several JSON values, but everything must be in one", "回答中有多段 JSON，而全部内容应放在同一段中")
	wrongType    = diag.Define(diag.Error, "output.wrong-type", "{path} must be of type {type}, not {given}", "{path} 的类型应为 {type}，而不是 {given}")
	missingKey   = diag.Define(diag.Error, "output.missing-key", "{path} lacks the key \"{key}\"", "{path} 缺少键“{key}”")
	foreignKeys  = diag.Define(diag.Error, "output.foreign-keys", "{path} has none of the keys {keys}", "{path} 不含以下任何一个键：{keys}")
	notAChoice   = diag.Define(diag.Error, "output.not-a-choice", "{path} must be one of {choices}, not {given}", "{path} 应为 {choices} 之一，而不是 {given}")
	breaksSchema = diag.Define(diag.Error, "output.invalid", "{path} breaks the schema: {cause}", "{path} 不符合 schema：{cause}")
)

// What was done to an accepted reply.
var (
	ungrounded       = diag.Define(diag.Warning, "output.ungrounded", "“{value}” is not in the input, so {path} was left empty", "输入中没有“{value}”，因此 {path} 已留空")
	partlyUngrounded = diag.Define(diag.Warning, "output.partly-ungrounded", "“{value}” is not in the input, and was left out of {path}", "输入中没有“{value}”，已从 {path} 中略去")
	ranIntoDay       = diag.Define(diag.Info, "output.ran-into-day", "“{value}” ends in the start of a day, so {path} is “{name}”", "“{value}”的末字属于后面的日期，因此 {path} 取“{name}”")
	noTime           = diag.Define(diag.Info, "output.no-time", "“{value}” says no time, so {path} was left empty", "“{value}”不是时间，因此 {path} 已留空")
	andMore          = diag.Define(diag.Warning, "output.more-ungrounded", "{count} more values have no basis in the input and were left out", "另有 {count} 个值在输入中没有依据，已略去")
	joined           = diag.Define(diag.Info, "output.parts-joined", "each part of the note gave its own {path}; they are joined in order", "笔记的各部分分别给出了 {path}，已按顺序连接")
	disagree         = diag.Define(diag.Warning, "output.parts-disagree", "the parts of the note gave different values for {path} ({values}); the first is used",
		"笔记的各部分给出的 {path} 不一致（{values}），已采用第一个")
)
