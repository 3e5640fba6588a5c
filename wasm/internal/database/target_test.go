package database

import (
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/diag"
)

func codeOf(err error) string {
	if err == nil {
		return ""
	}
	return diag.From(err)[0].Code
}

// ownTable reads columns as "name:kind:option,option".
func ownTable(t *testing.T, columns ...string) *desk {
	d := &desk{t: t, table: Table{Place: Place{Name: "任务表"}, Columns: []Column{{ID: "title", Name: "事项", Kind: Title}}}}
	for _, column := range columns {
		parts := append(strings.Split(column, ":"), "")
		options := strings.FieldsFunc(parts[2], func(r rune) bool { return r == ',' })
		d.table.Columns = append(d.table.Columns, Column{ID: "id " + parts[0], Name: parts[0], Kind: Kind(parts[1]), Options: options})
	}
	return d
}

func TestTheUsersColumnsAndOptionsAreUsed(t *testing.T) {
	d := ownTable(t, "开始:date", "负责人电话:text", "assignee:select:江海", "DEADLINE ⏰:date", "优先级:select:🔴 P0,🟡 P1", "状态:select:未完成,未开始,✅ 完成")
	d.run("2026-12-07", first[1])
	d.run("2026-12-14", second[1])
	d.want("修复登录页崩溃|||江海|2026-12-09|🔴 P0|✅ 完成")
	if added := d.table.Columns[len(d.table.Columns)-1]; d.asked != nil || len(d.table.Columns) != 8 || added.Name != "来源" {
		t.Errorf("asked %q, and has %+v", d.asked, d.table.Columns)
	}
}

func TestACheckboxHoldsDone(t *testing.T) {
	d := ownTable(t, "状态:checkbox")
	d.run("2026-12-07", first...)
	d.run("2026-12-14", second[1], "x|不写发布说明了。|写发布说明|||cancelled")
	d.want("整理报价单|", "修复登录页崩溃|true", "写发布说明|")
}

func TestWhatIsUnclearIsAskedOnce(t *testing.T) {
	d := ownTable(t, "谁:text", "开始:date", "交付:date", "状态:select:排队,收工")
	d.answers = []string{"谁", "交付", "排队"}
	d.propose("2026-12-07", first[0])
	d.run("2026-12-07", first[0])
	d.table.Columns[3].Name = "改了名"
	d.run("2026-12-14", second[0])
	d.want("整理报价单|方圆||2026-12-18|排队")
	if len(d.asked) != 3 || !strings.HasSuffix(d.asked[1], "开始/交付/新建“截止日期”列/不保存") {
		t.Errorf("asked %q", d.asked)
	}
}

func TestAPartOfANameIsOnlyAReasonToAsk(t *testing.T) {
	d := ownTable(t, "备注:text", "负责人电话:text", "风险等级:select:高,中", "状态:text", "阶段:select:未开始,部分完成")
	d.answers = []string{"不保存", "不保存", "阶段", "新建选项“已完成”"}
	d.run("2026-12-07", first[1])
	d.run("2026-12-14", second[1])
	d.want("修复登录页崩溃|||||已完成")
	if len(d.asked) != 4 || !strings.Contains(d.asked[0], "？负责人电话/备注/") {
		t.Errorf("asked %q", d.asked)
	}
}

func TestWhatWasLeftOutStaysOutUntilMatchedAgain(t *testing.T) {
	d := ownTable(t, "备注:text")
	d.answers = []string{"不保存"}
	d.run("2026-12-07", first[0])
	d.run("2026-12-07", first[1])
	d.rematch, d.answers = true, []string{"备注", "不保存", "不保存", "不保存", "来源"}
	d.run("2026-12-07", first[2])
	d.want("整理报价单|", "修复登录页崩溃|", "写发布说明|江海")
}

func TestADeletedColumnIsNamed(t *testing.T) {
	d := &desk{t: t}
	d.run("2026-12-07", first...)
	d.table.Columns = slices.Delete(d.table.Columns, 2, 3)
	if _, err := d.target().Fit(); codeOf(err) != "database.unanswered" || !strings.Contains(diag.From(err)[0].MessageZh, "“截止日期”的列已被删除") {
		t.Errorf("with no answer: %v", err)
	}
	d.answers = []string{"新建“截止日期”列"}
	d.run("2026-12-14", second[0])
	d.want("整理报价单|方圆|中|待办|2026-12-18", "修复登录页崩溃|江海|高|待办|", "写发布说明|江海|中|待办|")
}

func TestOpenRowsAreThoseThatTheTextSpeaksOf(t *testing.T) {
	d := &desk{t: t}
	d.run("2026-12-07", first...)
	d.run("2026-12-14", second...)
	target := d.target()
	if _, err := target.Fit(); err != nil {
		t.Fatal(err)
	}
	if open := target.OpenRows("登录页崩溃修好了，报价单还没整理。", 1); len(open) != 1 || open[0]["task"] != "整理报价单" || open[0]["owner"] != "方圆" {
		t.Errorf("%v", open)
	}
}

func TestValuesTakeTheirColumnsForm(t *testing.T) {
	const refused = "refused"
	for _, c := range [][3]string{
		{"number", "１,２００.50", "1200.5"}, {"number", "1,5", refused}, {"number", "NaN", refused},
		{"date", "2026年1月5日", "2026-01-05"}, {"date", "2026/1/5 9:30~2026-1-6", "2026-01-05 09:30 ~ 2026-01-06"}, {"date", "2026-02-30", refused},
		{"select", "c++", "C++"}, {"select", "c#", "c#"}, {"multi-select", "c++，Go、go", "C++\nGo"}, {"multi-select", "a, b", "A, B"},
		{"select", "Go-", "Go-"}, {"select", "≤5", "≤5"}, {"select", "1-3", "1-3"}, {"select", "to-do", "🔲 To do"},
		{"checkbox", "是", "true"}, {"checkbox", "No", ""}, {"checkbox", "maybe", refused},
		{"url", "javascript:alert(1)", refused}, {"links", "https://example.com a\njavascript:x b", refused}, {"computed", "", refused},
		{"title", " a\nb ", "a b"},
	} {
		got, err := Column{Kind: Kind(c[0]), Options: []string{"C++", "Go", "A, B", "≥5", "13", "🔲 To do"}}.Accept(c[1])
		if err != nil {
			got = refused
		}
		if got != c[2] {
			t.Errorf("%s %q: %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestNames(t *testing.T) {
	all := []Place{{ID: "1", Name: "团队任务"}, {ID: "2", Name: "Team Tasks"}, {ID: "3", Name: "team tasks"}}
	if len(Named(all, "team tasks")) != 1 || len(Named(all, "ＴＥＡＭ tasks")) != 2 || len(Named(all, "团队")) != 0 {
		t.Error("the wrong databases were named")
	}
	if NearestName(all, "团对任务") != "团队任务" || NearestName(all, "读书清单") != "" {
		t.Error("the wrong database was suggested")
	}
}
