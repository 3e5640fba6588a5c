// What a skill reads beside the text: pictures, files, databases, embeds and referenced notes.
import type { Browser } from "@playwright/test";
import { type Exchange, MODEL_NAME, type ScriptedModel } from "../../web/tests/model";
import { expect, type Note, type SiYuan, test } from "./harness";
import { Database, newID } from "./harness/database";

const STORAGE = "data/storage/petal/copilot";
const REFUSAL = { status: 400, body: { error: { message: "This model does not support image input." } } };

const partsOf = ({ body }: Exchange) =>
  body.messages.flatMap(({ content }) => (Array.isArray(content) ? content : [{ text: content }]));
const picturesOf = (exchange: Exchange) => partsOf(exchange).filter((part) => part.image_url);
/** All that was sent, with a sign for each picture. */
const sent = (model: ScriptedModel) =>
  partsOf(model.requests.at(-1))
    .map((part) => part.text ?? "🖼")
    .join("");

async function drawn(browser: Browser, html: string, as: "png" | "pdf") {
  const page = await browser.newPage({ viewport: { width: 320, height: 120 } });
  await page.setContent(`<meta charset="utf-8"><body style="background:#def">${html}`);
  const bytes = await (as === "pdf" ? page.pdf() : page.screenshot());
  await page.close();
  return bytes;
}

let photo: Buffer;
test.beforeAll(async ({ browser }) => {
  photo = await drawn(browser, "<h2>林晓 周五前 整理报价单</h2>", "png");
});

function addPhoto({ kernel }: SiYuan, name = `${newID()}.png`) {
  kernel.writeFile(`data/assets/${name}`, photo);
  return `assets/${name}`;
}

const embedOf = (id: string) => `{{select * from blocks where id='${id}'}}`;
const listed = ({ page }: SiYuan, read: boolean) => page.locator(`.copilot-attached [data-read="${read}"]`);

async function addRows(database: Database, titles: string[]) {
  const srcs = titles.map((content) => ({ id: newID(), itemID: newID(), isDetached: true, content }));
  await database.transact({ action: "insertAttrViewBlock", blockID: database.block, srcs, ignoreDefaultFill: true });
}

async function clickPicture(note: Note, nth = 0) {
  await note.editor.locator(".img img").nth(nth).click();
  await expect(note.editor.locator(".img--select")).toHaveCount(1);
}

test("pictures go at their places, whatever their names", async ({ siyuan, model, runner }) => {
  addPhoto(siyuan, "白板 一.png");
  siyuan.kernel.writeFile(`data/${siyuan.kernel.notebook}/assets/own.png`, photo);
  const note = await siyuan.openNote(
    "before\n\n- item ![a](assets/%E7%99%BD%E6%9D%BF%20%E4%B8%80.png?t=1) tail\n\n| h |\n| - |\n| ![b](assets/own.png) |\n\n" +
      `![c](${model.url}/web.png) ![d](assets/gone.png) \`![e](assets/code.png)\`\n\n<audio controls="controls" src="assets/a.mp3"></audio>\n\nafter`,
  );
  await note.caretAfter("before");
  await runner.pick("only-show", "--whole");
  await runner.expectPhase("review");
  expect(sent(model)).toMatch(/item !\[a\]\([^)]*\)🖼 tail.*!\[b\]\(assets\/own.png\)🖼/s);
  expect(picturesOf(model.requests[0])).toHaveLength(2);
  await expect(listed(siyuan, true)).toHaveText([/白板 一\.png/, /own\.png/]);
  await expect(listed(siyuan, false)).toHaveText([/web\.png.*nothing is fetched/, /gone\.png.*not among/, /a\.mp3/]);

  await runner.card.locator("textarea").fill("shorter");
  await siyuan.page.keyboard.press("Enter");
  await expect.poll(() => model.requests.length).toBe(2);
  expect(picturesOf(model.requests[1])).toHaveLength(2);
  await runner.closeCards();
});

test("todos come from a clicked photo alone, and keep their owners", async ({ siyuan, model, runner }) => {
  const note = await siyuan.openNote(`周会的白板 ![image](${addPhoto(siyuan)}) ![image](${addPhoto(siyuan)})`);
  model.reply(JSON.stringify({ todos: [{ action: "整理报价单", owner: "林晓", deadline: "2027-01-08", source: 1 }] }));
  await clickPicture(note, 1);
  await runner.pick("todo-extractor");
  await expect.poll(() => note.saved()).toContain("**整理报价单** · 林晓 · 2027-01-08");
  expect(picturesOf(model.requests[0])).toHaveLength(1);
  expect(sent(model)).not.toContain("周会的白板");
  expect(sent(model)).toContain("工地例会");
  await expect(runner.card.locator('[data-code="output.unchecked"]')).toHaveCount(1);
  await runner.closeCards();
});

test("a server that refuses pictures gets OCR text, or the user a clear message", async ({ siyuan, model, runner }) => {
  const [known, unknown] = [addPhoto(siyuan), addPhoto(siyuan)];
  await siyuan.call("asset/setImageOCRText", { path: known, text: "林晓 周五前 整理报价单" });
  const note = await siyuan.openNote(`![](${known})\n\n![](${unknown})`);
  model.reply((exchange) => (picturesOf(exchange).length > 0 ? REFUSAL : "ok"));
  await clickPicture(note, 1);
  await runner.pick("only-show");
  await expect(runner.card.locator('[data-code="run.only-pictures"]')).toContainText("Choose a model that reads");
  expect(model.requests).toHaveLength(1);
  await runner.closeCards();

  await clickPicture(note, 0);
  await runner.pick("only-show");
  await runner.expectPhase("review");
  expect(model.requests).toHaveLength(2);
  expect(sent(model)).toContain("> 林晓 周五前 整理报价单");
  await expect(listed(siyuan, true)).toHaveText(/OCR text/);
  await expect(runner.card.locator('[data-code="run.without-pictures"]')).toBeVisible();
  await runner.closeCards();
  await siyuan.clearStorage();
});

test("the text of a PDF is read, also just after it was added", async ({ siyuan, browser, model, runner }) => {
  const scan = await drawn(browser, `<img src="data:image/png;base64,${photo.toString("base64")}">`, "pdf");
  const report = await drawn(browser, "<p>第三季度收入增长百分之十二。</p><p>R&amp;D costs &lt; 5%.</p>", "pdf");
  const note = await siyuan.openNote(
    '[报告](assets/季度%20报告.pdf) and more\n\n[scan](assets/scan.pdf) [old](assets/sub/old.pdf) [zip](assets/a.zip)\n\n<<assets/季度 报告.pdf/20260101000000-abcdefg "收入">> [csv](assets/t.csv)',
  );
  siyuan.kernel.writeFile("data/assets/t.csv", "name,sum\npear,3");
  // SiYuan watches no folder inside assets, and takes in only the last of the files that come together.
  siyuan.kernel.writeFile("data/assets/sub/old.pdf", report);
  await siyuan.page.waitForTimeout(300);
  siyuan.kernel.writeFile("data/assets/scan.pdf", scan);
  await expect
    .poll(() => siyuan.call("search/getAssetContentByPath", { path: "assets/scan.pdf" }), { timeout: 60_000 })
    .not.toEqual({ assetContent: null });
  siyuan.kernel.writeFile("data/assets/季度 报告.pdf", report);
  await note.selectAll();
  await runner.pick("only-show");
  await expect(runner.card).toHaveAttribute("data-phase", "review", { timeout: 40_000 });
  // A busy kernel may take longer than a run waits.
  await expect(async () => {
    if (!sent(model).includes("百分之十二")) await runner.button("Retry").click();
    await runner.expectPhase("review");
    expect(sent(model)).toContain("百分之十二");
  }).toPass({ timeout: 60_000 });
  expect(sent(model).match(/百分之十二/g)).toHaveLength(1);
  expect(sent(model)).toContain("R&D costs < 5%.");
  expect(sent(model)).toContain("> pear,3");
  await expect(listed(siyuan, true)).toHaveText([/季度 报告\.pdf/, /t\.csv/]);
  await expect(listed(siyuan, false)).toHaveText([/as with a scan/, /has not indexed/, /this kind of file/]);
  await runner.closeCards();
});

test("a database is read as its view shows it, past the first page", async ({ siyuan, model, runner }) => {
  const note = await siyuan.createNote("intro");
  const database = await Database.create(siyuan, note, "任务", { 名称: "block", 状态: ["待办"], 秘密: "text" });
  const titles = Array.from({ length: 120 }, (_, i) => `row|${i}`);
  await addRows(database, titles);
  await database.choose("row|7", "状态", "待办");
  const keyOf = (name: string) => database.stored().keyValues.find(({ key }) => key.name === name).key.id;
  await database.transact({ action: "setAttrViewColHidden", id: keyOf("秘密"), blockID: database.block, data: true });
  await note.open();
  const read = async () => {
    await note.caretAfter("intro");
    await runner.pick("only-show", "--whole");
    await runner.expectPhase("review");
    await expect(listed(siyuan, true)).toHaveText(/Database 任务 · as a table, rows: 120/);
    await runner.closeCards();
    return runner.input();
  };
  const table = await read();
  expect(table).toContain("| 名称 | 状态 |\n");
  expect(table).toContain("| row\\|7 | 待办 |");
  await database.transact({
    action: "setAttrViewGroup",
    blockID: database.block,
    data: { field: keyOf("状态"), method: 0, order: 3 },
  });
  expect(await read()).toContain("| 待办 | row\\|7 |");
  await siyuan.call("av/changeAttrViewLayout", { avID: database.id, blockID: database.block, layoutType: "gallery" });
  expect(await read()).toContain("row\\|119");

  // The database that the rows go to is no input.
  for (const keyID of ["秘密", "状态"].map(keyOf)) {
    await siyuan.call("av/removeAttributeViewKey", { avID: database.id, keyID });
  }
  model.reply('{"todos": []}');
  await note.caretAfter("intro");
  await runner.pick("todo-extractor", "--whole --to 任务");
  await expect(runner.card.locator('[data-code="run.rows-left-out"]')).toHaveCount(1);
  await expect.poll(() => model.requests.length).toBe(1);
  expect(sent(model)).not.toContain("| 名称 |");
  await runner.closeCards();
});

test("embeds are read as their results, and one that holds itself ends", async ({ siyuan, model, runner }) => {
  const [first, second] = [await siyuan.createNote("## 决定\n\n超时改为 5 秒"), await siyuan.createNote("ring")];
  await siyuan.call("block/appendBlock", { parentID: first.id, dataType: "markdown", data: embedOf(second.id) });
  await siyuan.call("block/appendBlock", { parentID: second.id, dataType: "markdown", data: embedOf(first.id) });
  const note = await siyuan.openNote(
    `top\n\n- item\n\n  ${embedOf(first.id)}\n\n{{select * from blocks where content='none such' limit 5}}\n\n{{//!js_esc_newline_return []}}`,
  );
  await note.selectAll();
  await runner.pick("only-show");
  await runner.expectPhase("review");
  expect(runner.input()).toContain("  ## 决定\n  \n  超时改为 5 秒");
  expect(runner.input()).toContain("ring");
  await expect(listed(siyuan, false)).toHaveText([/shows nothing/, /no script is run/]);
  await runner.closeCards();

  const empty = await siyuan.openNote("{{select * from blocks where content='none such'}}");
  await empty.editor.locator('[data-type="NodeBlockQueryEmbed"]').click();
  model.reply("ok");
  await runner.pick("only-show", "--whole");
  await expect(runner.card.locator('[data-code="run.nothing-readable"]')).toContainText("shows nothing");
  expect(model.requests).toEqual([]);
  await runner.closeCards();
});

test("a rewrite reads none of it, and /do keeps what it read", async ({ siyuan, page, model, runner }) => {
  const other = await siyuan.createNote("elsewhere");
  const note = await siyuan.createNote(
    `one ![a](${addPhoto(siyuan)})\n\n${embedOf(other.id)}\n\n![b](${addPhoto(siyuan)})`,
  );
  const database = await Database.create(siyuan, note, "水果", { 名称: "block" });
  await addRows(database, ["梨"]);
  await note.open();
  const before = await note.tree();
  await note.selectAll();
  runner.edit((input) => input);
  await runner.pick("in-place");
  await expect(listed(siyuan, false).or(page.locator(".copilot-attached summary")).first()).toBeVisible();
  await expect(runner.card).not.toHaveAttribute("data-phase", "running");
  expect(sent(model)).not.toMatch(/🖼|elsewhere|梨/);
  await runner.closeCards();
  expect(await note.tree()).toEqual(before);

  const doWith = async (answer: string) => {
    model.reply(answer);
    await runner.pick("do", "整理成表格");
    await runner.expectPhase("review");
    await expect(runner.card.getByRole("button", { name: /^Replace/ })).toHaveCount(0);
    await page.keyboard.press("Enter");
    await expect.poll(() => note.saved()).toContain(answer);
    await runner.closeCards();
  };
  await clickPicture(note, 1);
  await doWith("from the photo");
  expect(sent(model)).toContain("🖼");
  await note.selectBlocks("from the photo");
  await page.keyboard.press("ArrowDown");
  await expect(note.editor.locator(".av.protyle-wysiwyg--select")).toHaveCount(1);
  await doWith("from the rows");
  expect(sent(model)).toContain("| 梨 |");
  const { Children } = await note.tree();
  expect(Children.filter(({ ID }) => before.Children.some((old) => old.ID === ID))).toEqual(before.Children);
});

test("references in the arguments bring their notes", async ({ siyuan, page, model, runner }) => {
  await siyuan.createNote("超时改为 5 秒", "支付评审");
  for (const title of ["周报 一", "周报 二"]) await siyuan.createNote(`${title}的内容`, title);
  await siyuan.call("sqlite/flushTransaction");
  const note = await siyuan.openNote("own text");
  await note.newLineAfter("own text");
  await page.keyboard.type("/only-show compare ((");
  await page.keyboard.type("支付评", { delay: 100 });
  await expect(page.locator(".protyle-hint:visible .b3-list-item--focus")).toContainText("支付评审");
  await page.keyboard.press("Enter");
  await expect(note.editor.locator('[data-type="block-ref"]')).toHaveText("支付评审");
  expect(model.requests).toEqual([]);
  await page.keyboard.press("Enter");
  await runner.expectPhase("review");
  expect(sent(model)).toMatch(/支付评审.*超时改为 5 秒.*own text/s);
  await expect(listed(siyuan, true)).toHaveText(/Note 支付评审/);

  await runner.card.locator("textarea").fill("and ((周报 二))");
  await page.keyboard.press("Enter");
  await expect.poll(() => model.requests.length).toBe(2);
  expect(sent(model)).toContain("周报 二的内容");
  await runner.closeCards();

  for (const [words, code] of [
    ["((周报))", "attachment.several-notes"],
    ["((没有这篇))", "attachment.no-such-note"],
  ]) {
    await note.select("own text");
    await runner.pick("only-show", words);
    await expect(runner.card.locator(`[data-code="${code}"]`)).toContainText(words);
    await runner.closeCards();
  }
  expect(model.requests).toHaveLength(2);
});

test("a remote model gets them only after one question", async ({ siyuan, page, model, runner }, info) => {
  // The browser takes this name for loopback, and the engine for another machine.
  const endpoints = [{ id: "far", baseURL: model.url.replace("127.0.0.1", "far.localhost"), models: [MODEL_NAME] }];
  const models = { endpoints, default: { endpoint: "far", model: MODEL_NAME } };
  siyuan.kernel.writeFile(`${STORAGE}/settings.json`, JSON.stringify({ version: 1, models }));
  await siyuan.setAppearance({ language: "zh-CN" });
  const picture = addPhoto(siyuan, "白板.png");
  await siyuan.call("asset/setImageOCRText", { path: picture, text: "图中的字" });
  const other = await siyuan.createNote("别处的秘密", "私人笔记");
  const note = await siyuan.openNote(`本篇的文字\n\n![](${picture})\n\n${embedOf(other.id)}\n\n[录音](assets/a.mp3)`);
  const start = async () => {
    await note.caretAfter("本篇的文字");
    await runner.pick("only-show", "--whole");
  };
  await start();
  await expect(runner.card).toContainText(/白板\.png、.*私人笔记.*far\.localhost/);
  await page.screenshot({ path: info.outputPath("question.png") });
  await runner.button("否").click();
  await runner.expectPhase("review");
  expect(sent(model)).not.toMatch(/🖼|图中的字|别处的秘密/);
  await expect(listed(siyuan, false)).toHaveText([/需要你的同意/, /需要你的同意/, /a\.mp3/]);
  await runner.card.locator("textarea").fill("短一点");
  await page.keyboard.press("Enter");
  await expect.poll(() => model.requests.length, "a follow-up does not ask again").toBe(2);
  await runner.closeCards();

  await start();
  await runner.card.getByRole("button", { name: /^是/ }).click();
  await runner.expectPhase("review");
  expect(sent(model)).toMatch(/🖼.*别处的秘密/s);
  await page.screenshot({ path: info.outputPath("read.png") });
  await runner.closeCards();
  await start();
  await runner.expectPhase("review");
  expect(picturesOf(model.requests[3])).toHaveLength(1);
  await runner.closeCards();
  await siyuan.clearStorage();
});
