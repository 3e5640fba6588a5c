// The todo job on a real model, from the key to blocks on screen: this build, the released one and SiYuan's editor action.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { uiOf } from "../../../web/tests/ui";
import { expect, type SiYuan } from "../harness";
import { gestures, prepare } from "./gestures";
import { EDITOR, median, report, settle, timeKey } from "./measure";
import { RealServer } from "./real-server";
import { test } from "./unrecorded";

const { LIVE_BASE_URL, LIVE_MODEL, LIVE_SERVER, RELEASED_PACKAGE = ".cache/released.zip" } = process.env;

const ROUNDS = 5;
const RELEASED = "released, typed command";

/** `choosing` is the milliseconds from the gesture to Enter. A warm run follows a cold one of the same contender. */
const CASES = [
  { name: "cold, Enter at once", cold: true, choosing: 0 },
  { name: "cold, Enter after 2 s", cold: true, choosing: 2000 },
  { name: "cold, Enter after 5 s", cold: true, choosing: 5000 },
  { name: "warm, Enter after 2 s", cold: false, choosing: 2000 },
];

// The lengths have no factor in common, so no note comes twice.
const OWNERS = ["张三", "李四", "王五", "赵六", "孙七", "周八", "吴九", "郑十", "陈一", "林二", "黄明"];
const TASKS =
  "提交预算 更新接口文档 联系供应商 整理测试报告 修复登录问题 预订会议室 核对发票 发布新版本 安排面试 备份数据库 翻译说明书 回复客户邮件 检查合同".split(
    " ",
  );
const WHENS = ["下周五前", "明天", "负责"];

function meeting(number: number) {
  const todos = WHENS.map((when, line) => {
    const at = number * WHENS.length + line;
    return { owner: OWNERS[at % OWNERS.length], when, task: TASKS[at % TASKS.length] };
  });
  return { todos, text: todos.map(({ owner, when, task }) => `${owner}${when}${task}。`).join("\n") };
}

const NO_BLOCKS = ["empty", "done", "failed", "refused", "review"].map((phase) => `[data-phase="${phase}"]`).join();

/** A run that gives no blocks ends the wait too, and finds no todo. */
const endOf = (gesture: string) =>
  gesture === "editor action"
    ? `${EDITOR} > [data-node-id]:nth-child(2)`
    : `${EDITOR} .list, .copilot-preview:is(${NO_BLOCKS})`;

async function timeRun(server: RealServer, siyuan: SiYuan, gesture: string, number: number, choosing: number) {
  const { page } = siyuan;
  const { todos, text } = meeting(number);
  const note = await siyuan.openNote(text);
  await settle(page);
  server.spent = [];
  await gestures[gesture](siyuan, note, text, "todo-extractor");
  await sleep(choosing);
  const { pressed, shown } = await timeKey(page, "Enter", endOf(gesture));
  await server.idle();
  await settle(page);
  const answer = await note.editor.locator(":scope > [data-node-id]:not(:first-child)").allInnerTexts();
  const items = await note.editor.locator(":scope > .list > .li").allInnerTexts();
  const lines = [...items, ...answer.flatMap((block) => block.split("\n"))];
  const found = todos.filter(({ owner, task }) => lines.some((line) => line.includes(owner) && line.includes(task)));
  await uiOf(page).closeCards();
  await note.close();
  // What was sent ahead asked for one token.
  const own = server.spent.filter(({ written }) => written > 1);
  const total = (name: string) => own.reduce((sum, spent) => sum + spent[name], 0);
  return { time: shown - pressed, found: found.length, read: total("read"), written: total("written") };
}

test("the todo job on a real model", async ({ launch }) => {
  const unnamed = "Skipped: set LIVE_BASE_URL and LIVE_MODEL to time the todo job on a real llama.cpp or Ollama.";
  if (!LIVE_BASE_URL || !LIVE_MODEL) console.log(unnamed);
  test.skip(!LIVE_BASE_URL || !LIVE_MODEL, unnamed);
  test.setTimeout(3_600_000);
  expect(existsSync(RELEASED_PACKAGE), `${RELEASED_PACKAGE} is the released version's package.zip`).toBe(true);

  const server = await RealServer.start(LIVE_BASE_URL, LIVE_MODEL, LIVE_SERVER);
  try {
    const provider = { baseURL: server.url, apiKey: "none", model: server.model };
    const current = await launch({ provider });
    const released = await launch({ provider, packageZip: RELEASED_PACKAGE });
    for (const siyuan of [current, released]) await prepare(siyuan);
    const contenders: [string, SiYuan, string][] = [
      [RELEASED, released, "typed command"],
      ...Object.keys(gestures).map((gesture): [string, SiYuan, string] => [gesture, current, gesture]),
    ];

    const samples = new Map<string, Awaited<ReturnType<typeof timeRun>>[]>();
    let notes = 0;
    for (let round = -1; round < ROUNDS; round++) {
      for (const [who, siyuan, gesture] of contenders) {
        await siyuan.page.bringToFront();
        for (const { name, cold, choosing } of round < 0 ? CASES.slice(0, 1) : CASES) {
          if (cold) await server.displace();
          const sample = await timeRun(server, siyuan, gesture, notes++, choosing);
          if (round >= 0) samples.set(`${name}; ${who}`, [...(samples.get(`${name}; ${who}`) ?? []), sample]);
        }
      }
    }

    for (const { name } of CASES) {
      const all = (who: string, figure: string) => samples.get(`${name}; ${who}`).map((sample) => sample[figure]);
      for (const [who] of contenders) {
        const say = (what: string, values: number | number[], unit: string) =>
          report(`${name}; ${who}: ${what}`, values, unit);
        say("key to blocks", all(who, "time"), "ms");
        if (who !== RELEASED) say("over the released", median(all(who, "time")) / median(all(RELEASED, "time")), "x");
        say("read for the run", all(who, "read"), "tokens");
        say("written", all(who, "written"), "tokens");
        const found = all(who, "found").reduce((sum, count) => sum + count);
        say("todos with their owner", found, `of ${ROUNDS * WHENS.length}`);
      }
    }
  } finally {
    server.close();
  }
});
