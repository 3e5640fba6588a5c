# These notes are model-written and model-labelled.
- id: en-all-hands-recap
  day: 2026-02-26
  kinds: [list, tasks, none]
  text: |
    all hands 2/26 - what i caught (joined late)

    * revenue up 6% on the quarter, churn flat
    * Lisbon office opened, 12 ppl
    * Q: will there be layoffs? A: no
    * Q: four day week? A: "interesting", i.e. no
    * risk: the big retail customer is being acquired, could go either way
    * Hamid demoed the new search, got applause

    last time's action items
    - [x] publish the holiday calendar (Greta, Feb 6)
    - [x] fix the parking badge readers (Ops)
    - [ ] ~~run a logo contest (Hamid, March 1)~~ cancelled, keeping the logo

    New action items: none
    next one is March 26
  todos: []

- id: en-bike-shop-memo
  day: 2026-03-02
  kinds: [prose, cancelled]
  text: |
    okay note to self from the monday catch up uh repairs are backed up nine days which is normal for spring we agreed tune ups go to eighty five dollars and Jonah already changed the sign so Keiko is going to call everyone with an uncollected bike by Friday because there's like fourteen of them in the basement I had asked Jonah to build a new rack down there but if the bikes go we don't need it so scrap that what else the warranty frame Jonah ships the cracked frame back tomorrow and Walt said he'd post the ad for a summer mechanic no date on that the e bike thing is still just talk
  todos:
    - { action: "call everyone with an uncollected bike", owner: ["Keiko"], deadline: "by Friday", due: [2026-03-06] }
    - { action: "ship the cracked frame back", owner: ["Jonah"], deadline: "tomorrow", due: [2026-03-03] }
    - { action: "post the ad for a summer mechanic", owner: ["Walt"] }

- id: en-clinic-records
  day: 2026-03-04
  kinds: [transcript, reassigned, cancelled, long]
  text: |
    Practice meeting, transcribed automatically, may contain errors

    00:00 Helen: right, are we, is Dr Bose coming or, no, okay he's with a patient, we'll start. so the main thing is the new booking system, which goes live on the first of April whether we like it or not
    00:19 Marcus: we don't
    00:21 Helen: noted. um, last time we said we'd get the data sharing agreement signed and that's done, that went back on Monday. and the new scanners came
    00:38 Aoife: they're plugged in and everything, I did it yesterday
    00:44 Helen: oh brilliant. so then duplicates. how bad is it
    00:50 Marcus: it's about three hundred patients who are in there twice, mostly it's, you know, maiden names, or somebody typed the birthday the American way. I can merge the duplicate records but it's slow, I'd say the thirteenth
    01:14 Helen: you're off for three days next week though
    01:18 Marcus: oh. yeah. no you're right, say March 20 then
    01:25 Helen: okay. and Aoife I had you down to print leaflets for the waiting room
    01:31 Aoife: so the supplier's actually sending a box of them for free, they're quite nice
    01:38 Helen: well don't print any then. what about the phones, the message still tells people to use the old website
    01:47 Aoife: I mean I could record a new phone greeting but I've got this cold, I sound like a, like a goose
    01:56 Denise: I'll do it, I've got the voice for it. Friday all right
    02:02 Helen: Friday's lovely, thanks Denise
    02:08 Denise: can I just say I am worried about the older patients, some of them are never going to book online
    02:17 Helen: no and they don't have to, they can ring exactly like now, nothing changes for them
    02:26 Marcus: at my old place they had one of those check in kiosks, that'd be nice some day
    02:33 Helen: it would, and so would a roof that doesn't drip. oh here he is
    02:40 Dr Bose: sorry, sorry. have I been given anything
    02:44 Helen: not yet but the appointment templates need a clinician to go through them, the slot lengths and so on
    02:53 Dr Bose: fine, I'll review the appointment templates, give me until next Wednesday. did the flu numbers go in by the way
    03:04 Denise: submitted last week, seventy eight percent
    03:09 Dr Bose: oh that's better than I thought
    03:13 Helen: and then cover, we'll want an extra pair of hands on reception that first week, so I'm going to book a temp, I'll do that today
    03:27 Aoife: not the one who ate my yoghurt
    03:31 Helen: I'll see what I can do. anything else, no, same time in a fortnight. how do I stop this thing
  todos:
    - { action: "merge the duplicate records", owner: ["Marcus"], deadline: "March 20", due: [2026-03-20] }
    - { action: "record a new phone greeting", owner: ["Denise"], deadline: "Friday", due: [2026-03-06] }
    - { action: "review the appointment templates", owner: ["Dr Bose"], deadline: "next Wednesday", due: [2026-03-11] }
    - { action: "book a temp", owner: ["Helen"], deadline: "today", due: [2026-03-04] }

- id: en-data-retro
  day: 2026-05-28
  kinds: [list, labels, mixed]
  text: |
    retro, sprint 22 (data eng, SG + 深圳)

    :) went well
    - migrated the orders DAG, zero downtime
    - pairing across offices
    :( not so well
    - flaky tests AGAIN
    - 需求改来改去
    - too many meetings, says the meeting

    ideas parking lot (not committing)
    - try a four day sprint
    - mascot

    What we'll do:
    1) quarantine the flaky tests [Haoran] by 6/3
    2) document the on-call handover [Siti] 下周五
    3) delete unused staging tables [Ben] ✔ did it during the call
    4) add freshness alert on revenue dashbaord [Ben]

    mood 3.5/5, up from 3
  todos:
    - { action: "quarantine the flaky tests", owner: ["Haoran"], deadline: "by 6/3", due: [2026-06-03] }
    - { action: "document the on-call handover", owner: ["Siti"], deadline: "下周五", due: [2026-06-05] }
    - { action: "add freshness alert on revenue dashbaord", owner: ["Ben"] }

- id: zh-dental-morning
  day: 2026-09-15
  kinds: [list, labels, reassigned]
  text: |
    口腔门诊晨会9/15
    *昨天接诊46，爽约5个 有点多
    *2号椅吸唾管不行了→配件到了，昨晚已换好
    *有患者投诉等太久，前台解释过了，对方接受
    *麻药只剩一盒半，护士长说她今天就去下单补麻药

    待办：
    ①整理种植患者回访名单【小尤】【周五】
    ②灭菌锅做生物监测【田甜】【9月17日】
    ③价目表重新打印

    补：田甜后两天去培训，②换成小贺做，时间不变。
    国庆排班等院里通知，现在不用管
  todos:
    - { action: "下单补麻药", owner: ["护士长"], deadline: "今天", due: [2026-09-15] }
    - { action: "整理种植患者回访名单", owner: ["小尤"], deadline: "周五", due: [2026-09-18] }
    - { action: "灭菌锅做生物监测", owner: ["小贺"], deadline: "9月17日", due: [2026-09-17] }
    - { action: "价目表重新打印" }

- id: zh-erp-cutover
  day: 2026-06-09
  kinds: [transcript, reassigned, cancelled, mixed, long]
  text: |
    ERP切换协调会 自动转写（未校对）

    00:00:05 贺总：人齐了没有，仓库的呢，哦在线上。那开始吧，今天主要就是看七月一号到底能不能切
    00:00:24 Tina：我先说下整体啊，呃，UAT 第二轮上周五跑完了，一百二十个 case 过了一百一十一个，剩下的基本都是数据问题不是程序问题
    00:00:58 贺总：数据什么问题
    00:01:03 老翟：就是物料编码嘛，一个螺丝三个码，历史原因，以前各分厂自己建的，重复的大概有两千来条
    00:01:27 贺总：那谁清
    00:01:30 老翟：清理重复物料编码肯定是我们这边，我来吧，这周五
    00:01:42 小阮：翟哥两千条你周五弄得完吗，还得车间确认
    00:01:50 老翟：呃，也是，那6月17号吧，17号肯定行
    00:02:11 Tina：好。第二个是银行接口，上次说证书没下来，现在下来了，昨天也联调通了，这个可以关了
    00:02:35 贺总：嗯。培训呢，我听说车间的人都不会用
    00:02:44 Tina：办公室的培过了，仓管员还没有。小阮你给仓管员做一场扫码培训行不行，下周四
    00:02:57 小阮：行是行，就是我下周要去苏州分厂，一整周都不在
    00:03:08 方卉：那我来讲吧，那套东西我熟，时间不用动
    00:03:15 Tina：好那就方卉。然后本来还安排了小阮把五年的历史订单导进新系统
    00:03:29 贺总：导那个干嘛，老系统又不关，要查去老系统查。这个不做了
    00:03:38 小阮：太好了
    00:03:52 庞师傅：喂，喂，听得到吗，我仓库老庞啊，我说一个，就是那个三号库最里头没信号，枪扫了转圈圈
    00:04:10 小阮：那块儿是没覆盖，我明天去三号库加装一个AP，库里有现成的
    00:04:22 庞师傅：哎好。还有那个标签纸，哦标签纸到了，没事了
    00:04:40 方卉：我有个担心啊，就是切换那天正好赶上月结，财务可能会比较崩溃
    00:04:55 贺总：哪个月初不月结，这个没办法，克服一下。万一切过去不行怎么办，能退回来吗
    00:05:09 Tina：理论上能，但是还没落到纸面上。回退方案我来写，下周一发给大家
    00:05:26 老翟：其实以后要是能在手机上审批就方便了
    00:05:33 贺总：以后的事以后说，别发散。供应商知道我们要停两天收货吗
    00:05:45 方卉：还不知道
    00:05:48 贺总：那得说啊。采购今天没来，算了我自己发，停收货的通知我来发给供应商
    00:06:07 Tina：那日期就还是七月一号不变哈
    00:06:12 贺总：不变。下周二同一时间再碰，散会。哎谁的杯子落这儿了
  todos:
    - { action: "清理重复物料编码", owner: ["老翟"], deadline: "6月17号", due: [2026-06-17] }
    - { action: "给仓管员做扫码培训", owner: ["方卉"], deadline: "下周四", due: [2026-06-18] }
    - { action: "去三号库加装一个AP", owner: ["小阮"], deadline: "明天", due: [2026-06-10] }
    - { action: "写回退方案", owner: ["Tina"], deadline: "下周一", due: [2026-06-15] }
    - { action: "发停收货的通知给供应商", owner: ["贺总"] }

- id: zh-finance-close
  day: 2026-06-29
  kinds: [table, prose]
  text: |
    财务部半年结账会（从excel粘的 格式乱了）

    事项	经办	截止	情况
    核对银行余额调节表	小闵	7月2日	未完
    计提二季度奖金	谷会计	6月26日	done
    盘点固定资产	小闵/行政	7月8日	刚开始
    催销售交差旅发票	阿琴	明天	还差一半

    新报销系统大家吐槽很多，不过合同签了三年，只能先用着。
    审计那边说今年要提前进场，谷会计表示她周五前把往来询证函寄出去。税局上次问的那笔进项已经解释清楚，没事了。
  todos:
    - { action: "核对银行余额调节表", owner: ["小闵"], deadline: "7月2日", due: [2026-07-02] }
    - { action: "盘点固定资产", owner: ["小闵/行政", "小闵", "行政"], deadline: "7月8日", due: [2026-07-08] }
    - { action: "催销售交差旅发票", owner: ["阿琴"], deadline: "明天", due: [2026-06-30] }
    - { action: "寄出往来询证函", owner: ["谷会计"], deadline: "周五前", due: [2026-07-03] }

- id: en-food-bank
  day: 2026-11-10
  kinds: [chat, labels]
  text: |
    pasted from #pantry-leads

    Marisol  6:02 PM
    recap from tonight, we served 188 households last wk
    Follow-ups:
    • pick up the donated turkeys — Owner: Big Jim — Due: Nov 20
    • print Spanish intake forms — Owner: Tess — Due: Thursday
    • recruit 5 more drivers — Owner: Marisol

    Tess  6:09 PM
    forms are printed already! did them before i left :tada:

    Big Jim  6:15 PM
    walk-in door gasket is torn again btw. i'll replace the gasket saturday
    2 replies

    Ahmed  6:31 PM
    wouldnt it be nice if we had a second van
    (edited)

    Marisol  6:33 PM
    tell santa
  todos:
    - { action: "pick up the donated turkeys", owner: ["Big Jim"], deadline: "Nov 20", due: [2026-11-20] }
    - { action: "recruit 5 more drivers", owner: ["Marisol"] }
    - { action: "replace the gasket", owner: ["Big Jim"], deadline: "saturday", due: [2026-11-14] }

- id: zh-game-one-on-one
  day: 2026-01-14
  kinds: [transcript, mixed, cancelled]
  text: |
    庄妍(00:01:02): 就是新手关那个流失嘛，第三关掉了百分之四十
    阿坤(00:01:15): 对 boss 血太厚了，我我我下午看了下，我把第三关数值重新调一版吧，周五给你
    庄妍(00:01:33): 嗯，然后你顺便做个跳过剧情的按钮
    阿坤(00:01:40): 那个其实有了，藏在设置里
    庄妍(00:01:46): 啊是吗那当我没说。埋点，埋点是不是缺
    阿坤(00:01:58): 缺商店页的，这得找 Ray
    庄妍(00:02:06): 我刚问了 Ray 答应了，他补商店页埋点，下周二。然后版号材料是我的，我20号之前交
  todos:
    - { action: "重新调第三关数值", owner: ["阿坤"], deadline: "周五", due: [2026-01-16] }
    - { action: "补商店页埋点", owner: ["Ray"], deadline: "下周二", due: [2026-01-20] }
    - { action: "交版号材料", owner: ["庄妍"], deadline: "20号之前", due: [2026-01-20] }

- id: en-hotel-briefing
  day: 2026-07-09
  kinds: [transcript, labels]
  text: |
    Front office briefing (auto notes)

    Suggested action items
    - Marta: Reprogram the key card encoder by Monday
    - Yusuf: Prepare welcome packs for the wedding group by July 17

    Transcript
    0:02 Marta: we're at ninety four percent tonight so, yeah, no upgrades
    0:15 Yusuf: the guy in 412 got his refund, he's happy now
    0:24 Marta: good. the encoder I'll do, like I said, and you've got the packs
    0:33 Chloe: um lost property is overflowing, I can take it to the charity shop tomorrow
    0:41 Marta: please. lift two might go down again in this heat, just so you know
    0:50 Yusuf: lovely
  todos:
    - { action: "Reprogram the key card encoder", owner: ["Marta"], deadline: "by Monday", due: [2026-07-13] }
    - {
        action: "Prepare welcome packs for the wedding group",
        owner: ["Yusuf"],
        deadline: "by July 17",
        due: [2026-07-17],
      }
    - { action: "take lost property to the charity shop", owner: ["Chloe"], deadline: "tomorrow", due: [2026-07-10] }

- id: en-housemates
  day: 2026-01-11
  kinds: [tasks, chat]
  text: |
    HOUSE MEETING (sunday, pancakes)

    [x] split the gas bill - Zoe
    [ ] bleed the radiators - Arjun - by tues
    [ ] buy a new shower curtain
    [ ] email landlord about the mould - Zoe - 16 Jan

    rule: no laundry after 11. Cat is NOT ours, stop feeding it

    from the gc afterwards:
    arjun: radiators done, so much air in them omg
    zoe: hero
    pat: sorry i slept thru it!! give me a job
    zoe: broadband contract is up
    pat: ok i will switch the broadband by the end of january
    arjun: imagine if we had a dishwasher
  todos:
    - { action: "buy a new shower curtain" }
    - { action: "email landlord about the mould", owner: ["Zoe"], deadline: "16 Jan", due: [2026-01-16] }
    - { action: "switch the broadband", owner: ["pat"], deadline: "by the end of january", due: [2026-01-31] }

- id: zh-hr-weekly
  day: 2026-09-07
  kinds: [tasks, prose, reassigned]
  text: |
    人事行政周会
    上周遗留
    - [x] 八月考勤汇总（婷婷）
    - [ ] 续签打印机租赁合同（老冯）~~9月4日~~ 延到9月11日
    - [x] 新人工牌

    聊到校招，今年只去两所学校，名额12个。宣讲PPT还是前年的，数据全过时了，郝经理让婷婷改宣讲PPT，下周一要。中秋礼盒争了半天，最后还是月饼+水果。

    本周新增
    - [ ] 统计中秋礼盒收货地址 @思琪 周四
    - [ ] 找体检机构询价 @思琪

    （散会前：思琪事情太多，体检询价转给老冯）
  todos:
    - { action: "续签打印机租赁合同", owner: ["老冯"], deadline: "9月11日", due: [2026-09-11] }
    - { action: "改宣讲PPT", owner: ["婷婷"], deadline: "下周一", due: [2026-09-14] }
    - { action: "统计中秋礼盒收货地址", owner: ["思琪"], deadline: "周四", due: [2026-09-10] }
    - { action: "找体检机构询价", owner: ["老冯"] }

- id: zh-lab-group
  day: 2026-10-14
  kinds: [prose, mixed, labels]
  text: |
    组会 1014
    师姐讲了WB结果，条带还是很脏，老板怀疑是抗体的问题，让晓彤换一支新抗体重跑WB，下周三前给他看。嘉木的qPCR上周做完了，趋势和预期一致。single cell 太贵 今年不考虑。
    中间扯了半天-80冰箱谁没关严（没人认）
    文献分享那篇 organoid 的挺有意思，有兴趣可以自己翻翻

    TODO 嘉木：画 Figure 2 的统计图，10.19
    TODO 订液氮 -> 罗师兄

    老板临走又说基金的年度报告他自己写，月底交，不用我们管
  todos:
    - { action: "换新抗体重跑WB", owner: ["晓彤"], deadline: "下周三前", due: [2026-10-21] }
    - { action: "画 Figure 2 的统计图", owner: ["嘉木"], deadline: "10.19", due: [2026-10-19] }
    - { action: "订液氮", owner: ["罗师兄"] }
    - { action: "写基金的年度报告", owner: ["老板"], deadline: "月底", due: [2026-10-31] }

- id: zh-orchard-coop
  day: 2026-09-22
  kinds: [prose, cancelled]
  text: |
    合作社晚上在村部开的会，来了十一户。今年苹果个头可以，就是东坡那片挨了雹子。收购商给两块八，大伙嫌低，说好了低于三块不卖。冷库的事，栓柱前天去看过了，能放六十吨，支书叫他这个礼拜五把冷库合同签下来。纸箱子原打算让春梅去县里定，后来会计说去年剩的还有四千个，够用，不定了。上山那条路冲坏一截，三轮过不去，老闫说他找铲车把路垫平，9月28号以前弄好。雹灾的照片由会计报给保险公司，越快越好。有人说网上卖能多挣，说说也就过去了。
  todos:
    - { action: "签冷库合同", owner: ["栓柱"], deadline: "这个礼拜五", due: [2026-09-25] }
    - { action: "找铲车把路垫平", owner: ["老闫"], deadline: "9月28号以前", due: [2026-09-28] }
    - { action: "雹灾的照片报给保险公司", owner: ["会计"], deadline: "越快越好", due: [""] }

- id: zh-property-minutes
  day: 2026-01-20
  kinds: [labels, list]
  text: |
    翠湖苑物业与业委会沟通会纪要
    时间：2026年1月20日晚    地点：物业二楼

    一、通报。地库照明改造已于上月完工，电费下降约两成。
    二、停车费维持现行标准，不作调整。
    三、议定事项
    （一）维修5号楼电梯门机。
    　　责任单位：工程部　　完成时限：1月26日前
    （二）清理楼道堆放杂物。
    　　牵头人：邱管家
    　　完成时限：2月6日
    （三）张贴去年公共收益账目。由财务室负责，尽快。
    四、部分业主担心春节期间燃放烟花存在隐患，会上未形成意见。
    五、四季度物业费收缴率为91%，与去年同期持平。
  todos:
    - { action: "维修5号楼电梯门机", owner: ["工程部"], deadline: "1月26日前", due: [2026-01-26] }
    - { action: "清理楼道堆放杂物", owner: ["邱管家"], deadline: "2月6日", due: [2026-02-06] }
    - { action: "张贴去年公共收益账目", owner: ["财务室"], deadline: "尽快", due: [""] }

- id: en-sales-captions
  day: 2026-06-16
  kinds: [transcript, cancelled, reassigned]
  text: |
    00:01:12.400 --> 00:01:19.000
    Dana: so yeah Northgate signed, finally, um, that leaves the hospital deal
    00:01:19.300 --> 00:01:28.100
    Raj: right they want the the security questionnaire filled in, I'll have it done Wednesday
    00:01:28.500 --> 00:01:35.000
    Dana: and Colby you were gonna set up a demo for Lakeside
    00:01:35.200 --> 00:01:41.700
    Colby: they went with a competitor so, no demo. I am gonna clean up the pipeline report though, this week
    00:01:42.000 --> 00:01:50.900
    Raj: sorry actually I'm travelling Wednesday, make the questionnaire next Monday
    00:01:51.000 --> 00:01:56.000
    Dana: fine, they're slow anyway. you're on mute Beth. no? nothing? okay
  todos:
    - { action: "fill in the security questionnaire", owner: ["Raj"], deadline: "next Monday", due: [2026-06-22] }
    - { action: "clean up the pipeline report", owner: ["Colby"], deadline: "this week", due: [2026-06-19, 2026-06-21] }

- id: zh-teashop-chat
  day: 2026-06-03
  kinds: [chat, cancelled]
  text: |
    【城南店小群】
    阿芳 21:42
    今天盘点完了，少了两箱杯盖😓
    店长-老卢 21:44
    @阿芳 你明天跟仓库核对一下杯盖的送货单
    阿芳 21:44
    好
    店长-老卢 21:47
    小柯把端午海报打印出来
    小柯 21:50
    [图片]
    总部说海报统一寄过来 不让自己打
    店长-老卢 21:51
    哦那不用打了
    制冰机又响了是吧
    大伟 21:55
    响一下午了，我周五之前约师傅来修制冰机
    小柯 21:56
    杨梅那款真的好卖 要是能出大杯就好了哈哈
    店长-老卢 22:03
    想得美。健康证快到期的就小柯一个，6月15号前去把健康证续了
    小柯 22:03
    收到
  todos:
    - { action: "跟仓库核对杯盖的送货单", owner: ["阿芳"], deadline: "明天", due: [2026-06-04] }
    - { action: "约师傅来修制冰机", owner: ["大伟"], deadline: "周五之前", due: [2026-06-05] }
    - { action: "把健康证续了", owner: ["小柯"], deadline: "6月15号前", due: [2026-06-15] }

- id: zh-warehouse-by-person
  day: 2026-10-26
  kinds: [list, labels]
  text: |
    双11仓库动员 10/26
    去年峰值单日2.4万单，爆仓两天；今年预估3万。快递价格已谈妥，和去年持平。
    加班餐标提到25元（鼓掌）
    新来的扫码枪试过了，比旧的快

    >>> 分工 <<<
    老鲁：
      · 把爆款挪到一楼拣货区（周四）
      · 检修两台叉车
    彩霞：
      · 采购纸箱和胶带，11月2号到货
      · 打印库位标签——已经弄完
    小庞：
      · 培训兼职打包员／11月5号

    风险：下雨的话月台不够用；园区晚上可能限电
    口号就不喊了，都注意安全
  todos:
    - { action: "把爆款挪到一楼拣货区", owner: ["老鲁"], deadline: "周四", due: [2026-10-29] }
    - { action: "检修两台叉车", owner: ["老鲁"] }
    - { action: "采购纸箱和胶带", owner: ["彩霞"], deadline: "11月2号", due: [2026-11-02] }
    - { action: "培训兼职打包员", owner: ["小庞"], deadline: "11月5号", due: [2026-11-05] }
