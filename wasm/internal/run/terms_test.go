package run_test

import (
	"testing"

	"siyuan-copilot/wasm/internal/model/modeltest"
)

func TestADayOrAPersonWithWorkIsNoTag(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, keywords, want string }{
		{"3月4日门店会：王芳负责会员积分，下周一上线；老陈说冷柜周五修。", `"3月4日", "王芳", "会员积分", "下周一", "老陈", "冷柜"`, "#会员积分# #冷柜#"},
		{"- 张三：完成单元测试，6月12日前。\n- 高可用：周五前演练。", `"张三", "单元测试", "高可用"`, "#单元测试# #高可用#"},
		{"Tom reorders the primers by March 3, before Black Friday.", `"March 3", "primers", "Black Friday"`, "#primers# #Black Friday#"},
		{"李白：唐代诗人。王阳明说知行合一。\n国庆读了张量说明和 Python 3.12 的文档，Q3 再读。", `"李白", "王阳明", "国庆", "张量", "Python 3.12", "Q3"`, "#李白# #王阳明# #国庆# #张量# #Python 3.12# #Q3#"},
	} {
		b := bundledBench(t, modeltest.Text(`{"keywords": [`+c.keywords+`]}`))
		equal(t, b.succeed(on("keywords", c.text)).Markdown, c.want)
	}
}

func TestFreeWordsMayAskForPeopleAsTags(t *testing.T) {
	t.Parallel()
	request := on("keywords", "王芳负责会员积分。")
	request.Args = "也要人名"
	equal(t, bundledBench(t, modeltest.Text(`{"keywords": ["王芳"]}`)).succeed(request).Markdown, "#王芳#")
}
