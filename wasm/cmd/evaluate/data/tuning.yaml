# Meeting notes written and labelled by a language model. `due` lists every day that counts as right.

- id: zh-payments
  day: 2024-06-10
  text: |
    【支付组周会】
    - 陈晨：补齐退款流程的单元测试，6月12日前提交。
    - 刘洋：评审对账接口文档，周四下班前反馈。
    - 上周的灰度发布已经完成，没有回滚。
  todos:
    - { action: 补齐退款流程的单元测试, owner: 陈晨, due: [2024-06-12] }
    - { action: 评审对账接口文档, owner: 刘洋, due: [2024-06-13] }

- id: en-standup
  day: 2024-03-06
  text: |
    Standup
    - Alice will fix the login timeout by Friday.
    - Ben finished the billing migration yesterday.
    - Carlos will update the runbook by March 12.
  todos:
    - { action: fix the login timeout, owner: Alice, due: [2024-03-08] }
    - { action: update the runbook, owner: Carlos, due: [2024-03-12] }

- id: zh-marketing
  day: 2024-09-19
  text: |
    市场部例会。国庆活动的预算已经批下来了。赵敏负责设计活动海报，下周二前出初稿。孙浩明天联系印刷厂。另外还需要有人整理客户名单。
  todos:
    - { action: 设计活动海报, owner: 赵敏, due: [2024-09-24] }
    - { action: 联系印刷厂, owner: 孙浩, due: [2024-09-20] }
    - { action: 整理客户名单 }

- id: en-launch
  day: 2024-09-19
  text: |
    Launch review. The beta went out on Monday and feedback is mostly positive. Nina will draft the press release by next Tuesday. Omar needs to book the demo room tomorrow. Someone should check the pricing page.
  todos:
    - { action: draft the press release, owner: Nina, due: [2024-09-24] }
    - { action: book the demo room, owner: Omar, due: [2024-09-20] }
    - { action: check the pricing page }

- id: zh-year-end
  day: 2024-12-27
  text: |
    年终安排
    1. 王芳在月底前完成部门决算。
    2. 李强1月6日提交明年的招聘计划。
    3. 年会场地已由行政部订好。
  todos:
    - { action: 完成部门决算, owner: 王芳, due: [2024-12-31] }
    - { action: 提交明年的招聘计划, owner: 李强, due: [2025-01-06] }

- id: en-budget
  day: 2024-12-27
  text: |
    Finance sync
    1. Helen to close the books by the end of the month.
    2. Raj to send the vendor invoices by January 3.
    3. The audit was completed last week.
  todos:
    - { action: close the books, owner: Helen, due: [2024-12-31] }
    - { action: send the vendor invoices, owner: Raj, due: [2025-01-03] }

- id: zh-transcript-app
  day: 2025-01-14
  text: |
    吴磊：安卓版的崩溃率又涨了。
    郑爽：我来排查崩溃日志，明天给结论。
    吴磊：好。那我周五前更新应用商店的截图。
  todos:
    - { action: 排查崩溃日志, owner: 郑爽, due: [2025-01-15] }
    - { action: 更新应用商店的截图, owner: 吴磊, due: [2025-01-17] }

- id: en-transcript-search
  day: 2025-01-14
  text: |
    Tom: Search has been slow since the last deploy.
    Yuki: I'll profile the indexer tomorrow.
    Tom: Thanks. I will warn the support team today.
  todos:
    - { action: profile the indexer, owner: Yuki, due: [2025-01-15] }
    - { action: warn the support team, owner: Tom, due: [2025-01-14] }

- id: zh-school
  day: 2025-04-02
  text: |
    教研组会议
    - 期中考试定在4月21日。
    - 黄老师负责出数学试卷，4月10日前交。
    - 林老师下周一通知家长。
    - 何老师后天预订阶梯教室。
  todos:
    - { action: 出数学试卷, owner: 黄老师, due: [2025-04-10] }
    - { action: 通知家长, owner: 林老师, due: [2025-04-07] }
    - { action: 预订阶梯教室, owner: 何老师, due: [2025-04-04] }

- id: en-lab
  day: 2025-04-02
  text: |
    Lab meeting
    - Dr. Patel presented the imaging results.
    - Sofia will rerun the control experiment by April 10.
    - Liam will order new pipettes on Monday.
    - The grant was submitted in March.
  todos:
    - { action: rerun the control experiment, owner: Sofia, due: [2025-04-10] }
    - { action: order new pipettes, owner: Liam, due: [2025-04-07] }

- id: zh-table
  day: 2024-10-29
  text: |
    双十一准备会

    | 事项 | 负责人 | 期限 |
    |---|---|---|
    | 压测下单接口 | 马超 | 11月1日 |
    | 核对优惠券规则 | 朱琳 | 后天 |
  todos:
    - { action: 压测下单接口, owner: 马超, due: [2024-11-01] }
    - { action: 核对优惠券规则, owner: 朱琳, due: [2024-10-31] }

- id: en-table
  day: 2024-10-29
  text: |
    Release checklist

    | Task | Owner | Due |
    |---|---|---|
    | Write the changelog | Emma | Nov 1 |
    | Sign the installer | Jack | Thursday |
  todos:
    - { action: Write the changelog, owner: Emma, due: [2024-11-01] }
    - { action: Sign the installer, owner: Jack, due: [2024-10-31] }

- id: zh-cancelled
  day: 2024-08-15
  text: |
    采购沟通会。原定由杨帆去供应商现场考察，现已取消。徐丽8月20日前比较三家的报价。合同模板法务已经审过了。
  todos:
    - { action: 比较三家的报价, owner: 徐丽, due: [2024-08-20] }

- id: en-cancelled
  day: 2024-08-15
  text: |
    Vendor call. Peter was going to visit the factory, but the trip is cancelled. Laura will compare the three quotes by August 20. Legal has already approved the contract.
  todos:
    - { action: compare the three quotes, owner: Laura, due: [2024-08-20] }

- id: zh-renovation
  day: 2024-06-10
  text: |
    装修碰头：水电已经验收。老周三天内把瓷砖运到现场。小唐这周六去挑灯具。窗帘的颜色定为浅灰。
  todos:
    - { action: 把瓷砖运到现场, owner: 老周, due: [2024-06-13] }
    - { action: 挑灯具, owner: 小唐, due: [2024-06-15] }

- id: en-club
  day: 2024-06-10
  text: |
    Garden club. We have 32 members now. Rosa will buy the seedlings this Saturday. Walter will repair the shed door in two weeks. The picnic was a great success.
  todos:
    - { action: buy the seedlings, owner: Rosa, due: [2024-06-15] }
    - { action: repair the shed door, owner: Walter, due: [2024-06-24] }

- id: zh-status
  day: 2024-09-19
  text: |
    销售通报
    八月华东区收入增长百分之十二。
    宋佳上周已经签下两家新客户。
    华南区与去年同期持平。
  todos: []

- id: en-status
  day: 2024-09-19
  text: |
    Sales update
    Revenue in August grew by 12 percent.
    Kevin signed two new customers last week.
    Churn is flat compared with last year.
  todos: []

- id: zh-delegated
  day: 2025-01-14
  text: |
    客服例会。邓总要求冯雪在1月20日前更新退货话术。彭飞提到夜班人手不足。请蒋欣下周四安排新人培训。
  todos:
    - { action: 更新退货话术, owner: 冯雪, due: [2025-01-20] }
    - { action: 安排新人培训, owner: 蒋欣, due: [2025-01-23] }

- id: en-delegated
  day: 2025-01-14
  text: |
    Support weekly. Diana asked Felix to rewrite the refund macros by January 20. Hugo mentioned that night shifts are quiet. Ana should schedule the training by Thursday.
  todos:
    - { action: rewrite the refund macros, owner: Felix, due: [2025-01-20] }
    - { action: schedule the training, owner: Ana, due: [2025-01-16] }

- id: zh-mixed
  day: 2025-04-02
  text: |
    API 评审
    结论：v2 继续使用 REST。
    Kevin 负责补充 OpenAPI 文档，下周五前完成。
    罗兰今天把 SDK 升级到 3.2。
  todos:
    - { action: 补充 OpenAPI 文档, owner: Kevin, due: [2025-04-11] }
    - { action: 把 SDK 升级到 3.2, owner: 罗兰, due: [2025-04-02] }

- id: en-hiring
  day: 2025-04-02
  text: |
    Hiring sync
    Decision: we will not open a second backend role.
    Action: Chloe to call the two finalists by tomorrow.
    Action: Dev to prepare the offer letter by 2025-04-09.
  todos:
    - { action: call the two finalists, owner: Chloe, due: [2025-04-03] }
    - { action: prepare the offer letter, owner: Dev, due: [2025-04-09] }

- id: zh-vague
  day: 2024-08-15
  text: |
    安全周会
    谢军尽快修复上传接口的漏洞。
    苏婷有空时整理权限清单。
    上季度的渗透测试报告已归档。
  todos:
    - { action: 修复上传接口的漏洞, owner: 谢军 }
    - { action: 整理权限清单, owner: 苏婷 }

- id: en-vague
  day: 2024-08-15
  text: |
    Security weekly
    Victor will patch the upload service as soon as possible.
    Mei will review the access list when she has time.
    Last quarter's pentest report is on the wiki.
  todos:
    - { action: patch the upload service, owner: Victor }
    - { action: review the access list, owner: Mei }

- id: zh-ward
  day: 2024-02-26
  text: |
    科室晨会。昨夜收治三名新病人，情况稳定。护士长今天清点急救药品。田医生周三前完成病历质控。
  todos:
    - { action: 清点急救药品, owner: 护士长, due: [2024-02-26] }
    - { action: 完成病历质控, owner: 田医生, due: [2024-02-28] }

- id: en-clinic
  day: 2024-02-26
  text: |
    Clinic huddle. Three new patients were admitted overnight and all are stable. Joan will restock the crash cart today. Dr. Okafor will audit the charts by Wednesday.
  todos:
    - { action: restock the crash cart, owner: Joan, due: [2024-02-26] }
    - { action: audit the charts, owner: Dr. Okafor, due: [2024-02-28] }

- id: zh-reading
  day: 2025-04-02
  text: |
    读书会：这次读的是《乡土中国》。丁一认为差序格局今天依然存在，叶青不太同意。大家聊到九点结束。
  todos: []

- id: en-reading
  day: 2025-04-02
  text: |
    Book club: we talked about Middlemarch. Edith loved the ending, while Frank found it slow. The meeting ended at nine.
  todos: []

- id: zh-warehouse
  day: 2024-12-27
  text: |
    仓储会议纪要
    一、情况：本月错发率为千分之三。
    二、安排：
    （1）杜鹏下周二盘点冷库。
    （2）物流部1月10日前更换扫码枪。
  todos:
    - { action: 盘点冷库, owner: 杜鹏, due: [2024-12-31] }
    - { action: 更换扫码枪, owner: 物流部, due: [2025-01-10] }

- id: en-warehouse
  day: 2024-12-27
  text: |
    Warehouse meeting
    ## Status
    The error rate this month was 0.3%.
    ## Next steps
    - Count the cold storage stock - Bruno - next Tuesday
    - Replace the barcode scanners - Logistics - Jan 10
  todos:
    - { action: Count the cold storage stock, owner: Bruno, due: [2024-12-31] }
    - { action: Replace the barcode scanners, owner: Logistics, due: [2025-01-10] }

- id: zh-single
  day: 2024-09-19
  text: |
    和客户通了电话，对方对方案基本满意。任远9月27日前寄出样品。
  todos:
    - { action: 寄出样品, owner: 任远, due: [2024-09-27] }

- id: en-single
  day: 2024-09-19
  text: |
    Spoke with the client, who is happy with the proposal. Quinn will ship the samples by September 27.
  todos:
    - { action: ship the samples, owner: Quinn, due: [2024-09-27] }

- id: zh-transcript-event
  day: 2024-08-15
  text: |
    主持人：发布会的场地定了吗？
    姜楠：定了，昨天已经付了定金。
    主持人：嘉宾邀请函谁来发？
    崔健：我来发邀请函，下周一之前。
  todos:
    - { action: 发邀请函, owner: 崔健, due: [2024-08-19] }

- id: en-transcript-event
  day: 2024-08-15
  text: |
    Chair: Is the venue booked?
    Wendy: Yes, I paid the deposit yesterday.
    Chair: Who is sending the invitations?
    Arjun: I can send the invitations by Monday.
  todos:
    - { action: send the invitations, owner: Arjun, due: [2024-08-19] }

- id: zh-thesis
  day: 2025-01-14
  text: |
    组会记录
    钟灵汇报了消融实验，结果符合预期。
    钟灵两周内写完论文的方法部分。
    谭凯2月1日前复现基线模型。
  todos:
    - { action: 写完论文的方法部分, owner: 钟灵, due: [2025-01-28] }
    - { action: 复现基线模型, owner: 谭凯, due: [2025-02-01] }

- id: en-thesis
  day: 2025-01-14
  text: |
    Research group
    Hana showed the ablation results, which look fine.
    Hana will write the methods section within two weeks.
    Mateo will reproduce the baseline by Feb 1.
  todos:
    - { action: write the methods section, owner: Hana, due: [2025-01-28] }
    - { action: reproduce the baseline, owner: Mateo, due: [2025-02-01] }

- id: zh-restaurant
  day: 2024-03-06
  text: |
    门店例会：上周客流比前一周多两成。范师傅周日前试做三道春季新菜。金玲明天重排服务员班表。冰柜有异响，得找人维修。
  todos:
    - { action: 试做三道春季新菜, owner: 范师傅, due: [2024-03-10] }
    - { action: 重排服务员班表, owner: 金玲, due: [2024-03-07] }
    - { action: 找人维修冰柜 }

- id: en-restaurant
  day: 2024-03-06
  text: |
    Staff meeting: covers were up 20% last week. Marco will test three spring dishes by Sunday. Jill will redo the rota tomorrow. Somebody needs to get the freezer repaired.
  todos:
    - { action: test three spring dishes, owner: Marco, due: [2024-03-10] }
    - { action: redo the rota, owner: Jill, due: [2024-03-07] }
    - { action: get the freezer repaired }

- id: zh-legal
  day: 2024-02-26
  text: |
    合规会议
    **待办**
    - 修订隐私政策（负责人：石磊，截止：2024/3/8）
    - 梳理第三方 SDK 清单（负责人：廖凡，截止：月底）
    **备注**
    监管新规已于上月生效。
  todos:
    - { action: 修订隐私政策, owner: 石磊, due: [2024-03-08] }
    - { action: 梳理第三方 SDK 清单, owner: 廖凡, due: [2024-02-29] }

- id: en-legal
  day: 2024-02-26
  text: |
    Compliance
    **Action items**
    - Revise the privacy policy (owner: Stella, due: 2024/3/8)
    - List all third-party SDKs (owner: Imran, due: end of month)
    **Notes**
    The new rules took effect last month.
  todos:
    - { action: Revise the privacy policy, owner: Stella, due: [2024-03-08] }
    - { action: List all third-party SDKs, owner: Imran, due: [2024-02-29] }

- id: zh-charity
  day: 2024-12-27
  text: |
    志愿者会议
    上次义卖筹到八千元。
    白露下周五前公示善款明细。
    邹凯明天联系养老院。
    需要再招募五名司机。
  todos:
    - { action: 公示善款明细, owner: 白露, due: [2025-01-03] }
    - { action: 联系养老院, owner: 邹凯, due: [2024-12-28] }
    - { action: 招募五名司机 }

- id: en-charity
  day: 2024-12-27
  text: |
    Volunteers
    The bake sale raised $800.
    Ruth will publish the accounts by next Friday.
    Tariq will phone the care home tomorrow.
    We need to recruit five more drivers.
  todos:
    - { action: publish the accounts, owner: Ruth, due: [2025-01-03] }
    - { action: phone the care home, owner: Tariq, due: [2024-12-28] }
    - { action: recruit five more drivers }

- id: zh-factory
  day: 2024-08-15
  text: |
    生产调度会
    二号线8月12日已恢复生产。
    孟涛：校准贴片机，周六前。
    秦岚：催供应商补发电容，今天。
    风险：台风可能影响下周的海运。
  todos:
    - { action: 校准贴片机, owner: 孟涛, due: [2024-08-17] }
    - { action: 催供应商补发电容, owner: 秦岚, due: [2024-08-15] }

- id: en-factory
  day: 2024-08-15
  text: |
    Production meeting
    Line two restarted on August 12.
    Pavel: calibrate the placement machine by Saturday.
    Gwen: chase the capacitor supplier today.
    Risk: the storm may delay next week's shipping.
  todos:
    - { action: calibrate the placement machine, owner: Pavel, due: [2024-08-17] }
    - { action: chase the capacitor supplier, owner: Gwen, due: [2024-08-15] }
