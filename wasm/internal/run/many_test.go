package run_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"siyuan-copilot/wasm/internal/gather"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/siyuan/siyuantest"
	"siyuan-copilot/wasm/internal/workspace"
)

func dayID(n int) string { return fmt.Sprintf("20240601000000-%07d", n) }

func linkTo(n int) string { return `((` + dayID(n) + ` "↗"))` }

// withWeek has a note for each text, from Monday 10 June, with the clock on that Friday.
func (b *bench) withWeek(texts ...string) *bench {
	var notes workspace.Memory
	for i, text := range texts {
		notes = append(notes, workspace.Note{ID: dayID(i), Title: fmt.Sprint("2024-06-", 10+i), Content: text})
	}
	b.Tools.Notes, b.Now = notes, b.Now.AddDate(0, 0, 4)
	return b
}

func (b *bench) withNote(title, content string) *bench {
	b.Tools.Notes = append(b.Tools.Notes.(workspace.Memory), workspace.Note{ID: dayID(99), Title: title, Content: content})
	return b
}

func TestEveryKindOfSkillTakesTheSwitches(t *testing.T) {
	for args, skill := range map[string]string{
		"--from-daily this week":          "Sum up.\n{{ selection }}",
		"--from-daily本周":                  "---\ninput: document\n---\n{{ document }}",
		"--from-daily=2024-06":            "---\ninput: none\n---\nSum up.",
		"sum up --from-daily last 7 days": "---\ninstruction: true\ninsert: replace\n---\n{{ arguments }}\n{{ selection }}",
		"":                                "---\nfrom: {daily: this week}\n---\n{{ blockContent }}",
		"--all":                           "---\nparams: {all: {type: boolean}}\nfrom: {if: all, daily: this week}\n---\n{{ selection }}",
	} {
		b := newBench(t, map[string]string{"s": skill}, modeltest.Text("The roof is finished [§2]")).withWeek("The roof is finished.", "Gravel came.")
		result := b.succeed(run.Request{Skill: "s", Args: args})
		contains(t, b.lastPrompt(), "# [§1] 2024-06-10 (Monday)\n\n[§2] The roof is finished.", "[§4] Gravel came.")
		lacks(t, b.lastPrompt(), "--", "7 days")
		equal(t, result.Markdown, "The roof is finished "+linkTo(0))
	}
}

func TestASkillsOwnParameterWinsOverASwitch(t *testing.T) {
	b := newBench(t, map[string]string{"s": "---\nparams: {from-tag: {type: string}}\n---\n{{ from_tag }}: {{ selection }}"}, echo)
	equal(t, b.succeed(run.Request{Skill: "s", Args: "--from-tag x", Input: run.Input{Selection: "text"}}).Markdown, "x: text")
}

func TestManyNotesRefuseWithoutAModel(t *testing.T) {
	b := newBench(t, map[string]string{"s": "{{ selection }}"}).withWeek("text")
	for args, code := range map[string]string{
		"--from-daily someday": "run.bad-period", "--from-daily 上周": "gather.no-notes", "--from-tag": "skill.no-value", "--from-tag x --in-place": "run.many-in-place",
	} {
		b.fail(run.Request{Skill: "s", Args: args}, code)
	}
	b.Tools.Notes = nil
	b.fail(run.Request{Skill: "s", Args: "--from-tag x", Input: run.Input{Selection: "text"}}, "run.many-need-siyuan")
	equal(t, b.calls(), 0)
}

func TestAModelCannotChooseNotesForASkillThatItRuns(t *testing.T) {
	b := newBench(t, map[string]string{"outer": "---\ntools: [runSkill]\n---\nGo.", "s": "{{ selection }}"},
		modeltest.Calls("runSkill", `{"skillName": "s", "args": "--from-daily 本周"}`), modeltest.Text("Done.")).withWeek("secret")
	b.succeed(run.Request{Skill: "outer"})
	equal(t, b.calls(), 2)
	contains(t, b.toolResults()[0], "Only the user")
}

func TestProseIsLinkedByItsWordsAndCheckedNumbers(t *testing.T) {
	said := "## 本周\n\n- [§4] 搜索功能上线了\n- 明天提交压测报告\n- 进展顺利 [§77]\n- 搜索上线，报告待交 [§2][§4]\n\n| 事项 |\n|---|\n| 提交压测报告 |"
	b := newBench(t, map[string]string{"s": "总结：\n{{ selection }}"}, modeltest.Text(said)).withWeek("搜索功能上线了。", "明天提交压测报告。")
	equal(t, b.succeed(run.Request{Skill: "s", Args: "--from-daily 本周"}).Markdown, "## 本周\n\n- 搜索功能上线了 "+linkTo(0)+"\n- 明天（6月12日）提交压测报告 "+linkTo(1)+
		"\n- 进展顺利\n- 搜索上线，报告待交 "+linkTo(0)+" "+linkTo(1)+"\n\n| 事项 |\n|---|\n| 提交压测报告 "+linkTo(1)+" |")
}

func TestEachDeadlineCountsFromItsOwnNote(t *testing.T) {
	b := bundledBench(t, modeltest.Text(`{"todos": [{"action": "提交报告", "owner": "张三", "deadline": "明天", "source": 2},
		{"action": "更换门锁", "owner": "李四", "deadline": "明天", "source": 4}, {"action": "订购碎石", "owner": "王五", "deadline": "2024-06-14", "source": 6}]}`))
	b.withWeek("张三明天提交报告。", "李四明天更换门锁。", "王五后天订购碎石。", "无事。")
	contains(t, b.succeed(run.Request{Skill: "todo-extractor", Args: "--from-daily 本周"}).Markdown,
		"张三 · 2024-06-11 · ⚡ medium "+linkTo(0), "李四 · 2024-06-12 · ⚡ medium "+linkTo(1), "王五 · 2024-06-14")
}

var milestone = regexp.MustCompile(`(?:\[§(\d+)\] )?(Milestone m\d+x\d+ was reached)(?: \[§(\d+)\])?`)

func longWeek() (texts []string) {
	for day := range 5 {
		text := ""
		for i := range 3 {
			text += fmt.Sprintf("Milestone m%dx%d was reached.\n\n", day, i) + strings.Repeat("Then came a long talk about nothing much at all.\n\n", 12)
		}
		texts = append(texts, text)
	}
	return texts
}

func TestWhatDoesNotFitIsCombinedWithItsSources(t *testing.T) {
	// It lists each milestone that it sees, and when combining it rewords them, so only the numbers can tell the source.
	prose := func(w http.ResponseWriter, r modeltest.Request) {
		said := "Notes:\n"
		for _, found := range milestone.FindAllStringSubmatch(r.Prompt(), -1) {
			if found[3] != "" {
				found[2] = "Got there"
			}
			said += fmt.Sprintf("\n- %s [§%s]", found[2], found[1]+found[3])
		}
		modeltest.Text(said)(w, r)
	}
	data := func(w http.ResponseWriter, r modeltest.Request) {
		var items []string
		for _, found := range milestone.FindAllStringSubmatch(r.Prompt(), -1) {
			items = append(items, fmt.Sprintf(`{"text": %q, "status": "done", "source": %s}`, found[2], found[1]))
		}
		modeltest.Text(`{"entries": [`+strings.Join(items, ",")+`]}`)(w, r)
	}
	for id, b := range map[string]*bench{
		"plain":         newBench(t, map[string]string{"plain": "List.\n{{ selection }}"}, prose),
		"own":           newBench(t, map[string]string{"own": "---\ncombine: \"Merge {{ parts | join('\\n') }}\"\n---\n{{ selection }}"}, prose),
		"weekly-report": bundledBench(t, data),
	} {
		markdown := b.withWeek(longWeek()...).withContext(1200).succeed(run.Request{Skill: id, Args: "--from-daily this week"}).Markdown
		b.noticed("run.split")
		for day := range 5 {
			if got := strings.Count(markdown, linkTo(day)); got != 3 {
				t.Errorf("%s links day %d %d times:\n%s", id, day, got, markdown)
			}
		}
		lacks(t, markdown, "§")
		for _, request := range b.server.Requests() {
			if prompt := request.Prompt(); strings.Contains(prompt, "long talk") && !regexp.MustCompile(`# \[§\d+\] 2024-06-1\d \(\w+\)\n\n\[§`).MatchString(prompt) {
				t.Errorf("a part has no date:\n%s", prompt)
			}
		}
	}
}

const weekData = `{"entries": [{"text": "搜索上线", "status": "done", "source": 2}, {"text": "迁移做了一半", "status": "doing", "source": 3},
	{"text": "缺少测试账号", "status": "blocked", "source": 5}, {"text": "做压测", "status": "next", "source": 6},
	{"text": "缓存比想象的重要", "status": "done", "source": 7, "heading": "学习心得"}, {"text": "午饭吃面", "status": "private", "source": 8}]}`

func TestAWeeklyReportFollowsOnlyTheFormOfATemplate(t *testing.T) {
	for template, want := range map[string]string{
		"# 张三周报 6.3-6.7\n\n## 下周计划\n\n1. 招聘\n\n## 本周工作（6.3-6.7）\n\n### 招聘项目\n\n- [x] 招聘\n\n## 学习心得\n\n招聘很难\n\n## 考勤": "## 下周计划|1. 做压测|## 本周工作|- [x] 搜索上线|- [x] 迁移做了一半|## 学习心得|- 缓存比想象的重要|## 考勤|无|### 遇到的问题|- 缺少测试账号",
		"**一、本周计划完成情况**\n\n招聘\n\n【未完成事项】\n\n风险：\n\n- 招聘\n\n学习心得：":                                                    "**一、本周计划完成情况**|- 搜索上线|**【未完成事项】**|- 迁移做了一半|**风险**|- 缺少测试账号|**学习心得**|- 缓存比想象的重要|### 下周计划|- 做压测",
	} {
		for _, name := range []string{"我的 周报", "((我的 周报))"} {
			b := bundledBench(t, modeltest.Text(weekData)).withWeek("搜索上线。\n\n迁移做了一半。", "缺少测试账号。\n\n下周做压测。\n\n缓存比想象的重要。\n\n午饭吃面。").withNote("我的 周报", template)
			markdown := b.succeed(run.Request{Skill: "weekly-report", Argv: []string{"--from-notes", "--template", name}}).Markdown
			lines := strings.FieldsFunc(regexp.MustCompile(` \(\(.*`).ReplaceAllString(markdown, ""), func(r rune) bool { return r == '\n' })
			equal(t, strings.Join(lines, "|"), "## 周报 · 2024-06-10 – 2024-06-16|"+want)
			lacks(t, fmt.Sprint(b.server.Requests()[0]), "招聘", "我的 周报")
		}
	}
	b := bundledBench(t).withWeek("搜索上线。").withNote("随笔", "只有一段话。")
	b.fail(run.Request{Skill: "weekly-report", Args: "--from-notes --template 随笔"}, "run.no-headings")
}

func TestNoFactOfATemplateReachesTheReportOrTheModel(t *testing.T) {
	for template, want := range map[string]string{
		"## 本周工作\n\n**完成了支付迁移**\n\n问题：支付很慢\n\n## 心得\n\n**招聘很难**\n\n## 下周计划":             "本周工作|心得|下周计划",
		"本周工作：\n\n支付上线，详情：\n\n**支付增长30%**\n\n下周计划：\n\n一、招聘实习生\n\n二、完成支付迁移":              "本周工作|下周计划",
		"一、本周工作：完成支付迁移\n\n二、下周计划：招聘实习生\n\n三、心得":                                         "一、本周工作|二、下周计划|三、心得",
		"## 本周工作\n\n### 已完成\n\n### 支付迁移已完成\n\n### 招聘问题\n\n### 遇到的问题\n\n## 下周计划":         "本周工作|已完成|遇到的问题|下周计划",
		"## 甲：本周工作\n\n## 乙：下周计划\n\n## 心得：招聘很难":                                          "甲：本周工作|乙：下周计划|心得",
		"**本周完成**：支付迁移\n\n支付问题：很慢\n\n**下周计划**：招聘":                                       "本周完成|下周计划",
		"## Done\n\n### Payments shipped\n\n## Plans for June 10-14\n\n## Blockers: 招聘": "Done|Plans|Blockers",
	} {
		b := bundledBench(t, modeltest.Text(weekData)).withWeek("搜索上线。").withNote("T", template)
		markdown := b.succeed(run.Request{Skill: "weekly-report", Args: "--from-notes --template T"}).Markdown
		headings := regexp.MustCompile(`(?m)^(?:- |无|## 周报).*|[#*]`).ReplaceAllString(markdown, "")
		equal(t, strings.Join(strings.Fields(headings), "|"), want)
		lacks(t, fmt.Sprint(b.server.Requests()[0]), "招聘", "支付")
	}
}

func TestWorkOfSeveralDaysStandsAsItLastDid(t *testing.T) {
	b := bundledBench(t, modeltest.Text(`{"entries": [{"text": "写接口文档", "status": "doing", "source": 2}, {"text": "写接口文档", "status": "done", "source": 4}]}`))
	b.withWeek("- [ ] 写接口文档", "- [x] 写接口文档").withNote("T", "## 进行中\n\n## 已完成")
	contains(t, b.succeed(run.Request{Skill: "weekly-report", Args: "--from-notes --template T"}).Markdown, "## 进行中\n\n无\n\n## 已完成\n\n- 写接口文档 "+linkTo(1))
}

func TestALineWithAReferenceOfItsOwnKeepsItsSource(t *testing.T) {
	own := `- 按 ((20240101000000-abcdefg "方案")) 完成了迁移`
	b := newBench(t, map[string]string{"s": "{{ selection }}"}, modeltest.Text(own+" [§2]\n- 碎石已经到货 "+linkTo(1))).withWeek("按方案完成了迁移", "碎石已经到货")
	equal(t, b.succeed(run.Request{Skill: "s", Args: "--from-daily 本周"}).Markdown, own+" "+linkTo(0)+"\n- 碎石已经到货 "+linkTo(1))
}

// listing answers with the milestones that it sees, but for those of a day that it forgets when it combines.
func listing(forgets string) func(http.ResponseWriter, modeltest.Request) {
	return func(w http.ResponseWriter, r modeltest.Request) {
		said := "Notes:\n"
		for _, found := range milestone.FindAllStringSubmatch(r.Prompt(), -1) {
			if found[3] == "" || !strings.Contains(found[2], forgets) {
				said += fmt.Sprintf("\n- %s [§%s]", found[2], found[1]+found[3])
			}
		}
		modeltest.Text(said)(w, r)
	}
}

func TestANoteThatCombiningLosesIsNamed(t *testing.T) {
	for forgets, want := range map[string]string{"m2x": "drew on 2024-06-12, but", "m2x1": ""} {
		b := newBench(t, map[string]string{"s": "{{ selection }}"}, listing(forgets)).withWeek(longWeek()...).withContext(1200)
		b.succeed(run.Request{Skill: "s", Args: "--from-daily this week"})
		told := ""
		for _, event := range b.events {
			if event.Notice != nil && event.Notice.Code == "run.lost-in-combining" {
				told = event.Notice.Message
			}
		}
		contains(t, told, want)
		equal(t, told == "", want == "")
	}
}

func TestPartsAreKeptWhenNoCallIsLeftToCombineThem(t *testing.T) {
	var texts []string
	for i := range 48 {
		texts = append(texts, fmt.Sprintf("Milestone m%dx0 was reached. ", i)+strings.Repeat("Then came a long talk about nothing much at all. ", 14))
	}
	b := newBench(t, map[string]string{"s": "{{ selection }}"}, listing("none")).withWeek(texts...).withContext(520)
	equal(t, strings.Count(b.succeed(run.Request{Skill: "s", Args: "--from-tag all"}).Markdown, "was reached (("), 48)
	equal(t, b.calls(), 50)
	b.noticed("run.left-in-parts")
}

func TestTheWeekIsThatOfTheRunsClock(t *testing.T) {
	b := bundledBench(t, modeltest.Text(weekData)).withWeek("搜索上线。")
	for _, clock := range []struct{ now, args string }{
		{"2024-06-14T17:00:00+08:00", "--from-notes"}, {"2024-06-16T23:59:00-07:00", "--from-notes"}, {"2024-06-10T00:00:00+14:00", "--from-notes"},
		{"2024-06-17T09:00:00+08:00", "--period last week"}, {"2024-06-17T09:00:00+08:00", "--from-notes --from-daily 上周"},
	} {
		b.Now, _ = time.Parse(time.RFC3339, clock.now)
		contains(t, b.succeed(run.Request{Skill: "weekly-report", Args: clock.args}).Markdown, "2024-06-10 – 2024-06-16", "搜索上线 "+linkTo(0))
	}
	b.withNote("2026-12-28", "搜索上线。").Now = time.Date(2027, 1, 1, 17, 0, 0, 0, time.UTC)
	contains(t, b.succeed(run.Request{Skill: "weekly-report", Args: "--from-notes"}).Markdown, "2026-12-28 – 2027-01-03", linkTo(99))
}

func TestReadsManyTellsWhatARequestReads(t *testing.T) {
	b := bundledBench(t)
	for args, want := range map[string]bool{"": false, "--from-notes --from-folder /Work": true} {
		equal(t, b.ReadsMany(t.Context(), run.Request{Skill: "weekly-report", Args: args}), want)
	}
}

func TestASkillFileTakesTheSwitchesThatItsTextDoesNotExplain(t *testing.T) {
	b := newBench(t, nil, modeltest.Text("Done.")).withWeek("The roof is finished.")
	b.Places.User = fstest.MapFS{"s/SKILL.md": {Data: []byte("---\nname: s\n---\nSum up $ARGUMENTS. With --from-tag, name the git tag.")}}
	b.succeed(run.Request{Skill: "s", Args: "--from-daily this week --from-tag v1 --short"})
	contains(t, fmt.Sprint(b.server.Requests()[0]), "Sum up --from-tag v1 --short.", "The roof is finished.")
}

func TestStepsGetTheNotesWithTheirSources(t *testing.T) {
	b := newBench(t, map[string]string{
		"flow": "---\nsteps: [{id: a, skill: inner}]\n---\n", "inner": "---\ninput: section\n---\n{{ selection }}",
	}, modeltest.Text("Gravel came [§4]")).withWeek("The roof is finished.", "Gravel came.")
	equal(t, b.succeed(run.Request{Skill: "flow", Args: "--from-daily this week"}).Markdown, "Gravel came "+linkTo(1))
}

func TestARewritingSkillOffersANewTextAndLosesNoPart(t *testing.T) {
	copies := func(w http.ResponseWriter, r modeltest.Request) {
		text, _, _ := strings.Cut(r.Prompt(), "Each note opens")
		modeltest.Text(text)(w, r)
	}
	b := newBench(t, map[string]string{"s": "---\ninsert: replace\n---\n{{ selection }}"}, copies).withWeek(longWeek()...).withContext(600)
	result := b.succeed(run.Request{Skill: "s", Args: "--from-daily this week"})
	equal(t, result.Insert, "preview")
	equal(t, strings.Count(result.Markdown, "was reached"), 15)
	equal(t, strings.Count(result.Markdown, "# 2024-06-1"), 5)
	lacks(t, result.Markdown, "§")
}

func TestHostManyNotesFromAnEmptyPlaceAndPastTheLimit(t *testing.T) {
	kernel := siyuantest.Start(t)
	kernel.Create(t, "/2024/06/10", "The roof is finished.")
	place := kernel.Create(t, "/2024/06/11", "")
	for i := range 3 {
		kernel.Create(t, fmt.Sprint("/Large/", i), "```\n"+strings.Repeat("0123456789 abcdefghi\n", 35_000)+"```")
	}
	b := newBench(t, map[string]string{"s": "{{ selection }}"}, modeltest.Text("The roof is finished."))
	b.Tools.Kernel, b.Tools.Notes = kernel.Client, nil
	here := run.Input{BlockID: place, Stored: true}
	contains(t, b.succeed(run.Request{Skill: "s", Args: "--from-daily 本周", Input: here}).Markdown, `finished. ((`)
	b.fail(run.Request{Skill: "s", Args: "--from-daily 2024-06-11"}, "run.nothing-in-notes")
	b.fail(run.Request{Skill: "s", Args: "--from-folder /Large"}, "run.many-too-large")
	b.fail(run.Request{Skill: "s", Args: `--from-tag "x') OR 1 --"`}, "gather.no-notes")
	equal(t, b.calls(), 1)
}

func TestHostManyNotesAreReadWholeAndUpToTheLimit(t *testing.T) {
	kernel := siyuantest.Start(t)
	kernel.API(t, "asset/setImageOCRText", "path", "assets/card.png", "text", "secret 4242")
	id := kernel.Create(t, "/2024-06-10", "## Folded\n\nHidden words.\n\n## Open\n\n![](assets/card.png)\n\n"+strings.Repeat("Filler.\n\n", 300)+"Last words.")
	kernel.API(t, "block/foldBlock", "id", kernel.Child(t, id, "Folded"))
	b := newBench(t, map[string]string{"s": "{{ selection }}"}, modeltest.Text("ok"))
	b.Tools.Kernel, b.Tools.Notes = kernel.Client, nil
	questions := b.remote(false)
	b.succeed(run.Request{Skill: "s", Args: "--from-daily 本周"})
	contains(t, b.sent(), "Hidden words.", "Last words.")
	lacks(t, b.sent(), "4242")
	contains(t, (*questions)[0], "card.png")

	const count = 66 // The kernel cuts a query at 64 rows.
	for i := range count {
		kernel.Create(t, fmt.Sprint("/Many/", i), "A fact.")
	}
	b.succeed(run.Request{Skill: "s", Args: "--from-folder /Many"})
	equal(t, strings.Count(b.lastPrompt(), "A fact."), count)
	_, err := gather.Choice{gather.Folder: "/Many"}.Find(t.Context(), kernel.Client, nil, b.Now, count-1, nil)
	contains(t, fmt.Sprint(err), "limit of 65 notes")

	kernel.API(t, "notebook/enableEncryptedNotebooks", "password", "correct horse 1")
	kernel.API(t, "notebook/createEncryptedNotebook", "name", "Safe", "password", "correct horse 1")
	b.succeed(run.Request{Skill: "s", Args: "--from-search fact --from-sql \"SELECT id FROM blocks WHERE hpath = '/Many/7'\""})
	b.noticed("run.encrypted-not-read")
}

func BenchmarkManyNotes(b *testing.B) {
	for _, count := range []int{50, 500} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			bench := newBench(b, map[string]string{"s": "{{ selection }}"}, modeltest.Text("Milestone m0x1 was reached."))
			var notes workspace.Memory
			for i := range count {
				notes = append(notes, workspace.Note{ID: dayID(i), Title: bench.Now.AddDate(0, 0, -i).Format(time.DateOnly), Content: longWeek()[i%5]})
			}
			for bench.Tools.Notes = notes; b.Loop(); {
				bench.succeed(run.Request{Skill: "s", Args: "--from-tag all"})
			}
		})
	}
}
