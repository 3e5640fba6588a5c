package model

import (
	"slices"

	"siyuan-copilot/wasm/internal/diag"
)

const corsEn, corsZh = "{server} is running, but the browser blocked the call (CORS).", "{server} 正在运行，但浏览器拦截了请求（CORS）。"

// A browser hides a reply that lacks CORS headers, and some hosts leave them off their errors only.
var (
	// blockedInSiYuan holds the server's origin in File, so that the UI can offer the kernel's proxy for it.
	blockedInSiYuan = diag.Define(diag.Error, "chat.cors", corsEn, corsZh).
			WithFix("Call it through SiYuan, or allow this page on the server (Ollama: OLLAMA_ORIGINS; LM Studio: Enable CORS).",
			"可改为通过思源转发，或在服务端允许此页面（Ollama：OLLAMA_ORIGINS；LM Studio：启用 CORS）。")
	blockedOnPage = diag.Define(diag.Error, "chat.cors-no-proxy", corsEn, corsZh).
			WithFix("Allow this page on the server (Ollama: OLLAMA_ORIGINS; LM Studio: Enable CORS). With a hosted service, check the key too.",
			"请在服务端允许此页面（Ollama：OLLAMA_ORIGINS；LM Studio：启用 CORS）。如果是在线服务，也请检查密钥。")
)

// NoContact reports whether err means that no request reaches the server, so that another is no use.
func NoContact(err error) bool {
	return isAny(err, badAddress, unsendableKey, notRunning, noConnection, proxyFailed, silent)
}

// CutOff reports whether err means that the model did answer, up to a length limit.
func CutOff(err error) bool { return isAny(err, cutAtLimit, cutByServer, onlyReasoning) }

func isAny(err error, kinds ...*diag.Kind) bool {
	return slices.ContainsFunc(kinds, func(kind *diag.Kind) bool { return kind.Matches(err) })
}

// Reaching the server.
var (
	badAddress = diag.Define(diag.Error, "chat.bad-address", "The model server's address is not an http or https URL.", "模型服务的地址不是有效的 http 或 https 网址。").
			WithFix("Write it like http://localhost:11434/v1.", "请写成 http://localhost:11434/v1 这样的形式。")
	unsendableKey = diag.Define(diag.Error, "chat.unsendable-key",
		"The key or a header for {server} holds a line break or a character outside ASCII.", "{server} 的密钥或请求头含有换行或非 ASCII 字符。").
		WithFix("Paste it again, with nothing around it.", "请重新粘贴，不要带多余字符。")
	notRunning = diag.Define(diag.Error, "chat.not-running", "The model server at {address} is not running ({cause}).", "{address} 上的模型服务没有运行（{cause}）。").
			WithFix("Start it (Ollama: `ollama serve`; LM Studio: Developer, Start Server), or correct the port.",
			"请启动它（Ollama：`ollama serve`；LM Studio：开发者 → 启动服务），或更正端口。")
	noConnection = diag.Define(diag.Error, "chat.unreachable", "Could not connect to {address} ({cause}).", "无法连接 {address}（{cause}）。").
			WithFix("Check the address and your network, and that the server is running.", "请检查地址和网络，并确认服务已启动。")
	proxyFailed = diag.Define(diag.Error, "chat.proxy-failed", "SiYuan's kernel did not pass the call on to {server} ({cause}).", "思源内核未能把请求转发给 {server}（{cause}）。").
			WithFix("Check that SiYuan is running and unlocked, or turn the proxy off for this endpoint.", "请确认思源正在运行且已解锁，或关闭该服务的内核转发。")
	wrongAddress = diag.Define(diag.Error, "chat.wrong-address", "{address} does not answer as an OpenAI-compatible API ({said}).", "{address} 不是 OpenAI 兼容接口（{said}）。").
			WithFix("Check the base URL. It usually ends in /v1.", "请检查基础地址，它通常以 /v1 结尾。")
	silent = diag.Define(diag.Error, "chat.silent", "{server} sent nothing for {seconds} s.", "{server} 已有 {seconds} 秒没有任何响应。").
		WithFix("Try again. If the model is too large for the machine, choose a smaller one.", "请重试；如果模型对这台机器来说太大，请换一个小一些的。")
)

// What the server refused.
var (
	wrongKey = diag.Define(diag.Error, "chat.wrong-key", "{server} did not accept the API key ({said}).", "{server} 不接受此 API 密钥（{said}）。").
			WithFix("Enter a valid key that may use this model.", "请填写有效且有权使用该模型的密钥。")
	missingKey = diag.Define(diag.Error, "chat.missing-key", "{server} refused a call without an API key ({said}).", "{server} 拒绝了没有 API 密钥的请求（{said}）。").
			WithFix("Enter its key in the model settings.", "请在模型设置中填写密钥。").
			WithCommandFix("Enter its key in the model settings, or set OPENAI_API_KEY for the command.")
	wrongRegion = diag.Define(diag.Error, "chat.region", "{server} does not serve the country or region that you call from ({said}).", "{server} 不向你所在的国家或地区提供服务（{said}）。").
			WithFix("Choose a provider that serves your region, or a local model.", "请换用在你所在地区提供服务的服务商，或使用本地模型。")
	forbidden = diag.Define(diag.Error, "chat.forbidden", "{server} does not allow this call ({said}).", "{server} 不允许此次调用（{said}）。").
			WithFix("Check that your account may use this model, and that no firewall or proxy is in the way.", "请确认你的账户有权使用该模型，且请求没有被防火墙或代理拦截。")
	fieldRefused = diag.Define(diag.Error, "chat.field-refused", "{server} refused the request field {name}, which you set for this model ({said}).", "{server} 不接受你为此模型设置的请求字段 {name}（{said}）。").
			WithFix("Change or remove it in the model settings.", "请在模型设置中修改或删除它。").
			WithCommandFix("Change or remove it in the model settings, or in the command's --field.")
	refusedWithFields = diag.Define(diag.Error, "chat.refused-with-fields", "{server} refused the request ({said}).", "{server} 拒绝了请求（{said}）。").
				WithFix("Try without the request fields that you set for this model: {names}.", "请去掉你为此模型设置的请求字段后再试：{names}。")
	unknownModel = diag.Define(diag.Error, "chat.unknown-model", "{server} has no model \"{model}\" ({said}). Its models: {models}.", "{server} 上没有模型“{model}”（{said}）。现有模型：{models}。").
			WithFix("Choose one of them, or install it (Ollama: `ollama pull {model}`).", "请从中选择一个，或先安装它（Ollama：`ollama pull {model}`）。")
	rateLimited = diag.Define(diag.Error, "chat.rate-limit", "{server} has hit its rate limit ({said}).", "{server} 已触发频率限制（{said}）。").
			WithFix("Wait and try again, or choose another model.", "请稍后重试，或换一个模型。")
	askedToWait = diag.Define(diag.Info, "chat.asked-to-wait", "{said}; it asks for a wait of {seconds} s", "{said}；服务端要求等待 {seconds} 秒")
	noCredit    = diag.Define(diag.Error, "chat.no-credit", "The account at {server} has no credit left ({said}).", "{server} 的账户额度已用完（{said}）。").
			WithFix("Top it up, or choose another model.", "请充值，或换一个模型。")
	noTools = diag.Define(diag.Error, "chat.no-tools", "The model {model} cannot call tools on this server ({said}).", "模型 {model} 在此服务上无法调用工具（{said}）。").
		WithFix("Choose a model with tool support, or turn tool calling on in the server.", "请选择支持工具调用的模型，或在服务端开启工具调用。")
	contextTooLong = diag.Define(diag.Error, "chat.context-too-long", "The text is too long for the context of {model} ({said}).", "文本超出了 {model} 的上下文长度（{said}）。").
			WithFix("Select less text, or give the model a larger context.", "请少选一些文本，或调大模型的上下文。")
	tokensOverLimit = diag.Define(diag.Info, "chat.tokens-over-limit", "{needed} tokens, where {limit} fit", "需要 {needed} 个 token，上限为 {limit}")
	requestRefused  = diag.Define(diag.Error, "chat.refused", "{server} refused the request ({said}).", "{server} 拒绝了请求（{said}）。").
			WithFix("Run the check in the model settings to see what it supports.", "可在模型设置中运行检查，看看它支持哪些功能。").
			WithCommandFix("Run the check in the model settings, or `siyuan-copilot doctor`, to see what it supports.")
	serverFailed = diag.Define(diag.Error, "chat.server-failed", "{server} reported a failure ({said}).", "{server} 报告了错误（{said}）。").
			WithFix("Try again. If it goes on, look at the server's log or status page.", "请重试；若仍然失败，请查看服务端日志或状态页。")
)

const (
	raiseContextEn = "Raise the server's context size (Ollama: OLLAMA_CONTEXT_LENGTH), or select less text."
	raiseContextZh = "请调大服务端的上下文长度（Ollama：OLLAMA_CONTEXT_LENGTH），或少选一些文本。"
	reasonLessEn   = "To have the model reason less, give it a request field such as reasoning_effort=none or enable_thinking=false."
	reasonLessZh   = "若要减少思考，可为模型设置 reasoning_effort=none 或 enable_thinking=false 等请求字段。"
)

var (
	raiseSkillLimit  = diag.Words("Raise or remove max_tokens in the skill.", "请调大或删除技能中的 max_tokens。")
	raiseOwnLimit    = diag.Words("Raise or remove max_tokens in the model's request fields.", "请调大或删除模型请求字段中的 max_tokens。")
	raiseServerLimit = diag.Words(
		"Select less text, raise the model's context size, or give it a larger max_tokens as a request field.",
		"请少选一些文本、调大模型的上下文，或在模型的请求字段中设置更大的 max_tokens。")
)

// Answers that are not whole.
var (
	endedEarly = diag.Define(diag.Error, "chat.ended-early", "The connection broke off before {server} had finished its answer.", "连接中断，{server} 的回答尚未完成。").
			WithFix("Try again. A local server may have run out of memory: see its log.", "请重试。本地服务可能内存不足，请查看其日志。")
	cutAtLimit = diag.Define(diag.Error, "chat.cut-at-limit", "The answer was cut off at the length limit, max_tokens: {limit}.", "回答在长度上限 max_tokens: {limit} 处被截断。").
			WithFix("{advice}", "{advice}")
	cutByServer = diag.Define(diag.Error, "chat.cut-by-server", "The answer was cut off at the server's length limit.", "回答在服务端的长度上限处被截断。").
			WithFix("{advice}", "{advice}")
	onlyReasoning = diag.Define(diag.Error, "chat.only-reasoning", "The model was cut off at the length limit while still reasoning, and gave no answer.", "模型还在思考时就达到了长度上限，没有给出回答。").
			WithFix("{advice} "+reasonLessEn, "{advice}"+reasonLessZh)
	reasoningOverrun = diag.Define(diag.Error, "chat.reasoning-overrun",
		"The reasoning of {model} used up its context of {limit} tokens: it read {read} and wrote {written}.",
		"{model} 的思考用尽了 {limit} 个 token 的上下文：输入 {read} 个，输出 {written} 个。").
		WithFix("Raise the server's context size (Ollama: OLLAMA_CONTEXT_LENGTH). "+reasonLessEn, "请调大服务端的上下文长度（Ollama：OLLAMA_CONTEXT_LENGTH）。"+reasonLessZh)
	repeats = diag.Define(diag.Error, "chat.repeats", "The model kept repeating itself (\"{passage}\", {count} times) and was stopped.", "模型不断重复同样的内容（“{passage}”，{count} 次），已停止。").
		WithFix("Give the model request fields such as temperature=0.6 and presence_penalty=1.5, or choose another model.",
			"请为模型设置 temperature=0.6、presence_penalty=1.5 等请求字段，或换一个模型。")
	promptCut = diag.Define(diag.Error, "chat.prompt-cut",
		"{server} dropped part of the input: it read {read} tokens of about {sent}, so the answer may miss things.",
		"{server} 丢弃了部分输入：约 {sent} 个 token 中只读取了 {read} 个，回答可能有遗漏。").
		WithFix(raiseContextEn, raiseContextZh)
	contextOverrun = diag.Define(diag.Error, "chat.context-overrun",
		"{server} dropped part of the input while it answered: {read} tokens in and {written} out do not fit its context of {limit}.",
		"{server} 在回答过程中丢弃了部分输入：输入 {read} 个、输出 {written} 个 token，超出了 {limit} 的上下文长度。").
		WithFix(raiseContextEn, raiseContextZh)
	withheld = diag.Define(diag.Error, "chat.withheld", "The model or its content filter withheld the answer ({said}).", "模型或其内容过滤拒绝给出回答（{said}）。").
			WithFix("Change the text, or choose another model.", "请修改文本，或换一个模型。")
	replyTooLarge = diag.Define(diag.Error, "chat.reply-too-large", "The reply passed the limit of 2 MB and was stopped.", "回复超过 2 MB 上限，已停止。").
			WithFix("Ask for less, or give the model max_tokens as a request field.", "请减少要求的内容，或在模型的请求字段中设置 max_tokens。")
	unreadableCall = diag.Define(diag.Error, "chat.unreadable-tool-call", "The model wrote a tool call that neither its server nor the engine could read.", "模型写出的工具调用无法解析。").
			WithFix("Try again, or choose a model that is better at calling tools.", "请重试，或换一个更擅长调用工具的模型。")
)

// Notices on the way.
var (
	retrying          = diag.Define(diag.Info, "chat.retrying", "Trying again in {seconds} s (retry {number} of {most}): {cause}", "{seconds} 秒后重试（第 {number} 次，最多 {most} 次）：{cause}")
	loading           = diag.Define(diag.Info, "chat.loading", "Waiting for {server} to load the model.", "正在等待 {server} 加载模型。")
	renamedParameter  = diag.Define(diag.Info, "chat.renamed-parameter", "The server refused {name}; trying again with {other}.", "服务端不接受 {name}，改用 {other} 重试。")
	strictWanted      = diag.Define(diag.Info, "chat.strict-schema", "The server takes only strict schemas; trying again with one.", "服务端只接受严格模式的 Schema，已改用严格模式重试。")
	takenForReasoning = diag.Define(diag.Info, "chat.taken-for-reasoning",
		"The start of the reply, marked by `{tag}`, was taken for reasoning and left out of the answer.", "回复开头由 `{tag}` 标出的部分被视为思考过程，未计入回答。")
	neverClosed = diag.Define(diag.Warning, "chat.never-closed",
		"The reply opens with `{tag}` and never closes it, so all of it was taken for reasoning.", "回复以 `{tag}` 开头且没有闭合，因此全部被视为思考过程。")
	keptAsAnswer = diag.Define(diag.Info, "chat.kept-as-answer",
		"The answer holds `{tag}`. The text before it was kept, but may be reasoning.", "回答中含有 `{tag}`。它前面的文字已保留，但可能是思考过程。")
	droppedParameter = diag.Define(diag.Info, "chat.dropped-parameter", "The server refused {name}; trying again without it.", "服务端不接受 {name}，去掉后重试。")
)

// RanOn reports whether an answer was stopped for its length, or for repeating itself.
func RanOn(err error) bool {
	return cutAtLimit.Matches(err) || cutByServer.Matches(err) || repeats.Matches(err)
}
