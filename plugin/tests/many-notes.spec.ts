// Many notes as one input.
import { MODEL_NAME } from "../../web/tests/model";
import { expect, runnerOf, type SiYuan, test } from "./harness";
import { Database, newID } from "./harness/database";
import { day } from "./harness/week";

const listed = ({ page }: SiYuan, read: boolean) => page.locator(`.copilot-attached [data-read="${read}"]`);

async function daily(siyuan: SiYuan, number: number, markdown: string, title = `日记/${day(number)}`) {
  const note = await siyuan.createNote(markdown, title);
  const compact = day(number).replaceAll("-", "");
  await siyuan.call("attr/setBlockAttrs", { id: note.id, attrs: { [`custom-dailynote-${compact}`]: compact } });
  return note;
}

async function blockOf(siyuan: SiYuan, words: string): Promise<string> {
  const stmt = `SELECT id FROM blocks WHERE type = 'p' AND content LIKE '%${words}%'`;
  await expect.poll(() => siyuan.call("query/sql", { stmt })).not.toEqual([]);
  return (await siyuan.call("query/sql", { stmt }))[0].id;
}

const numberOf = (prompt: string, words: string): number =>
  Number(new RegExp(`§(\\d+)\\] .*${words}`).exec(prompt)?.[1]);

test("the week's daily notes give one linked report, which is not read again", async ({ launch, model }, info) => {
  test.slow();
  const siyuan = await launch();
  const runner = runnerOf(siyuan, model);
  await siyuan.setAppearance({ language: "zh-CN" });
  await daily(siyuan, -3, "旧版后台下线了。");
  await daily(siyuan, 0, "- 上午\n  - 搜索功能上线了\n- 午饭吃面");
  await daily(siyuan, 2, "");
  await daily(siyuan, 3, "缺少测试账号，联调卡住。", "没有日期的标题");
  const other = (await siyuan.call("notebook/createNotebook", { name: "导入" })).notebook.id;
  const imported = {
    notebook: other,
    path: `/journals/${day(1).replaceAll("-", "_")}`,
    markdown: "数据迁移做了一半。",
  };
  await siyuan.call("filetree/createDocWithMd", imported);
  const friday = await daily(siyuan, 4, "下周做压测。");
  await siyuan.createNote("我们提出了一种新的注意力机制。", `日记/${day(0)}/论文`);
  await siyuan.createNote("实验表明注意力有效。", "剪藏");
  const mine = await siyuan.createNote("## 下一步\n\n1. 招聘实习生\n\n## 本周成果\n\n1. 招聘宣讲", "汇报/我的周报");
  const facts = { done: "搜索功能上线了", doing: "数据迁移做了一半", blocked: "缺少测试账号", next: "做压测" };
  const blocks = await Promise.all(Object.values(facts).map((words) => blockOf(siyuan, words)));
  model.reply(({ prompt }) => {
    const entries = Object.entries(facts).map(([status, text]) => ({ text, status, source: numberOf(prompt, text) }));
    return JSON.stringify({ entries });
  });
  await friday.open();
  await friday.newLineAfter("下周做压测。");
  await runner.typeCommand("weekly-report", "--from-notes");
  await runner.expectPhase("inserted");
  const [{ prompt }] = model.requests;
  expect(prompt).toMatch(/周一.*搜索功能.*周二.*数据迁移.*没有日期的标题 \(\d{4}-\d\d-\d\d 周四\).*下周做压测。$/s);
  expect(prompt).not.toMatch(/注意力|旧版后台|weekly-report/);
  await expect(listed(siyuan, true)).toHaveCount(4);
  await expect(listed(siyuan, false)).toHaveText([new RegExp(`${day(2)}.*内容为空`)]);
  await siyuan.page.screenshot({ path: info.outputPath("report.png") });
  await expect.poll(() => friday.kramdown()).toContain(`周报 · ${day(0)} – ${day(6)}`);
  for (const id of blocks) expect(await friday.kramdown()).toContain(`((${id} "↗"))`);
  await runner.closeCards();

  for (const template of [`((${mine.id} '我的周报'))`, "/Notes/汇报/我的周报"]) {
    const note = await siyuan.openNote("草稿");
    await note.caretAfter("草稿");
    await runner.pick("weekly-report", `--period this week --template ${template}`);
    await runner.expectPhase("inserted");
    expect(model.requests.at(-1)?.prompt).toBe(prompt);
    await expect(runner.card).toContainText("没有读取 /weekly-report 之前");
    await expect
      .poll(() => note.saved())
      .toMatch(/## 下一步\s+1\. 做压测.*## 本周成果\s+1\. 搜索功能上线了.*2\. 数据迁移/s);
    await runner.closeCards();
  }

  const asked = model.requests.length;
  await runner.pick("weekly-report", "--period 2019-03");
  await expect(runner.card).toContainText("没有找到：“2019-03”的日记（2019-03-01 – 2019-03-31）");
  expect(model.requests).toHaveLength(asked);
  await runner.closeCards();
});

test("a view gives its rows in its order, to one answer or to a batch", async ({ launch, model }, info) => {
  test.slow();
  const siyuan = await launch();
  const { page } = siyuan;
  const runner = runnerOf(siyuan, model);
  const whole = await siyuan.createNote("The payment service moved to the new cluster.", "B payments");
  await siyuan.createNote("C search is waiting for an index.\n\nAn unrelated remark.");
  const hidden = await siyuan.createNote("Shelved long ago.", "D archive");
  const paragraph = await blockOf(siyuan, "waiting for an index");
  const holder = await siyuan.createNote("Board");
  const database = await Database.create(siyuan, holder, "Projects", { Title: "block", Owner: "text" });
  const [title, owner] = database.stored().keyValues.map(({ key }) => key.id);
  const rows = [
    [whole.id, "Ana"],
    [undefined, "Bo"],
    [hidden.id, "nobody"],
    [paragraph, "Cy"],
  ];
  const { id: avID, block: blockID } = database;
  const srcs = rows.map(([id]) => ({
    id: id ?? newID(),
    itemID: newID(),
    isDetached: !id,
    content: id ? "" : "A hiring",
  }));
  await siyuan.call("av/addAttributeViewBlocks", { avID, blockID, srcs, ignoreDefaultFill: true });
  const values = srcs.map(({ itemID }, i) => ({ keyID: owner, itemID, value: { text: { content: rows[i][1] } } }));
  await siyuan.call("av/batchSetAttributeViewBlockAttrs", { avID, values });
  const filter = { column: owner, operator: "!=", value: { type: "text", text: { content: "nobody" } } };
  await database.transact(
    { action: "setAttrViewFilters", blockID, data: [filter] },
    { action: "setAttrViewSorts", blockID, data: [{ column: title, order: "DESC" }] },
    { action: "setAttrViewViewName", id: database.stored().views[0].id, data: "Open" },
  );
  await expect.poll(() => database.rows("Owner")).toEqual(["Cy", "Ana", "Bo"]);
  const note = await siyuan.openNote("Summary");
  await note.caretAfter("Summary");

  const dialog = page.locator(".copilot-modal--batch");
  const count = async (results: string, source: string) => {
    await dialog.getByLabel("Results").selectOption({ label: results });
    await dialog.getByRole("textbox", { name: "Database" }).fill(source);
    await dialog.getByRole("button", { name: "Count the notes" }).click();
  };
  await page.evaluate(() => {
    const plugin = window.siyuan.ws.app.plugins.find(({ name }) => name === "copilot");
    plugin.commands.find(({ langKey }) => langKey === "runBatch").callback();
  });
  await dialog.getByLabel("Skill", { exact: true }).selectOption("at-cursor");
  await dialog.getByLabel("Find notes by").selectOption("view");
  await count("At the end of each note", "Projects/Closed");
  await expect(dialog).toContainText("has no view “Closed”. It has: Open.");
  await count("At the end of each note", "Projects");
  await expect(dialog.getByRole("status")).toContainText(/Notes: 2.*Left out: 1 rows/);
  await count("One answer from all", "Projects/Open");
  await expect(dialog.getByRole("status")).toContainText("Notes: 3");
  await page.screenshot({ path: info.outputPath("dialog.png") });
  model.reply(
    ({ prompt }) =>
      `- Search waits [§${numberOf(prompt, "index\\.\\n\\n#")}]\n- The payment service moved.\n- Bo hires [§${numberOf(prompt, "Bo")}]`,
  );
  await dialog.getByRole("button", { name: "Start" }).click();
  await runner.expectPhase("review");
  expect(runner.input()).toMatch(
    /Owner: Cy.*waiting for an index.*B payments.*Owner: Ana.*new cluster.*A hiring.*Owner: Bo$/s,
  );
  expect(runner.input()).not.toMatch(/unrelated|Shelved/);
  await runner.accept();
  const moved = await blockOf(siyuan, "new cluster");
  await expect
    .poll(() => note.kramdown())
    .toMatch(new RegExp(`\\(\\(${paragraph}.*\\(\\(${moved}.*\\(\\(${blockID}`, "s"));
  await runner.closeCards();
});

test("a folder, a tag, a search and a query choose notes, whose embeds need consent", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch();
  const runner = runnerOf(siyuan, model);
  // The browser takes this name for loopback, and the engine for another machine.
  const endpoints = [{ id: "far", baseURL: model.url.replace("127.0.0.1", "far.localhost"), models: [MODEL_NAME] }];
  const models = { endpoints, default: { endpoint: "far", model: MODEL_NAME } };
  siyuan.kernel.writeFile("data/storage/petal/copilot/settings.json", JSON.stringify({ version: 1, models }));
  await siyuan.reload();
  const secret = await siyuan.createNote("The secret of another note.");
  await siyuan.createNote("later gravel #site#", "Site/a 2024-06-12");
  await siyuan.createNote(
    `earlier gravel #site#\n\n{{select * from blocks where id='${secret.id}'}}`,
    "Site/b 2024-06-10",
  );
  await blockOf(siyuan, "earlier gravel");
  await (await siyuan.openNote("Here")).caretAfter("Here");
  model.reply("Gravel.");
  const query = `--from-sql "SELECT id FROM blocks WHERE content LIKE '%gravel%'"`;
  for (const args of ["--from-folder /Site", "--from-tag site", "--from-search gravel --from-folder /Notes", query]) {
    await runner.pick("only-show", args);
    await runner.button("No").click();
    await runner.expectPhase("review");
    expect(runner.input(), args).toMatch(/2024-06-10 \(Monday\).*earlier.*2024-06-12 \(Wednesday\).*later/s);
    expect(runner.input()).not.toMatch(/The secret|Here/);
    await expect(listed(siyuan, false)).toHaveText([/needs your consent/]);
    await runner.closeCards();
  }
  await runner.pick("only-show", "--from-tag site");
  await runner.card.getByRole("button", { name: /^Yes/ }).click();
  await runner.expectPhase("review");
  expect(runner.input()).toContain("The secret");
  await runner.closeCards();
});
