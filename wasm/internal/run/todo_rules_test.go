package run_test

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
)

// listed is the result of /todo-extractor without its signs, as "task · owner · due" parted by " | ".
func listed(b *bench, text string) string {
	b.t.Helper()
	return strings.NewReplacer("- ✅ ", "", "**", "", " · ⚡ medium", "", "\n", " | ", `\`, "").Replace(b.succeed(on("todo-extractor", text)).Markdown)
}

func TestMarkedTodosNeedNoModel(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"- [ ] 整理报价单 @林晓 周五\n- [x] 订会议室\n- [ ] ~~做海报~~ 不做了\n- [-] 租车\n\n周航明天寄样品。":                                  "整理报价单 · 林晓 · 2024-06-14",
		"- [ ] Send the quote (~~Ann~~ Sam, ~~today~~ Friday)\n  - The client asked twice":                         "Send the quote · Sam · 2024-06-14",
		"| 事项 | 负责人 | 截止 | 状态 |\n|-|-|-|-|\n| 换门锁 | 林晓 | 6/20 | 进行中 |\n| 刷墙 | 同上 | - | |\n| 铺路 | 周航 | 6/1 | 已完成 |": "换门锁 · 林晓 · 2024-06-20 | 刷墙 · 林晓",
		"Task\tOwner\tDue\nPaint the gate\tSam\tJune 20\nBuy gravel\tTBD\t-":                                       "Paint the gate · Sam · 2024-06-20 | Buy gravel",
		"遗留问题：\n1、清理旧分支。 -- 林晓、周航 闭环时间：0630\n2、补充说明文档\n\n结论：同意发布。":                                                 "清理旧分支 · 林晓、周航 · 2024-06-30 | 补充说明文档",
		"补装温度记录仪\n负责人：林晓\n截止时间：下周一":                                                                                "补装温度记录仪 · 林晓 · 2024-06-17",
		"## Action items\n### Sam\n- Book the hall\n- Pay the band - done\n## Notes\n- Order was fine":             "Book the hall · Sam",
		"We met late. AI: Sam to renew the domain by Friday\n\n```\n// TODO: remove this\n```":                     "renew the domain · Sam · 2024-06-14",
		"待办事项\n1. 完成接口文档\n2. 取消订阅功能开发\n3. 确认退款是否已完成":                                                               "完成接口文档 | 取消订阅功能开发 | 确认退款是否已完成",
		"- [ ] Fix the gate [P0]": "Fix the gate · ⚡ high",
	} {
		b := bundledBench(t)
		b.Models = model.Settings{}
		equal(t, listed(b, text), want)
	}
}

func TestWhatOnlyLooksLikeAMarkIsNoTodo(t *testing.T) {
	t.Parallel()
	b := bundledBench(t)
	b.Models = model.Settings{}
	for _, text := range []string{
		"遗留问题：无\n\n## Action items\n- None",
		"会议负责人：林晓\n\n| 模块 | 负责人 |\n|-|-|\n| 订单中心 | 周航 |",
		"签到：\n- [ ] 林晓\n- [x] 周航",
		"用户: 快递到哪了\nAI: 请提供订单号\n用户: 不记得了\nAI: 请稍等",
		"| 时间 | 事项 | 负责人 |\n|-|-|-|\n| 14:00-14:10 | 开场致辞 | 林晓 |",
	} {
		b.fail(on("todo-extractor", text), "chat.no-model")
	}
}

func TestMarksAreFactsWhateverTheModelSays(t *testing.T) {
	t.Parallel()
	const text = "- [x] 订会议室\n- [ ] 与周航核对预算 责任人：林晓 截止：周五\n- [ ] 续签合同"
	for _, answer := range []string{
		`[]`,
		`[{"action": "订会议室", "owner": "", "deadline": ""}]`,
		`[{"action": "与周航核对预算", "owner": "周航", "deadline": ""}]`,
	} {
		equal(t, listed(bundledBench(t, modeltest.Text(answer)), text), "与周航核对预算 · 林晓 · 2024-06-14 | 续签合同")
	}
}

func TestARightAnswerOutweighsMarksThatTheProseChanges(t *testing.T) {
	t.Parallel()
	b := bundledBench(t, modeltest.Text(`[{"action": "audit the register", "owner": "Ann", "deadline": "June 20"}]`))
	equal(t, listed(b, "- [ ] audit the register. Owner: Sam. Due: Friday\n- [ ] order flags\n\nAnn takes over the register, now due June 20. We found a box, so never mind the other."),
		"audit the register · Ann · 2024-06-20")
	equal(t, b.calls(), 1)
	b.noticed("run.rule-says")
}

func TestADeadlineFromALaterTurnOfTalkIsKept(t *testing.T) {
	t.Parallel()
	b := bundledBench(t, modeltest.Text(`[{"action": "写请柬", "owner": "林晓", "deadline": "6月30号前"}]`))
	equal(t, listed(b, "林晓：酒店定金付了\n周航：请柬呢\n林晓：我写，6月30号前写完"), "写请柬 · 林晓 · 2024-06-30")
}

func TestProseIsReadByItsWordingOnlyAfterAFault(t *testing.T) {
	t.Parallel()
	const talk = "林晓：报价单我周五前整理。\n周航：样品我明天寄。\n林晓：展位已经订好了。\n周航：样品不用寄了，客户自己来取。\n林晓：对了，报价单推迟到下周一。"
	copied := modeltest.Text(`[{"action": "重画地图", "owner": "陆平", "deadline": "5月9日前"}, {"action": "展位已经订好了", "owner": "林晓", "deadline": ""}]`)
	equal(t, listed(bundledBench(t, copied), talk), "报价单整理 · 林晓 · 2024-06-17")

	// A model that finds nothing there on a second look either is believed.
	none := modeltest.Text(`[]`)
	b := bundledBench(t, none)
	equal(t, listed(b, talk), "")
	equal(t, b.calls(), 2)
	found := modeltest.Text(`[{"action": "整理报价单", "owner": "林晓", "deadline": "周五前"}]`)
	equal(t, listed(bundledBench(t, none, found), talk), "整理报价单 · 林晓 · 2024-06-17")
}

func TestFreeWordsMayAskForLessThanIsMarked(t *testing.T) {
	t.Parallel()
	request := on("todo-extractor", "- [ ] Paint the gate @Sam\n- [ ] Buy gravel @Ann")
	request.Args = "only Ann's"
	b := bundledBench(t, modeltest.Text(`[{"action": "Buy gravel", "owner": "Ann", "deadline": ""}]`))
	equal(t, b.succeed(request).Markdown, "- ✅ **Buy gravel** · Ann · ⚡ medium")
}
