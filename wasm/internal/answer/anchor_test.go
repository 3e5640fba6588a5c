package answer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"siyuan-copilot/wasm/internal/dates"
)

// basisOf counts from Tuesday 29 December 2026.
func basisOf(texts ...string) Basis {
	return Basis{Texts: texts, Day: dates.Base{time.Date(2026, time.December, 29, 0, 0, 0, 0, time.UTC)}}
}

const minutes = `{
	"todos": {"type": "array", "items": {"type": "object", "properties": {
		"do": {"type": "string", "grounded": "restated"}, "who": {"type": "string", "grounded": true}, "by": {"type": "string", "grounded": "deadline"}}}},
	"risks": {"type": "array", "items": {"type": "string", "grounded": "sentence"}}}`

func checked(t *testing.T, note, answer string) (data, codes string) {
	spec := specOf(t, minutes)
	grounded, emptied := spec.Ground(json.RawMessage(answer), basisOf(note))
	anchored, changed := spec.Anchor(grounded, basisOf(note))
	return string(anchored), codesOf(append(emptied, changed...))
}

func TestItemsAreTiedToTheirSentences(t *testing.T) {
	const note = "- Dr. Lee will fix the login timeout by Friday. Sam is reviewing it.\n1. 赵敏下周二前设计海报；孙浩联系印刷厂。票我来订。\n" +
		"Ann will order paper by Monday, and Bob will call the bank.\n> - [ ] 支付超时尚未根治。别的没事。\n## Android\n- 升级 SDK\n## iOS\n- 升级 SDK"
	for _, c := range []struct{ name, given, want, codes string }{
		{"a paraphrase stays", `"todos":[{"do":"Review the login fix"},{"do":"calling banks"},{"do":"订票"}]`, "", ""},
		{"an invention goes", `"todos":[{"do":"paint the fence"},{"do":"购买纸张"},{"do":"..."},{"do":""}]`, `"todos":[]`, "not-in-input not-in-input not-in-input"},
		{"the fuller repeat stays", `"todos":[{"do":"call the bank","who":""},{"do":"Call the bank.","who":"Bob"},{"do":"call the bank"}]`,
			`"todos":[{"do":"Call the bank.","who":"Bob"}]`, "repeated repeated"},
		{"two owners are two items", `"todos":[{"do":"call the bank","who":"Ann"},{"do":"call the bank","who":"Bob"}]`, "", ""},
		{"a task is kept as often as it is stated", `"todos":[{"do":"升级 SDK"},{"do":"升级 SDK"},{"do":"升级 SDK"}]`, `"todos":[{"do":"升级 SDK"},{"do":"升级 SDK"}]`, "repeated"},
		{"an empty deadline stays empty", `"todos":[{"do":"fix login timeout","by":""}]`, "", ""},
		{"another sentence's deadline stays", `"todos":[{"do":"设计海报","by":"by Friday"}]`, "", ""},
		{"a sentence loses what was added", `"risks":["支付超时尚未根治，会丢单","支付超时还没根治","客户会流失"]`, `"risks":["支付超时尚未根治。"]`, "quoted quoted repeated not-in-input"},
		{"the note's own words stay as they are", `"risks":["支付超时"]`, "", ""},
		{"a title ends no sentence", `"risks":["timeout at login"]`, `"risks":["Dr. Lee will fix the login timeout by Friday."]`, "quoted"},
	} {
		if got, codes := checked(t, note, "{"+c.given+"}"); got != "{"+cmp.Or(c.want, c.given)+"}" || codes != c.codes {
			t.Errorf("%s: got %s with %q", c.name, got, codes)
		}
	}
}

func TestOwnersAndDeadlinesAreCheckedAndNeverGuessed(t *testing.T) {
	const same = "="
	for _, c := range []struct{ note, do, who, by, wantWho, wantBy, codes string }{
		{"张三月底前提交报告。", "提交报告", "张三", "月底前", same, same, ""},
		{"张三月底前提交报告。", "提交报告", "", "月底前", same, same, ""},
		{"王明天津出差时拜访客户。", "拜访客户", "王明", "", same, same, ""},
		{"林晓排查7天内未登录的账号。", "排查未登录的账号", "林晓", "", same, same, ""},

		{"林晓和周航一起写方案。", "写方案", "林晓、周航", "", same, same, ""},
		{"林晓写方案，周航协助。", "写方案", "林晓和周航", "", same, same, ""},
		{"林晓、童安和、周航写方案。", "写方案", "童安和和林晓 周航", "", same, same, ""},
		{"@Dana will draft the plan with O’Neil.", "draft the plan", "O'Neil & @Dana", "", same, same, ""},
		{"林晓和周航一起写方案。", "写方案", "林晓、王五、周航", "", "林晓、周航", same, "partly-ungrounded"},
		{"Dana and Lee will draft the plan.", "draft the plan", "Dana Lee", "", "", same, "ungrounded"},
		{"Send USD 1,200 or 2,500元.", "send", "USD 1,500", "", "", same, "ungrounded"},
		{"Read example.com/docs/a first.", "read", "example.com/wiki/a", "", "", same, "ungrounded"},
		{"Approved by legal, not by finance.", "approved", "Approved by legal and finance", "", "", same, "ungrounded"},
		{"王五写方案，平时也写。", "写方案", "王和平", "", "", same, "ungrounded"},

		{"Dana: send the quote, Jan 15.", "send the quote", "Dana", "2027-01-15", same, same, ""},
		{"Dana: send the quote, Friday.", "send the quote", "Dana", "by Friday", same, same, ""},
		{"Dana: send the quote by end of week.", "send the quote", "Dana", "2027-01-01", same, same, ""},
		{"林晓下星期五之前交报告。", "交报告", "林晓", "下周五前", same, same, ""},
		{"Dana: send the quote before the launch.", "send the quote", "Dana", "before launch", same, same, ""},
		{"林晓在上线后的3天内交报告。", "交报告", "林晓", "上线后3天内", same, same, ""},
		{"Dana: send the quote, Jan 15.", "send the quote", "Dana", "2027-01-16", same, "", "ungrounded"},
		{"Dana: send the quote by next Friday.", "send the quote", "Dana", "by Friday", same, "", "ungrounded"},

		{"| send the quote | - | - |", "send the quote", "-", "-", "", "", ""},
		{"Send the quote on consensus.", "send the quote", "", "on consensus", same, "", "no-time"},
		{"交报告，时间待定。", "交报告", "", "待定", same, "", "no-time"},

		{"赵敏下周二前设计海报。", "设计海报", "赵敏", "周二前", same, "下周二前", "completed"},
		{"林晓三月底前交报告。", "交报告", "林晓", "月底前", same, "三月底前", "completed"},
		{"林晓每月5号前交报告。", "交报告", "林晓", "5号前", same, "每月5号前", "completed"},
		{"林晓部署到线下周五前完成。", "部署到线下", "林晓", "周五前", same, same, ""},
		{"林晓原定下周五交报告。现提前到周五。", "交报告", "林晓", "周五", same, same, ""},
	} {
		item := func(who, by string) string {
			return fmt.Sprintf(`{"todos":[{"do":%q,"who":%q,"by":%q}]}`, c.do, who, by)
		}
		if c.wantWho == same {
			c.wantWho = c.who
		}
		if c.wantBy == same {
			c.wantBy = c.by
		}
		if got, codes := checked(t, c.note, item(c.who, c.by)); got != item(c.wantWho, c.wantBy) || codes != c.codes {
			t.Errorf("%s, %q, %q: got %s with %q", c.note, c.who, c.by, got, codes)
		}
	}
}
