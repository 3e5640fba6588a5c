package answer

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/textutil"
)

const sourcedMinutes = `{"type": "object", "properties": {
	"todos": {"type": "array", "items": {"type": "object", "required": ["do", "source"], "additionalProperties": false, "properties": {
		"do": {"type": "string", "grounded": "restated"}, "who": {"type": "string", "grounded": true}, "by": {"type": "string", "grounded": "deadline"},
		"source": {"type": "integer", "grounded": "source"}}}},
	"risks": {"type": "array", "items": {"type": "object", "properties": {
		"text": {"type": "string", "grounded": "sentence"}, "source": {"type": "integer", "grounded": "source"}}}}}}`

type sourcedItem struct {
	Do, Who, By, Text string
	Source            struct{ ID, Text string }
}

// cited takes a reply through all that a run does with it.
func cited(t *testing.T, basis Basis, reply string) (items []sourcedItem, codes string) {
	t.Helper()
	spec, err := specOf(t, sourcedMinutes).For(nil, basis.Texts[0])
	if err != nil {
		t.Fatal(err)
	}
	read, err := spec.Read(reply)
	if err != nil {
		t.Fatalf("%s: %v", reply, err)
	}
	grounded, emptied := spec.Ground(read, basis)
	anchored, changed := spec.Anchor(grounded, basis)
	var data struct{ Todos, Risks []sourcedItem }
	if err := json.Unmarshal(anchored, &data); err != nil {
		t.Fatal(err)
	}
	return append(data.Todos, data.Risks...), codesOf(append(emptied, changed...))
}

// Each todo is "task|owner|deadline". A value after ! belongs to another place.
var placed = [][]string{
	{"- 林晓\n  - 整理报价单\n    - 周五前\n- 周航\n  - 联系客户", "整理报价单|林晓|周五前", "联系客户|周航|"},
	{"- 林晓\n  - 整理报价单\n    - 周五前\n- 周航\n  - 联系客户", "联系客户|!林晓|!周五前"},
	{"## 林晓\n\n### 本周内\n\n- 整理报价单\n\n## 周航\n\n- 联系客户", "整理报价单|林晓|本周内", "联系客户|!林晓|!本周内"},
	{"林晓周五前要做的：\n\n1、整理报价单\n\n2、更新文档\n\n周航：\n\n1、联系客户", "更新文档|林晓|周五前", "联系客户|周航|"},
	{"林晓：\n- 整理报价单\n\n周航：\n- 联系客户", "整理报价单|!周航|", "联系客户|!林晓|"},
	{"林晓：\n本周：\n- 整理报价单\n\n下周：\n- 联系客户", "联系客户|林晓|下周"},
	{"**Dana**\n\n- send the quote\n\n**Lee**\n\n- book the room", "send the quote|Dana|", "book the room|Lee|"},
	{"# 官网改版\n负责人：林晓\n截止：1月15日\n## 首页\n- 替换横幅\n- 压缩图片", "压缩图片|林晓|1月15日"},
	{"## 官网\n负责人：林晓\n- 替换横幅\n## 小程序\n- 提交审核\n- 压缩图片", "提交审核|!林晓|"},
	{"## 负责人\n林晓\n## 任务\n- 替换横幅\n- 压缩图片", "压缩图片|林晓|"},
	{"整理报价单\n负责人：林晓\n\n联系客户\n负责人：周航", "整理报价单|林晓|", "联系客户|周航|"},
	{"整理报价单\n负责人：林晓\n\n联系客户\n负责人：周航", "整理报价单|!周航|", "联系客户|!林晓|"},
	{"- 整理报价单\n- 联系客户\n负责人：林晓，周五前", "整理报价单|林晓|周五前", "联系客户|林晓|周五前"},
	{"- 整理报价单\n- 联系客户\n\n以上两项由林晓在周五前搞定。", "整理报价单|林晓|周五前", "联系客户|林晓|周五前"},
	{"- Dana: send the quote\n- Lee: book the room\n\nEverything is due by Friday.", "send the quote|Dana|by Friday", "book the room|Lee|by Friday"},
	{"1. Send the quote\n2. Book the room\n\nDana takes item 1.", "Send the quote|Dana|"},
	{"| 事项 | 负责人 | 期限 |\n|---|---|---|\n| 压测接口。要两轮 | 马超 | 1月8日 |\n| 核对规则 | 朱琳 | |", "压测接口|马超|1月8日", "核对规则|!马超|!1月8日"},
	{"| 负责人 | 本周内 |\n|---|---|\n| 马超 | 压测接口 |\n| | 核对规则 |\n| 同上 | 清理日志 |", "压测接口|马超|本周内", "核对规则|马超|本周内", "清理日志|马超|"},
	{"| 任务 | 压测接口 |\n|---|---|\n| 负责人 | 马超 |\n| 期限 | 1月8日 |", "压测接口|马超|1月8日"},
	{"吴磊：崩溃率又涨了。\n郑爽：知道了。我来排查日志，明天给结论。\n吴磊：好。那我周五前更新截图。", "排查日志|郑爽|明天", "更新截图|吴磊|周五前"},
	{"Tom: Search is slow.\nYuki: I'll profile the indexer tomorrow.\nTom: I will warn support today.", "profile the indexer|!Tom|!today", "warn support|Tom|!tomorrow"},
	{"Greta: Can someone redraw the map?\nOscar: Sure, leave that with me. Friday works.", "redraw the map|Oscar|Friday"},
	{"Greta: What can be ready by Friday?\nOscar: A new map.", "new map|Oscar|by Friday"},
	{"张三 10:02\n报价单太旧了。\n我来更新价格。\n\n李四 10:03\n我去联系客户。", "更新价格|张三|", "联系客户|李四|"},
	{"林晓负责整理报价单，原定周三。\n\n供应商还没回复，延期到1月15日。", "整理报价单|林晓|1月15日"},
	{"- Dana will send the quote by Monday.\n  - The client is away, so Jan 15.\n- Lee will book the room.", "send the quote|Dana|Jan 15", "book the room|Lee|!Jan 15"},
	{"- 林晓整理报价单\n- 周航联系客户\n\n## 补充\n\n一些别的事。\n\n报价单改由王五在1月15日前给出。", "整理报价单|王五|1月15日前", "联系客户|!王五|!1月15日前"},
	{"登录页很慢，需要优化。\n\n林晓下周看一下缓存。", "优化登录页|林晓|下周"},
	{"林晓负责整理报价单。\n\n她还要联系客户。\n\n另外需要有人更新文档。", "整理报价单|林晓|", "联系客户|林晓|", "更新文档|!林晓|"},
	{"10:01:22 张三：大家好。上周数据不错。客户那边有反馈。我来写接口文档。\n10:02:10 李四：收到。客户那边比较急。我负责联系客户。", "写接口文档|张三|", "联系客户|李四|"},
	{"[00:01:22] Dana: Morning all. I'll send the quote. I'll book the room.\nTom (00:02:10): Thanks. I'll fix the login.", "book the room|Dana|", "fix the login|Tom|"},
	{"Dana will send the quote by Friday. After that, book the room.", "send the quote|Dana|by Friday", "book the room|Dana|"},
	{"张三负责整理报价单；完成后发给客户。", "整理报价单|张三|", "发给客户|张三|"},
	{"- 整理报价单（张三，周五）\n- 联系客户（李四，周五）\n\n补充：因为放假，全部顺延到下周三。", "整理报价单|张三|下周三", "联系客户|李四|下周三"},
	{"王总：报价单得整理一下。\n王总：官网也该更新了。\n林晓：好的，我来，周五前搞定。", "整理报价单|林晓|周五前", "更新官网|林晓|周五前"},
	{"周五前，林晓整理报价单；周航联系客户。", "整理报价单|林晓|周五前", "联系客户|周航|周五前"},
	{"赵敏负责设计海报，下周二前出初稿。孙浩明天联系印刷厂。还需要有人整理名单。", "设计海报|赵敏|!明天", "联系印刷厂|孙浩|!下周二前", "整理名单|!孙浩|!明天"},
	{"Dana will send the quote. Lee will book the room by Friday.", "send the quote|!Lee|!by Friday"},
	{"Dana will send the quote to the office in\nour capital by Friday.", "send the quote|Dana|by Friday"},
	{"参会：林晓、周航\n- 周航整理报价单，周五前\n- 更新文档", "更新文档|!林晓|!周五前"},
	{"参会：林晓、周航\n- 小林整理报价单\n- 大家提交周报", "整理报价单|林晓|", "提交周报|林晓、周航|"},
	{"前端：林晓\n后端：周航\n\n## 任务\n- 前端修复登录页\n- 压测接口", "修复登录页|林晓|"},
	{"林晓负责整理报价单。\n\n下次会议：1月8日", "整理报价单|林晓|!1月8日"},
	{"林晓负责整理报价单。\n\n周航下周五休假。", "整理报价单|!周航|!下周五"},
	{"- 林晓整理报价单\n- 周航整理客户名单，1月8日前", "整理报价单|!周航|!2027-01-08"},
	{"- Dana will review the order API by Monday\n- Lee will review the billing API by Friday", "review the order API|!Lee|!by Friday", "review the billing API|Lee|by Friday"},
	{"- Dana will send the quote by Monday.\n- Lee will book the room.\n- Update: the quote slips to Jan 15.", "send the quote|Dana|Jan 15", "book the room|Lee|"},
	{"林晓：报价单谁来整理？\n周航：我这周没空。\n王五：那我来吧，周五给。\n林晓：好，合同我明天去签。", "整理报价单|王五|周五", "签合同|林晓|明天"},
	{"**林晓**\n\n报价单要重新整理。\n\n合同也得续签。\n\n官网的图片太旧，要换。\n\n客户名单要更新。", "更新客户名单|林晓|"},
	{"Action items for Dana (due Friday)\n\nSend the quote.\n\nBook the room.\n\nCall the bank.", "Call the bank|Dana|Friday"},
	{"林晓这周要做三件事。\n一是整理报价单。\n二是联系客户。\n三是更新文档。", "整理报价单|林晓|", "联系客户|林晓|", "更新文档|林晓|这周"},
	{"林晓负责两块。整理报价单，周三前。联系客户，周五前。", "整理报价单|林晓|周三前", "联系客户|林晓|周五前"},
	{"会上决定由林晓整理报价单。联系客户，周五前。", "整理报价单|林晓|", "联系客户|林晓|周五前"},
	{"Dana: I'll send the quote.\nAnd book the room by Friday.\nLee: I'll call the bank.", "send the quote|Dana|", "book the room|Dana|by Friday", "call the bank|Lee|"},
	{"Speaker 1 (Dana) 00:12\nPrices are stale. Need to send the quote.\nRoom booking is pending.", "send the quote|Dana|", "Room booking|Dana|"},
	{"- [ ] 整理报价单\n- [ ] 联系客户\n\n@林晓 请在周五前完成。", "整理报价单|林晓|周五前", "联系客户|林晓|周五前"},
	{"- 整理报价单\n- 联系客户\n\n林晓来跟进，最晚周五。", "整理报价单|林晓|周五", "联系客户|林晓|周五"},
	{"- 任务：整理报价单\n- 负责人：林晓\n- 截止时间：1月15日\n\n- 任务：联系客户\n- 负责人：周航\n- 截止时间：1月20日", "整理报价单|林晓|1月15日", "联系客户|周航|1月20日"},
	{"1. 整理报价单\n\n   这个比较急，客户一直在催。\n\n   让林晓先顶上，1月15日给客户。\n2. 联系客户", "整理报价单|林晓|1月15日"},
	{"### 1. 报价单\n\n价格太旧，要重新整理。\n\n讨论了很久。\n\n结论：林晓牵头，1月15日交。\n\n### 2. 招聘\n\n周航发布职位。", "重新整理报价单|林晓|1月15日", "发布职位|周航|!1月15日"},
	{"The launch is on Jan 15.\n\nSales rose.\n\n- Dana will send the quote before the launch.", "send the quote|Dana|Jan 15"},
	{"发布会定在1月15日。\n\n- 周航联系客户\n- 林晓在发布会前整理报价单", "整理报价单|林晓|1月15日", "联系客户|周航|"},
	{"Deadline for this sprint is Friday.\n\nNotes\n\n- Dana: send the quote\n- Lee: book the room", "send the quote|Dana|Friday", "book the room|Lee|Friday"},
	{"Dana will send the quote.\n\nLee will book the room.\n\nLee agreed to take over from Dana.", "send the quote|Lee|", "book the room|Lee|"},
	{"- Dana sends the quote by Friday\n- Lee books the room, same deadline", "sends the quote|Dana|by Friday", "books the room|Lee|by Friday"},
	{"- 林晓整理报价单，周五前\n- 周航联系客户\n- 王五更新文档，下周一", "整理报价单|林晓|!下周一", "联系客户|周航|!周五前", "更新文档|!周航|下周一"},
	{"林晓负责整理报价单，周五前。\n\n周航负责联系客户。", "联系客户|!林晓|!周五前"},
	{"林晓负责整理报价单，周五前。\n\n官网的文档需要更新。", "更新官网文档|!林晓|!周五前"},
	{"Dana will send the quote by Friday.\n\nThe docs need an update.", "update the docs|!Dana|!by Friday"},
	{"林晓整理报价单。周航联系客户。", "整理报价单|林晓|", "联系客户|!林晓|"},
	{"林晓整理报价单\n周航联系客户\n更新文档", "整理报价单|林晓|", "联系客户|!林晓|", "更新文档|!林晓|"},
	{"- 林晓出席发布会\n  - 准备讲稿\n\n## 与会人(Attendees)\n周航", "准备讲稿|林晓|"},
	{"## 与会人(Attendees)\n周航\n## 遗留\n- 准备讲稿", "准备讲稿|!周航|"},
	{"## 张三\n- 写周报，周四前\n## 李四\n- 写周报，周五前", "写周报|张三|周四前", "写周报|李四|周五前"},
}

func TestValuesAreHeldToTheirPlaceWhateverTheNumbers(t *testing.T) {
	for _, c := range placed {
		note, todos := c[0], c[1:]
		for _, numbers := range []string{"right", "none", "one more", "one less", "out of range"} {
			var given []map[string]any
			var want []string
			for _, todo := range todos {
				fields := strings.Split(strings.ReplaceAll(todo, "!", ""), "|")
				right := numberOf(t, note, fields[0])
				number := map[string]any{"right": right, "one more": right + 1, "one less": right - 1, "out of range": 99}[numbers]
				given = append(given, map[string]any{"do": fields[0], "who": fields[1], "by": fields[2], "source": number})
				want = append(want, textutil.Pattern(`![^|]*`)().ReplaceAllString(todo, ""))
			}
			items, codes := cited(t, basisOf(note), textutil.JSON(map[string]any{"todos": given}))
			var got []string
			for _, item := range items {
				got = append(got, item.Do+"|"+item.Who+"|"+item.By)
			}
			if fmt.Sprint(got) != fmt.Sprint(want) || strings.Count(codes, "elsewhere") != strings.Count(fmt.Sprint(todos), "!") {
				t.Errorf("%q, numbers %s:\ngot  %v with %q\nwant %v", note, numbers, got, codes, want)
				break
			}
		}
	}
}

// numberOf reads, as a model would, the number of the first line that has the end of a task.
func numberOf(t *testing.T, note, task string) (number int) {
	end := []rune(task)
	for line := range strings.Lines(specOf(t, sourcedMinutes).Number(note)) {
		if _, mark, _ := strings.Cut(line, "[§"); strings.Contains(line, string(end[len(end)-3:])) {
			_, _ = fmt.Sscanf(mark, "%d]", &number)
			break
		}
	}
	return number
}

func TestOnlyTheOwnerFromElsewhereGoes(t *testing.T) {
	items, codes := cited(t, basisOf("- 林晓和周航写方案\n- 王五联系客户"), `{"todos": [{"do": "写方案", "who": "林晓、王五、周航"}]}`)
	if items[0].Who != "林晓、周航" || codes != "elsewhere" {
		t.Errorf("got %+v with %q", items, codes)
	}
}

func TestWhatTheUserSaidMayGoAnywhere(t *testing.T) {
	const note, reply = "- 林晓写方案\n- 王五联系客户", `{"todos": [{"do": "写方案", "who": "王五", "source": 1}]}`
	refined := basisOf(note)
	refined.Refined = true
	for _, basis := range []Basis{basisOf(note, "都交给王五"), refined} {
		if items, codes := cited(t, basis, reply); items[0].Who != "王五" || items[0].Source.Text != "林晓写方案" || codes != "" {
			t.Errorf("got %+v with %q", items, codes)
		}
	}
}
