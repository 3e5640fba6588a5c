package run_test

import (
	"context"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/database"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/tool"
)

// listed is the result of /todo-extractor without its signs, as "task · owner · due" parted by " | ".
func listed(b *bench, text string) string {
	b.t.Helper()
	return strings.NewReplacer("- ✅ ", "", "**", "", " · ⚡ medium", "", "\n", " | ", `\`, "").Replace(b.succeed(on("todo-extractor", text)).Markdown)
}

func withNoModel(t *testing.T) *bench {
	b := bundledBench(t)
	b.Models = model.Settings{}
	return b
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
		"修订考核办法\n责任人：品控 林晓 期限：明天":                                                                                  "修订考核办法 · 品控 林晓 · 2024-06-11",
		"## Action items\n### Sam\n- Book the hall\n- Pay the band - done\n## Notes\n- Order was fine":             "Book the hall · Sam",
		"We met late. AI: Sam to renew the domain by\u00a0Friday\n\n```\n// TODO: remove this\n```":                "renew the domain · Sam · 2024-06-14",
		"待办事项\n1. 完成接口文档\n2. 取消订阅功能开发\n3. 确认退款是否已完成":                                                               "完成接口文档 | 取消订阅功能开发 | 确认退款是否已完成",
		"- [ ] Fix the gate [P0]": "Fix the gate · ⚡ high",
	} {
		equal(t, listed(withNoModel(t), text), want)
	}
}

func TestAMarkedTodoKeepsItsWords(t *testing.T) {
	t.Parallel()
	for kind, tasks := range map[string]string{
		"opens as none does":    "None of the links work | 无新增用户的原因排查 | No action buttons on mobile",
		"looks like a name":     "Laundry | Tax Return | 马桶 | 药",
		"opens as a roll call":  "记录问题：登录失败 | 创建账号：测试环境",
		"opens with an intent":  "需求评审 | 会计凭证归档 | 负责人名单更新 | 我的页面改版 | To-do app review | I/O benchmark",
		"has a name as object":  "Call Sam | Reply to Ann | Talk about Kubernetes | 黄油采购",
		"has no deadline":       "Upgrade to Python 3.12 | Deploy after Friday | 周五之后再发布",
		"has a condition":       "发布新版本。前提是测试通过 | Buy paint; brushes; tape | 如果下雨，取消",
		"ends as a state does":  "Mark the ticket as: done | 覆盖率提到 100% | Make the header position: fixed | 修门（已提交，等审批）",
		"has a lead inside":     "整理合同，下一步：找法务 | Ask about it, follow-up: pricing",
		"ends in a thing":       "Fix login (Safari) | Buy milk, Eggs | Migrate MySQL -> Postgres | Test the export - Android | Roof: mend the gutter",
		"looks like a template": "点击添加按钮无反应 | 在此输入框增加字数校验 | Add a menu item here for export",
		"ends in an object":     "联系 张伟 | 拜访（王总） | 居住证（抓紧办） | Fix the export (HR) | Email the landlord (NY)",
		"is named by its link":  "Read https://example.com/a",
		"is in another writing": "Отправить отчёт | 보고서 작성",
	} {
		t.Run(kind, func(t *testing.T) {
			equal(t, listed(withNoModel(t), "- [ ] "+strings.ReplaceAll(tasks, " | ", "\n- [ ] ")), tasks)
		})
	}
}

func TestNoMarkedTodoIsLost(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"## Action items\n- Present the plan: Sam\n- Laundry\n- 备注栏增加字数限制\n- 跟进待办事项\n- Update these:\n  - the map": "Present the plan · Sam | Laundry | 备注栏增加字数限制 | 跟进待办事项 | Update these | the map",
		"TODO: Ship the build. Only if QA agrees.\n\nTODO: Don't deploy before Friday":                             "Ship the build. Only if QA agrees | Don't deploy before Friday · 2024-06-14",
		"Todo:\nlaundry\nbuy milk\nNotes\nit rained":                                                               "laundry | buy milk",
		"## Attendees\n- [ ] Sam\n- [ ] Book the hall":                                                             "Book the hall",
		"| Task name | Owner | Next steps |\n|-|-|-|\n| Paint the gate | Sam | |\n| Отчёт | Ann | ask |":           "Paint the gate · Sam | Отчёт · Ann",
		"| 任务 | 任务类型 | 负责人 | 状态 |\n|-|-|-|-|\n| 铺路 | 维修 | 周航 | 已阻塞 |\n| 刷墙 | 维修 | 林晓 | 已完成50% |\n| 修门 | 维修 | 林晓 | 已验收 |": "铺路 · 周航 | 刷墙 · 林晓",
		"- ✅ **备份** · 林晓 · 2024-06-14 · ⚡ medium\n- [ ] **Fix the gate** · Sam · ⚡ high":                                 "备份 · 林晓 · 2024-06-14 | Fix the gate · Sam · ⚡ high",
		"- [ ] Paint the gate" + strings.Repeat(" ", 50_000) + "@Sam":                                                    "Paint the gate · Sam",
	} {
		equal(t, listed(withNoModel(t), text), want)
	}
}

func TestAnOwnerIsToldByMoreThanACapital(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"- [ ] Fix the roof (Gutters)": "Fix the roof (Gutters)",
		"- [ ] Fix the roof (John)":    "Fix the roof · John",
		"- [ ] Fix the roof (Wanjiru)\n- [ ] Fix login (Firefox)\n- [ ] Pay the band (Stig)": "Fix the roof · Wanjiru | Fix login (Firefox) | Pay the band · Stig",
		"- [ ] Hire a van (JT)\n- [ ] Print flyers - RK - Friday\n- [ ] Fix the menu (UI)":   "Hire a van · JT | Print flyers · RK · 2024-06-14 | Fix the menu (UI)",
		"- [ ] Print flyers — Olly / Fen — Friday":                                           "Print flyers · Olly / Fen · 2024-06-14",
		"- [ ] Sam to book the venue (TBD)\n- [ ] 修复首页 / 小程序 / 张伟":                           "book the venue (TBD) · Sam | 修复首页 / 小程序 · 张伟",
		"## Sam\n- [ ] Pay the band\n## Budget\n- [ ] Add the sums":                          "Pay the band | Add the sums",
		"## Sam\n- [ ] Pay the band\n## Ann\n- [ ] Add the sums\n## Stig\n- [ ] Hire a van":  "Pay the band · Sam | Add the sums · Ann | Hire a van · Stig",
		"| 任务 | 跟进 | 截止 |\n|-|-|-|\n| 合同盖章 | 已发邮件催促 | 周五 |":                                  "合同盖章 · 2024-06-14",
		"## 上周回顾\n- 联调，延期到周三，已上线\n## 下周计划\n- 上线新版首页；周三之前":                                    "上线新版首页 · 2024-06-12",
		"⬜ 买保险（林晓）周五前\n⬜ 海报：宣传部，周五\n⬜ 补交报告（资料员 宫海涛，周五）":                                      "买保险 · 林晓 · 2024-06-14 | 海报 · 宣传部 · 2024-06-14 | 补交报告 · 宫海涛 · 2024-06-14",
		"【华东 林晓】\n下一步：周三催尾款；周五交计划":                                                           "催尾款 · 林晓 · 2024-06-12 | 交计划 · 林晓 · 2024-06-14",
		"上周遗留问题回顾\n1）迁移日志（林晓）——已完成\n2）写演练方案（周航）——未完成，延期至6月20日":                               "写演练方案 · 周航 · 2024-06-20",
	} {
		equal(t, listed(withNoModel(t), text), want)
	}
}

func TestARowWithNoTaskIsNamed(t *testing.T) {
	t.Parallel()
	b := withNoModel(t)
	equal(t, listed(b, "| 事项 | 负责人 |\n|-|-|\n| 换门锁 | 林晓 |\n| | 周航 |"), "换门锁 · 林晓")
	b.noticed("run.rule-says")
}

func TestASoundAnswerGainsNoBoxThatItHadReasonToLeaveOut(t *testing.T) {
	t.Parallel()
	const van = "- [ ] Reserve the van @Sam\n"
	for _, text := range []string{
		van + "\nLast year we took\n- [ ] marshmallows\n- [ ] tarp\n- [ ] batteries",
		van + "- [ ] Build the shed @Ann\n\nAfter some arguing we killed the shed.",
		van + "- [ ] 打渠道包 @林晓 —— 会上已经打完了，忘了勾",
		van + "- [ ] 在此输入待办，@负责人",
	} {
		equal(t, listed(bundledBench(t, modeltest.Text(`[{"action": "Reserve the van", "owner": "Sam", "deadline": ""}]`)), text), "Reserve the van · Sam")
	}
}

func TestAFaultyAnswerGetsTheLastWordOnEachTask(t *testing.T) {
	t.Parallel()
	const list = "待办：\n1. 校准量具 @林晓 周三\n2. 安全培训 @周航 周四\n\n"
	for text, want := range map[string]string{
		list + "第1项改由周航负责。":                                                            "校准量具 · 周航 · 2024-06-12 | 安全培训 · 周航 · 2024-06-13",
		list + "安全培训的讲师排不开，延到6月20日。":                                                   "校准量具 · 林晓 · 2024-06-12 | 安全培训 · 周航 · 2024-06-20",
		list + "以上两项都不用做了。林晓明天发通知。":                                                    "发通知 · 林晓 · 2024-06-11",
		"由城管科牵头，于6月20日前完成雨水井清掏。":                                                       "完成雨水井清掏 · 城管科 · 2024-06-20",
		"## 林晓\n需要换新抗体，周五前。\n\n## 周航\n无。\n\n## 宿雨\n明天写回复信。":                            "换新抗体 · 林晓 · 2024-06-14 | 写回复信 · 宿雨 · 2024-06-11",
		"<Ren> I'll order the badges by Friday\n<Stig> thanks\n<Ren> sure\n<Stig> bye": "order the badges · Ren · 2024-06-14",
	} {
		equal(t, listed(bundledBench(t, modeltest.Text("no list")), text), want)
	}
}

func TestATaskThatIsSpelledWithVerbsIsOneOfItsOwn(t *testing.T) {
	t.Parallel()
	for _, task := range []string{"核对发票", "提交申请", "安排培训", "准备汇报", "整理反馈", "发送通知"} {
		b := bundledBench(t, modeltest.Text("no list"))
		equal(t, listed(b, "林晓明天粉刷围墙。\n周航周五前"+task+"。"), "粉刷围墙 · 林晓 · 2024-06-11 | "+task+" · 周航 · 2024-06-14")
	}
	equal(t, listed(bundledBench(t, modeltest.Text("no list")), "林晓负责粉刷围墙。周五前确认一下。"), "粉刷围墙 · 林晓 · 2024-06-14")
}

func TestProseAboutAnotherThingClosesNoMarkedTodo(t *testing.T) {
	t.Parallel()
	const text = "- [ ] Paint the gate\n- [ ] 寄样品\n- [ ] 做海报\n\nThe gate key was sent yesterday.\n\n样品的包装盒不用买了。\n\n海报不用做了。"
	equal(t, listed(bundledBench(t, modeltest.Text("no list")), text), "Paint the gate | 寄样品")
}

func TestNewsOfATrackedTaskReachesItsOwnRow(t *testing.T) {
	t.Parallel()
	const invented = `{"action": "重画地图", "owner": "陆平", "deadline": "", "source": 1}`
	for _, c := range []struct{ title, text, todos, want string }{
		{"整理报价单", "报价单推迟到周五。", invented + `, {"action": "整理报价单", "owner": "", "deadline": "周五", "source": 1}`, "changed 事项=整理报价单 哪天=2024-06-14 来源="},
		{"整理B区库存", "- [x] 整理A区库存\n- [ ] 寄样品", "", "new 事项=寄样品 哪天= 来源="},
	} {
		b := newBench(t, nil, modeltest.Text(`{"todos": [`+c.todos+`]}`))
		table := ownTasks
		table.Rows = []database.Row{{ID: "r", Cells: map[string]string{"t": c.title}}}
		withTable(b, table)
		b.Tools.AskUser = func(_ context.Context, question tool.Question) (string, error) { return question.Options[0], nil }
		request := on("todo-extractor", c.text)
		request.Args = "--to 团队任务"
		equal(t, rowsOf(b.succeed(request).Rows), c.want)
	}
}

func TestWhatOnlyLooksLikeAMarkIsNoTodo(t *testing.T) {
	t.Parallel()
	b := withNoModel(t)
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

func TestARiskIsNoTodoUnlessItGivesWork(t *testing.T) {
	t.Parallel()
	b := bundledBench(t, modeltest.Text(`[{"action": "确认新价格", "owner": "", "deadline": ""}, {"action": "续签证书", "owner": "", "deadline": ""}]`))
	equal(t, listed(b, "支付模块6月20日上线。\n风险：服务商没有确认新价格。\n风险：还需要续签证书。"), "续签证书")
	equal(t, b.calls(), 1)
}

func TestAPastDayIsADeadlineOnlyOfOverdueWork(t *testing.T) {
	t.Parallel()
	b := bundledBench(t, modeltest.Text(`[{"action": "paint the hall", "owner": "", "deadline": "yesterday"}, {"action": "send the report", "owner": "", "deadline": "yesterday"}]`))
	equal(t, listed(b, "We painted the hall yesterday.\nSending the report was due yesterday."), "send the report · 2024-06-09")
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
