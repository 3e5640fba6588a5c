# Meeting notes written and labelled by a language model. `due` lists every day that counts as right.
# Do not tune on these.

- id: zh-sharing
  day: 2024-03-06
  text: |
    技术分享会记录
    周杰介绍了向量数据库的基本原理。
    大家讨论了几种索引的优缺点，气氛很好。
    本次没有后续安排。
  todos: []

- id: en-retro
  day: 2024-12-27
  text: |
    Year-end retro
    The team shipped 14 releases this year.
    Grace said the on-call load was lighter than last year.
    Everyone agreed that pairing worked well.
  todos: []

- id: zh-unowned-ops
  day: 2024-02-26
  text: |
    运维复盘
    周六的故障由磁盘写满引起，已经恢复。
    需要增加磁盘告警，本周内完成，负责人未定。
    还要清理过期的备份文件。
  todos:
    - { action: 增加磁盘告警, due: [2024-03-01, 2024-03-03] }
    - { action: 清理过期的备份文件 }

- id: en-unowned-incident
  day: 2024-02-26
  text: |
    Incident review
    The outage was caused by an expired certificate.
    We need to automate certificate renewal by the end of the month.
    The status page also needs to be updated. No owner yet.
  todos:
    - { action: automate certificate renewal, due: [2024-02-29] }
    - { action: update the status page }

- id: zh-mentions
  day: 2025-07-11
  text: |
    产品评审纪要
    新版首页方案通过。
    @许静 下周三前补充埋点需求
    @高翔 修复搜索框的样式问题
  todos:
    - { action: 补充埋点需求, owner: 许静, due: [2025-07-16] }
    - { action: 修复搜索框的样式问题, owner: 高翔 }

- id: en-mentions
  day: 2025-07-11
  text: |
    Design crit
    The new onboarding flow was approved.
    @Zoe export the icons by next Wednesday
    @Marcus fix the contrast on the settings page
  todos:
    - { action: export the icons, owner: Zoe, due: [2025-07-16] }
    - { action: fix the contrast on the settings page, owner: Marcus }

- id: zh-two-each
  day: 2024-03-06
  text: |
    数据组周会
    韩梅：周五前导出二月的留存数据；3月15日前搭好新看板。
    曹阳：本月底前下线旧的报表任务。
  todos:
    - { action: 导出二月的留存数据, owner: 韩梅, due: [2024-03-08] }
    - { action: 搭好新看板, owner: 韩梅, due: [2024-03-15] }
    - { action: 下线旧的报表任务, owner: 曹阳, due: [2024-03-31] }

- id: en-two-each
  day: 2024-03-06
  text: |
    Data team
    Ivy: export the retention numbers by Friday; build the new dashboard by March 15.
    Noah: retire the old cron jobs by the end of the month.
  todos:
    - { action: export the retention numbers, owner: Ivy, due: [2024-03-08] }
    - { action: build the new dashboard, owner: Ivy, due: [2024-03-15] }
    - { action: retire the old cron jobs, owner: Noah, due: [2024-03-31] }

- id: zh-checkboxes
  day: 2024-10-29
  text: |
    迭代计划
    - [x] 升级网关（沈涛）
    - [ ] 编写迁移脚本（沈涛，周五）
    - [ ] 更新部署文档（姚娜，11月5日）
    - [ ] 申请测试账号
  todos:
    - { action: 编写迁移脚本, owner: 沈涛, due: [2024-11-01] }
    - { action: 更新部署文档, owner: 姚娜, due: [2024-11-05] }
    - { action: 申请测试账号 }

- id: en-checkboxes
  day: 2024-10-29
  text: |
    Sprint planning
    - [x] Upgrade the gateway (Sam)
    - [ ] Write the migration script (Sam, Friday)
    - [ ] Update the deploy guide (Tara, November 5)
    - [ ] Request test accounts
  todos:
    - { action: Write the migration script, owner: Sam, due: [2024-11-01] }
    - { action: Update the deploy guide, owner: Tara, due: [2024-11-05] }
    - { action: Request test accounts }

- id: zh-editorial
  day: 2025-07-11
  text: |
    编辑部选题会
    八月刊的主题定为城市更新。
    潘悦下周一前采访两位建筑师。
    董明7月25日交封面照片。
    袁野月底前校对全部稿件。
    广告页还没人对接，需要确认版位。
  todos:
    - { action: 采访两位建筑师, owner: 潘悦, due: [2025-07-14] }
    - { action: 交封面照片, owner: 董明, due: [2025-07-25] }
    - { action: 校对全部稿件, owner: 袁野, due: [2025-07-31] }
    - { action: 确认广告页版位 }

- id: en-editorial
  day: 2025-07-11
  text: |
    Editorial meeting
    The August issue is about urban renewal.
    Paula will interview two architects by Monday.
    Greg will deliver the cover photo on July 25.
    Iris will proofread all articles by the end of July.
    We still need to confirm the ad slots.
  todos:
    - { action: interview two architects, owner: Paula, due: [2025-07-14] }
    - { action: deliver the cover photo, owner: Greg, due: [2025-07-25] }
    - { action: proofread all articles, owner: Iris, due: [2025-07-31] }
    - { action: confirm the ad slots }

- id: zh-postponed
  day: 2024-06-10
  text: |
    版本会。魏东原计划周三提交测试报告，现在推迟到6月18日。程璐明天发送上线通知。
  todos:
    - { action: 提交测试报告, owner: 魏东, due: [2024-06-18] }
    - { action: 发送上线通知, owner: 程璐, due: [2024-06-11] }

- id: en-postponed
  day: 2024-06-10
  text: |
    Release meeting. Oscar will submit the test report on June 18 instead of Wednesday. Bella will send the announcement tomorrow.
  todos:
    - { action: submit the test report, owner: Oscar, due: [2024-06-18] }
    - { action: send the announcement, owner: Bella, due: [2024-06-11] }

- id: zh-property
  day: 2024-10-29
  text: |
    业委会会议
    电梯年检已经通过。
    车库的照明需要更换，下个月底前完成。
    需要张贴停水通知，明天之前。
    卢伟收集业主对物业费的意见。
  todos:
    - { action: 更换车库的照明, due: [2024-11-30] }
    - { action: 张贴停水通知, due: [2024-10-30] }
    - { action: 收集业主对物业费的意见, owner: 卢伟 }

- id: en-building
  day: 2024-10-29
  text: |
    Residents' committee
    The lift passed its inspection.
    The garage lights must be replaced by November 30.
    Someone has to post the water notice by tomorrow.
    Lucy will collect feedback on the service fee.
  todos:
    - { action: replace the garage lights, due: [2024-11-30] }
    - { action: post the water notice, due: [2024-10-30] }
    - { action: collect feedback on the service fee, owner: Lucy }

- id: zh-decisions
  day: 2025-07-11
  text: |
    架构讨论
    决定继续使用 PostgreSQL，不迁移。
    缓存方案维持现状。
    陆川解释了去年选型的原因。
  todos: []

- id: en-decisions
  day: 2025-07-11
  text: |
    Architecture chat
    We decided to stay on PostgreSQL.
    The cache is fine as it is.
    Leon explained why it was chosen last year.
  todos: []

- id: zh-game
  day: 2025-04-02
  text: |
    策划会。新手关卡的流失率偏高。贾宁周五前调低第三关的难度，夏雨4月15日前重画教程界面。音效方面暂时没有问题。
  todos:
    - { action: 调低第三关的难度, owner: 贾宁, due: [2025-04-04] }
    - { action: 重画教程界面, owner: 夏雨, due: [2025-04-15] }

- id: en-game
  day: 2025-04-02
  text: |
    Game design. Too many players quit in the tutorial. Jonas will rebalance level three by Friday, and Keiko will redraw the tutorial screens by April 15. Audio is in good shape.
  todos:
    - { action: rebalance level three, owner: Jonas, due: [2025-04-04] }
    - { action: redraw the tutorial screens, owner: Keiko, due: [2025-04-15] }

- id: zh-handover
  day: 2025-07-11
  text: |
    交接会
    江涛下周离职，他的监控脚本已经交给尹航。
    尹航7月18日前重置服务器密码。
    薛冰下周二更新值班表。
  todos:
    - { action: 重置服务器密码, owner: 尹航, due: [2025-07-18] }
    - { action: 更新值班表, owner: 薛冰, due: [2025-07-15] }

- id: en-handover
  day: 2025-07-11
  text: |
    Handover
    Colin is leaving and has given his scripts to Uma.
    Uma will rotate the server passwords by July 18.
    Theo will update the on-call schedule next Tuesday.
  todos:
    - { action: rotate the server passwords, owner: Uma, due: [2025-07-18] }
    - { action: update the on-call schedule, owner: Theo, due: [2025-07-15] }
