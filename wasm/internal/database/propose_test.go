package database

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/textutil"
)

var (
	first = []string{
		"a|方圆周五前整理报价单。|整理报价单|方圆|2026-12-11",
		"b|江海修复登录页崩溃，很紧急。|修复登录页崩溃|江海|2026-12-09||high",
		"b|江海还要写发布说明。|写发布说明|江海",
	}
	second = []string{
		"c|报价单推迟到下周五。|完成报价单||2026-12-18|open",
		"d|登录页的崩溃已经修好了。|登录页崩溃|江海||done",
		"e|安然修复支付页崩溃。|修复支付页崩溃|安然|2026-12-16",
	}
	third = []string{"f|发布说明已完成。|发布说明|||done", "g|报价单再延到25日。|整理报价单|方圆|2026-12-25"}
)

func TestThreeMeetingsGiveOneTable(t *testing.T) {
	d := &desk{t: t}
	d.run("2026-12-07", first...)
	d.edit(2, "状态", "进行中")
	d.accept(d.wantOutline(d.propose("2026-12-14", second...), "changed changed new"))
	d.accept(d.wantOutline(d.propose("2026-12-21", third...), "changed! changed"))
	right := []string{"整理报价单|方圆|2026-12-25|中|待办", "修复登录页崩溃|江海|2026-12-09|高|已完成", "写发布说明|江海||中|进行中", "修复支付页崩溃|安然|2026-12-16|中|待办"}
	d.want(right...)
	if links := d.table.Rows[0].Cells[d.table.Columns[5].ID]; len(blocksIn(links)) != 3 {
		t.Errorf("the row should lead to each meeting that changed it: %q", links)
	}
	size := len(textutil.JSON(d.ledger))
	d.accept(d.wantOutline(d.propose("2026-12-07", first...), "unchanged unchanged unchanged"))
	d.accept(d.wantOutline(d.propose("2026-12-14", second...), "unchanged unchanged unchanged"))
	d.want(right...)
	if stored := textutil.JSON(d.ledger); len(stored) != size || !textutil.IsASCII(stored) {
		t.Errorf("the ledger should hold no text, and not grow with a second run: %s", stored)
	}
}

func TestASecondRunAddsNothingInOtherWords(t *testing.T) {
	d := &desk{t: t}
	d.run("2026-12-07", first...)
	d.edit(0, "任务", "给客户的价格表")
	d.wantOutline(d.propose("2026-12-07",
		"b|江海还要写发布说明。|Draft the release notes|江海",
		"a|方圆周五前整理报价单。|Prepare the quote|方圆|2026-12-11",
		"b|江海修复登录页崩溃，很紧急。|解决登陆闪退|江海|2026-12-09||high",
	), "unchanged unchanged unchanged")
}

func TestWhatASecondReadingOfATextAddsIsNotTicked(t *testing.T) {
	d, fixed := &desk{t: t, text: "登录太慢了。方圆：我来看看。江海订会议室。"}, "c|江海订会议室。|订会议室|江海"
	d.run("2026-12-07", "a|登录太慢了。|排查登录慢|方圆")
	d.wantOutline(d.propose("2026-12-07", "b|方圆：我来看看。|优化性能|方圆", fixed), "new? new?")
	d.wantOutline(d.propose("2026-12-07", "a|登录太慢了。|排查登录慢|方圆|2026-12-11"), "changed?")
	d.text += "安然订餐。"
	d.wantOutline(d.propose("2026-12-07", fixed), "new")
}

func TestWhichRowALaterItemMeans(t *testing.T) {
	for _, c := range [][3]string{
		{"a|s|整理报价单|方圆|2026-12-11", "x|报价单那件事改到18日。|交付报价单|方圆|2026-12-18", "changed?"},
		{"a|s|整理报价单|方圆|2026-12-11", "x|方圆18日前准备报价单。|准备报价单|方圆|2026-12-18", "changed"},
		{"a|s|整理报价单|方圆|2026-12-11", "x|方圆18日前审核报价单。|审核报价单|方圆|2026-12-18", "new"},
		{"a|s|粉刷围墙|方圆|2026-12-11", "x|围墙推迟到18日。|围墙||2026-12-18", "changed"},
		{"a|s|修复登录页崩溃|方圆", "x|方圆修复支付页崩溃。|修复支付页崩溃|方圆", "new"},
		{"a|s|修复登录页崩溃|方圆", "x|支付页崩溃已修复。|修复支付页崩溃|方圆||done", "changed?"},
		{"a|s|提交11月报告|方圆", "x|方圆提交12月报告。|提交12月报告|方圆", "new"},
		{"a|s|Write the Q3 report|Nora", "x|Nora writes the Q4 report.|write the Q4 report|Nora", "new"},
		{"a|s|Release 3.1|Nora", "x|Nora releases 3.2.|release 3.2|Nora", "new"},
		{"a|s|paint the fence|Nora|2026-12-11", "x|The fence painting slipped to the 18th.|finish painting the fence||2026-12-18", "changed"},
		{"a|s|Draft the launch post|Nora", "x|Nora has written the launch post.|write launch post|Nora||done", "changed"},
		{"a|s|提交周报|方圆", "x|江海也要提交周报。|提交周报|江海", "new"},
		{"a|s|整理报价单|方圆", "x|报价单改由江海负责。|整理报价单|江海", "changed"},
		{"a|s|整理报价单|方圆", "x|江海说报价单整理完了。|整理报价单|江海||done", "changed?"},
		{"a|s|整理报价单|方圆", "x|方圆请假，报价单让江海来做。|整理报价单|江海", "changed"},
		{"a|s|update the roadmap|Nora", "x|Nora is out, so the roadmap goes to Ivan.|update the roadmap|Ivan", "changed"},
		{"a|s|update the roadmap|Nora", "x|Ivan will take over the roadmap.|update the roadmap|Ivan", "changed"},
		{"a|s|写年终总结|方圆", "x|江海的年终总结周五前提交给人事。|写年终总结|江海", "new"},
		{"a|s|整理报价单|方圆、江海", "x|方圆：报价单还在整理。|整理报价单|方圆", "unchanged"},
		{"a|s|完成支付接口|方圆|2026-12-11", "x|方圆周五前做支付接口压测。|支付接口压测|方圆|2026-12-18", "new"},
		{"a|s|上线支付模块|方圆", "x|支付模块上线方案写完了。|支付模块上线方案|方圆||done", "changed?"},
		{"a|s|整理报价单|方圆|2026-12-11", "x|方圆整理报价单并发给客户。|整理报价单并发给客户|方圆|2026-12-18", "changed"},
		{"a|s|第十期验收|方圆", "x|方圆做第十一期验收。|第十一期验收|方圆", "new"},
		{"a|s|修复登录页面问题|方圆", "x|方圆修复支付页面问题，要提前通知客服。|修复支付页面问题|方圆|2026-12-18", "new"},
		{"a|方圆整理报价单并联系供应商。|整理报价单|方圆", "a|方圆整理报价单并联系供应商。|联系供应商确认交期|方圆", "new"},
		{"a|s|整理11号楼2层图纸|方圆", "x|方圆整理2号楼11层图纸。|整理2号楼11层图纸|方圆", "new"},
		{"a|s|预订北京到上海的机票|方圆", "x|方圆预订上海到北京的机票。|预订上海到北京的机票|方圆", "new"},
		{"a|s|整理报价单|方圆、江海", "x|江海和方圆继续整理报价单。|整理报价单|江海, 方圆", "unchanged"},
		{"a|s|整理报价单|方圆", "x|屋顶已经完工。|整理报价单|||done", "changed?"},
		{"a|s|整理报价单|方圆", "x|屋顶已经完工。|修屋顶|||done", ""},
		{"a|方圆周五前整理报价单。|整理报价单|方圆|2026-12-11", "a|方圆周六前把报价单弄好。|把报价单弄好|方圆|2026-12-12", "changed"},
		{"a|方圆整理报价单并寄出合同。|整理报价单|方圆", "a|方圆整理报价单并寄出合同。|寄出合同|方圆", "new"},
	} {
		t.Run(c[1], func(t *testing.T) {
			d := &desk{t: t}
			d.run("2026-12-07", c[0])
			d.wantOutline(d.propose("2026-12-14", c[1]), c[2])
		})
	}
}

func TestFinishedWorkThatAModelCallsOpenIsNotTicked(t *testing.T) {
	for line, want := range map[string]string{
		"x|单元测试已经完成。|单元测试|江海":                                     "new?",
		"x|江海说，宣传册昨天写完了。|写宣传册|江海":                                 "new?",
		"x|The migration is done.|finish the migration":           "new?",
		"x|江海周五前部署，设计稿已完成。|部署|江海":                                 "new",
		"x|设计稿已完成，江海周五前评审设计稿。|评审设计稿|江海":                           "new",
		"x|宣传册已完成一半。|完成宣传册":                                       "new",
		"x|宣传册已经确定要下周完成。|完成宣传册":                                   "new",
		"x|宣传册已安排江海周五前完成。|完成宣传册|江海":                               "new",
		"x|宣传册已安排完成时间。|完成宣传册":                                     "new",
		"x|宣传册写完了？|写宣传册":                                          "new",
		"x|江海确认备份已完成。|确认备份|江海":                                    "new",
		"x|Nora makes sure the migration is done.|migration|Nora": "new",
	} {
		t.Run(line, func(t *testing.T) {
			d := &desk{t: t}
			d.run("2026-12-07", "a|s|完成支付模块单元测试|方圆")
			d.wantOutline(d.propose("2026-12-14", line), want)
		})
	}
}

func TestTheSameTaskInTwoPlacesIsTwoRows(t *testing.T) {
	d, both := &desk{t: t}, []string{"a|修复崩溃|修复崩溃|方圆", "b|修复崩溃|修复崩溃|方圆"}
	d.run("2026-12-07", both...)
	d.wantOutline(d.propose("2026-12-07", both...), "unchanged unchanged")
	d.wantOutline(d.propose("2026-12-14", "c|崩溃已修复。|修复崩溃|方圆||done"), "changed?")
}

func TestWhatATextSaysTwiceIsOneRow(t *testing.T) {
	d, twice := &desk{t: t}, []string{"a|方圆整理报价单。|整理报价单|方圆", "b|行动项：方圆 整理报价单 周五|整理报价单|方圆|2026-12-11"}
	d.accept(d.wantOutline(d.propose("2026-12-07", twice...), "new new?"))
	d.wantOutline(d.propose("2026-12-07", twice...), "unchanged new?")
	d.accept(d.wantOutline(d.propose("2026-12-14", "c|方圆：报价单还没好。|整理报价单|方圆", "d|那就推迟到周五。|整理报价单||2026-12-18"), "changed"))
	d.want("整理报价单|方圆|2026-12-18|中|待办")
}

func TestOneMeetingClosesARowAndSetsTheNext(t *testing.T) {
	d := &desk{t: t}
	d.run("2026-12-07", "a|方圆提交周报。|提交周报|方圆|2026-12-11")
	d.run("2026-12-14", "b|方圆本周五提交周报。|提交周报|方圆|2026-12-18", "c|上周的周报昨天已交。|提交周报|方圆|2026-12-13|done")
	d.want("提交周报|方圆|2026-12-11|中|已完成", "提交周报|方圆|2026-12-18|中|待办")
}

func TestARowIsFoundAmongManyOfItsNameAndAfterARename(t *testing.T) {
	d, everyone := &desk{t: t}, []string{first[0]}
	for i := range 100 {
		everyone = append(everyone, fmt.Sprintf("e%d|员工%d提交述职报告。|提交述职报告|员工%d", i, i, i))
	}
	d.run("2026-12-07", everyone...)
	d.edit(0, "任务", "给客户的价格表")
	d.wantOutline(d.propose("2026-12-14", third[1], "x|员工3的述职报告推迟到周五。|提交述职报告|员工3|2026-12-18"), "changed changed")
}

func TestARowThatIsOverCanComeAgain(t *testing.T) {
	d := &desk{t: t}
	d.run("2026-12-07", "a|方圆周五提交周报。|提交周报|方圆|2026-12-11")
	d.edit(0, "状态", "已完成")
	d.wantOutline(d.propose("2026-12-14", "b|方圆周五提交周报。|提交周报|方圆|2026-12-18"), "new")
	d.wantOutline(d.propose("2026-12-14", "b|周报推迟到周五。|提交周报|方圆|2026-12-18"), "changed")
	d.wantOutline(d.propose("2026-12-14", "b|方圆提交周报。|提交周报|方圆"), "unchanged")
}

func TestAnOlderMeetingChangesNothingBack(t *testing.T) {
	for _, days := range [][2]string{{"2026-12-07", "2026-12-14"}, {"2026-12-14", "2026-12-14"}} {
		d := &desk{t: t}
		d.run(days[0], first[0])
		d.run(days[1], second[0])
		d.wantOutline(d.propose("2026-12-28", strings.Replace(first[0], "12-11", "12-10", 1)), "unchanged")
	}
	d := &desk{t: t}
	d.run("2026-12-14", third[1])
	d.wantOutline(d.propose("2026-12-07", first[0]), "unchanged")
}

func TestTheUsersCellsAreKept(t *testing.T) {
	d := &desk{t: t}
	proposal := d.propose("2026-12-07", first...)
	due := proposal.Columns[2].ID
	proposal.Rows[0].Cells[due] = Cell{Now: "2026/12/12"}
	d.accept(proposal)
	d.edit(1, "截止日期", "")
	d.accept(d.wantOutline(d.propose("2026-12-07", first...), "unchanged unchanged unchanged"))
	later := d.wantOutline(d.propose("2026-12-14", second[0], "x|崩溃改到20日。|修复登录页崩溃||2026-12-20"), "changed! changed!")
	later.Rows[1].Cells[due] = Cell{Now: "2026-12-20"}
	d.accept(later)
	d.want("整理报价单|方圆|2026-12-12|中|待办", "修复登录页崩溃|江海|2026-12-20|高|待办", "写发布说明|江海||中|待办")

	d.ledger = Ledger{}
	d.wantOutline(d.propose("2026-12-07", first...), "changed! changed! unchanged")
}

func TestARowThatWasTurnedDownStaysUnticked(t *testing.T) {
	d := &desk{t: t}
	proposal := d.propose("2026-12-07", first...)
	proposal.Rows[0].Skip = true
	d.accept(proposal)
	d.table.Rows = d.table.Rows[:1]
	again := d.wantOutline(d.propose("2026-12-07", first...), "new? unchanged new?")
	again.Rows[0].Skip = false
	d.accept(again)
	d.wantOutline(d.propose("2026-12-07", first...), "unchanged unchanged new?")
}

func TestAnUndoneRunCanBeMadeAgain(t *testing.T) {
	d := &desk{t: t}
	d.run("2026-12-07", first...)
	d.table = d.run("2026-12-14", second...)
	d.wantOutline(d.propose("2026-12-14", second...), "changed changed new")
}

func TestAStaleProposalIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(*desk)
		code      string
	}{
		"a column deleted": {func(d *desk) { d.table.Columns = slices.Delete(d.table.Columns, 2, 3) }, "database.column-gone"},
		"a column retyped": {func(d *desk) { d.table.Columns[2].Kind = Text }, "database.column-gone"},
		"a cell edited":    {func(d *desk) { d.edit(0, "截止日期", "2027-01-01") }, "database.row-changed"},
		"a row deleted":    {func(d *desk) { d.table.Rows = d.table.Rows[1:] }, "database.row-changed"},
		"another run":      {func(d *desk) { d.run("2026-12-14", "e|安然修复支付页崩溃。|解决支付闪退|安然") }, "database.added-meanwhile"},
	} {
		d := &desk{t: t}
		d.run("2026-12-07", first...)
		proposal := d.propose("2026-12-14", second...)
		c.meanwhile(d)
		if write, err := proposal.Write(d.table); codeOf(err) != c.code || !write.Idle() {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAcceptingTwiceIsAcceptingOnce(t *testing.T) {
	d := &desk{t: t}
	d.run("2026-12-07", first...)
	proposal := d.propose("2026-12-14", second...)
	d.accept(proposal)
	if write, err := proposal.Write(d.table); err != nil || !write.Idle() {
		t.Errorf("%+v, %v", write, err)
	}
}

func TestAPhraseIsNoDate(t *testing.T) {
	row := (&desk{t: t}).propose("2026-12-07", "a|方圆下下周整理报价单。|整理报价单|方圆|下下周").Rows[0]
	if len(row.Cells) != 5 || len(row.Remarks) != 1 || !strings.Contains(row.Remarks[0].Zh, "下下周") {
		t.Errorf("%+v", row)
	}
}

func manyTodos(random *rand.Rand, meeting, count int) (lines []string) {
	verbs, things := strings.Fields("整理 审核 修复 粉刷 部署"), strings.Fields("报价单 合同 登录页 围墙 网关 测试环境")
	for i := range count {
		task := fmt.Sprint(verbs[random.IntN(len(verbs))], things[random.IntN(len(things))], " ", random.IntN(count))
		owner, status := []string{"方圆", "江海", ""}[random.IntN(3)], []string{"", "", "", "done"}[random.IntN(4)]
		lines = append(lines, fmt.Sprintf("%dx%d|%s%s。|%s|%s|2027-01-%02d|%s", meeting, i/2, owner, task, task, owner, 1+random.IntN(28), status))
	}
	return lines
}

func TestARunThatIsRepeatedWritesNothing(t *testing.T) {
	for seed := range uint64(300) {
		random, d := rand.New(rand.NewPCG(seed, 1)), &desk{t: t}
		for meeting := range 4 {
			day, lines := fmt.Sprint("2026-12-1", meeting), manyTodos(random, meeting, 1+random.IntN(6))
			d.run(day, lines...)
			if write, err := d.propose(day, lines...).Write(d.table); err != nil || !write.Idle() {
				t.Fatalf("seed %d, meeting %d: %+v, %v\n%s", seed, meeting, write, err, strings.Join(lines, "\n"))
			}
		}
	}
}

func BenchmarkSecondRun(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			d, lines := &desk{t: b}, manyTodos(rand.New(rand.NewPCG(1, 1)), 1, count)
			d.run("2026-12-07", lines...)
			for b.Loop() {
				d.propose("2026-12-07", lines...)
			}
		})
	}
}
