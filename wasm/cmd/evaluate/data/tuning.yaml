# These notes are model-written and model-labelled.
- id: zh-app-release-tasks
  day: 2026-07-06
  kinds: [tasks, mixed, cancelled]
  text: |
    ## v3.8 release sync
    crash率 0.21% 还行，iOS审核最近偏慢

    - [x] 升级 push SDK @Kiki
    - [ ] 修复 dark mode 下按钮看不见 @阿哲 ddl 周三
    - [ ] ~~做开屏动画 @Momo~~ 砍了
    - [ ] 更新 App Store 截图 @Momo 📅 2026-07-10
    - [X] 隐私协议过法务
    - [ ] iOS 回归测试
        - [x] 准备测试账号
        - 机型不够的问题上次说过了
    - [ ] 写 release notes（Kiki，下周一）

    灰度比例维持5%不变，大家没意见
  todos:
    - { action: "修复 dark mode 下按钮看不见", owner: ["阿哲"], deadline: "周三", due: [2026-07-08] }
    - { action: "更新 App Store 截图", owner: ["Momo"], deadline: "2026-07-10", due: [2026-07-10] }
    - { action: "iOS 回归测试" }
    - { action: "写 release notes", owner: ["Kiki"], deadline: "下周一", due: [2026-07-13] }

- id: en-bakery-chat
  day: 2026-03-18
  kinds: [chat, cancelled]
  text: |
    [18/03/2026, 15:02] Rosa: ok quick meeting on here since nobodys ever in at the same time
    [18/03/2026, 15:03] Rosa: Dev can you order more easter boxes
    [18/03/2026, 15:05] Dev: found 200 behind the flour lol
    [18/03/2026, 15:05] Rosa: oh forget that then
    [18/03/2026, 15:07] Mick: deck oven still running cold on the left. ill ring the oven engineer tmrw
    [18/03/2026, 15:08] Rosa: ta. allergen labels need reprinting, new buns have almond. Dev thats you, by saturday pls
    [18/03/2026, 15:08] Dev: 👍
    [18/03/2026, 15:11] Mick: we should do pizza nights one day
    [18/03/2026, 15:12] Rosa: in another life. rota's up btw, did it this morning
  todos:
    - { action: "ring the oven engineer", owner: ["Mick"], deadline: "tmrw", due: [2026-03-19] }
    - { action: "reprint allergen labels", owner: ["Dev"], deadline: "by saturday", due: [2026-03-21] }

- id: en-billing-standup
  day: 2026-02-10
  kinds: [transcript, reassigned]
  text: |
    [00:00:04] Priya: ok is it recording, yeah. um, invoices
    [00:00:11] Tom: so the rounding bug's fixed, went out last night. I still have to backfill the January invoices, I'll do that by Thursday
    [00:00:29] Priya: great and can you also, uh, rotate the API keys
    [00:00:35] Tom: I don't have prod access for that
    [00:00:39] Wen: I can take the keys. tomorrow, first thing
    [00:00:48] Priya: perfect thanks. someone said we should like rewrite the whole thing in Rust
    [00:00:54] Wen: that was a joke
    [00:00:58] Priya: good. and I'll email support about the outage. that's it, bye all
  todos:
    - { action: "backfill the January invoices", owner: ["Tom"], deadline: "by Thursday", due: [2026-02-12] }
    - { action: "rotate the API keys", owner: ["Wen"], deadline: "tomorrow", due: [2026-02-11] }
    - { action: "email support about the outage", owner: ["Priya"] }

- id: en-brewery-ops
  day: 2026-09-01
  kinds: [table, tasks, prose, reassigned, cancelled, long]
  text: |
    Ops catchup 1 Sept — typed on my phone, sorry
    there: Ruth, Callum, Imo, Big Dan, Sunita (first half)

    CARRIED OVER
    - [x] descale the hot liquor tank (Callum)
    - [ ] renew the forklift certificate (Big Dan) - was 28 Aug, now 11 Sept
    - [x] pay hop contract deposit
    - [ ] ~~get quotes for a beer garden awning (Imo)~~ summers over, forget it

    NUMBERS
    August was decent, taproom up 14% on last yr mostly thanks to the bank holiday, wholesale down a touch because the Red Lion changed hands and the new people are tied. Cans about level. Electric bill is horrifying but its fixed til spring so no point crying. Sunita says cash is fine through Christmas provided nothing big breaks, at which point everyone touched wood.

    THE PALE
    Batch 212 tastes of butter. Long argument, Callum thinks it was crashed too early, Ruth thinks the yeast is tired (9th generation). Either way it went down the drain on Friday and the duty's been written off already. Upshot is Ruth will order a fresh yeast pitch tomorrow and we see if it goes away. No complaints from customers as none of it left the building.

    FESTIVAL (26th)

    | thing | lead | by | where are we |
    |---|---|---|---|
    | apply for temporary event notice | Sunita | 21 Aug | granted |
    | hire portable toilets | Imo | 8 Sept | waiting on prices |
    | design the festival glasses | Imo | 4 Sept | not started |
    | book a second band | Big Dan | 10 Sept | open |
    | confirm food trucks | Ruth | 28 Aug | done, 3 coming |

    Imo said she can't do toilets and glasses and run the bar in the same week, fair. Callum's taking the toilets (cue jokes), date stays. On the band, Dan played us the first lot and they're happy to do two sets for an extra fifty quid, agreed on the spot, so we don't need a second band after all. Neighbours have had the letter. If it rains it rains.

    KEGS
    We own 400 and can find 310. Some are certainly in pub cellars, some are probably barbecues by now. Talked about those tracker tags, about £6 each, general feeling was maybe one day but not this year. Meanwhile Big Dan is going to ring round the pubs for empty kegs, he didnt want to be pinned to a date.

    OTHER BITS
    New starter Kai is getting on well, passed food hygiene first go. The van got through its MOT. Dog policy unchanged (yes to dogs). Someone on the internet gave us one star because we don't sell wine. Callum would like it minuted that he was right about the rhubarb sour, it sold out in 9 days. Minuted.

    next one 15th
  todos:
    - { action: "renew the forklift certificate", owner: ["Big Dan"], deadline: "11 Sept", due: [2026-09-11] }
    - { action: "order a fresh yeast pitch", owner: ["Ruth"], deadline: "tomorrow", due: [2026-09-02] }
    - { action: "hire portable toilets", owner: ["Callum"], deadline: "8 Sept", due: [2026-09-08] }
    - { action: "design the festival glasses", owner: ["Imo"], deadline: "4 Sept", due: [2026-09-04] }
    - { action: "ring round the pubs for empty kegs", owner: ["Big Dan", "Dan"] }

- id: zh-case-meeting
  day: 2026-03-25
  kinds: [labels, list, cancelled]
  text: |
    恒茂租赁合同纠纷 内部讨论
    参加：闻律、小戚、实习生阿宁

    对方主张已口头同意减租，目前没看到书面证据。诉讼时效没问题。客户不接受调解。保全裁定昨天已收到。整体胜算七成左右。

    **行动项**
    a. 整理证据目录 [负责人: 小戚] [截止: 3/31]
    b. 检索同类判例 [负责人: 阿宁] [截止: 本周五]
    c. ~~申请笔迹鉴定 [负责人: 小戚] [截止: 4/3]~~ 对方已认可签字
    d. 起草代理词 [负责人: 闻律] [截止: 四月十日]

    开庭：4月16日上午九点半，第七法庭
  todos:
    - { action: "整理证据目录", owner: ["小戚"], deadline: "3/31", due: [2026-03-31] }
    - { action: "检索同类判例", owner: ["阿宁"], deadline: "本周五", due: [2026-03-27] }
    - { action: "起草代理词", owner: ["闻律"], deadline: "四月十日", due: [2026-04-10] }

- id: zh-checkout-standup
  day: 2026-03-10
  kinds: [transcript, reassigned]
  text: |
    说话人 陆远 00:00:08
    喂能听见吧，那个我们快点过啊，昨天支付超时那个
    说话人 孟佳 00:00:15
    嗯那个已经修了，夜里发上去的，就是告警阈值还没调，我今天下班前调一下
    说话人 陆远 00:00:41
    行。然后优惠券的压测，呃，小邵你来？
    说话人 小邵 00:00:49
    我这周都在客户那边啊，真排不开
    说话人 韩冰 00:00:55
    那压测给我吧，周五能跑完
    说话人 陆远 00:01:10
    好好好。还有就是有人说要不要换网关，这个就是个想法啊先不动。对账文档我来补，就这样散了
  todos:
    - { action: "调告警阈值", owner: ["孟佳"], deadline: "今天下班前", due: [2026-03-10] }
    - { action: "优惠券的压测", owner: ["韩冰"], deadline: "周五", due: [2026-03-13] }
    - { action: "补对账文档", owner: ["陆远"] }

- id: en-choir-debrief
  day: 2026-12-14
  kinds: [prose, none]
  text: |
    Choir committee, in the pub, after the carol concert. Basically a victory lap. 212 tickets, best ever, and Maureen has already banked the cash and paid the organist. Altos came in early in the second half but nobody in the audience noticed (they did). Derek was supposed to return the risers by Tuesday but the church has said to leave them there for good so thats off. Subs stay at £40. Bit of daydreaming about touring Portugal some year, Derek says over his dead body. Thank you cards went out this morning. Nothing outstanding for once!! Rehearsals start again 11 January.
  todos: []

- id: en-dads-move
  day: 2026-09-13
  kinds: [prose, reassigned]
  text: |
    Call with the siblings about dads move, went on forever as usual. He's signed the lease so thats done and he is keeping the piano, end of discussion. Nora was going to get quotes from movers but shes got the twins off sick so Felix is getting the quotes instead, he said by Wednesday. We went round and round on whether he should still be driving and got nowhere. Aunt Lil already took the old freezer. Nora will still transfer his prescriptions to the new pharmacy since its one phone call, has to happen before Sept 25 when he runs out. Oh and somebody needs to cancel the landline, nobody volunteered.
  todos:
    - { action: "get quotes from movers", owner: ["Felix"], deadline: "by Wednesday", due: [2026-09-16] }
    - {
        action: "transfer his prescriptions to the new pharmacy",
        owner: ["Nora"],
        deadline: "before Sept 25",
        due: [2026-09-25, 2026-09-24],
      }
    - { action: "cancel the landline" }

- id: zh-export-call
  day: 2026-04-22
  kinds: [transcript, mixed, reassigned]
  text: |
    14:02:11 Vivian: 那个德国客户啊，sample 收到了，说颜色 OK 但是拉链不行
    14:02:30 老曹: 拉链我知道，嗯，我重新打一个样，周五寄
    14:02:48 Vivian: quotation 也得改，Eric 你更新一下报价单，明天给我
    14:03:02 Eric: 好的好的。订舱要不要先订
    14:03:09 Vivian: 不用，PO 都没下订什么舱
    14:03:31 老曹: 哎等会儿，我刚看消息，新拉链周末才到，周五寄不了，得下周二
    14:03:44 Vivian: 行吧下周二。上一单尾款呢
    14:03:50 Eric: 催过了，到账了已经
  todos:
    - { action: "重新打样", owner: ["老曹"], deadline: "下周二", due: [2026-04-28] }
    - { action: "更新报价单", owner: ["Eric"], deadline: "明天", due: [2026-04-23] }

- id: zh-family-surgery
  day: 2026-08-09
  kinds: [prose, reassigned]
  text: |
    晚上在大姐家吃完饭顺便把妈做白内障的事商量了下，术前检查上礼拜已经做完了指标都还行，医生说哪只眼先做都可以最后定的左眼，医保异地备案本来说让二哥弄，他说手机上搞不明白，那就改成小敏办备案，8月12日之前得办好不然报不了，大姐明天给医院打电话确认床位，费用三家平摊这个没啥争议。二哥提了一嘴以后要不要请个住家保姆，妈一听就不乐意，没往下聊。另外卫生间太滑了，姐夫答应给装个扶手，没说哪天。爸的降压药我下午已经买回来了够吃俩月。
  todos:
    - { action: "办医保异地备案", owner: ["小敏"], deadline: "8月12日之前", due: [2026-08-12] }
    - { action: "给医院打电话确认床位", owner: ["大姐"], deadline: "明天", due: [2026-08-10] }
    - { action: "卫生间装扶手", owner: ["姐夫"] }

- id: zh-grade-three
  day: 2026-04-13
  kinds: [list, labels]
  text: |
    三年级组 例会 4.13
    到：全体（苗老师请假）

    一 上周
    期中卷已经印好，锁在教务处。2班流感请假的孩子都回来了
    二 春游
    地点定植物园，不去动物园了 太远。。家长对午饭意见比较多，统一自带
    三、会后要做的
    1）收齐春游安全告知书回执——各班班主任，周四前
    2）联系大巴公司确认车辆数 （负责：葛老师 / 4月20日）
    3）更换走廊展板  苗老师
    4）排期中监考表，责任人 祁老师，时限：明天中午

    下次例会4.27 还在小会议室
  todos:
    - { action: "收齐春游安全告知书回执", owner: ["各班班主任", "班主任"], deadline: "周四前", due: [2026-04-16] }
    - { action: "联系大巴公司确认车辆数", owner: ["葛老师"], deadline: "4月20日", due: [2026-04-20] }
    - { action: "更换走廊展板", owner: ["苗老师"] }
    - { action: "排期中监考表", owner: ["祁老师"], deadline: "明天中午", due: [2026-04-14] }

- id: zh-gym-wrapup
  day: 2026-11-30
  kinds: [tasks, table, none]
  text: |
    健身房店庆活动 收尾会
    活动办完了，新办卡87张，续费41，比预想好，私教课卖得一般

    - [x] 结算兼职教练课时费 @阿豪 11/27
    - [x] 拆门口桁架 @小满
    - [x] 给中奖会员发奖品
    - ~~再加一场夜跑 @阿豪 12月5日~~ 太冷 取消

    | 遗留问题 | 负责人 | 状态 |
    |---|---|---|
    | 退还音响押金 | 小满 | 已退 |
    | 更衣柜换锁 | 老秦 | 已解决 |

    待办：无
    感受：地推效果不如老带新；前台那两天确实忙不过来。大家辛苦👏
  todos: []

- id: zh-kindergarten-parents
  day: 2026-05-19
  kinds: [chat, reassigned]
  text: |
    中二班家委会(6)
    —— 19:30 ——
    朵朵妈：六一的事说下哈，节目老师定了，小青蛙那个
    乐乐爸：演出服我来租 下周一能拿到
    朵朵妈：👌 蛋糕谁订
    果果妈：我订吧
    "果果妈" 撤回了一条消息
    果果妈：不好意思 刚想起来我那几天出差🙈
    轩轩奶奶：蛋糕我来定，我家楼下就有店，5月28号前定好
    朵朵妈：谢谢奶奶！！有没有过敏的我今晚在大群问一下
    乐乐爸：气球还买不
    朵朵妈：园里不让带气球 不买了
    果果妈：班费我算过了还剩860 够的
  todos:
    - { action: "租演出服", owner: ["乐乐爸"], deadline: "下周一", due: [2026-05-25] }
    - { action: "订蛋糕", owner: ["轩轩奶奶"], deadline: "5月28号前", due: [2026-05-28] }
    - { action: "在大群问有没有过敏的", owner: ["朵朵妈"], deadline: "今晚", due: [2026-05-19] }

- id: zh-kitchen-voice-memo
  day: 2026-02-03
  kinds: [prose, cancelled]
  text: |
    嗯记一下刚才后厨开会说的啊就是那个呃趁我还没忘年夜饭现在订出去十八桌了包间全满菜单就按去年的不改了然后海鲜那边涨价涨得厉害让老范后天之前再找两家海鲜供应商比比价油烟管道上个月洗过了不用管本来还说让小翠去买一批新转盘后来一看库房里还有八个就不买了还有就是服务员不够红姐负责招四个临时工2月10号要到位对了订金有三桌还没交这个让前台小齐挨个打电话催订金今天就打别的没啥了员工红包跟去年一样大家都挺高兴
  todos:
    - { action: "再找两家海鲜供应商比价", owner: ["老范"], deadline: "后天之前", due: [2026-02-05] }
    - { action: "招四个临时工", owner: ["红姐"], deadline: "2月10号", due: [2026-02-10] }
    - { action: "打电话催订金", owner: ["小齐", "前台小齐"], deadline: "今天", due: [2026-02-03] }

- id: en-library-branch
  day: 2026-06-22
  kinds: [labels, list, reassigned]
  text: |
    Branch staff mtg Mon 22nd

    Footfall up since the cafe next door opened. Self checkout 2 has been repaired. Story time stays at 10:30 despite the one email.
    Teens keep moving the beanbags, we have decided not to care.

    TO DO, by person

    Winnie
     > put up the summer reading display (by Fri)
     > weed the travel guides, no rush
    Tobias
     > submit the large print order ~~24 June~~ now 1 July, budget code was late
     > ~~update the fire warden list~~ done
    Volunteers
     > relabel the DVD shelves, due July 10th

    AOB: Winnie's leaving early Weds. Somebody's soup has been in the fridge since May
  todos:
    - { action: "put up the summer reading display", owner: ["Winnie"], deadline: "by Fri", due: [2026-06-26] }
    - { action: "weed the travel guides", owner: ["Winnie"] }
    - { action: "submit the large print order", owner: ["Tobias"], deadline: "1 July", due: [2026-07-01] }
    - { action: "relabel the DVD shelves", owner: ["Volunteers"], deadline: "July 10th", due: [2026-07-10] }

- id: zh-moulding-table
  day: 2026-05-12
  kinds: [table, cancelled]
  text: |
    注塑车间 周二碰头
    夜班不良率3.1%，比上周略高，主要还是缩水。

    |序|问题点|对策|担当|纳期|进度|
    |--|--|--|--|--|--|
    |1|3号机漏油|更换油封|老耿|5/11|已完成|
    |2|外壳缩水|调整保压参数并试模|覃工|5/15|进行中|
    |3|料房混料|重做料桶标识|马丽、小窦|本周内|未开始|
    |4|夜班缺人|从二车间借调两人|车主任|5/13|取消，订单延后|
    |5|卡尺过期|卡尺送外校准|品质部|月底|50%|

    注：天热了，中午风扇可以开，厂长已同意
  todos:
    - { action: "调整保压参数并试模", owner: ["覃工"], deadline: "5/15", due: [2026-05-15] }
    - {
        action: "重做料桶标识",
        owner: ["马丽、小窦", "马丽", "小窦"],
        deadline: "本周内",
        due: [2026-05-15, 2026-05-17],
      }
    - { action: "卡尺送外校准", owner: ["品质部"], deadline: "月底", due: [2026-05-31] }

- id: zh-outage-review
  day: 2026-08-18
  kinds: [table, mixed, labels]
  text: |
    # 0816 登录故障复盘
    影响：37min，约1.2w用户登不上

    | 时间 | 操作 | 操作人 |
    |---|---|---|
    | 02:10 | 收到告警 | 值班 |
    | 02:31 | 重启 redis | 向东 |
    | 02:47 | 切到备库，恢复 | 向东 |

    根因：大key + 连接池打满

    ### 改进项
    | Owner | Action | ETA | 备注 |
    |---|---|---|---|
    | 向东 | 拆分 session 大key | 8.25 | P0 |
    | 黎薇 | 增加连接池监控 | - | 昨天已上线 |
    | 黎薇 | 补充切库 runbook | 本周五 | |
    | 待定 | 组织一次容灾演练 | 9月30日 | 必须做 |
  todos:
    - { action: "拆分 session 大key", owner: ["向东"], deadline: "8.25", due: [2026-08-25] }
    - { action: "补充切库 runbook", owner: ["黎薇"], deadline: "本周五", due: [2026-08-21] }
    - { action: "组织一次容灾演练", deadline: "9月30日", due: [2026-09-30] }

- id: en-packing-line
  day: 2026-07-21
  kinds: [table, cancelled]
  text: |
    Line 4 tier meeting, Tues days
    OEE 71% (target 78). Zero injuries, 1 near miss w/ pallet jack. Changeovers still killing us

    | # | What | Who | When | RAG / status |
    |---|---|---|---|---|
    | 31 | Replace guard on case sealer | Hank | 7/17 | closed |
    | 32 | Repaint walkway lines at dock 2 | Facilities | 7/31 | amber |
    | 33 | Time three changeovers | Lucia | Thurs | open |
    | 34 | Trial thinner stretch wrap | Omar | 7/28 | dropped - vendor pulled out |
    | 35 | Retrain night shift on lockout | Hank/Omar | Aug 7 | not started |
    | 36 | Order spare photo eyes | ? | | open |

    Shout out to Lucia for catching the wrong date code
  todos:
    - { action: "Repaint walkway lines at dock 2", owner: ["Facilities"], deadline: "7/31", due: [2026-07-31] }
    - { action: "Time three changeovers", owner: ["Lucia"], deadline: "Thurs", due: [2026-07-23] }
    - {
        action: "Retrain night shift on lockout",
        owner: ["Hank/Omar", "Hank", "Omar"],
        deadline: "Aug 7",
        due: [2026-08-07],
      }
    - { action: "Order spare photo eyes" }

- id: zh-pharmacy-audit
  day: 2026-04-08
  kinds: [labels, list]
  text: |
    药店自查碰头 4月8号 闭店后
    区里说这个月会来抽查，具体哪天不知道。

    问题1 阴凉柜温度记录缺了三天
    整改：补装自动温度记录仪
    谁：小岳 ｜ 啥时候：下周一

    问题2 处方药和保健品混放
    整改：重新分区上架
    谁：桂姐 ｜ 当场已改完

    问题3 两个新人没有培训档案
    整改：建立新人培训档案
    谁：尚药师 ｜ 啥时候：4月17号

    问题4 门口灭火器压力不足
    整改：更换灭火器
    谁：还没定

    会员日销售还可以，不展开了
  todos:
    - { action: "补装自动温度记录仪", owner: ["小岳"], deadline: "下周一", due: [2026-04-13] }
    - { action: "建立新人培训档案", owner: ["尚药师"], deadline: "4月17号", due: [2026-04-17] }
    - { action: "更换灭火器" }

- id: en-pta-fair
  day: 2026-05-05
  kinds: [list, labels]
  text: |
    PTA mtg 5 May, library (9 of us + Mr Osei)

    treasurer: £1,140 in the account. quiz night made 310!!
    Summer fair is 20 June. Agreed NO bouncy castle this yr, insurance is silly
    some grumbling re parking, nothing we can do
    Uniform swap went well, leftovers already dropped at the charity shop

    ACTIONS
    - Bev - apply for the raffle licence - by 15 May
    - book the face painter (Anil, Friday)
    - Mr Osei to send volunteer letter to parents
    - Jo & Carys: count the gazebos in the shed, end of month
    - Anil - pay quiz host - DONE

    next mtg 2 June, bring mugs
  todos:
    - { action: "apply for the raffle licence", owner: ["Bev"], deadline: "by 15 May", due: [2026-05-15] }
    - { action: "book the face painter", owner: ["Anil"], deadline: "Friday", due: [2026-05-08] }
    - { action: "send volunteer letter to parents", owner: ["Mr Osei"] }
    - {
        action: "count the gazebos in the shed",
        owner: ["Jo & Carys", "Jo", "Carys"],
        deadline: "end of month",
        due: [2026-05-31],
      }

- id: zh-reading-club
  day: 2026-03-21
  kinds: [transcript, none]
  text: |
    [00:12] 宋姐：都到了哈，今天就是纯聊，没任务
    [00:20] 阿楠：我先说，呃我觉得后半本有点拖，就那个儿子一直说明天要去找工作明天要去找工作，一直没去
    [01:05] 老白：哎那正是写得好的地方嘛
    [01:31] 宋姐：对了上回说的场地费我已经交了，书也都还给图书馆了
    [01:50] 阿楠：那个读后感合集还做吗
    [01:56] 宋姐：不做了不做了，没人写
    [02:14] 老白：哪天要是能把作者请来就好了
    [02:20] 阿楠：做梦吧你哈哈哈
    [02:38] 宋姐：下回还是4月18号，老地方
  todos: []

- id: zh-renovation-scraps
  day: 2026-05-23
  kinds: [list, cancelled]
  text: |
    工地 周六上午 跟工头+设计师
    - 水电验收 过了
    - 厨房墙不平！！ 胡工重新找平 下周三
    - 阳台砖 色差，认了 不换
    - ~~主卧加地台~~
    - 柜子 小叶说图纸还差衣柜那张，她周一把衣柜图纸发过来
    - 二期款 付了√
    - 楼下邻居说中午吵，已经道过歉
    - 投影or电视 没想好
    - 全屋净水 太贵 pass
    - 进度比合同慢了四五天，胡工说是下雨闹的

    还没办的↓
    ☐ 选卫生间地漏（阿岚）
    ☐ 约燃气公司改管 5/30前
    ☑ 量窗户尺寸
    ☑ 买美缝剂（阿岚）
  todos:
    - { action: "厨房墙重新找平", owner: ["胡工"], deadline: "下周三", due: [2026-05-27] }
    - { action: "发衣柜图纸", owner: ["小叶"], deadline: "周一", due: [2026-05-25] }
    - { action: "选卫生间地漏", owner: ["阿岚"] }
    - { action: "约燃气公司改管", deadline: "5/30前", due: [2026-05-30] }

- id: zh-school-admin
  day: 2026-08-24
  kinds: [table, labels, prose, reassigned, cancelled, long]
  text: |
    秋季开学前行政扩大会 记录
    8月24日 上午 行政楼301（空调坏了 后半段挪到阅览室）
    主持 岑校长  记录 小佟
    缺席：工会聂主席（病假）

    一、暑期工作回顾
    总务处汇报，操场塑胶已经翻新完，检测报告合格；教学楼外墙补漏做了三处，上周那场大雨没再渗。多媒体换了14个班，剩下的没钱了。校长肯定了总务处假期没休息，同时指出施工垃圾拖了十天才运走，周边居民有意见，好在已经处理。

    二、招生和分班
    七年级实际报到412人，比计划多12个，还是编9个班。分班用电脑随机，家长代表全程看着，结果已经封存。有老师问能不能搞个实验班，校长明确：不搞。转学进来的7个孩子学籍还挂在外地，教务的小佟要在9月10日前把转学生学籍办完，这个上面卡得紧。

    三、各处室开学准备

    | 处室 | 工作内容 | 责任人 | 时间节点 | 目前 |
    |---|---|---|---|---|
    | 教务 | 排定总课表 | 蔺主任 | 8月27日 | 初稿有冲突 |
    | 教务 | 清点教材 | 小佟 | 8月21日 | 已完成 |
    | 总务 | 饮水机换滤芯 | 老邝 | 8月28日 | 未动 |
    | 总务 | 教室消杀 | 老邝 | 8月22日 | 完成 |
    | 德育 | 联系军训教官 | 薛主任 | 8月26日 | 在联系 |
    | 德育 | 撰写开学典礼主持稿 | 薛主任 | 8月30日 | 未动 |

    四、讨论
    1. 食堂。新承包方上周进场，试吃了一次，普遍反映偏咸，量还可以。价格不涨。陪餐制度照旧。
    2. 放学堵车。老问题了，北门那条路一到五点就走不动。有人建议错峰，有人建议开西门，西门外面是工地，不安全；错峰的话校车又对不上。议了二十分钟没有结果，维持现状。
    3. 军训。会开到一半教育局来电话，今年因为高温全区初中军训一律取消，所以上面表里教官那条不用再联系了。服装还没订，没有损失。
    4. 薛主任说自己要去市里参加三天班主任培训，主持稿实在顾不上，商量后交给团委小倪写，时间照旧。
    5. 青年教师宿舍不够住，今年新来6个人只有4间。两位本地的老师主动说住家里，解决。
    6. 物理组提出想建个创客教室，大家觉得想法不错，但今年没有这笔预算。

    五、校长讲话（摘）
    安全是底线，质量是生命线。去年中考成绩全区第四，进了一名，不要自满。他提到校门口的减速带压坏了一直没人管，说这事不用别人，他自己本周三去找交警队协调更换减速带。

    全体教师28日返校，9月1日正式上课。
    散会 11:50
  todos:
    - { action: "办完转学生学籍", owner: ["小佟"], deadline: "9月10日前", due: [2026-09-10] }
    - { action: "排定总课表", owner: ["蔺主任"], deadline: "8月27日", due: [2026-08-27] }
    - { action: "饮水机换滤芯", owner: ["老邝"], deadline: "8月28日", due: [2026-08-28] }
    - { action: "撰写开学典礼主持稿", owner: ["小倪", "团委小倪"], deadline: "8月30日", due: [2026-08-30] }
    - { action: "找交警队协调更换减速带", owner: ["岑校长", "校长"], deadline: "本周三", due: [2026-08-26] }

- id: en-science-dept
  day: 2026-09-24
  kinds: [list, cancelled]
  text: |
    sci dept, thurs lunch, 20 mins

    yr 9 results up a bit. yr 10 flat
    goggles - half are scratched, Mrs Pike ordering 60 more tomorow
    trip... museum doubled the price. Sam was going to book the coach, dont, trip's off
    mock papers?? Ade says he'll write the chemistry mock, 9 Oct latest
    fume cupboard serviced tues, all ok
    new marking policy = same as old marking policy
    open evening, elephant toothpaste again, always works
    that parent who complained - Sam rang her, sorted
    skeleton's arm fell off. Sam will wire it back on at some point
    bell went
  todos:
    - { action: "order 60 more goggles", owner: ["Mrs Pike"], deadline: "tomorow", due: [2026-09-25] }
    - { action: "write the chemistry mock", owner: ["Ade"], deadline: "9 Oct", due: [2026-10-09] }
    - { action: "wire the skeleton's arm back on", owner: ["Sam"] }

- id: zh-search-biweekly
  day: 2026-11-17
  kinds: [tasks, labels, mixed, cancelled, long]
  text: |
    # 搜索&推荐 双周会 11/17
    参会：牧之、Yuki、老滕、卓然、小满（远程，卡成ppt）

    ## 0. 上期 action 回顾
    - [x] 下线旧版 suggest 接口 @老滕
    - [x] 标注 2000 条 badcase @小满 —— 实际标了2300
    - [ ] 迁移索引到新集群 @老滕 ~~11/13~~ → 11/24（机器晚到了一周）
    - [ ] ~~调研图片搜索 @卓然~~ 业务方不要了

    ## 1. 数据
    CTR 11.2%（+0.3），无结果率 4.8%（持平），P99 从 180ms 涨到 240ms。
    涨的那部分基本是大促流量带来的，这两天已经在回落。人均搜索次数略降，Yuki 认为是首页改版把入口挪了，不是我们的问题；牧之觉得不好说。
    长尾 query 占比还是三成左右，和上半年差不多。

    ## 2. 向量召回实验
    跑了两周，实验组转化 +1.1%，显著。但是品牌词上有明显的 badcase，搜A牌出B牌，商家已经来投诉过一次，当天加了黑名单压住了。
    - 卓然：本质是训练数据里没有品牌的负样本
    - 老滕：内存多吃了 40G，全量的话扛得住，但没什么余量
    - 小满：（没听清）
    - 结论：流量保持 20%，暂不全量

    AI：卓然 加入品牌负样本重训模型，11月27日

    ## 3. 同义词后台
    运营说不好用，一次只能加一条。看了下日志，其实一个月就用了九次。讨论后认为不值得重做，维持原样。
    顺带发现权限没收，离职的人还在名单里，会上 Yuki 已经当场删掉了。

    ## 4. 成本
    上月云账单超预算 8%，大头是日志，debug 级别的在线上开了三个月没人发现……
    冷热分层理论上还能再省一点，不过收益不大，只是提一下。
    GPU 配额明年可能收紧，目前只是传闻。

    AI：老滕 关闭线上 debug 日志，今天

    ## 5. 杂
    - 新同学下周一入职，坐 Yuki 旁边，电脑已领
    - 团建投票结果：烤肉 7 票，密室 3 票
    - 周报模板换了，链接在群公告
    - 代码评审最近有点慢，平均要等一天半，主要是大促期间都在值班
    - 隔壁组分享的 rerank 方案听了，场景跟我们差得比较远

    ## 6. 其余 Action Items
    1. 输出Q1规划初稿（owner 牧之；due 12/4）
    2. 给无结果页出交互稿 - Yuki - 下周五
    3. 整理评测集的标注规范 @小满
    4. 申请测试账号 @卓然 （已办）

    下次 12/1，轮到卓然主持
  todos:
    - { action: "迁移索引到新集群", owner: ["老滕"], deadline: "11/24", due: [2026-11-24] }
    - { action: "加入品牌负样本重训模型", owner: ["卓然"], deadline: "11月27日", due: [2026-11-27] }
    - { action: "关闭线上 debug 日志", owner: ["老滕"], deadline: "今天", due: [2026-11-17] }
    - { action: "输出Q1规划初稿", owner: ["牧之"], deadline: "12/4", due: [2026-12-04] }
    - { action: "给无结果页出交互稿", owner: ["Yuki"], deadline: "下周五", due: [2026-11-27] }
    - { action: "整理评测集的标注规范", owner: ["小满"] }

- id: en-site-redesign
  day: 2026-10-06
  kinds: [tasks, cancelled]
  text: |
    ### website sync
    staging looks ok, client "loves it" but hates the green. bounce rate on pricing page still 60ish, no one knows why

    * [x] compress hero images @ines
    * [ ] fix mobile nav overlap @kofi due:2026-10-08
    * [ ] ~~add chatbot widget @kofi~~ client said no
    * [ ] write alt text for the gallery — Ines, next Monday
    * [x] ~~renew SSL cert~~
    * [ ] set up redirects from old blog URLs
    * [-] translate footer (wontfix)
    * [ ] send second invoice (Maud) EOD

    fyi Kofi is out on the 16th. launch date unchanged, fonts stay as they are
  todos:
    - { action: "fix mobile nav overlap", owner: ["kofi"], deadline: "2026-10-08", due: [2026-10-08] }
    - { action: "write alt text for the gallery", owner: ["Ines"], deadline: "next Monday", due: [2026-10-12] }
    - { action: "set up redirects from old blog URLs" }
    - { action: "send second invoice", owner: ["Maud"], deadline: "EOD", due: [2026-10-06] }

- id: en-site-walk
  day: 2026-08-05
  kinds: [labels, list]
  text: |
    SITE MTG #14 - ALDER ST - 8/5/26
    PRESENT: GC, ELEC, PLUMB, ARCH

    14.1 Roof dried in. Passed inspection Monday. No action.
    14.2 Stair opening is 2" short of drawings.
         Issue revised stair detail.
         Resp: Noor     Req'd by: 8/10
    14.3 Lost 2 days to rain, float covers it. Info only.
    14.4 Relocate panel in unit B.
         Resp: Vince     Req'd by: 8/14
    14.5 Submit tile samples.
         Resp: Kerry     COMPLETE 8/3
    14.6 Dumpster overflowing, neighbor complained. Swap the dumpster.
         Resp: Kerry     Req'd by: tomorrow

    Next mtg 8/12 7am. Minutes stand unless corrected.
  todos:
    - { action: "Issue revised stair detail", owner: ["Noor"], deadline: "8/10", due: [2026-08-10] }
    - { action: "Relocate panel in unit B", owner: ["Vince"], deadline: "8/14", due: [2026-08-14] }
    - { action: "Swap the dumpster", owner: ["Kerry"], deadline: "tomorrow", due: [2026-08-06] }

- id: en-soil-lab
  day: 2026-04-15
  kinds: [prose, labels, mixed]
  text: |
    lab mtg / 组会 apr 15

    Yifan showed the nitrate runs, batch 3 is way off, 估计是标液过期了. She'll rerun batch 3 with fresh standards by next Tuesday. Greg's poster got accepted, already printed. Long tangent on whether a drone would help with sampling (no money, so no). The centrifuge noise turned out to be a loose lid.

    todo:
      Greg -> reserve the field truck, 4/24
      小林 -> upload sensor data to the shared drive, 周五前
      ~~Greg -> buy sieves~~ borrowed some

    Prof. Adler mentioned on her way out that she still owes Yifan comments on the thesis draft and will send them ASAP.
  todos:
    - { action: "rerun batch 3 with fresh standards", owner: ["Yifan"], deadline: "by next Tuesday", due: [2026-04-21] }
    - { action: "reserve the field truck", owner: ["Greg"], deadline: "4/24", due: [2026-04-24] }
    - { action: "upload sensor data to the shared drive", owner: ["小林"], deadline: "周五前", due: [2026-04-17] }
    - { action: "send comments on the thesis draft", owner: ["Prof. Adler", "Adler"], deadline: "ASAP", due: [""] }

- id: zh-stray-cats
  day: 2026-11-04
  kinds: [chat, list, reassigned]
  text: |
    流浪猫救助群 语音会后记录（复制的）
    橘子妈：领养日定了啊 11月14 在社区广场，场地已经批下来了
    橘子妈：#接龙 分工
    1. 豆豆 设计领养海报 周六前
    2. 老K 借六个航空箱 11月12日
    3. 青青 带三花去打疫苗 明天
    青青：啊啊我明天加班去不了
    老K：三花我带去吧 不过得后天
    橘子妈：行 那就老K后天
    豆豆：要不要搞个直播？
    橘子妈：人手不够 算了
    青青：那我把十月的捐款明细公示一下，这个在家能弄
    橘子妈：[强][强]
  todos:
    - { action: "设计领养海报", owner: ["豆豆"], deadline: "周六前", due: [2026-11-07] }
    - { action: "借六个航空箱", owner: ["老K"], deadline: "11月12日", due: [2026-11-12] }
    - { action: "带三花去打疫苗", owner: ["老K"], deadline: "后天", due: [2026-11-06] }
    - { action: "公示十月的捐款明细", owner: ["青青"] }

- id: zh-student-union
  day: 2026-10-20
  kinds: [list, labels, reassigned]
  text: |
    十佳歌手 筹备第2次
    报名63人!比去年多
    礼堂批下来了(11.13晚)
    赞助:奶茶店给800+券,合同还没签,外联的子涵说他这周搞定赞助合同
    评委 音乐系两位老师已答应
    荧光棒 不买 去年扔一地被骂了
    预算一共3000,团委批了,够用

    任务
    1.公众号推文--宣传部--10.23
    2.初赛抽签分组--一诺--10.26
    3.借无线话筒--浩然

    一诺:26号我有考试啊啊啊
    →2改成雨桐做,提前到10.25

    主持人要不要海选 有人提 没人接话
    下次开会 下周二 老时间
  todos:
    - { action: "签赞助合同", owner: ["子涵"], deadline: "这周", due: [2026-10-23, 2026-10-25] }
    - { action: "公众号推文", owner: ["宣传部"], deadline: "10.23", due: [2026-10-23] }
    - { action: "初赛抽签分组", owner: ["雨桐"], deadline: "10.25", due: [2026-10-25] }
    - { action: "借无线话筒", owner: ["浩然"] }

- id: en-theatre-production
  day: 2026-10-21
  kinds: [table, prose, reassigned]
  text: |
    Prod meeting — wk 3

    Act 2 is running 11 mins long but Hattie likes it that way. Tickets 40% sold.

    Dept | Job | Person | Needed by | Done?
    --- | --- | --- | --- | ---
    Set | paint the kitchen flats | Olly | 30 Oct | no
    Props | source a rotary phone | Min | 23 Oct | yes
    Costume | hem the blue dress | Fran | 2 Nov | half
    Sound | record the doorbell cue | Olly | Sunday | no

    Olly's drowning, so Min takes the doorbell off him. Fog machine: venue says no, end of. Hattie realised nobody has proofread the programme and will do it herself tonight.
  todos:
    - { action: "paint the kitchen flats", owner: ["Olly"], deadline: "30 Oct", due: [2026-10-30] }
    - { action: "hem the blue dress", owner: ["Fran"], deadline: "2 Nov", due: [2026-11-02] }
    - { action: "record the doorbell cue", owner: ["Min"], deadline: "Sunday", due: [2026-10-25] }
    - { action: "proofread the programme", owner: ["Hattie"], deadline: "tonight", due: [2026-10-21] }

- id: zh-trail-race-chat
  day: 2026-04-01
  kinds: [chat, list, reassigned, cancelled, long]
  text: |
    越野赛志愿者骨干群 4月1日晚 线上会（聊天记录导出）

    20:01 山鸡哥
    开始了啊 都冒个泡
    20:01 小鹿乱撞
    1
    20:02 老猫
    在 刚到家 边吃边看
    20:03 山鸡哥
    先说情况：比赛4月19号不变，报名480人已经截止。志愿者招了72个，够了。林业那边的批文今天拿到了🎉
    20:05 阿May
    终于！！去年卡到最后三天 吓死
    20:06 山鸡哥
    我先把想到的分工贴一下
    【分工】
    ① 采购补给站的香蕉和电解质水 ——阿May，4月16日
    ② 租30台对讲机 ——老猫，4月10日
    ③ 制作志愿者胸牌 ——小鹿乱撞，下周三
    ④ 给志愿者买保险 ——石头，4月12日
    20:09 小鹿乱撞
    胸牌不用做了吧 赞助商给的马甲上直接印了编号和岗位 我今天看到样衣了
    20:10 山鸡哥
    哦对 那③划掉
    20:12 石头
    哥 保险要填所有人身份证号 表在阿May那 我这边还得再要一遍 怪麻烦的
    20:13 阿May
    那保险直接我买吧 日子还按你写的
    20:13 石头
    [抱拳]
    20:15 老猫
    说个事 上周日我去走了一遍线，CP2到CP3中间有棵大树倒了横在路上，得趴着过。别的路段都还行，溪水不深
    20:16 老猫
    [视频]
    20:18 小鹿乱撞
    我去 这么粗
    20:19 石头
    我有油锯 这周六我上山把倒树锯掉
    20:20 山鸡哥
    靠谱
    20:22 阿May
    今年会不会又下雨啊 去年我在山顶冻成狗
    20:23 老猫
    半个多月以后的天气谁知道 看命
    20:25 小鹿乱撞
    要是终点有个烤全羊就好了🐑
    20:25 山鸡哥
    你出钱就有
    20:26 小鹿乱撞
    告辞
    20:30 石头
    救护车定了没 这个最要紧
    20:31 山鸡哥
    定了 两台 定金都付了。不过给急救队的撤离路线图还没画，撤离路线图我来画
    20:34 老猫
    对讲机我问了下老板 他10号之前货都在别的比赛上 最早13号才有
    20:35 山鸡哥
    那对讲机改4月13日 来得及
    20:38 阿May
    去年剩的一次性杯子还有三箱在我车库 今年不用买了哈
    20:39 小鹿乱撞
    有个大学生问能不能开志愿时长证明 我已经回他了 可以开
    20:42 石头
    顺便问下 那天几点集合
    20:42 山鸡哥
    早上四点半 游客中心
    20:43 石头
    ……当我没问
    20:45 山鸡哥
    行 今天就到这 都早点睡
    20:45 老猫
    面都坨了
  todos:
    - { action: "采购补给站的香蕉和电解质水", owner: ["阿May"], deadline: "4月16日", due: [2026-04-16] }
    - { action: "租30台对讲机", owner: ["老猫"], deadline: "4月13日", due: [2026-04-13] }
    - { action: "给志愿者买保险", owner: ["阿May"], deadline: "4月12日", due: [2026-04-12] }
    - { action: "上山把倒树锯掉", owner: ["石头"], deadline: "这周六", due: [2026-04-04] }
    - { action: "画撤离路线图", owner: ["山鸡哥"] }

- id: en-vet-huddle
  day: 2026-01-27
  kinds: [list, labels, reassigned]
  text: |
    vet practice huddle 27/1
    - busy wknd, 3 emergencies, the spaniel who ate the sock went home fine
    - vaccine fridge hit 9C sunday?? Dr Amari is going to phone the manufacturer today about whether stock is usable
    - new card machine installed, works
    - clients moaning re prices, no change planned

    ACTION: Gemma to audit the controlled drugs register by Fri
    ACTION: Luis to chase unpaid insurance claims (deadline 6 Feb)
    ACTION: Gemma to order puppy packs

    - later: Gemma pointed out she cant audit a register she keeps herself, so that goes to Dr Holt, same date
    - cake in the kitchen
  todos:
    - { action: "phone the manufacturer", owner: ["Dr Amari"], deadline: "today", due: [2026-01-27] }
    - { action: "audit the controlled drugs register", owner: ["Dr Holt"], deadline: "by Fri", due: [2026-01-30] }
    - { action: "chase unpaid insurance claims", owner: ["Luis"], deadline: "6 Feb", due: [2026-02-06] }
    - { action: "order puppy packs", owner: ["Gemma"] }

- id: zh-video-topics
  day: 2026-07-15
  kinds: [list, mixed, labels]
  text: |
    选题会🎬 周三

    数据：上条探店 38w播放，完播一般；vlog那条扑了
    评论区都在说bgm太吵
    粉丝画像没啥变化 女生七成，晚上九点发的流量最好

    脑暴（随便说的，都没定）
    - 24小时便利店挑战
    - 跟拍环卫工
    - 做个播客？

    Next steps
    → 写夜市那期的脚本｜栗子｜7.18
    → 剪防晒商单 rough cut｜Leo｜明晚
    → 把 invoice 发给品牌方｜大熊
    → 买领夹麦｜大熊｜✅买好了

    ps 空调终于修好了 感动
  todos:
    - { action: "写夜市那期的脚本", owner: ["栗子"], deadline: "7.18", due: [2026-07-18] }
    - { action: "剪防晒商单 rough cut", owner: ["Leo"], deadline: "明晚", due: [2026-07-16] }
    - { action: "把 invoice 发给品牌方", owner: ["大熊"] }

- id: zh-ward-handover
  day: 2026-12-08
  kinds: [transcript, labels]
  text: |
    内二科护理例会 录音转写
    00:03 护士长：上个月那个跌倒啊，整改报告已经交了，护理部也过了
    00:25 护士长：然后抢救车，昨天查出来有两支药近效期，佳慧你今天把近效期药品换掉
    00:34 佳慧：嗯好
    00:52 小蒲：那个输液泵有一台老是误报警
    01:01 护士长：报修过没
    01:04 小蒲：没呢，我明天送设备科
    01:30 护士长：操作考核推到年后了啊，先不用准备

    【手写补记】待跟进
    1、排元旦值班表  护士长  12.18
    2、更新糖尿病宣教单  佳慧
  todos:
    - { action: "把近效期药品换掉", owner: ["佳慧"], deadline: "今天", due: [2026-12-08] }
    - { action: "输液泵送设备科", owner: ["小蒲"], deadline: "明天", due: [2026-12-09] }
    - { action: "排元旦值班表", owner: ["护士长"], deadline: "12.18", due: [2026-12-18] }
    - { action: "更新糖尿病宣教单", owner: ["佳慧"] }

- id: zh-wedding-chat
  day: 2026-08-25
  kinds: [chat, tasks]
  text: |
    和婚庆视频完随手记的

    - [x] 定酒店
    - [ ] 确定宾客名单 —— 阿澈 8/31
    - [ ] 试婚纱 —— 小鹿 这周六
    - [ ] ~~订无人机航拍~~（酒店禁飞）
    - [ ] 买喜糖

    后来群里又说的，贴一下：
    > 策划Coco：主色就香槟金啦，现场效果图我周四发你们
    > 小鹿：好滴～
    > 鹿妈：喜糖你们别管了，你姨今天已经买好送来了
    > 阿澈：谢谢妈！那天不会下雨吧
    > 策划Coco：有室内厅兜底的 放心
    > 小鹿：好想让狗狗送戒指哈哈 开玩笑的
  todos:
    - { action: "确定宾客名单", owner: ["阿澈"], deadline: "8/31", due: [2026-08-31] }
    - { action: "试婚纱", owner: ["小鹿"], deadline: "这周六", due: [2026-08-29] }
    - { action: "发现场效果图", owner: ["策划Coco", "Coco"], deadline: "周四", due: [2026-08-27] }
