package template

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/mitsuhiko/minijinja/minijinja-go/v2"

	"siyuan-copilot/wasm/internal/diag"
	"siyuan-copilot/wasm/internal/textutil"
)

// mostProblems keeps a file of nothing but mistakes from taking quadratic time to report.
const mostProblems = 50

const (
	rawFixEn = "If it is meant as plain text, put it between {% raw %} and {% endraw %}."
	rawFixZh = "如果只是普通文字，请把它放在 {% raw %} 和 {% endraw %} 之间。"
)

var (
	syntaxError = diag.Define(diag.Error, "prompt.syntax", "`{tag}` is not valid Jinja: {cause}", "`{tag}` 不是有效的 Jinja：{cause}").
			WithFix(rawFixEn, rawFixZh)
	unclosedTag = diag.Define(diag.Error, "prompt.unclosed", "`{opener}` is never closed by `{closer}`", "`{opener}` 缺少对应的 `{closer}`").
			WithFix("Close it, and any quote in it. "+rawFixEn, "请补上结束标记和其中未闭合的引号。"+rawFixZh)
	strayEnd = diag.Define(diag.Error, "prompt.stray-end", "`{% {keyword} %}` closes nothing", "`{% {keyword} %}` 没有对应的开始标记").
			WithFix("Remove it, or add the tag that it closes.", "请删除它，或补上开始标记。")
	nonASCIIName = diag.Define(diag.Error, "prompt.non-ascii-name", "`{name}` cannot be a name in Jinja, which allows only ASCII letters, digits and _",
		"`{name}` 不能用作 Jinja 变量名，变量名只能包含英文字母、数字和下划线").
		WithFix(`For a parameter write params["{name}"], for a property item["{name}"], and for text '{name}'.`,
			`参数请写成 params["{name}"]，属性请写成 item["{name}"]，文字请写成 '{name}'。`)
	widePunctuation = diag.Define(diag.Error, "prompt.wide-punctuation", "Jinja does not read `{typed}`", "Jinja 不识别全角符号 `{typed}`").
			WithFix("Type `{plain}` instead.", "请改用半角的 `{plain}`。")
	badCondition = diag.Define(diag.Error, "prompt.bad-condition", "the condition is not one Jinja expression", "条件不是一个完整的 Jinja 表达式").
			WithFix("Write it like steps.risks.data.risks, with every quote closed.", "请写成 steps.risks.data.risks 这样的形式，并闭合所有引号。")
	otherFiles = diag.Define(diag.Error, "prompt.other-files", "`{% {keyword} %}` is not available, since a template stands alone", "模板不能引用其他模板，不支持 `{% {keyword} %}`").
			WithFix("Use a macro, or another skill as a step. "+rawFixEn, "请改用宏，或把另一个技能作为步骤。"+rawFixZh)
	unknownFilter = diag.Define(diag.Error, "prompt.unknown-filter", "there is no filter `{name}`", "没有名为 `{name}` 的过滤器").
			WithFix("Use one of MiniJinja's filters, or date, date_add, date_format, truncate, wordcount or ref.", "请使用 MiniJinja 自带的过滤器，或 date、date_add、date_format、truncate、wordcount、ref。")
	unknownTest = diag.Define(diag.Error, "prompt.unknown-test", "there is no test `{name}`", "没有名为 `{name}` 的测试").
			WithFix("To compare two values, write ==.", "比较两个值请用 ==。")
	unknownCall = diag.Define(diag.Error, "prompt.unknown-call", "`{tag}` calls a function or method that does not exist", "`{tag}` 调用了不存在的函数或方法").
			WithFix("Use a filter: items | length for len(items), ns.items + [x] for append.", "请改用过滤器，例如用 items | length 代替 len(items)，用 ns.items + [x] 代替 append。")
	badArguments = diag.Define(diag.Error, "prompt.bad-arguments", "`{filter}` takes only these arguments: {names}", "`{filter}` 只接受这些参数：{names}")
	notInteger   = diag.Define(diag.Error, "prompt.not-integer", "`{name}` must be a whole number under ten million, not “{given}”", "`{name}` 必须是小于一千万的整数，而不是“{given}”")
	renderFailed = diag.Define(diag.Error, "prompt.failed", "`{tag}` failed: {cause}", "`{tag}` 执行失败：{cause}").
			WithFix("Check the values' types: ~ joins text, and | int makes a number.", "请检查值的类型：连接文字用 ~，转成数字用 | int。")

	tooSlow = diag.Define(diag.Error, "prompt.too-slow", "the template does too much work: the limit is 2 s and 128 MB of working memory",
		"模板的计算量过大：上限为 2 秒和 128 MB 工作内存").WithFix("Use fewer or shorter loops.", "请减少或缩短循环。")
	tooLarge = diag.Define(diag.Error, "prompt.too-large", "the template makes too much text: the limit is 4 MB", "模板生成的内容过多：上限为 4 MB").
			WithFix("Repeat less, or shorten long values with truncate.", "请减少重复，或用 truncate 截短过长的值。")
	longRange = diag.Define(diag.Error, "prompt.long-range", "the range is too long: the limit is 100,000 numbers", "range 过长：上限为 100,000 个数")
	tooDeep   = diag.Define(diag.Error, "prompt.too-deep", "the template passes the limit on recursion, about 100 levels", "模板的递归超过了约 100 层的上限").
			WithFix("Give the macro a case in which it stops calling itself.", "请给宏加上停止调用自身的条件。")
	tooComplex = diag.Define(diag.Error, "prompt.too-complex", "the tag is too complex: the limit is 4,000 characters of code and 200 levels",
		"标签过于复杂：上限为 4,000 个代码字符和 200 层嵌套").WithFix("Split it up with {% set %}.", "请用 {% set %} 把它拆开。")

	didYouMean = diag.Define(diag.Info, "prompt.did-you-mean", "Did you mean `{name}`?", "是不是想写 `{name}`？")
)

// suggest offers the nearest choice for the misspelt name that the diagnostic points at.
func suggest(d *diag.Diagnostic, name string, choices []string) *diag.Diagnostic {
	if nearest := diag.Nearest(name, choices); nearest != "" && nameLength(nearest) > 0 {
		d.Fix = didYouMean.New(nearest).Text()
		return mend(d, name, nearest)
	}
	return d
}

func mend(d *diag.Diagnostic, typed, right string) *diag.Diagnostic {
	line := []rune(d.SourceLine)
	if d.Column <= len(line) && !strings.HasSuffix(d.SourceLine, "…") {
		if rest, found := strings.CutPrefix(string(line[d.Column-1:]), typed); found {
			d.FixedLine = string(line[:d.Column-1]) + right + rest
		}
	}
	return d
}

// syntaxErrors parses each tag alone. That finds them all at once, and the library gives no column.
func (s *source) syntaxErrors() diag.List {
	var problems diag.List
	for _, t := range s.tags {
		if _, err := environment().TemplateFromString(standalone(t)); err != nil && len(problems) < mostProblems {
			problems = append(problems, s.explain(t, err))
		}
	}
	if problems != nil {
		return problems
	}
	// A tag is out of place, such as an else in no if. With one tag a line, the library's line number finds it.
	var skeleton strings.Builder
	for _, t := range s.tags {
		skeleton.WriteString(strings.ReplaceAll(t.text, "\n", " ") + "\n")
	}
	_, err := environment().TemplateFromString(skeleton.String())
	line := 1
	if match := regexp.MustCompile(`line (\d+)`).FindStringSubmatch(fmt.Sprint(err)); match != nil {
		line, _ = strconv.Atoi(match[1])
	}
	return diag.List{s.explain(s.tags[min(max(line, 1), len(s.tags))-1], err)}
}

func standalone(t tag) string {
	switch keyword := t.keyword(); {
	case keyword == "elif" || keyword == "else":
		return "{% if x %}" + t.text + "{% endif %}"
	case keyword == "break" || keyword == "continue" || strings.HasPrefix(keyword, "end"):
		return ""
	case t.opensBlock():
		return t.text + "{% end" + keyword + " %}"
	}
	return t.text
}

func (s *source) explain(t tag, err error) *diag.Diagnostic {
	// The first match that is not a string literal is what the lexer stopped at.
	for _, at := range regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\pL\w]+|[^\x00-\x7f]`).FindAllStringIndex(t.text, -1) {
		word := t.text[at[0]:at[1]]
		offset := t.start + at[0] - t.lead
		switch first := []rune(word)[0]; {
		case first == '"' || first == '\'' || nameLength(word) == len(word):
		case narrow(first) != first:
			return mend(widePunctuation.New(word, string(narrow(first))).At(s.span, offset), word, string(narrow(first)))
		case strings.HasSuffix(t.text[:at[0]], "."):
			return mend(nonASCIIName.New(word).At(s.span, offset-1), "."+word, `["`+word+`"]`)
		case t.inside() == word:
			return mend(nonASCIIName.New(word).At(s.span, offset), word, `params["`+word+`"]`)
		case !strings.Contains(strings.ToLower(t.text), "select "):
			return nonASCIIName.New(word).At(s.span, offset)
		}
	}
	cause := regexp.MustCompile(`^(?:\w+: )?(?:syntax error.*?: )*| \((?:in|line) .*\)$`).ReplaceAllString(fmt.Sprint(err), "")
	return syntaxError.New(excerpt(t.text), diag.Cause(cause)).At(s.span, t.start)
}

func narrow(r rune) rune {
	switch r {
	case '“', '”':
		return '"'
	case '‘', '’':
		return '\''
	case '\u3000', '\u00a0':
		return ' '
	case '。':
		return '.'
	}
	return textutil.Narrow(r)
}

// failure explains why a render stopped: an error, a limit, or a panic in the library.
func (t *Template) failure(ctx context.Context, cause any, offset int) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var text string
	for _, tag := range t.source.tags {
		if tag.start == offset {
			text = excerpt(tag.text)
		}
	}
	err, _ := cause.(error)
	problem := renderFailed.New(text, cause)
	var library *minijinja.Error
	switch {
	case errors.As(err, &problem), !errors.As(err, &library):
	case library.Kind == minijinja.ErrUnknownFunction:
		problem = unknownCall.New(text)
	default:
		problem = renderFailed.New(text, diag.Cause(library.Message))
	}
	return problem.At(t.source.span, offset)
}

func excerpt(text string) string { return textutil.Cut(textutil.OneLine(text), 60) }
