import english from "../../skills/samples/en.txt";
import chinese from "../../skills/samples/zh.txt";
import { t } from "../i18n";

/** The note that the bundled skills' answers were recorded on. */
export function recordedSample(): string {
  return t(english, chinese).trim();
}

/** The same meeting with its todos marked, so that they can be read with no model. */
export function markedSample(): string {
  return t(
    `Weekly sync, 10 June 2024

We decided to ship the payment module on June 20.

## Action items

- [ ] Maya: finish the unit tests by June 12
- [x] Daniel: review the order API
- [ ] ~~Priya: print the release posters~~
- [ ] Renew the SMS contract (owner: Priya, due: next Friday)

## Launch

| Task | Owner | Due |
|---|---|---|
| Write the release notes | Daniel | June 18 |`,
    `2024-06-10 技术周会

会议决定：支付模块6月20日上线。

## 待办事项

- [ ] 张三：完成单元测试，6月12日前
- [x] 李四：评审订单接口
- [ ] ~~王五：印制发布海报~~
- [ ] 续签短信合同（负责人：王五，截止：下周五）

## 上线准备

| 任务 | 负责人 | 截止日期 |
|---|---|---|
| 编写发布说明 | 李四 | 6月18日 |`,
  );
}
