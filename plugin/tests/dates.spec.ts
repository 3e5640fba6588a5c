// The day that deadlines count from, as the editor and the kernel give it.
import { expect, test } from "./harness";

const TODO = "林晓负责整理报价单，周五前。";
const ANSWER = JSON.stringify({ todos: [{ action: "整理报价单", owner: "林晓", deadline: "周五前" }] });

test("a text gives the same dates typed below, selected, or run in its block", async ({ siyuan, model, runner }) => {
  const ways = {
    typed: async (note, args = "") => {
      await note.newLineAfter(TODO);
      await runner.typeCommand("todo-extractor", args);
    },
    selected: async (note) => {
      await note.select("林晓", { to: "周五前" });
      await runner.pick("todo-extractor");
    },
    inBlock: async (note) => {
      await note.caretAfter("报价单");
      await runner.pick("todo-extractor");
    },
  };
  const log = `## 2025-11-24 周会\n\n无事。\n\n## 2025-12-01 周会\n\n### 待办\n\n- ${TODO}\n\n## 2025-12-08 周会\n\n取消。`;
  for (const start of Object.values(ways)) {
    model.reply(ANSWER);
    const note = await siyuan.openNote(log);
    await start(note);
    await expect(runner.card).toContainText("Dates count from 2025-12-01, the text's own date.");
    await expect(note.editor).toContainText("林晓 · 2025-12-05");
    expect(model.requests[0].prompt).not.toContain("2025-12-01");
    await runner.finished();
  }

  const note = await siyuan.openNote(log);
  await ways.typed(note, "--date 2025-06-02");
  await expect(note.editor).toContainText("林晓 · 2025-06-06");
  await expect(runner.card).toContainText("as --date says");
});

test("a heading counts that was typed a moment ago, or is far above and not loaded", async ({
  siyuan,
  page,
  model,
  runner,
}) => {
  model.reply(ANSWER);
  const fresh = await siyuan.openNote("开头");
  await fresh.newLineAfter("开头");
  await page.keyboard.type("## 2025-12-01 sync\n");
  await page.keyboard.insertText(TODO);
  await page.keyboard.press("Enter");
  await runner.typeCommand("todo-extractor");
  await expect(fresh.editor).toContainText("林晓 · 2025-12-05");
  await runner.finished();

  const filler = Array.from({ length: 500 }, (_, i) => `line ${i}.`);
  const long = await siyuan.createNote(["# 周会", "时间：2025年12月8日", ...filler, "## 待办", TODO].join("\n\n"));
  const [last] = await siyuan.call("block/getTailChildBlocks", { id: long.id, n: 1 });
  await page.evaluate((id) => window.openFileByURL(`siyuan://blocks/${id}`), last.id);
  await expect(long.block(TODO)).toBeVisible();
  await long.newLineAfter(TODO);
  await expect(long.block("时间")).toHaveCount(0);
  await runner.typeCommand("todo-extractor");
  await expect(long.editor).toContainText("林晓 · 2025-12-12");
});

test("an undated text counts from its creation, and an unclear one keeps its words", async ({
  siyuan,
  model,
  runner,
}) => {
  model.reply(ANSWER);
  const old = await siyuan.openNote(`${TODO}\n{: id="20251103090000-created"}`);
  await old.newLineAfter(TODO);
  await runner.typeCommand("todo-extractor");
  await expect(old.editor).toContainText("林晓 · 2025-11-07");
  await expect(runner.card).toContainText("the day that the text was created");
  await runner.finished();

  const unclear = await siyuan.openNote(`## 2025-03-02 故障复盘\n\n${TODO}`);
  await unclear.newLineAfter(TODO);
  await runner.typeCommand("todo-extractor");
  await expect(unclear.editor).toContainText("林晓 · 周五前");
  await expect(runner.card).toContainText("Name the day with --date.");
});
