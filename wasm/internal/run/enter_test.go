package run_test

import (
	"strings"
	"testing"

	"siyuan-copilot/wasm/internal/skill"
)

const (
	chinesePlan = "张三负责修复支付超时的问题，周五之前完成。王五负责整理测试报告，下周一交给李经理。"
	englishPlan = "Ann will fix the payment timeout by Friday. Bob is writing up the test report, which goes to Carol on Monday."
)

// The cases are model-written. Each is the words, and after → a likely answer.
var (
	notVersions = map[string][]string{
		chinesePlan: {
			"给点建议→可以写明验收标准。", "这段有问题吗→没有明显问题。", "列出其中的人名→张三、王五、李经理", "写个回复→收到，我会按时跟进。", "人名→张三、王五、李经理",
			"挑挑毛病→缺少验收标准。", "吐槽一下→又是周五上线。", "打个分→七分。", "风险点→支付可能延期。", "配个图的提示词→两位工程师在白板前", "反驳他→周五根本来不及。",
			"字数→共三十九字。", "改错别字→没有发现错别字。", "校对→全文通顺，标点规范。", "润色→这段文字已经很通顺，无需修改。", "翻译成中文→这段文字已经是中文了。",
			"翻译第二句→Wang Wu writes the test report.", "润色最后一句→王五负责整理测试报告，并于下周一提交李经理。", "整理出待办→- 修复支付超时\n- 整理测试报告", "整理一下涉及的日期→周五、下周一",
			"优化建议→写明验收人。", "用一个词形容→紧凑", "太好了→谢谢夸奖！", "写得不错→谢谢！", "优化这个方案的思路→先做压测，再排期。", "靠谱不→基本可行。", "加个标题→本周分工", "改成表格→请问你希望表格有哪些列？",
			"改写成诗→作为一个助手，我无法完成。", "删掉第二句→已删除第二句。", "下一步→安排验收。", "夸一下→分工很清楚。",
		},
		englishPlan: {
			"thoughts→It lacks a reviewer.", "roast it→Friday deploys, bold.", "names→Ann, Bob, Carol", "eli5→Two people have homework.", "counter→Friday is too soon.",
			"proofread→No errors found.", "make a joke→Why did the payment wait?", "rewrite the first sentence→By Friday, Ann will fix the payment timeout.", "use it in a story→Once upon a time a bug lived.",
			"as a manager, poke holes→Nobody tests the fix.", "super→Glad you like it!", "more like this→Dan ships the app.", "translate to English→The text is already in English.", "word count→21",
		},
	}
	versions = map[string][]string{
		chinesePlan: {
			"改成表格→| 人 | 事 |\n| - | - |\n| 张三 | 支付 |", "英文→Zhang fixes payments, and Wang reports.", "中译英→Zhang fixes payments, and Wang reports.", "翻译成英文，不要改人名→张三 fixes payments, and 王五 reports.",
			"短一点→张三修支付，王五写报告。", "太啰嗦了→张三周五前修复支付超时，王五下周一交测试报告。", "写个更短的版本→张三修支付，王五写报告。", "换一个→支付归张三，报告归王五。", "口语化→支付那事儿张三搞定，报告归王五。", "把这段改成文言文→张三治支付之滞，王五具其报。",
			"改成小红书风格→姐妹们！本周分工来啦", "只保留张三的→张三负责修复支付超时的问题，周五之前完成。", "检查并修正错别字→" + chinesePlan, "人名加粗→" + strings.Replace(chinesePlan, "张三", "**张三**", 1),
			"张三其实叫章三→" + strings.Replace(chinesePlan, "张三", "章三", 1), "加个标题→# 本周分工\n\n" + chinesePlan, "每句一行→" + strings.Replace(chinesePlan, "。", "。\n\n", 1), "能正式点吗→兹定由张三处理支付事宜，王五呈报结果。",
		},
		englishPlan: {
			"bullets→- Ann: timeout\n- Bob: report", "in French→Anne corrigera le délai de paiement.", "punchier→Ann fixes. Bob reports.", "pls shorten→Ann fixes, Bob reports.",
			"past tense→Ann fixed the payment timeout by Friday. Bob wrote up the test report, which went to Carol on Monday.", "all caps→" + strings.ToUpper(englishPlan),
		},
	}
)

func TestEnterReplacesATextOnlyWithItsNewVersion(t *testing.T) {
	for want, cases := range map[skill.InsertMode]map[string][]string{skill.InsertPreview: notVersions, skill.InsertReplace: versions} {
		for text, turns := range cases {
			for _, turn := range turns {
				words, answer, _ := strings.Cut(turn, "→")
				b := bundledBench(t, texts(answer, text, answer)...)
				if got := b.succeed(told(words, "⟦"+text+"⟧")).Insert; got != want {
					t.Errorf("as an instruction, %s: %s", turn, got)
				}
				request, result := b.refinable(told("fix", "⟦"+text+"⟧"))
				if _, result = b.refine(request, result, words); result.Insert != want || result.Revises != (want == skill.InsertReplace) {
					t.Errorf("as a follow-up, %s: %s, revises %v", turn, result.Insert, result.Revises)
				}
			}
		}
	}
}

func TestANewVersionOfARemarkDoesNotReplaceTheText(t *testing.T) {
	const remark, polished = "缺少验收标准，也没有写明延期怎么办。", "张三负责修复支付超时，周五前完成。"
	for words, answer := range map[string]string{"短一点": "缺少验收标准。", "翻译成英文": "It has no criteria."} {
		for _, earlier := range [][]string{{"校对"}, {"润色", "挑挑毛病"}} {
			b := bundledBench(t, texts([]string{polished, remark, answer, polished}[2-len(earlier):]...)...)
			request, result := b.refinable(told(earlier[0], "⟦"+chinesePlan+"⟧"))
			for _, next := range append(earlier[1:], words) {
				request, result = b.refine(request, result, next)
				equal(t, result.Insert, skill.InsertPreview)
			}
			_, result = b.refine(request, result, "把原文改短")
			equal(t, result.Insert, skill.InsertReplace)
		}
	}
}

func TestAFollowUpMayAskForAFence(t *testing.T) {
	const fenced = "```\n" + aTable + "\n```"
	b := bundledBench(t, texts(aTable, fenced)...)
	request, result := b.refinable(told("改成表格", "⟦张三写文档⟧"))
	_, result = b.refine(request, result, "放进代码块")
	equal(t, result.Markdown, fenced)
}
