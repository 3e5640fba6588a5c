package run_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/lutetest"
	"siyuan-copilot/wasm/internal/model"
	"siyuan-copilot/wasm/internal/model/modeltest"
	"siyuan-copilot/wasm/internal/run"
	"siyuan-copilot/wasm/internal/skill"
)

const aTable = "| 人 | 事 |\n| --- | --- |\n| 张三 | 文档 |"

// told runs /do in a note where ⟦ and ⟧ mark the selection, or ‸ the block of the caret.
func told(words, markdown string) run.Request {
	dom := lutetest.New().Md2BlockDOM(markdown, false)
	in := run.Input{Title: "周会", Page: strings.NewReplacer("⟦", "<!--start-->", "⟧", "<!--end-->", "‸", "").Replace(dom)}
	ids := regexp.MustCompile(`data-node-id="([^"]+)"`).FindAllStringSubmatch(dom[:strings.IndexAny(dom, "⟦‸")], -1)
	in.BlockID = ids[len(ids)-1][1]
	return run.Request{Skill: "do", Args: words, Input: in}
}

func TestAnInstructionIsText(t *testing.T) {
	for _, words := range []string{
		`don't say "it's"`, `"改成表格"`, `-- 改成 ——`, `把 --force 换成 -f`, `--force is wrong: fix it`, `use {{ name }} and {% if %}`, `a  b：c -- d`, `“没有结尾`, `-whole 是什么`,
	} {
		b := bundledBench(t, modeltest.Text("好"))
		b.succeed(told(words, "⟦张三写文档⟧"))
		if !strings.HasSuffix(b.lastPrompt(), "要求："+words+"\n\n原文：\n张三写文档") {
			t.Errorf("%s became\n%s", words, b.lastPrompt())
		}
	}
}

func TestAnInstructionComesFromTheFormOrIsAskedFor(t *testing.T) {
	b := bundledBench(t, modeltest.Text("好"))
	request := told("", "⟦张三写文档⟧")
	equal(t, fmt.Sprint(b.fail(request, "run.missing-value").Missing), "[instruction]")
	request.Values = map[string]string{"instruction": "这是什么 {{ x }}"}
	equal(t, b.succeed(request).Insert, skill.InsertPreview)
	contains(t, b.lastPrompt(), "要求：这是什么 {{ x }}\n")
}

func TestSwitchesMayStandAtEitherEndOfAnInstruction(t *testing.T) {
	for _, words := range []string{"--whole 改短", "改短 --whole"} {
		b := bundledBench(t, modeltest.Text("甲\n\n丙"))
		equal(t, b.succeed(told(words, "甲\n\n乙‸")).Insert, skill.InsertReplace)
		equal(t, strings.HasSuffix(b.lastPrompt(), "要求：改短\n\n原文：\n甲\n\n乙"), true)
	}
}

func TestATableReplacesWhatWasSelectedHoweverItIsWrapped(t *testing.T) {
	for _, answer := range []string{
		aTable, "```markdown\n" + aTable + "\n```", "```\n" + aTable + "\n```", "好的，以下是整理后的表格：\n\n" + aTable, "表格如下：\n" + aTable,
		"Sure! Here is the table:\n```markdown\n" + aTable + "\n```\nLet me know if you need more.",
	} {
		for _, text := range []string{"⟦张三写文档⟧", "开头。⟦张三写文档⟧结尾。", "- ⟦张三\n- 文档⟧\n- 别的"} {
			b := bundledBench(t, modeltest.Text(answer))
			result := b.succeed(told("改成表格", text))
			equal(t, result.Markdown, aTable)
			equal(t, result.Insert, skill.InsertReplace)
			contains(t, fmt.Sprint(result.Rewrite.Edits), "NodeTable")
			equal(t, strings.Contains(fmt.Sprint(result.Rewrite.Edits), "以下是"), false)
			equal(t, b.calls(), 1)
		}
	}
}

func TestALineThatMayBeTheUsersIsNoRemark(t *testing.T) {
	for _, c := range [][3]string{
		{"翻译", "⟦Here is the table:\n\nNone yet.⟧", "以下是表格：\n\n暂无。"},
		{"write a reply", "⟦Lunch?⟧", "Yes.\n\nLet me know when."},
		{"make it formal", "⟦Sure, we need these:\n\n- tea⟧", "Certainly, we need these:\n\n- tea"},
		{"续写", "⟦要做两件事。⟧", "以下是具体步骤：\n\n1. 甲"},
		{"write a reply", "⟦When can you come?⟧", "Sure, I can do these days:\n\n- Monday"},
		{"write a reply", "⟦Send me the list.⟧", "Here is the list:\n\n" + aTable + "\n\nLet me know if you need more."},
		{"续写", "⟦这个方案很省钱。⟧", "当然，它也有两个缺点：\n\n1. 慢"},
		{"写周报", "⟦修了支付⟧", "以下是本周完成的工作：\n\n- 修复支付"},
		{"改成列表", "⟦修改后的方案如下，先甲后乙。⟧", "以下是修改后的方案：\n\n- 甲\n- 乙"},
		{"make it a list", "⟦We agreed on tea and cake.⟧", "Here is what we agreed:\n\n- tea\n- cake"},
		{"改成表格", "⟦张三写文档。如有其他问题请告诉我。⟧", aTable + "\n\n如有其他问题请告诉我。"},
		{"放进代码块", "⟦张三写文档⟧", "```\n" + aTable + "\n```"},
	} {
		equal(t, bundledBench(t, modeltest.Text(c[2])).succeed(told(c[0], c[1])).Markdown, c[2])
	}
}

func TestEnterKeepsATextThatIsOnlyAskedAbout(t *testing.T) {
	for _, words := range []string{"这是什么意思？", "续写", "总结一下", "起个标题"} {
		result := bundledBench(t, modeltest.Text("别的话")).succeed(told(words, "⟦张三写文档⟧"))
		equal(t, result.Insert, skill.InsertPreview)
		equal(t, result.Rewrite.Review[0].After, "别的话")
	}
}

func TestAnAnswerThatNoCellCanHoldGoesBelow(t *testing.T) {
	b := bundledBench(t, modeltest.Text("- 甲\n- 乙"))
	result := b.succeed(told("改成列表", "| a | b |\n| - | - |\n| ⟦甲、乙⟧ | 丙 |"))
	equal(t, result.Insert, skill.InsertPreview)
	equal(t, result.Rewrite, nil)
	b.noticed("run.cannot-replace")
}

func TestAChangeInAnItemIsReviewedWithItsMarker(t *testing.T) {
	result := bundledBench(t, modeltest.Text("1. one cat\n2. two dogs")).succeed(told("fix", "1. ⟦one cat\n2. two dog⟧"))
	equal(t, fmt.Sprint(result.Rewrite.Review), "[{two dog two dogs 2. }]")
}

func TestWithNothingSelectedItWritesInTheNotesContext(t *testing.T) {
	b := bundledBench(t, modeltest.Text("新的"))
	result := b.succeed(told("续写", "# 一\n\n前面的话\n\n- 甲\n- ‸\n- 乙\n\n后面的话"))
	equal(t, result.Insert, skill.InsertPreview)
	equal(t, result.Rewrite, nil)
	contains(t, b.lastPrompt(), "周会", "# 一\n\n前面的话\n\n- 甲", "- 乙\n\n后面的话")
	b.noticed("run.read-around")

	for _, words := range []string{"写一首诗", "改成表格", "总结全文"} {
		equal(t, b.succeed(told(words, "‸")).Markdown, "新的")
	}
}

func TestAChangeWithNothingSelectedIsAboutTheTextAboveAndKeepsIt(t *testing.T) {
	b := bundledBench(t, modeltest.Text(aTable))
	result := b.succeed(told("改成表格", "别的事\n\n# 一\n\n张三写文档\n\n‸"))
	contains(t, b.lastPrompt(), "别的事", "原文：\n张三写文档")
	equal(t, strings.Count(b.lastPrompt(), "张三写文档"), 1)
	equal(t, result.Insert, skill.InsertPreview)
	equal(t, result.Rewrite.Review[0].Before, "张三写文档")
}

func TestALongNoteIsCutAroundTheCursor(t *testing.T) {
	b := bundledBench(t, modeltest.Text("新的")).withContext(1500)
	filler := strings.Repeat("这是一段很长的话。\n\n", 500)
	b.succeed(told("续写", "最前\n\n"+filler+"近前\n\n‸\n\n近后\n\n"+filler+"最后"))
	prompt := b.lastPrompt()
	contains(t, prompt, "近前", "近后")
	equal(t, strings.Contains(prompt, "最前") || strings.Contains(prompt, "最后") || model.EstimateTokens(prompt) > 1000, false)
	b.noticed("run.cut-around")
}
