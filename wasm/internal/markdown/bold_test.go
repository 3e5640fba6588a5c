package markdown

import (
	"slices"
	"strings"
	"testing"
)

// meantAsBold maps what a model writes to the form that SiYuan reads as bold.
var meantAsBold = map[string]string{
	"优先级是 ＊＊最高＊＊。":                    "优先级是 **最高**。",
	"＊＊注意：＊＊内容，和＊＊“重点”＊＊部分":           "**注意：**内容，和**“重点”**部分",
	"＊＊甲**、**乙＊＊、**丙**、＊＊＊丁＊＊＊":       "**甲**、**乙**、**丙**、***丁***",
	"- ＊＊P0＊＊：修复\n\n## ＊＊结论＊＊":        "- **P0**：修复\n\n## **结论**",
	"| ＊＊甲＊＊ | 乙 |\n|-|-|\n| 1 | 2 |": "| **甲** | 乙 |\n|-|-|\n| 1 | 2 |",
	"见＊＊`a＊＊b` 与 $x$＊＊":               "见**`a＊＊b` 与 $x$**",
	"**注意： **内容":                      "**注意：** 内容",
	"1. **Note: ** text and **more**": "1. **Note:** text and **more**",
	"See **Due date: **Friday":        "See **Due date:** Friday",
	"** Next steps **":                "**Next steps**",
	"这是 ** 重点 ** 内容":                  "这是 **重点** 内容",
}

func TestBoldThatSiYuanWouldNotReadIsMended(t *testing.T) {
	for text, want := range meantAsBold {
		if got, _ := Clean(text, "另有 **粗体** 在此"); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
		if got, _ := Clean(text, text); got != text {
			t.Errorf("the user's own %q became %q", text, got)
		}
	}
}

func TestAsterisksThatAreNoBoldStay(t *testing.T) {
	for _, text := range []string{
		"`＊＊a＊＊` and $＊＊a＊＊$ and [a](http://a.test/＊＊b＊＊)", "```\n＊＊a＊＊\n```", "$$\n＊＊a＊＊\n$$",
		"张＊＊，李＊＊", "张＊＊和李＊＊都到了", "由王＊＊向客户陈＊＊汇报", "138＊＊＊＊5678 和 139＊＊＊＊1234", "3＊4＊5，＊注", "2＊＊3＊＊4", "只有＊＊一个", "| a＊＊ | b＊＊ |\n|-|-|",
		"2 ** 3 ** 4", "so x ** y and f(**kwargs)", "f(**a, **b)", "**kwargs and **options", "**a **b** c**", "用 x ** 2 表示平方，y ** 3 表示立方", "**a** and **b**: **c**", "**甲** 和 **乙**",
		"**a *b* c** 和 ***d** e* 与 **f**", "**开头\n结束** 然后 **又是**",
	} {
		if got, _ := Clean(text, ""); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for masked, input := range map[string]string{"张＊＊和李＊＊都到了": "出席：张＊＊\n\n李＊＊", "闵＊＊和邬＊＊都到了": "出席：闵＊＊\n\n邬＊＊"} {
		if got, _ := Clean(masked+"，＊＊准时＊＊", input); got != masked+"，**准时**" {
			t.Errorf("got %q", got)
		}
	}
}

func TestLuteShowsBoldAndNoAsterisks(t *testing.T) {
	// CommonMark shows these asterisks. SiYuan does not, so they need no mending.
	texts := []string{"**注意：**内容", "这是**“重点”**内容", "占**50%**的人", "a**(b)**c"}
	for text := range meantAsBold {
		cleaned, _ := Clean(text, "")
		texts = append(texts, strings.ReplaceAll(cleaned, "a＊＊b", "a"))
	}
	slices.Sort(texts)
	for i, dom := range toDOMs(texts) {
		if !strings.Contains(dom, "strong") || strings.ContainsAny(anyTag.ReplaceAllString(dom, ""), stars) {
			t.Errorf("%q shows as %s", texts[i], dom)
		}
	}
}
