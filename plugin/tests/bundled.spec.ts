// What the bundled skills write, as SiYuan draws it.
import { expect, test } from "./harness";
import { calling } from "./harness/agent";

test("the business report draws its good chart, and a table for the bad one", async ({ siyuan, page, model }) => {
  const good = { title: "笔记", type: "pie", labels: ["四月", "五月"], values: [31, 47] };
  const report = { title: "趋势", summary: "增长了 (52%)。", charts: [good, { ...good, type: "radar" }] };
  model.reply(
    calling("getSkill", { skillName: "data-query" }),
    calling("queryNotes", { sql: "SELECT count(*) AS notes FROM blocks WHERE type = 'd'" }),
    calling("businessReportGenerator", report),
    calling("businessReportGenerator", { ...report, retry: true }),
    "好了。",
  );
  const note = await siyuan.openNote("月报");
  await note.newLineAfter("月报");
  await page.keyboard.insertText("/business-analysis-report 各月的笔记数量");
  await page.keyboard.press("Enter");
  await expect(note.editor.locator("[data-subtype=echarts] canvas")).toHaveCount(1);
  await expect(note.editor.locator("table")).toContainText(/四月\s*31/);
  await expect(note.editor).toContainText("增长了 (52%)。");
  expect(model.requests[2].prompt).toMatch(/"notes":\d+/);
});

test("keywords become real tags", async ({ siyuan, page, model }) => {
  model.reply('{"keywords": ["支付模块", "SMS contract", "invented"]}');
  const note = await siyuan.openNote("支付模块 needs the SMS contract");
  await note.newLineAfter("contract");
  await page.keyboard.insertText("/keywords");
  await page.keyboard.press("Enter");
  await expect(note.editor.locator("[data-type~=tag]")).toHaveText([/支付模块/, /SMS contract/]);
});
