import { uiOf } from "../../web/tests/ui";
import { expect, runnerOf, type SiYuan, test } from "./harness";
import { calling } from "./harness/agent";

async function indexed(siyuan: SiYuan, words: string): Promise<string> {
  const find = () =>
    siyuan.call("query/sql", { stmt: `SELECT id FROM blocks WHERE type = 'p' AND content LIKE '%${words}%'` });
  await expect.poll(find).not.toEqual([]);
  return (await find())[0].id;
}

/** Returns the block of the newer decision. */
async function writeDecisions(siyuan: SiYuan): Promise<string> {
  await siyuan.createNote("支付超时定为 30 秒，由张三跟进。", "2024-03-04 周会");
  await siyuan.createNote("团建地点选在苏州。", "2024年4月8日 行政例会");
  await siyuan.createNote("先看了监控。\n\n支付超时改为 60 秒，李四拍板。", "2024-06-03 复盘");
  return indexed(siyuan, "李四拍板");
}

test("a question is answered from the notes, with sources that open", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch();
  const { page } = siyuan;
  const runner = runnerOf(siyuan, model);
  const { card } = runner;
  const newer = await writeDecisions(siyuan);
  await (await siyuan.openNote("", "2024-06-10 周报")).editor.locator("[contenteditable=true]").last().click();
  await runner.run("no-input", "支付超时据说是 45 秒。");
  await indexed(siyuan, "据说");
  const note = await siyuan.openNote("待查");
  const ask = async (args: string) => {
    await note.newLineAfter("待查");
    await runner.typeCommand("ask-notes", args);
  };
  const followUp = async (words: string) => {
    await card.getByRole("textbox").fill(words);
    await page.keyboard.press("Enter");
  };

  await test.step("newer is numbered before older, and a skill's output last", async () => {
    model.reply("现在是 60 秒【1】，以前是 30 秒[2][9]。");
    await ask("支付超时最后怎么定的？");
    await runner.expectPhase("review");
    expect(model.requests[0].prompt).toMatch(
      /\[3\] 2024-06-10 周报 \(.*AI 生成\).*\[2\] 2024-03-04 周会.*\[1\] 2024-06-03 复盘/s,
    );
    expect(model.requests[0].prompt).not.toMatch(/苏州|ask-notes/);
    await expect(card.locator(".copilot-answer")).toHaveText("现在是 60 秒[1]，以前是 30 秒[2]。");
    await expect(card).toContainText("Removed the citation [9]");
    await expect(card.locator('[data-source="1"]')).toContainText(/2024-06-03 复盘 Newest.*李四拍板/);
    await expect(card.locator('[data-source="3"]')).toBeHidden();
    await card.getByText("Read but not cited (1)").click();
    await expect(card.locator('[data-source="3"]')).toContainText("Written by a skill");
    expect(await note.saved()).not.toContain("60 秒");
  });

  await test.step("a new topic adds a number, and the inserted citation is a reference", async () => {
    model.reply("在苏州[4]，超时仍是 60 秒[1]。");
    await followUp("团建地点呢？");
    await expect(card.locator('[data-source="4"]')).toContainText("行政例会 2024-04-08");
    await runner.accept();
    await expect.poll(() => note.kramdown()).toContain(`60 秒((${newer} "[1]"))。`);
  });

  await test.step("a citation in the card opens its block", async () => {
    await card.locator(".copilot-answer").first().getByRole("link", { name: "[1]" }).click();
    await expect(page.locator(`.protyle-wysiwyg [data-node-id="${newer}"]`)).toBeVisible();
    await runner.closeCards();
    await note.open();
  });

  await test.step("a period narrows it", async () => {
    model.reply("30 秒[1]。");
    await ask("--period March 2024 支付超时");
    await runner.expectPhase("review");
    expect(model.requests[0].prompt).toContain("30 秒");
    expect(model.requests[0].prompt).not.toContain("60 秒");
    await runner.closeCards();
  });

  await test.step("with no source no model is asked, and a follow-up may find one", async () => {
    model.reply("苏州[1]。");
    await ask("--period 2024-04 支付超时");
    await expect(card).toContainText("Nothing on this was found in your notes (period 2024-04-01 ~ 2024-04-30)");
    expect(model.requests).toHaveLength(0);
    await followUp("团建地点");
    await expect(card.locator('[data-source="1"]')).toContainText("行政例会");
  });
});

test("on a phone, a source opens its block", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch({ mobile: true });
  const { page } = siyuan;
  const ui = uiOf(page);
  const newer = await writeDecisions(siyuan);
  model.reply("60 秒[1]。");
  await (await siyuan.openNote("支付超时是多少？")).select("支付超时是多少？");
  await page.locator("#toolbarMore").tap();
  await page.locator("#menu").getByText("Copilot: Run a skill").tap();
  await ui.picker.locator('[data-skill="ask-notes"]').tap();
  await ui.expectPhase("review");
  await expect(ui.card.locator("[data-source]"), "the question is no source").toHaveCount(2);
  await ui.card.locator('[data-source="1"] a').tap();
  await expect(page.locator(`.protyle-wysiwyg [data-node-id="${newer}"]`)).toBeVisible();
});

test("data-query shows its SQL in a card that stays, and not in the note", async ({ siyuan, page, model, runner }) => {
  const sql = "SELECT count(*) AS notes FROM blocks WHERE type = 'd'";
  model.reply(calling("queryNotes", { sql }), "有几篇。");
  const note = await siyuan.openNote("统计");
  await note.newLineAfter("统计");
  await runner.typeCommand("data-query", "有多少篇笔记？");
  await note.expectMarkdown("统计\n\n有几篇。");
  // A later answer in the note takes away any card that has nothing to read.
  (await runner.start("at-cursor", "之后"))();
  await expect.poll(() => note.saved()).toContain("之后");
  const kept = runner.cards.locator(".copilot-query");
  await expect(kept.locator("pre")).toHaveText(sql);
  await kept.getByRole("button", { name: "Copy" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(sql);
});
