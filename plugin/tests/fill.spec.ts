import type { Locator } from "@playwright/test";
import type { Exchange } from "../../web/tests/model";
import { expect, gate, type SiYuan, test } from "./harness";
import { Database, newID } from "./harness/database";

test.afterEach(({ runner }) => runner.closeCards());

type Row = { title?: string; bound?: string; [column: string]: string | undefined };

/** A note with a database between "Before" and "After". Cells can be given for its text columns. */
async function openDatabase(siyuan: SiYuan, name: string, columns: Record<string, string | string[]>, rows: Row[]) {
  const note = await siyuan.createNote("Before");
  const database = await Database.create(siyuan, note, name, { Title: "block", ...columns });
  const { id: avID, block: blockID } = database;
  await siyuan.call("block/appendBlock", { parentID: note.id, dataType: "markdown", data: "After" });
  const keys = Object.fromEntries(database.stored().keyValues.map(({ key }) => [key.name, key.id]));
  const ids = rows.map(newID);
  const srcs = rows.map(({ title = "", bound }, i) => ({
    id: bound ?? ids[i],
    itemID: ids[i],
    isDetached: !bound,
    content: title,
  }));
  await siyuan.call("av/addAttributeViewBlocks", { avID, blockID, srcs, ignoreDefaultFill: true });
  const values = rows.flatMap(({ title, bound, ...cells }, i) =>
    Object.entries(cells).map(([column, content]) => ({
      keyID: keys[column],
      itemID: ids[i],
      value: { text: { content } },
    })),
  );
  if (values.length > 0) await siyuan.call("av/batchSetAttributeViewBlockAttrs", { avID, values });
  await note.open();
  const drawn = note.editor.locator(`[data-node-id="${blockID}"]`);
  const row = (i: number) => drawn.locator(`.av__row[data-id="${ids[i]}"]`);
  await expect(row(0)).toBeVisible();
  return {
    database,
    note,
    keys,
    drawn,
    row,
    cell: (i: number, column: string) => row(i).locator(`[data-col-id="${keys[column]}"]`),
    expectTexts: (column: string, texts: string[]) => expect.poll(() => database.rows(column)).toEqual(texts),
  };
}

const save = ({ card }: { card: Locator }) => card.getByRole("button", { name: /^Save/ }).click();
const answer = (value: unknown) => JSON.stringify({ value });
const question = ({ body }: Exchange): string => body.messages.at(-1).content;
const titleOf = (request: Exchange) => /^[^:]+: (.*)/.exec(question(request))?.[1];
const titled = (count: number) => Array.from({ length: count }, (_, i) => ({ title: `Row ${i}` }));

test("a typed /fill reads cells and bound notes, keeps what is there, and is one undo", async ({
  siyuan,
  model,
  runner,
  page,
}) => {
  const paper = await siyuan.createNote("连接池太小导致支付超时。", "支付复盘");
  const other = await siyuan.createNote("## 缓存\n\n缓存改为一小时过期。\n\n## 别的\n\n无关的内容");
  const heading = (await siyuan.call("block/getChildBlocks", { id: other.id }))[0].id;
  const db = await openDatabase(siyuan, "文献", { 作者: "text", 摘要: "text" }, [
    { bound: paper.id, 作者: "张三" },
    { bound: heading },
    { title: "已有", 摘要: "我写的" },
    {},
  ]);
  model.reply((request) => answer(`概括${titleOf(request)}`));
  await db.note.newLineAfter("After");
  await runner.typeCommand("fill", "--column 摘要 一句话概括");
  await runner.expectPhase("review");
  const asked = model.requests.map(question).sort();
  expect(asked).toHaveLength(2);
  expect(asked[0]).toMatch(/作者: 张三\n\n连接池太小导致支付超时。.*摘要.*一句话概括/s);
  expect(asked[1]).toContain("缓存改为一小时过期");
  expect(asked.join()).not.toMatch(/无关的内容|--column/);
  await db.expectTexts("摘要", ["", "", "我写的", ""]);
  await save(runner);
  await db.expectTexts("摘要", ["概括支付复盘", "概括缓存", "我写的", ""]);
  await expect(db.cell(0, "摘要")).toHaveText("概括支付复盘");
  await expect(db.note.editor).not.toContainText("/fill");
  await runner.undo();
  await db.expectTexts("摘要", ["", "", "我写的", ""]);
  await runner.closeCards();

  // A click on a cell opens its editor, and the hotkey is pressed there.
  await db.cell(0, "摘要").click();
  await expect(page.locator(".av__mask textarea")).toBeFocused();
  await runner.pick("fill", "--overwrite");
  await runner.expectPhase("review");
  await save(runner);
  await db.expectTexts("摘要", ["概括支付复盘", "概括缓存", "概括已有", ""]);
  await expect(db.cell(2, "摘要")).toHaveText("概括已有");
  await runner.undo();
  await db.expectTexts("摘要", ["", "", "我写的", ""]);
});

test("from a selected cell and the menus, values get the column's type and options", async ({
  siyuan,
  model,
  runner,
  page,
}) => {
  const db = await openDatabase(
    siyuan,
    "Typed",
    { Kind: ["Bug", "Idea"], Price: "number", Due: "date", Paid: "checkbox" },
    [{ title: "Known" }, { title: "Fits" }, { title: "Misfit" }],
  );
  await db.database.choose("Known", "Kind", "Idea");
  await expect(db.cell(0, "Kind")).toHaveText("Idea");
  const saveAndClose = async () => {
    await runner.expectPhase("review");
    await save(runner);
    await runner.finished();
  };
  model.reply((request) => answer(request.prompt.includes("Misfit") ? "Feature" : "bug"));
  await db.cell(1, "Kind").click();
  await expect(page.locator(".av__panel .b3-menu")).toBeVisible();
  await runner.pick("fill");
  await expect(runner.card).toContainText("“Feature” is not an option");
  await saveAndClose();
  await db.expectTexts("Kind", ["Idea", "Bug", ""]);
  await expect(db.cell(1, "Kind")).toHaveText("Bug"); // A row that is ticked during the redraw loses its tick.
  expect(model.requests).toHaveLength(3);

  model.reply(answer(12.5));
  await db.row(1).locator(".av__firstcol").click();
  await db.row(2).locator(".av__firstcol").click();
  await db.cell(2, "Price").click({ button: "right" });
  await page.locator('.b3-menu__item[data-id="plugin"]').hover();
  await page.getByText("Fill with Copilot…").click();
  await runner.button("Price").click();
  await saveAndClose();
  await expect(db.drawn.locator(`.av__row[data-id] [data-col-id="${db.keys.Price}"]`)).toHaveText(["", "12.5", "12.5"]);

  model.reply(answer("2026-12-07"));
  await db.note.close();
  await db.note.open();
  await db.drawn.locator(".av__title").hover();
  await page.locator(`.protyle-gutters [data-node-id="${db.database.block}"]`).click();
  await page.locator('.b3-menu__item[data-id="plugin"]').hover();
  await page.getByText("Fill with Copilot…").click();
  await runner.button("Due").click();
  await saveAndClose();
  await expect(db.cell(0, "Due")).toHaveText("2026-12-07");

  model.reply((request) => answer(titleOf(request) === "Fits"));
  await db.note.caretAfter("After");
  await runner.pick("fill", "--column paid");
  await saveAndClose();
  await db.expectTexts("Paid", ["false", "true", "false"]);
});

test("Stop keeps the finished rows, and a cell that is typed in meanwhile stays", async ({
  siyuan,
  model,
  runner,
  page,
}) => {
  const db = await openDatabase(siyuan, "Slow", { Gist: "text" }, titled(5));
  const { hold, release } = gate();
  const reply = (request: Exchange) => ({
    text: answer("made"),
    hold: /[01]/.test(titleOf(request) ?? "") ? undefined : hold,
  });
  model.reply(reply);
  await db.note.caretAfter("After");
  await runner.pick("fill", "--column Gist");
  await expect(runner.card.getByRole("progressbar")).toHaveJSProperty("position", 2 / 5);
  await runner.card.getByRole("button", { name: /^Stop/ }).click();
  await save(runner);
  await db.expectTexts("Gist", ["made", "made", "", "", ""]);
  await runner.closeCards();

  model.reply(reply);
  await db.note.caretAfter("Before");
  await runner.pick("fill", "--column Gist");
  await expect.poll(() => model.requests.length).toBe(2);
  await db.cell(3, "Gist").dispatchEvent("click");
  await page.locator(".av__mask textarea").fill("mine");
  await page.keyboard.press("Enter");
  await db.expectTexts("Gist", ["made", "made", "", "mine", ""]);
  release();
  await runner.expectPhase("review");
  await save(runner);
  await db.expectTexts("Gist", ["made", "made", "made", "mine", "made"]);
});

test("a view's filter and pages decide the rows, and what cannot be written costs no call", async ({
  siyuan,
  model,
  runner,
}) => {
  const rows = titled(60).map((row, i) => ({ ...row, Keep: i < 55 ? "yes" : "no" }));
  const db = await openDatabase(siyuan, "Long", { Keep: "text", Gist: "text", Made: "created" }, rows);
  const refused = async (args: string, reason: string) => {
    await db.note.caretAfter("After");
    await runner.pick("fill", args);
    await expect(runner.card).toContainText(reason);
    await runner.closeCards();
  };
  await refused("--column Gits", "Did you mean Gist?");
  await refused("--column Made", "“Made” cannot be written");
  await refused("--column Gist --database Lnog", "Did you mean Long?");
  const filter = { column: db.keys.Keep, operator: "=", value: { type: "text", text: { content: "yes" } } };
  await db.database.transact({ action: "setAttrViewFilters", blockID: db.database.block, data: [filter] });

  const elsewhere = await siyuan.openNote("Elsewhere");
  const lock = (locked: boolean) =>
    siyuan.call("attr/setBlockAttrs", { id: db.note.id, attrs: { "custom-sy-readonly": `${locked}` } });
  await lock(true);
  await elsewhere.caretAfter("Elsewhere");
  await runner.pick("fill", "--column Gist --database Long");
  await expect(runner.card).toContainText("is read-only");
  expect(model.requests).toHaveLength(0);

  await lock(false);
  model.reply(answer("made"));
  await runner.button("Retry").click();
  await expect(runner.card).toContainText("each of 55 rows");
  await runner.button("Yes, go on").click();
  await expect(runner.card).toContainText("Rows that the view hides are left out: 5");
  await runner.expectPhase("review");
  await save(runner);
  await db.expectTexts("Gist", Array(55).fill("made"));
  expect(model.requests).toHaveLength(55);
});
