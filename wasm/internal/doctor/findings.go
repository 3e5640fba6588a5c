package doctor

import "siyuan-copilot/wasm/internal/diag"

var (
	listsModels = diag.Define(diag.Info, "doctor.endpoint", "{address} answers. Chat models: {count}.", "{address} 可以连接。对话模型：{count} 个。")
	listsNone   = diag.Define(diag.Warning, "doctor.no-list", "The server gives no list of its models: {cause}", "服务端没有提供模型列表：{cause}").
			WithFix("Name the model yourself.", "请手动填写模型名称。")

	answers       = diag.Define(diag.Info, "doctor.model", "{model} answers. Its context is {tokens} tokens.", "{model} 可以回答，上下文为 {tokens} 个 token。")
	answersNoSize = diag.Define(diag.Info, "doctor.model-no-size", "{model} answers. Its context size is not known.", "{model} 可以回答，上下文长度未知。")
	emptyAnswer   = diag.Define(diag.Error, "doctor.empty-answer", "{model} answered with no text.", "{model} 的回答没有任何文字。").
			WithFix("Check that it is a chat model.", "请确认它是对话模型。")

	streams  = diag.Define(diag.Info, "doctor.streams", "Answers come as a stream.", "回答以流式返回。")
	inOneGo  = diag.Define(diag.Warning, "doctor.no-stream", "The server sends each answer in one piece, so the preview stays empty until the end.", "服务端一次性返回整个回答，因此预览在结束前是空的。")
	heldBack = diag.Define(diag.Warning, "doctor.proxy-holds-back", "SiYuan's kernel holds the stream back, so text arrives late and in bursts.", "思源内核会缓冲数据流，文字会延迟并成批出现。").
			WithFix("Allow this page on the server, and turn the proxy off.", "请在服务端允许此页面，然后关闭内核转发。")

	callsTools  = diag.Define(diag.Info, "doctor.tools", "The model called a tool and used its result.", "模型调用了工具，并使用了返回结果。")
	ignoredTool = diag.Define(diag.Warning, "doctor.tool-ignored", "The model did not call the tool that it was asked to call.", "模型没有按要求调用工具。").
			WithFix(toolsFixEn, toolsFixZh)
	ignoredResult = diag.Define(diag.Warning, "doctor.result-ignored", "The model called a tool, but did not use its result.", "模型调用了工具，但没有使用返回结果。").
			WithFix(toolsFixEn, toolsFixZh)

	keepsSchema   = diag.Define(diag.Info, "doctor.json", "The server holds answers to a JSON schema.", "服务端能按 JSON Schema 约束回答。")
	ignoresSchema = diag.Define(diag.Warning, "doctor.no-schema",
		"The server does not hold answers to a JSON schema. JSON skills still run: the prompt gives the schema, and each answer is checked.",
		"服务端不会按 JSON Schema 约束回答。JSON 技能仍可运行：提示词中会给出结构，每个回答都会经过校验。")
	jsonFails = diag.Define(diag.Error, "doctor.json-fails", "The model gave no valid JSON for a simple question, so JSON skills such as /todo-extractor will fail.",
		"模型无法对一个简单的问题给出有效的 JSON，因此 /todo-extractor 等 JSON 技能会失败。").
		WithFix("Choose another model for them. Skills that answer in text still run.", "请为这类技能换一个模型；输出文本的技能仍可运行。")

	skillCounts = diag.Define(diag.Info, "doctor.skills", "Your skills: {user}. SiYuan's: {siyuan}. Bundled: {bundled}.", "你的技能：{user} 个；思源的技能：{siyuan} 个；内置技能：{bundled} 个。")
	moreBroken  = diag.Define(diag.Info, "doctor.more-broken", "Further errors: {count}.", "另有 {count} 处错误。").
			WithFix("The skill picker and the Studio show them all.", "技能选择器和工作室会列出全部错误。").
			WithCommandFix("The skill picker and `siyuan-copilot lint` show them all.")
)

const (
	toolsFixEn = "Skills without tools still run. For the others, choose a model that is trained to call tools."
	toolsFixZh = "不使用工具的技能仍可运行；其他技能请换用支持工具调用的模型。"
)
