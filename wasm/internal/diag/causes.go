package diag

import (
	"strconv"
	"strings"
)

// Cause words what a library, the browser or the system said. The English stays as it is, since models read it too.
// A text with no Chinese wording here is marked as a quotation.
func Cause(said string) Text {
	for _, phrase := range phrases {
		if parts, ok := match(phrase[0], said); ok {
			return Text{En: said, Zh: strings.NewReplacer(parts...).Replace(phrase[1])}
		}
	}
	if strings.ContainsAny(said, "，。：") { // The page has worded it already.
		return Verbatim(said)
	}
	return Text{En: said, Zh: "原文“" + said + "”"}
}

// match finds a pattern anywhere in a text. It pairs $1, $2 and so on with what each * stands for.
func match(pattern, text string) (parts []string, ok bool) {
	pieces := strings.Split(pattern, "*")
	_, text, ok = strings.Cut(text, pieces[0])
	for i := 1; ok && i < len(pieces); i++ {
		part := text
		if pieces[i] != "" {
			part, text, ok = strings.Cut(text, pieces[i])
		}
		if strings.Contains(part, ".") { // The validator writes 5 as 5.000000.
			if number, err := strconv.ParseFloat(part, 64); err == nil {
				part = strconv.FormatFloat(number, 'f', -1, 64)
			}
		}
		parts = append(parts, "$"+strconv.Itoa(i), part)
	}
	return parts, ok
}

const noReply = "请求没有得到响应"

// The first match counts. Those of JSON Schema come first, since they quote values, which may hold any words.
var phrases = [][2]string{
	{"anyOf: did not", "不符合 anyOf 中的任何一项"},
	{"oneOf: did not", "不符合 oneOf 中的任何一项"},
	{"oneOf: validated", "同时符合 oneOf 中的多项"},
	{"not: validated", "符合了 not 所排除的情形"},
	{"type: * has type *, want one of *", "$1 的类型是 $2，应为 $3 之一"},
	{"type: * has type *, want *", "$1 的类型是 $2，应为 $3"},
	{"enum: * does not equal any of: *", "$1 不是 $2 之一"},
	{"const: * does not equal *", "$1 不等于 $2"},
	{"multipleOf: * is not a multiple of *", "应为 $2 的倍数"},
	{"exclusiveMinimum: * or equal to *", "应大于 $2"},
	{"exclusiveMaximum: * or equal to *", "应小于 $2"},
	{"minimum: * is less than *", "不能小于 $2"},
	{"maximum: * is greater than *", "不能大于 $2"},
	{"minLength: * points, fewer than *", "不能少于 $2 个字符"},
	{"maxLength: * points, more than *", "不能多于 $2 个字符"},
	{"pattern: * does not match regular expression *", "$1 不匹配正则表达式 $2"},
	{"minItems: array length * is less than *", "只有 $1 项，至少要 $2 项"},
	{"maxItems: array length * is greater than *", "有 $1 项，最多 $2 项"},
	{"uniqueItems: ", "列表中有重复的项"},
	{"contains: * does not have an item", "列表中没有符合 contains 的项"},
	{"minContains: * less than *", "符合 contains 的项少于 $2 个"},
	{"maxContains: * greater than *", "符合 contains 的项多于 $2 个"},
	{"minProperties: * less than *", "至少要有 $2 个键"},
	{"maxProperties: * greater than *", "最多只能有 $2 个键"},
	{"unexpected additional properties *", "有多余的键 $1"},
	{"missing properties: *", "缺少键 $1"},
	{"missing properties *", "缺少键 $1"},

	// Regular expressions, JSON and YAML
	{"error parsing regexp: *: *", "正则表达式在 $2 处有误"},
	{"unexpected end of JSON input", "JSON 不完整"},
	{"invalid character '*' ", "JSON 中不应出现“$1”"},
	{"cannot unmarshal * into Go struct field *.* of type", "$3 的类型不对"},
	{"cannot unmarshal ", "值的类型不对"},
	{"did not find expected ',' or '*'", "缺少逗号或 $1"},
	{"could not find expected ':'", "缺少冒号"},
	{"did not find expected key", "缩进不对，或引号后面有多余的内容"},
	{"did not find expected '-'", "列表项的缩进不对"},
	{"did not find expected node content", "缺少值"},
	{"did not find expected hexdecimal", "反斜杠后的转义有误"},
	{"did not find expected ", "以符号开头的值需要加引号"},
	{"mapping values are not allowed", "这里不能有冒号，含冒号的值需要加引号"},
	{"are not allowed in this context", "这里不能开始列表或映射"},
	{"found character that cannot start", "有不能作为开头的字符，例如制表符、@ 或反引号"},
	{"found a tab character", "缩进中有制表符"},
	{"found unexpected end of stream", "引号没有闭合"},
	{"found unexpected document indicator", "引号没有闭合"},
	{"found unknown escape", "反斜杠后的转义有误"},
	{"control characters are not allowed", "含有控制字符"},
	{"unknown anchor '*'", "没有名为 $1 的锚点，以 * 开头的值需要加引号"},
	{"mapping key * already defined", "键 $1 重复了"},
	{"exceeded max depth", "嵌套过深"},

	// Jinja
	{"unexpected end of string", "引号没有闭合"},
	{"unexpected end of ", "内容不完整"},
	{"unexpected `*`", "这里不应出现 `$1`"},
	{"unexpected character *", "这里不应出现 $1"},
	{"unexpected *, expected ", "这里的写法不完整，或有多余的内容"},
	{"unknown statement *", "没有 $1 语句，或它的位置不对"},
	{"must be placed inside a loop", "只能用在循环中"},
	{"bad string escape", "反斜杠后的转义有误"},
	{"cannot add * and *", "$1 和 $2 不能相加"},
	{"cannot subtract * from *", "$2 和 $1 不能相减"},
	{"cannot multiply * and *", "$1 和 $2 不能相乘"},
	{"cannot compare * and *", "$1 和 $2 不能比较"},
	{" by zero", "除数为零"},
	{"divide * by *", "$1 和 $2 不能相除"},
	{"cannot modulo * by *", "$1 和 $2 不能取余"},
	{"cannot negate *", "$1 不能取负"},
	{"cannot slice *", "$1 不能切片"},
	{"only be multiplied with integers", "只能乘以整数"},
	{"step cannot be zero", "步长不能为零"},
	{" is not iterable", "这个值不能遍历"},
	{"unpack", "值的个数与变量不符"},
	{"undefined value", "用到了未定义的值"},
	{"too many *arguments", "参数过多"},
	{" requires ", "缺少参数，或参数不对"},

	// Scripts
	{"circular", "含有循环引用"},
	{"Unexpected \"*\"", "这里不应出现“$1”"},
	{"Unexpected end of ", "内容不完整"},

	// The network and files. Each browser has its own words for a request that failed.
	{"Failed to fetch", noReply},
	{"Load failed", noReply},
	{"NetworkError", noReply},
	{"network error", "连接中断"},
	{"connection reset", "连接中断"},
	{"connection refused", "连接被拒绝"},
	{"actively refused", "连接被拒绝"},
	{"no such host", "找不到该主机"},
	{"x509: ", "证书无效"},
	{"i/o timeout", "等待超时"},
	{"deadline exceeded", "等待超时"},
	{"context canceled", "已停止"},
	{"unexpected EOF", "内容意外中断"},
	{"file does not exist", "文件不存在"},
	{"no such file", "文件不存在"},
	{"permission denied", "没有权限"},
	{"invalid argument", "名称或参数无效"},
	{"is a folder", "这是文件夹"},
	{"is a directory", "这是文件夹"},
}
