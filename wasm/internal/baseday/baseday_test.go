package baseday

import (
	"strings"
	"testing"
	"time"
)

var now = time.Date(2026, time.December, 29, 9, 0, 0, 0, time.FixedZone("", 8*3600))

const todo = "\n林晓负责整理报价单，周五前。"

func daysIn(day Day) string {
	var days []string
	for _, at := range day.Base {
		days = append(days, at.Format(time.DateOnly))
	}
	return strings.Join(days, " ")
}

// expect checks each opening both as the start of the text and as what stands above it.
func expect(t *testing.T, want string, openings ...string) {
	t.Helper()
	for _, opening := range openings {
		for _, note := range []Note{{Text: opening + todo}, {Before: opening, Text: todo}} {
			if got := daysIn(Find(note, now)); got != want {
				t.Errorf("%q above %q: got %s, want %s", note.Before, note.Text, got, want)
			}
		}
	}
}

func TestATextsOwnDate(t *testing.T) {
	expect(t, "2026-12-07",
		"2026-12-07 周会", "## 12.7 增长组周会", "# 12月7日 周会", "20261207 周会", "【2026-12-07 支付组】", "# 周会（2026/12/07）", "## 1207 例会", "# 评审会 12/7",
		"# 架构例会 2026-12-07 9:30-12:00(UTC+08:00)Beijing", "# 二〇二六年十二月七日例会", "# 12月7日的周会", "**2026.12.7（周一）**", "## 2026-12-07", "# ２０２６－１２－０７ 周会",
		"# Sync, Dec 7", "# Platform and infrastructure team weekly sync - December 7, 2026", "# Monday, 7 December 2026 at 9:30am GMT+8", "Ops call 2026-12-07",
		"# Minutes of the 7 December meeting", "Meeting on Dec 7th", "# Outage review 2026-12-07", "# 2026-12-07 发布评审会", "## 12.7 周一", "2026_12_07_meeting",
		"# 产品周会\n时间：2026年12月7日", "产品周会\n地点：三楼\n**会议时间：** 12月7日 14:00", "# 周会\n- 日期: 2026-12-07\n- 主持：周航", "地点：线上 时间：2026-12-07",
		"# Sync\nAttendees: Dana, Lee\nDate: Dec 7, 2026", "---\ntitle: Sync\ndate: 2026-12-07\n---", "> 会议日期：2026.12.07", "周会\n2026-12-07", "## 时间\n2026-12-07\n## 议题",
		"| 项目 | 内容 |\n|---|---|\n| 会议时间 | 2026-12-07 |", "| 时间 | 地点 |\n|---|---|\n| 2026-12-07 | 三楼 |", "一、会议时间：2026年12月7日",
		"2026年12月7日，产品组召开了周会。", "We met on Dec 7, 2026.", "# <span data-type=\"strong\">2026-12-07</span> [周会](https://example.com/2020-01-01)",
		// It holds for the meeting's parts.
		"# 2026-12-07 周会\n## 前端\n### 登录", "## 2026-12-07 周会\n参会：周航\n## 待办", "# 周会\n## 会议信息\n时间：2026-12-07\n## 登录改版", "## 2026-12-07 周会\n## 前端",
		// Other dates do not displace it.
		"# 2026-12-07 周会\n## 上次会议（11月30日）回顾", "# 2026-12-07 周会\n## 年会筹备\n时间：1月15日", "# 2026-12-07 周会\n截止：\n1月15日", "# 2026-12-07 周会\n## 1月15日上线计划",
		"# 2026-12-07 周会\n## 下次会议\n时间：2026-12-14\n## 待办", "# 2026-12-07 周会\n## 2.1 背景\n## 2.2 会议纪要", "时间：2026-12-07\n下次会议时间：2026-12-14",
		"# 2026-12-07 周会\n## 进展\n11月30日 需求评审\n## 待办", "# 2026-12-07 周会\n## 项目\n11月30日召开了启动会。", "# Sync 2026-12-07\n## Minutes of November 30, 2026\n## Actions",
		"# 2026-03-02 故障复盘\n时间：2026-12-07", "例会时间：2026-12-07", "From: Dana\nSent: Monday, December 7, 2026 9:14 AM", "记录人：周航 记录日期：2026.12.07", "The meeting was called to order at 7:00 pm on December 7, 2026.",
		// The nearest of several meetings counts.
		"## 2026-11-30 周会\n无事。\n## 2026-12-07 周会", "**11/30/2026**\nNothing.\n**2026-12-07**", "周会\n时间：2026-11-30\n无事。\n周会\n时间：2026-12-07")
	expect(t, "2026-09-14", "# 9月14日 周会")
	expect(t, "2026-01-05", "# 1月5日 周会")
	expect(t, "2026-11-23", "Standup 11/23/2026", "# 23/11/2026")
	expect(t, "2027-01-05", "# 2027-01-05 周会")
}

func TestADateThatIsOnlyTheSubject(t *testing.T) {
	expect(t, "2026-12-29",
		"Review of the 2026-03-02 outage", "# Review of the 2026-03-02 outage", "# 关于3月2日故障的复盘", "# 3月2日故障复盘", "# Launch on 2027-02-01", "# 12月1日前的遗留问题",
		"The release of 2026-05-06 still has three open bugs.", "Next meeting: Dec 14", "下次会议：2026-12-14", "截止日期：2026-12-20", "Due date: 2026-12-20", "# 1月15日 上线计划",
		"## 2.1 背景", "## 2.1 背景\n无\n## 2.2 会议纪要", "# v3.12 评审会", "# 第1024次例会", "# Release 3.12 sync", "会议室 1203", "# iOS 12.4 评审", "12月1日 周航请假", "# 2026年12月5日到期合同清单", "## 进展\n11月30日 需求评审", "- 2026-12-01 周会", "```\n# 2026-12-01 周会\n```",
		"周航1月15日组织评审会", "Schedule the sync for Jan 15", "Dana: send the quote, Dec 15.", "任务：订场地\n负责人：周航\n时间：12月20日", "会议定于2026年12月20日召开。",
		"| 任务 | 时间 |\n|---|---|\n| 订场地 | 2026-12-20 |", "订场地，闭环时间：1220", "## 2026-03-01 读书笔记\n读完了。\n# 装修", "## 2026-12-07 周会\n无事。\n## 本周周会")
}

func TestWhereItCannotBeToldEveryLikelyDayCounts(t *testing.T) {
	expect(t, "2026-03-02 2026-12-29", "# 2026-03-02 故障复盘", "# 2026-03-02 outage review", "# 2026年3月2日库存差异分析", "2026-03-02客户投诉处理")
	expect(t, "2026-12-01 2026-12-29", "# 12.1 需求评审", "# 12月1日 会员营销")
	expect(t, "2026-12-07 2026-12-21", "# 2026-12-07 周会\n## 2026-12-21 设计评审", "# 2026-12-07 周会\n## 需求评审\n时间：12月21日")
	expect(t, "2026-03-04 2026-04-03", "# Sync 3/4/2026")
	expect(t, "2026-12-07 2026-12-11", "# 12.7-12.11 周报")
	expect(t, "2025-12-30 2026-12-30", "# 12月30日 周会")
	expect(t, "2026-01-15 2026-12-29", "订场地的事\n时间：1月15日")
	for note, want := range map[*Note]string{
		{Text: "## 2026-11-30 周会" + todo + "\n## 2026-12-07 周会" + todo}:         "2026-11-30 2026-12-07",
		{Before: "## 2026-11-30 周会", Text: todo + "\n## 2026-12-07 周会" + todo}:  "2026-11-30 2026-12-07",
		{Text: "## 2026-11-30 周会" + todo + "\n## 2026-12-07 周会\n取消了。"}:          "2026-11-30",
		{Before: "## 2026-03-01 周会\n无事。\n## 装修", Text: todo}:                    "2026-03-01 2026-12-29",
		{Text: todo + "\n办公室\n2026年12月7日"}:                                      "2026-12-07 2026-12-29",
		{Text: "## 2026-12-07 周会\n参会：周航\n## 前端" + todo}:                         "2026-12-07",
		{Created: map[string]string{"2026-12-01": "明天交", "2026-12-02": "明天审"}}:  "2026-12-01 2026-12-02",
		{Created: map[string]string{"2026-12-01": "明天交", "2026-12-02": "参会人员"}}: "2026-12-01",
	} {
		if got := daysIn(Find(*note, now)); got != want {
			t.Errorf("%+v: got %s, want %s", *note, got, want)
		}
	}
}

func TestTheFirstSourceThatExistsCountsAndIsNamed(t *testing.T) {
	note := Note{Text: todo}
	for _, step := range []struct {
		add  func()
		want string
	}{
		{func() {}, "2026-12-29, which is today"},
		{func() { note.Created = map[string]string{"2026-12-04": todo} }, "2026-12-04, the day that the text was created"},
		{func() { note.Attrs = map[string]string{"custom-dailynote-20261203": "20261203"} }, "2026-12-03, the day of this daily note"},
		{func() { note.Title = "Review of the 2026-03-02 outage" }, "2026-12-03, the day of this daily note"},
		{func() { note.Title = "周会 2026-12-02" }, "2026-12-02, the date in the note's title"},
		{func() { note.Before = "## 2026-12-01" }, "2026-12-01, the text's own date"},
	} {
		if step.add(); Find(note, now).Notice().Message != "Dates count from "+step.want+"." {
			t.Errorf("got %q, want %q", Find(note, now).Notice().Message, step.want)
		}
	}
}

func TestANoteGivesTheSameDayYearsLater(t *testing.T) {
	written := time.Date(2026, time.December, 7, 15, 0, 0, 0, now.Location())
	for _, note := range []Note{
		{Text: "# 2026-12-07 周会" + todo},
		{Text: "# 12月7日 周会" + todo, Title: "2026-12-07"},
		{Text: "# 12月7日 周会" + todo, Edited: written.AddDate(0, 0, -5), Created: map[string]string{"2026-12-02": todo}},
		{Text: todo, Title: "12.7 周会", Edited: written.AddDate(0, 0, 10), Created: map[string]string{"2026-12-17": todo}},
		{Text: todo, Edited: written, Created: map[string]string{"2026-12-07": todo}},
	} {
		for years := range 3 {
			if got := daysIn(Find(note, now.AddDate(years, 0, 0))); got != "2026-12-07" {
				t.Errorf("%+v after %d years: got %s", note, years, got)
			}
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("## 12.7-12.11 周会\n| 时间 | 地点 |\n| 3/4/26 | x |", "时间：1230\n# 2026-12-07T09:00", "Dec 7")
	f.Fuzz(func(t *testing.T, before, text, title string) {
		if days := Find(Note{Before: before, Text: text, Title: title}, now).Base; len(days) == 0 || len(days) > mostDays {
			t.Errorf("got %v", days)
		}
	})
}
