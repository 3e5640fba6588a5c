package run_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
)

// filing answers with entries written as "status text". The engine finds their lines by the words.
func filing(entries string) modeltest.Reply {
	var written []string
	for entry := range strings.SplitSeq(entries, "|") {
		status, text, _ := strings.Cut(entry, " ")
		written = append(written, fmt.Sprintf(`{"text": %q, "status": %q}`, text, status))
	}
	return modeltest.Text(`{"entries": [` + strings.Join(written, ",") + `]}`)
}

func reportLines(markdown string) string {
	bare := regexp.MustCompile(`(?m)^## .*|^### |^- | \(\(.*`).ReplaceAllString(markdown, "")
	return strings.Join(strings.FieldsFunc(bare, func(r rune) bool { return r == '\n' }), "|")
}

func TestAWeeklyReportGoesByTheMarksOfTheLog(t *testing.T) {
	for name, c := range map[string]struct{ log, entries, want string }{
		"boxes":                 {"- [x] 修复导出\n- [ ] 写接口文档", "next 修复导出|done 写接口文档", "已完成|修复导出|进行中|写接口文档"},
		"headings":              {"## ✅ 今日完成\n\n修复导出\n\n## 二、明日计划\n\n- [ ] 做压测\n\n**问题：**\n\n- 证书过期", "doing 修复导出|done 明日计划|done 做压测|done 证书过期", "已完成|修复导出|遇到的问题|证书过期|下周计划|做压测"},
		"labels":                {"Tomorrow: call the vendor\n\nBlocker: no staging key", "done call the vendor|done no staging key", "Blocked|no staging key|Next week|call the vendor"},
		"private":               {"## 生活\n\n- [x] 带猫打疫苗\n\n### 晚上\n\n看电影\n\n## 生活服务\n\n改版上线", "done 带猫打疫苗|done 看电影|done 改版上线", "已完成|改版上线"},
		"private by the model":  {"- [x] Buy milk\n- [x] Fix login", "private Buy milk|done Fix login", "Done|Fix login"},
		"struck out":            {"- ~~Rewrite billing~~\n- [x] ~~Fix login~~", "next Rewrite billing|doing Fix login", "Done|Fix login"},
		"a cancelled box":       {"## Next week\n\n- [-] Rewrite billing\n- [ ] Fix login", "next Rewrite billing|next Fix login", "Next week|Fix login"},
		"a row's own status":    {"## 本周完成\n\n| 事项 | 状态 |\n|-|-|\n| 迁移账单 | 待办 |", "next 迁移账单", "下周计划|迁移账单"},
		"deadlines":             {"Send the quote by Friday.\n\nSigned the lease by Tuesday.", "done Send the quote|done Signed the lease", "Done|Signed the lease|Next week|Send the quote"},
		"a day ahead":           {"明天拜访客户。\n\n下周发布会材料准备完成。\n\n下周的排期在讨论。", "doing 明天拜访客户|done 下周发布会材料准备完成|doing 下周的排期在讨论", "已完成|下周发布会材料准备完成|进行中|下周的排期在讨论|下周计划|明天拜访客户"},
		"a line's own words":    {"## 问题\n\n- 登录超时，已修复\n\n## 完成\n\n- 迁移做了一半", "done 登录超时，已修复|doing 迁移做了一半", "已完成|登录超时，已修复|进行中|迁移做了一半"},
		"finished later":        {"- [ ] Draft the budget\n\nLater: the budget draft went out.", "done Draft the budget", "Done|Draft the budget"},
		"carried over":          {"# Mon\n\n- [ ] Draft the budget\n\n# Tue\n\n- [ ] Draft the budget", "done Mon|done Draft the budget", "Under way|Draft the budget"},
		"a label ends with day": {"## Personal\n\nGym\n\nTuesday\n\nExport is live", "done Gym|done Export is live", "Done|Export is live"},
	} {
		t.Run(name, func(t *testing.T) {
			b := bundledBench(t, filing(c.entries))
			equal(t, reportLines(b.succeed(on("weekly-report", c.log)).Markdown), c.want)
			equal(t, b.calls(), 1)
		})
	}
}

func TestWithNoModelAnEarlierReportKeepsItsEntries(t *testing.T) {
	b := bundledBench(t)
	b.Models = model.Settings{}
	const report = "## Weekly report\n\n### Done\n\n- Fix Login ↗\n\n### Blocked\n\nNone\n\n### Next week\n\n- Call the vendor"
	equal(t, reportLines(b.succeed(on("weekly-report", report)).Markdown), "Done|Fix Login|Next week|Call the vendor")
}

func TestAMarkStaysInItsDailyNoteAndALineThatWasPassedOverIsNamed(t *testing.T) {
	b := bundledBench(t, filing("done 做压测|done 搜索上线")).withWeek("## 明天\n\n做压测", "搜索上线\n\n- [x] 交房租")
	markdown := b.succeed(run.Request{Skill: "weekly-report", Args: "--from-notes"}).Markdown
	equal(t, reportLines(markdown), "已完成|搜索上线|下周计划|做压测")
	contains(t, markdown, "做压测 "+linkTo(0), "搜索上线 "+linkTo(1))
	told := ""
	for _, event := range b.events {
		if event.Notice != nil {
			told += event.Notice.Message
		}
	}
	contains(t, told, "mark them (1): “做压测”", "left out (1): “交房租”")
}

func TestWithNoModelTheWeeksNotesGiveTheirMarkedLines(t *testing.T) {
	b := bundledBench(t).withWeek("- [ ] 写接口文档\n\n## 生活\n\n- [x] 交房租", "午饭吃面\n\n- [x] 写接口文档\n\n## 问题\n\n证书过期")
	b.Models = model.Settings{}
	result := b.succeed(run.Request{Skill: "weekly-report", Args: "--from-notes"})
	equal(t, reportLines(result.Markdown), "已完成|写接口文档|遇到的问题|证书过期")
	contains(t, result.Markdown, "写接口文档 "+linkTo(1), "证书过期 "+linkTo(1))
	b.noticed("run.without-model")
}

func TestWithNoModelARemarkBesideStruckWorkIsNoEntry(t *testing.T) {
	for log, want := range map[string]string{
		"- [ ] ~~写周报~~ 不用了\n- [ ] ~~订会议室~~（小王已经提交）\n- [ ] ~~压测~~ 改到下周\n- [ ] ~~对账~~。":                              "",
		"## Done\n\n~~migrate DB~~ dropped\n\n## Next\n\n- ~~order desks~~ - Sam has them\n- (cancelled) ~~demo~~": "",
		"明天：~~拜访客户~~ 对方出差\n\n## 下周计划\n\n1、~~招聘~~ 没预算\n\n支付：~~迁移~~ 取消":                                              "",
		"## 下周计划\n\n- ~~招聘~~\n  - 没预算\n- 压测":                                                                       "下周计划|压测",
		"## 下周计划\n\n| 人 | 事项 | 备注 |\n|-|-|-|\n| 张三 | ~~迁移~~ | 取消 |\n\n| 事项 | 人 |\n|-|-|\n| ~~招聘~~ | 李四 |":          "",
		"- [ ] 写周报\n\n周二\n\n- [ ] ~~写周报~~ 不用了":                                                                     "",
		"- [x] ~~Fix login~~ took two days\n- [x] ~~Migrate DB~~ won't do\n- [ ] ~~Pay rent~~ not done":            "Done|Fix login",
		"- [x] 订单模块：~~退款~~ 取消订单接口\n- [x] ~~修复闪退~~ 不再复现\n- [x] ~~迁移~~ 取消了，因为没预算":                                    "已完成|订单模块： 取消订单接口|修复闪退",
		"## 下周计划\n\n- [ ] ~~迁移~~ done 50%, rest next week\n- ~~接入支付宝~~ 改为微信支付\n- ~~压测~~ 改为下周三":                     "下周计划|改为微信支付",
		"- [x] ~~旧版~~新版首页上线\n- [x] ~~v1~~ v2 接口发布\n- [ ] ~~周会~~改到下周\n- [ ] ~~周报~~不用了":                              "已完成|新版首页上线|v2 接口发布",
		"## 待办\n\n- ~~写周报~~ 已完成\n- ~~对账~~ ✅":                                                                       "已完成|写周报|对账",
		"## 下周计划\n\n- ~~写周报~~ → 写月报\n- ~~周二~~ 周三评审\n- ~~张三~~ 李四跟进迁移\n- 联系~~甲方~~乙方\n- ~~续费~~ 改为购买新版":                "下周计划|写月报|周三评审|李四跟进迁移|联系乙方|改为购买新版",
	} {
		b := bundledBench(t)
		b.Models = model.Settings{}
		last := map[bool]string{true: "Blocked|no key", false: "遇到的问题|证书过期"}[strings.Contains(log, "DB")]
		got := reportLines(b.succeed(on("weekly-report", log+"\n\n## "+strings.Replace(last, "|", "\n\n", 1))).Markdown)
		if got = strings.Trim(strings.Replace(strings.Replace(got, last, "", 1), "||", "|", 1), "|"); got != want {
			t.Errorf("%q gave %q, want %q", log, got, want)
		}
	}
}

func TestAModelMayReadARemarkButNotReviveCancelledWork(t *testing.T) {
	b := bundledBench(t, filing("done 写周报|next 迁移数据库|next 整理月报"))
	const log = "- [ ] ~~写周报~~ 不用了\n- [ ] ~~迁移数据库~~ 推迟到下周\n- [ ] ~~写日报~~ 不用了，整理月报"
	equal(t, reportLines(b.succeed(on("weekly-report", log)).Markdown), "下周计划|迁移数据库|整理月报")
}

func TestAProjectSetLikeASectionIsNotCopied(t *testing.T) {
	for template, want := range map[string]string{
		"## 本周工作\n\n## 凤凰\n\n1. 旧事\n\n## 招聘\n\n旧事\n\n## 学习心得\n\n旧事\n\n## 下周计划\n\n旧事":            "本周工作|1. 搜索上线|学习心得|无|下周计划|做压测",
		"**本周工作**\n\n旧事\n\n**凤凰**\n\n旧事\n\n**下周计划**\n\n**凤凰**\n\n旧事":                            "本周工作|搜索上线|下周计划|做压测",
		"【本周工作】\n\n旧事\n\n【凤凰风险系统】\n\n旧事\n\n【下周计划】\n\n旧事":                                        "【本周工作】|搜索上线|【下周计划】|做压测",
		"## Done\n\nOld\n\n## 凤凰 project\n\nOld\n\n## Lessons learned\n\nOld\n\n## Next\n\nOld": "Done|搜索上线|Lessons learned|无|Next|做压测",
		"## 凤凰\n\n### 已完成\n\n旧事\n\n### 下周计划\n\n旧事\n\n## 招聘\n\n### 已完成\n\n旧事":                    "已完成|搜索上线|下周计划|做压测",
		// What may be either is shown only over work of this week, unless it was left to be filled in.
		"## 本周工作\n\n旧事\n\n## 天枢\n\n旧事\n\n## 招聘计划\n\n旧事\n\n## 下周计划\n\n旧事": "本周工作|搜索上线|下周计划|做压测",
		"## 本周工作\n\n旧事\n\n## 性能\n\n旧事\n\n## 客户拜访\n\n无":                   "本周工作|搜索上线|性能|做压测|客户拜访|无",
		"## 本周工作\n\n## 支付项目\n\n## 下周计划":                                  "本周工作|搜索上线|支付项目|无|下周计划|做压测",
	} {
		heading := map[bool]string{true: `, "heading": "性能"`}[strings.Contains(template, "性能")]
		reply := modeltest.Text(`{"entries": [{"text": "搜索上线", "status": "done"}, {"text": "做压测", "status": "next"` + heading + `}]}`)
		b := bundledBench(t, reply).withWeek("搜索上线。\n\n下周做压测。").withNote("T", template)
		markdown := b.succeed(run.Request{Skill: "weekly-report", Args: "--from-notes --template T"}).Markdown
		_, body, _ := strings.Cut(markdown, "\n")
		if got := reportLines(regexp.MustCompile(`#+ |\*\*`).ReplaceAllString(body, "")); got != want {
			t.Errorf("%q gave %q, want %q", template, got, want)
		}
		lacks(t, fmt.Sprint(b.server.Requests()[0]), "凤凰", "旧事")
	}
}
