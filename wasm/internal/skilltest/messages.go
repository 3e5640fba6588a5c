package skilltest

import "siyuan-copilot/wasm/internal/diag"

var (
	unreadable = diag.Define(diag.Error, "test.unreadable", "{file} cannot be read: {cause}", "无法读取 {file}：{cause}")
	tooLarge   = diag.Define(diag.Error, "test.too-large", "it is larger than the limit of {size} MB", "超过 {size} MB 的上限")
	badYAML    = diag.Define(diag.Error, "test.bad-yaml", "the test file is not valid YAML: {cause}", "测试文件不是有效的 YAML：{cause}").
			WithFix("Indent with spaces, put a space after each colon, and quote values with straight quotes.", "请用空格缩进，冒号用英文冒号并在其后加空格，引号用英文直引号。")
	wrongShape = diag.Define(diag.Error, "test.wrong-shape", "{what} must be {shape}", "{what} 必须是{shape}")
	unknownKey = diag.Define(diag.Error, "test.unknown-key", "{key} is not one of the keys {keys}", "{key} 不是可用的键：{keys}")
	noCases    = diag.Define(diag.Error, "test.no-cases", "{file} holds no test case", "{file} 中没有测试用例").
			WithFix("A YAML case starts with `- name:`. One in test_cases.md starts with a heading such as `### TC-01`.", "YAML 用例以 `- name:` 开头；test_cases.md 中的用例以 `### TC-01` 这样的标题开头。")
	noAssertion = diag.Define(diag.Error, "test.no-assertion", "the case \"{name}\" asserts nothing, so it could never fail", "用例“{name}”没有任何断言，永远不会失败").
			WithFix("Give it an `assert` list or, in test_cases.md, an `Expected:` entry.", "请添加 `assert` 列表；在 test_cases.md 中请添加 `Expected:`。")
	twoInputs   = diag.Define(diag.Error, "test.two-inputs", "a case takes input or input_file, not both", "用例只能有 input 和 input_file 之一")
	sameName    = diag.Define(diag.Error, "test.same-name", "two cases are named \"{name}\"", "有两个用例都叫“{name}”")
	unknownType = diag.Define(diag.Error, "test.unknown-assertion", "\"{type}\" is not one of the assertions {types}", "“{type}”不是可用的断言：{types}")
	badValue    = diag.Define(diag.Error, "test.bad-value", "the value of {type} cannot be used: {cause}", "{type} 的值无法使用：{cause}")
	notGJSON    = diag.Define(diag.Error, "test.bad-path", "the path {path} is not in gjson's syntax", "路径 {path} 不是 gjson 的写法").
			WithFix("Write todos.0.owner for $.todos[0].owner, and todos.#.owner for every item's.", "请把 $.todos[0].owner 写成 todos.0.owner；取每一项用 todos.#.owner。")
	notJSON    = diag.Define(diag.Error, "test.not-json", "line {line}: {type} cannot be checked, because the output is not JSON", "第 {line} 行：输出不是 JSON，无法检查 {type}")
	noSuchCell = diag.Define(diag.Error, "test.no-such-cell", "line {line}: {type} cannot be checked. {cause}", "第 {line} 行：无法检查 {type}。{cause}")
	unmet      = diag.Define(diag.Error, "test.unmet", "line {line}: {type} does not hold; {summary}", "第 {line} 行：{type} 不成立；{summary}")
	notOneOf   = diag.Define(diag.Error, "test.not-one-of", "{what} must be one of {choices}, and not \"{value}\"", "{what} 必须是 {choices} 之一，不能是“{value}”")
	oneTitle   = diag.Define(diag.Error, "test.one-title", "a database needs `columns`, of which exactly one is a title", "数据库需要 `columns`，其中必须有且只有一列是 title").
			WithFix("Write them as in `columns: {Task: title, Due: date}`.", "写法如 `columns: {任务: title, 截止日期: date}`。")
	curlyQuotes = diag.Define(diag.Warning, "test.curly-quotes", "YAML keeps the curly quotes of {value} as part of the value", "YAML 会把 {value} 的弯引号当作值的一部分").
			WithFix("Use straight quotes, around the curly ones if they are meant.", "请改用英文直引号；如果确实需要弯引号，请在外面再加直引号。")
	unknownCase = diag.Define(diag.Error, "test.unknown-case", "{skill} has no case named \"{name}\"", "{skill} 没有名为“{name}”的用例")
	needsLive   = diag.Define(diag.Error, "test.needs-live", "recording and repeating need a live run", "录制和重复运行需要实际调用模型").
			WithFix("Choose a model in place of the recording.", "请选择一个模型，而不是回放录制。").
			WithCommandFix("Add --live. A replay runs every attempt that was recorded.")
	badRepeat = diag.Define(diag.Error, "test.bad-repeat", "a case can be repeated 1 to {most} times", "一个用例可以重复 1 到 {most} 次")
	noNetwork = diag.Define(diag.Error, "test.no-network", "a test's tools cannot reach the network", "测试中的工具不能访问网络").
			WithFix("Give the tool's result under `tools` in the case.", "请在用例的 `tools` 中给出该工具的结果。")
	noVerdict = diag.Define(diag.Error, "test.no-verdict", "the judge gave no verdict: {cause}", "评判模型没有给出结论：{cause}").
			WithFix("Choose a stronger judge.", "请换用更强的评判模型。")

	noRecording = diag.Define(diag.Error, "test.no-recording", "this case has no recording", "此用例没有录制").
			WithFix(recordFix.En, recordFix.Zh).WithCommandFix(recordByCommand)
	requestChanged = diag.Define(diag.Error, "test.request-changed", "the request has changed since it was recorded: `{was}` is now `{now}`", "录制之后请求已改变：`{was}` 变成了 `{now}`").
			WithFix(recordFix.En, recordFix.Zh).WithCommandFix(recordByCommand)
	pictureChanged = diag.Define(diag.Error, "test.picture-changed", "the picture {name} has changed since it was recorded", "录制之后图片 {name} 已改变").
			WithFix(recordFix.En, recordFix.Zh).WithCommandFix(recordByCommand)
	badRecording = diag.Define(diag.Error, "test.bad-recording", "{file} is not a recording: {cause}", "{file} 不是有效的录制文件：{cause}").
			WithFix("Restore it, or delete it and record again.", "请恢复该文件，或删除后重新录制。")
	otherVersion = diag.Define(diag.Error, "test.other-version", "{file} has format version {found}, and this program reads version {known}", "{file} 的格式版本是 {found}，本程序只能读取版本 {known}").
			WithFix("Upgrade Copilot Skills, or write the file again with this version.", "请升级 Copilot 技能，或用当前版本重新生成该文件。")
	notASample = diag.Define(diag.Error, "test.not-a-sample", "No model is connected, and there is no recorded answer to this request.", "尚未连接模型，而这个请求没有录制好的回答。").
			WithFix("Recordings cover the bundled skills on the unchanged sample note, with no parameters. Connect a model for anything else.", "录制的回答只适用于内置技能、未改动的示例笔记和默认参数。其他情况请先连接模型。")

	badBaseline = diag.Define(diag.Error, "test.bad-baseline", "{file} is not a test report: {cause}", "{file} 不是测试报告：{cause}").
			WithCommandFix("Write one with `siyuan-copilot test DIR --json`.")
	regressed = diag.Define(diag.Error, "test.regressed", "{skill}: \"{case}\" passed in the baseline and no longer does on {model}", "{skill}：“{case}”在基线中通过，现在在 {model} 上未通过")
	vanished  = diag.Define(diag.Error, "test.vanished", "{skill}: \"{case}\" passed in the baseline and was not run", "{skill}：“{case}”在基线中通过，这次却没有运行").
			WithFix("If it was renamed or removed on purpose, write the baseline again.", "如果是有意改名或删除，请重新生成基线。")
	belowMinimum = diag.Define(diag.Error, "test.below-minimum", "{passed} of {attempts} attempts passed on {model}, and {least} must", "{model} 上 {attempts} 次尝试中有 {passed} 次通过，要求至少 {least}")
	someBroken   = diag.Define(diag.Error, "test.broken", "{count} of the attempts could not be judged", "有 {count} 次尝试无法评判")
	nothingRan   = diag.Define(diag.Error, "test.nothing-ran", "no test case was run", "没有运行任何测试用例").
			WithFix("Put NAME.tests.yaml beside a skill, or tests.yaml in its folder.", "请在技能旁边放置 NAME.tests.yaml，或在技能文件夹中放置 tests.yaml。")
	cannotAppend = diag.Define(diag.Error, "test.cannot-append", "a case cannot be added to {file}: {cause}", "无法向 {file} 添加用例：{cause}")
)

var recordFix = diag.Words("In the Studio's tests, choose a model, turn on Record and run them.", "请在工作室的测试中选择一个模型，打开“录制”后再运行。")

const recordByCommand = "Record it: `siyuan-copilot test DIR --live --record`."

// The shapes that wrongShape names.
var (
	aCaseList = diag.Words("a list of cases, each starting with `- name:`", "用例列表，每项以 `- name:` 开头")
	aList     = diag.Words("a list", "列表")
	aMap      = diag.Words("a map of `key: value`", "`键: 值` 形式的映射")
	someText  = diag.Words("text; quote it if it holds `: ` or starts with a bracket", "文本；含有 `: ` 或以括号开头时请加引号")
	notEmpty  = diag.Words("given, and not empty", "非空的值")
	aCount    = diag.Words("a whole number", "整数")
	aBoolean  = diag.Words("true or false", " true 或 false")
	aDuration = diag.Words("a number of milliseconds", "毫秒数")
)

func notPlain(character rune) diag.Text {
	if character == '：' {
		return diag.Words("this colon is full-width", "这里是全角冒号")
	}
	return diag.Words("this is a no-break or full-width space", "这里是不换行空格或全角空格")
}
