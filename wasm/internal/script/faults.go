package script

import (
	"slices"
	"strconv"
	"strings"

	"siyuan-copilot/wasm/internal/diag"
)

// stackName stands for the script in stack traces, where a user's own file name could be mistaken for more.
const stackName = "tool-script"

var (
	badSyntax = diag.Define(diag.Error, "script.syntax", "The script has a syntax error: {cause}", "脚本有语法错误：{cause}")
	threw     = diag.Define(diag.Error, "script.threw", "The script failed: {cause}", "脚本出错：{cause}")
	imported  = diag.Define(diag.Error, "script.import",
		`The script imports "{name}", but scripts cannot import packages, Node modules or other files.`,
		"脚本导入了“{name}”，但脚本不能导入软件包、Node 模块或其他文件。").
		WithFix("Put the code in this one file, and reach SiYuan through window.siyuan.api.",
			"请把代码写在这一个文件里，并通过 window.siyuan.api 访问思源。")
	noExport = diag.Define(diag.Error, "script.no-export", "The script exports no function.", "脚本没有导出函数。").
			WithFix("Write `module.exports = async (params) => …` or `export default async (params) => …`.",
			"请写成 `module.exports = async (params) => …` 或 `export default async (params) => …`。")
	badResult = diag.Define(diag.Error, "script.bad-result",
		"The script's result cannot be written as JSON: {cause}", "脚本的结果无法写成 JSON：{cause}").
		WithFix("Return only plain objects, arrays, strings, numbers and booleans.", "请只返回普通对象、数组、字符串、数字和布尔值。")
	tooLarge = diag.Define(diag.Error, "script.too-large",
		"The script returned or sent more than {limit} MB.", "脚本返回或发送的数据超过了 {limit} MB。")
	outOfMemory = diag.Define(diag.Error, "script.memory",
		"The script used more than {limit} MB of memory and was stopped.", "脚本占用的内存超过 {limit} MB，已被终止。")
	tooDeep = diag.Define(diag.Error, "script.recursion",
		"The script's calls are nested too deeply, so it was stopped.", "脚本的调用嵌套过深，已被终止。").
		WithFix("Look for a function that calls itself without end.", "请检查是否有函数无休止地调用自身。")
	timedOut = diag.Define(diag.Error, "script.timeout",
		"The script ran for more than {seconds} s and was stopped.", "脚本运行超过 {seconds} 秒，已被终止。").
		WithFix("Look for an endless loop, or raise tool_timeout in the skill.", "请检查是否有死循环，或调大技能中的 tool_timeout。")
	neverSettles = diag.Define(diag.Error, "script.never-settles",
		"The script waits for a promise that nothing will settle.", "脚本在等待一个永远不会完成的 Promise。").
		WithFix("Call resolve or reject on every path.", "请确保每条路径都会调用 resolve 或 reject。")
	tooManyCalls = diag.Define(diag.Error, "script.too-many-calls",
		"The script called window.siyuan.api more than {limit} times and was stopped.",
		"脚本调用 window.siyuan.api 超过 {limit} 次，已被终止。")
	noAPI = diag.Define(diag.Error, "script.no-api",
		"window.siyuan.api.{action} can be called only while the tool runs.", "只有在工具运行期间才能调用 window.siyuan.api.{action}。")
	// NoReason stands in for the error that a failed script left out.
	NoReason = diag.Define(diag.Error, "script.no-reason",
		"The script reported a failure and gave no reason.", "脚本报告失败，但没有说明原因。")
	noSandbox = diag.Define(diag.Error, "script.sandbox", "The script sandbox failed: {cause}", "脚本沙箱出错：{cause}")
)

// How the engines word a limit that they report as an ordinary exception.
var (
	memoryErrors    = []string{"InternalError: out of memory", "InternalError: string too long"}
	recursionErrors = []string{"InternalError: stack overflow", "RangeError: Maximum call stack size exceeded"}
)

// explain turns a fault into a diagnostic on the script's own line.
func (j Job) explain(fault *Fault) *diag.Diagnostic {
	problem := j.inFile(fault.diagnostic())
	_, place, _ := strings.Cut(fault.Stack, stackName+":")
	line, err := strconv.Atoi(place[:len(place)-len(strings.TrimLeft(place, "0123456789"))])
	if err != nil {
		return problem
	}
	// The engines agree on lines but not on columns, so point at the line's first word.
	file := diag.WholeFile(j.File, strings.ReplaceAll(j.Source, "\r\n", "\n"))
	rest := file.Whole[file.Offset(line, 1):]
	return problem.At(file, len(file.Whole)-len(strings.TrimLeft(rest, " \t")))
}

func (f *Fault) diagnostic() *diag.Diagnostic {
	switch {
	case f.Kind == FaultMemory || slices.Contains(memoryErrors, f.Message):
		return outOfMemory.New(memoryMB)
	case f.Kind == FaultRecursion || slices.Contains(recursionErrors, f.Message):
		return tooDeep.New()
	case f.Kind == FaultNoExport:
		return noExport.New()
	case f.Kind == FaultSyntax:
		return badSyntax.New(diag.Cause(f.Message))
	case f.Kind == FaultImport:
		return imported.New(f.Message)
	case f.Kind == FaultResult:
		return badResult.New(diag.Cause(f.Message))
	case f.Kind == FaultSandbox:
		return noSandbox.New(diag.Cause(f.Message))
	}
	return threw.New(f.Message)
}

func (j Job) inFile(problem *diag.Diagnostic) *diag.Diagnostic {
	problem.File = j.File
	return problem
}
