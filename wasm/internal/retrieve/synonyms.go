package retrieve

import (
	"slices"
	"strings"
)

// Families of everyday words, of the kind that a pocket thesaurus has. People seldom ask in the words that they wrote in.
// They name no product and no feature of one.
const (
	englishSynonyms = `decide/agree/conclude/settle approve/accept/confirm reject/refuse/decline cancel/abort postpone/delay/defer deadline/due owner/responsible/assign
 meeting/discussion goal/target/objective plan/schedule task/todo result/outcome reason/cause risk/danger problem/issue/error/bug fail/crash/broken fix/repair/solve
 cost/price/fee/charge buy/purchase pay/payment salary/wage revenue/income customer/client vendor/supplier colleague/coworker boss/manager hire/recruit staff/employee
 contract/agreement trip/travel holiday/vacation doctor/physician car/vehicle house/home begin/start/launch finish/complete stop/end/halt quit/exit
 create/make/new add/insert delete/remove/erase/rid clear/clean change/modify/edit/adjust replace/substitute keep/retain/preserve save/store restore/recover
 copy/duplicate merge/combine/join split/divide/separate connect/link convert/transform move/transfer find/search/locate show/display/view hide/conceal
 choose/select/pick allow/permit/let prevent/block/forbid enable/activate disable/deactivate check/verify/test update/upgrade share/publish remind/notify/alert
 sort/order/arrange rotate/turn increase/raise/enlarge decrease/reduce/shrink big/large/huge small/tiny fast/quick slow/lag/sluggish old/previous/earlier
 latest/newest/recent same/identical wrong/incorrect/mistake safe/secure private/privacy automatic/auto several/multiple whole/entire limit/maximum
 picture/image/photo folder/directory note/document/doc phone/mobile computer/desktop/pc app/application/program web/internet/online disk/drive/storage
 password/passcode setting/option/preference/configure property/attribute label/tag title/heading chart/graph/diagram shortcut/hotkey colour/color favourite/favorite
 size/capacity amount/quantity/count daily/day weekly/week monthly/month yearly/annual/year`
	chineseSynonyms = `决定/确定/结论/敲定 同意/批准/通过 拒绝/否决/驳回 取消/撤销 推迟/延期/延后 截止/期限/到期 负责/责任人 开会/会议 目标/指标 计划/安排/规划 待办/任务 结果/成果
 原因/缘故/根因 风险/隐患 问题/故障/错误/报错 失败/崩溃/闪退 解决/修复/处理 价格/费用/收费/价钱/花费 购买/采购 付款/支付/付费 工资/薪资/薪酬 收入/营收 客户/顾客 供应商/厂商
 老板/领导 招人/招聘 员工/人员 合同/协议 旅游/旅行 放假/假期/休假 医生/大夫 开始/启动 做完/完成 停止/结束/终止 上线/发布 新建/创建/建立 添加/增加/新增/插入/加上
 删除/删掉/去掉/移除 清理/清除/清空/清掉 修改/更改/调整/编辑/改动 替换/换成 保留/留存 保存/存储/储存/存放 恢复/找回/还原 复制/拷贝 合并/整合 拆分/分开/拆开/分割
 连接/关联/链接 转换/转成/变成/转为 移动/挪到/搬到/迁移 搜索/查找/查询/检索 显示/展示/查看 隐藏/藏起 选择/选中/挑选 禁止/阻止/禁用 打开/开启/启用 关闭/关掉
 检查/校验/验证 更新/升级 分享/共享 提醒/通知 排序/顺序 放大/变大/缩放 减少/降低/缩小 卡顿/缓慢/很卡/很慢 以前/之前/过去/历史 最新/最近 相同/一样 区别/不同/差异
 安全/保密/隐私 全部/所有/整个 批量/多个 上限/限制/最多 图片/照片/图像 文件夹/目录 笔记/文档/文章 手机/移动端 电脑/桌面/计算机 软件/应用/程序 网页/网站 硬盘/磁盘
 密码/口令 设置/配置/选项 名字/名称/命名 快捷键/热键 颜色/配色 大小/容量/尺寸 数量/个数 位置/地方/路径 每天/每日 忘记/忘了/遗忘 丢失/丢了/遗失 别人/他人 多久/时长/天数`
)

// synonymsOf has the rest of an English word's families.
func synonymsOf(word stem) (others []string) {
	for family := range strings.FieldsSeq(englishSynonyms) {
		if !strings.Contains(family, word.start) {
			continue
		}
		if words := strings.Split(family, "/"); slices.ContainsFunc(words, word.matches) {
			others = append(others, slices.DeleteFunc(words, word.matches)...)
		}
	}
	return others
}

// chineseSynonymsOf has the rest of the family of the word that a text starts with.
func chineseSynonymsOf(text string) (others []string) {
	starts := func(word string) bool { return strings.HasPrefix(text, word) }
	for family := range strings.FieldsSeq(chineseSynonyms) {
		if words := strings.Split(family, "/"); slices.ContainsFunc(words, starts) {
			return slices.DeleteFunc(words, starts)
		}
	}
	return nil
}
