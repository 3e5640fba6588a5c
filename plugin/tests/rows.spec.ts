// How rows are placed from the editor, and taken back by its own undo.
import { skillFile } from "../../web/tests/ui";
import { expect, type Note, runnerOf, type SiYuan, test } from "./harness";
import { Database } from "./harness/database";

const SKILL = `${skillFile(`params:
  to: {type: string}
  say: {type: string, default: ""}
save:
  rows:
    to: "{{ to }}"
    from: items
    columns:
      name: {type: title, name: Name}
      kind: {type: select, name: Kind}`)}
<!-- output -->
{"type": "json", "schema": {"items": {"type": "array", "items": {"type": "object", "properties": {"name": {"type": "string"}, "kind": {"type": "string"}}}}}}
<!-- endoutput -->

<!-- template -->
{% for line in say | split("+") %}{{ line }}

{% endfor %}
<!-- endtemplate -->
`;

const items = (...names: string[]) => JSON.stringify({ items: names.map((name) => ({ name, kind: "tool" })) });
const drawnRows = (note: Note) => note.editor.locator(".av__row[data-id]");

async function accept(siyuan: SiYuan, runner: ReturnType<typeof runnerOf>) {
  await runner.expectPhase("review");
  await siyuan.page.keyboard.press("Enter");
  await runner.expectPhase("inserted");
}

test("a new database takes the command's place, and is one step with it", async ({ siyuan, runner, model, page }) => {
  siyuan.writeSkill("to-rows.md", SKILL);
  const note = await siyuan.openNote("saw <img src=x> and axe\n\nend");
  await note.newLineAfter("axe");
  model.reply(items("saw <img src=x>", "axe"));
  await runner.typeCommand("to-rows", "--to Shed --say one");
  await accept(siyuan, runner);
  const database = await Database.in(siyuan, note);
  await expect(drawnRows(note)).toHaveText([/saw ＜img src=x>/, /axe/]);
  await expect(note.editor.locator(".av img")).toHaveCount(0);
  const placed = await note.saved();

  await test.step("another answer takes the text's place, and leaves the database", async () => {
    model.reply(items("saw <img src=x>", "axe", "and"));
    await runner.card.getByRole("button", { name: "Retry" }).click();
    await runner.expectPhase("review");
    await runner.card
      .getByRole("button", { name: /^(Save|Insert|Replace)/ })
      .last()
      .click();
    await expect(drawnRows(note)).toHaveCount(3);
    await note.expectMarkdown(placed);
    await runner.finished();
    await note.caretAfter("end");
    await runner.undo();
    await expect(drawnRows(note)).toHaveCount(2);
    await note.expectMarkdown(placed);
  });

  await note.caretAfter("end");
  await runner.undo();
  await expect.poll(() => note.drawn()).toMatch(/axe\n\n\/to-rows --to Shed --say one\n\nend$/);
  await runner.redo();
  await note.expectMarkdown(placed);
  await expect(drawnRows(note)).toHaveCount(2);
  expect(await database.rows("Name", "Kind")).toEqual(["saw ＜img src=x> | tool", "axe | tool"]);
  await expect(page.locator(".b3-dialog--open")).toHaveCount(0);
});

test("rows in another note are one step with the text, or alone", async ({ siyuan, runner, model, page }) => {
  siyuan.writeSkill("to-rows.md", SKILL);
  const database = await Database.create(siyuan, await siyuan.createNote("tools"), "Barn", {
    Name: "block",
    Kind: ["seed"],
  });
  const before = database.stored();
  const expectUndone = () => database.expectStored(before);
  const expectRows = (rows: string[]) => expect.poll(() => database.rows("Name", "Kind")).toEqual(rows);
  const note = await siyuan.openNote("rake and hoe\n\nend");

  await note.newLineAfter("hoe");
  model.reply(items("rake", "hoe"));
  await runner.typeCommand("to-rows", "--to Barn --say one+two+three");
  await accept(siyuan, runner);
  await runner.finished();
  for (let round = 0; round < 2; round++) {
    await note.expectMarkdown("rake and hoe\n\none\n\ntwo\n\nthree\n\nend");
    await expectRows(["rake | tool", "hoe | tool"]);
    await note.caretAfter("end");
    await runner.undo();
    await note.expectMarkdown("rake and hoe\n\n/to-rows --to Barn --say one+two+three\n\nend");
    await expectUndone();
    await note.caretAfter("end");
    if (round === 0) await runner.redo();
  }

  await test.step("many rows are taken back if the note cannot be saved", async () => {
    const names = Array.from({ length: 150 }, (_, index) => `peg ${index}`);
    await note.newLineAfter("end");
    model.reply(items(...names));
    await runner.typeCommand("to-rows", "--to Barn");
    await runner.expectPhase("review");
    // An editor that is loading is written to by the public route, where a failure shows at once.
    const setLoading = (state: string) =>
      note.editor.evaluate((element, state) => element.closest(".protyle").setAttribute("data-loading", state), state);
    await setLoading("true");
    await page.route("**/api/transactions", (route) =>
      route.request().postData()?.includes("copilotUndo") ? route.abort() : route.continue(),
    );
    await page.keyboard.press("Enter");
    await runner.expectPhase("refused");
    expect(database.stored()).toEqual(before);
    await setLoading("finished");
    await page.unroute("**/api/transactions");
    await runner.card.getByRole("button", { name: /^Save/ }).click();
    await runner.expectPhase("inserted");
    await runner.finished();
    await expectRows(names.map((name) => `${name} | tool`));
    await note.caretAfter("end");
    await runner.undo();
    await expect.poll(() => note.drawn()).toMatch(/end\n\n\/to-rows --to Barn$/);
    await expectUndone();
  });

  await test.step("a selection changes no block", async () => {
    const tree = await note.tree();
    await note.select("rake");
    model.reply(items("rake"));
    await runner.pick("to-rows", "--to Barn");
    await accept(siyuan, runner);
    await runner.finished();
    await expectRows(["rake | tool"]);
    await note.caretAfter("end");
    await runner.undo();
    await expectRows([]);
    await runner.redo();
    await expectRows(["rake | tool"]);
    expect(await note.tree()).toEqual(tree);
  });

  await test.step("a locked note can be read into a database", async () => {
    const locked = await siyuan.createNote("a spade");
    await siyuan.call("attr/setBlockAttrs", { id: locked.id, attrs: { "custom-sy-readonly": "true" } });
    await locked.open();
    await locked.select("spade");
    model.reply(items("spade"));
    await runner.pick("to-rows", "--to Barn");
    await runner.expectPhase("review");
    await runner.card.getByRole("button", { name: /^Save/ }).click();
    await expectRows(["rake | tool", "spade | tool"]);
  });
});

test("Ctrl+Z and Ctrl+Y of many rows keep their order, and lose no later edit", async ({
  siyuan,
  runner,
  model,
  page,
}) => {
  siyuan.writeSkill("to-rows.md", SKILL);
  const database = await Database.create(siyuan, await siyuan.createNote("stock"), "Loft", {
    Name: "block",
    Kind: ["seed"],
    Added: "date",
  });
  const added = database.stored().keyValues[2].key.id;
  await database.transact({ action: "setAttrViewColDateFillCreated", id: added, data: true });
  const before = database.stored();
  const names = Array.from({ length: 300 }, (_, index) => `peg ${index}`);
  const rows = names.map((name) => `${name} | tool`);
  const expectRows = (wanted: string[]) => expect.poll(() => database.rows("Name", "Kind")).toEqual(wanted);
  const expectUndone = () => database.expectStored(before);
  const messages = page.locator("#message .b3-snackbar");
  const note = await siyuan.openNote("pegs\n\nend");
  const press = async (...keys: ("undo" | "redo")[]) => {
    await note.caretAfter("end");
    for (const key of keys) {
      await runner[key]();
      await expect(note.editor).toContainText(key === "undo" ? /pegs\W*to-rows/ : /pegs\W*done/);
    }
  };
  const save = async () => {
    await note.newLineAfter("pegs");
    model.reply(items(...names));
    await runner.typeCommand("to-rows", "--to Loft --say done");
    await accept(siyuan, runner);
    await expectRows(rows);
  };

  for (const redoes of [true, false]) {
    await test.step(`the card's undo holds after Ctrl+${redoes ? "Y" : "Z"}`, async () => {
      await save();
      expect(await database.rows("Added")).not.toContain("");
      await press("undo");
      await expectUndone();
      if (redoes) {
        await press("redo");
        await expectRows(rows);
      }
      await runner.button("Undo this run").click();
      await expect(runner.card).toContainText("changes were undone");
      await expectUndone();
      await expect(note.editor).toContainText(/pegs\W*to-rows/);
      await runner.closeCards();
    });
  }

  await save();
  await runner.finished();
  await test.step("after a reload, and beside a second window, which does nothing", async () => {
    await siyuan.reload();
    await note.open();
    const other = await page.context().newPage();
    const calls: string[] = [];
    await other.goto(page.url());
    await other.locator('[id^="plugin_copilot"]').first().waitFor({ state: "attached" });
    other.on("request", (request) => request.url().endsWith("/av/getAttributeView") && calls.push(request.url()));
    await page.bringToFront();
    let appends = 0;
    page.context().on("response", (response) => response.url().includes("/av/appendAttributeView") && appends++);
    await press("undo", "redo", "undo");
    await expect.poll(() => appends).toBe(1);
    await expectUndone();
    await press("redo");
    await expectRows(rows);
    expect([appends, calls]).toEqual([2, []]);
    await other.close();
    await expect(messages).toHaveCount(0);
  });

  await database.choose("peg 7", "Kind", "seed");
  await press("undo");
  await expect(messages).toContainText(/Not undone: .*Loft.*changed since/);
  await expectRows(rows.with(7, "peg 7 | seed"));
});

test("on a phone, a row opens its sentence, and dates keep their day in every season", async ({ launch, model }) => {
  const siyuan = await launch({ mobile: true });
  const { page } = siyuan;
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setTimezoneOverride", { timezoneId: "America/New_York" });
  const runner = runnerOf(siyuan, model);
  const table = await siyuan.createNote("tasks");
  await Database.create(siyuan, table, "Jobs", { Task: "block", Source: "mAsset", Due: "date" });
  const meeting = await siyuan.openNote("Dig the well. Sow the beans by 2031-07-01. Prune the vine by 2031-01-15.");
  const todo = (action: string, deadline: string) => ({ action, owner: "", deadline, source: 1 });
  const todos = [todo("Sow the beans", "2031-07-01"), todo("Prune the vine", "2031-01-15"), todo("Dig the well", "")];
  model.reply(JSON.stringify({ todos }));
  await meeting.newLineAfter("2031-01-15.");
  await runner.typeCommand("todo-extractor", "--to Jobs");
  // Before standard time, a zone's offset has seconds.
  const old = runner.proposed("Dig the well");
  await old.getByRole("button", { name: "Due" }).tap();
  await old.getByLabel("Due", { exact: true }).fill("1850-03-04");
  await runner.card.getByRole("button", { name: /^Save/ }).tap();
  await runner.expectPhase("inserted");
  await runner.card.getByRole("button", { name: "Close" }).tap();

  await table.open();
  await expect(drawnRows(table).locator('[data-dtype="date"]')).toHaveText(["2031-07-01", "2031-01-15", "1850-03-04"]);
  expect(await siyuan.call("asset/getMissingAssets")).toEqual([]);
  // At its right end, since the table may scroll the link half under the pinned ticks.
  const link = drawnRows(table).first().locator(".av__celltext--url");
  await link.tap({ position: { x: (await link.evaluate((chip) => chip.getBoundingClientRect().width)) - 4, y: 8 } });
  await expect(meeting.block("Sow the beans")).toBeInViewport();
});
