// Meetings become rows, with the bundled /todo-extractor.
import { showView } from "../../web/tests/monitor";
import { type Todo, todos } from "../../web/tests/todos";
import { expect, type Note, runnerOf, type SiYuan, test } from "./harness";
import { Database } from "./harness/database";
import { openStudio } from "./harness/studio";

const END = "散会。";
const COLUMNS = ["任务", "负责人", "截止日期", "状态"];
const FIRST = "方圆负责粉刷围墙，周四前完成。\n\n江海明天更换门锁，很紧急。\n\n陆平负责重画地图，12月18日前。";
const FIRST_TODOS: Todo[] = [
  ["粉刷围墙", "围墙", { owner: "方圆", deadline: "周四前" }],
  ["更换门锁", "门锁", { owner: "江海", deadline: "明天", urgency: "紧急" }],
  ["重画地图", "地图", { owner: "陆平", deadline: "12月18日前" }],
];
const FIRST_ROWS = [
  "粉刷围墙 | 方圆 | 2026-12-10 | 待办",
  "更换门锁 | 江海 | 2026-12-08 | 待办",
  "重画地图 | 陆平 | 2026-12-18 | 待办",
];

type Runner = ReturnType<typeof runnerOf>;

const meeting = (siyuan: SiYuan, title: string, text: string) => siyuan.openNote(`${text}\n\n${END}`, title);

async function extract(runner: Runner, note: Note, database: string) {
  await note.newLineAfter(END);
  await runner.typeCommand("todo-extractor", `--to ${database}`);
}

/** A meeting whose three todos have become a database at its end. */
async function firstMeeting({ siyuan, runner, model }, name: string) {
  const note = await meeting(siyuan, `${name}例会 2026-12-07`, FIRST);
  model.reply(todos(...FIRST_TODOS));
  await extract(runner, note, name);
  await expect(runner.counts).toHaveText(["3 new"]);
  await expect(runner.card).toContainText("will be created");
  await siyuan.page.keyboard.press("Enter");
  await expect(runner.card).toContainText(`3 rows added in ${name}`);
  await runner.finished();
  const database = await Database.in(siyuan, note);
  expect(await database.rows(...COLUMNS)).toEqual(FIRST_ROWS);
  return { note, database };
}

test("three weekly meetings give one right table", async ({ siyuan, runner, model, page }) => {
  test.slow();
  const { note: first, database } = await firstMeeting({ siyuan, runner, model }, "团队任务");
  const expectRows = (rows: string[]) => expect.poll(() => database.rows(...COLUMNS)).toEqual(rows);
  await expect(first.editor.locator(".av__row[data-id]")).toHaveCount(3);

  await test.step("a second run in other words adds nothing, and its command goes", async () => {
    const before = database.stored();
    const wordings = ["把围墙刷好", "换一把新锁", "地图重新绘制"];
    model.reply(todos(...FIRST_TODOS.map(([, words, fields], index): Todo => [wordings[index], words, fields])));
    await extract(runner, first, "团队任务");
    await expect(runner.counts).toHaveText(["3 unchanged"]);
    await expect(runner.card).toContainText("Nothing changes in the database.");
    await page.keyboard.press("Escape");
    await expect(runner.cards).toHaveCount(0);
    await expect.poll(() => first.saved()).not.toContain("/todo-extractor");
    expect(database.stored()).toEqual(before);
  });

  const second = await meeting(
    siyuan,
    "例会 2026-12-14",
    "粉刷围墙因为下雨推迟到12月17日。\n\n门锁已经更换完成。\n\n安然负责订购碎石，12月22日前。",
  );
  const secondRows = [
    "粉刷围墙 | 方圆 | 2026-12-17 | 待办",
    "更换门锁 | 江海 | 2026-12-08 | 已完成",
    FIRST_ROWS[2],
    "订购碎石 | 安然 | 2026-12-22 | 待办",
  ];

  await test.step("a moved deadline and a finished task change their rows, and each undo restores the table", async () => {
    const before = database.stored();
    const expectUndone = () => database.expectStored(before);
    const save = async () => {
      await expect(runner.counts).toHaveText(["1 new", "2 changed"]);
      await expect(runner.proposed("粉刷围墙").locator('[data-kind="date"] :is(del, ins)')).toHaveText([
        "2026-12-10",
        "2026-12-17",
      ]);
      await page.keyboard.press("Enter");
      await expect(runner.card).toContainText("1 row added, 2 changed in 团队任务");
      await expectRows(secondRows);
    };
    model.reply(
      todos(
        ["粉刷围墙", "围墙", { deadline: "12月17日" }],
        ["更换门锁", "门锁", { status: "done" }],
        ["订购碎石", "碎石", { owner: "安然", deadline: "12月22日前" }],
      ),
    );
    await extract(runner, second, "团队任务");
    await save();
    await runner.button("Undo this run").click();
    await expect(runner.card).toContainText("changes were undone");
    await expectUndone();

    await runner.button("Retry").click();
    await runner.button("Add as a new row instead").click();
    await expect(runner.counts).toHaveText(["2 new", "1 changed"]);
    await runner.button("Update “粉刷围墙” instead").click();
    await save();
    await runner.closeCards();
    await second.caretAfter(END);
    await runner.undo();
    await expectUndone();

    await extract(runner, second, "团队任务");
    await save();
    await runner.finished();
  });

  await test.step("a status that the user set is kept, and the proposed one is only offered", async () => {
    await database.choose("重画地图", "状态", "搁置");
    const third = await meeting(
      siyuan,
      "例会 2026-12-21",
      "围墙已经粉刷完成。\n\n陆平说地图已经重画完成。\n\n安然继续订购碎石。",
    );
    model.reply(
      todos(
        ["围墙粉刷", "围墙", { status: "done" }],
        ["重画地图", "地图", { status: "done" }],
        ["订购碎石", "碎石", { owner: "安然" }],
      ),
    );
    await extract(runner, third, "团队任务");
    await expect(runner.counts).toHaveText(["1 changed", "2 unchanged"]);
    await expect(runner.proposed("重画地图").getByRole("checkbox", { name: "Use “已完成”" })).not.toBeChecked();
    await runner.button("Save").click();
    await expectRows([
      "粉刷围墙 | 方圆 | 2026-12-17 | 已完成",
      secondRows[1],
      "重画地图 | 陆平 | 2026-12-18 | 搁置",
      secondRows[3],
    ]);
  });

  await test.step("the card opens the database, and a row opens its sentence", async () => {
    await runner.card.getByRole("link", { name: "团队任务" }).click();
    await runner.closeCards();
    const link = first.editor.locator(".av__row", { hasText: "订购碎石" }).locator("[data-url]");
    const address = await link.getAttribute("data-url");
    await link.click();
    await expect(second.block("安然负责订购碎石")).toBeInViewport();
    expect(address).toBe(`siyuan://blocks/${await second.blockId("安然负责订购碎石")}`);
  });

  await test.step("History shows the rows", async () => {
    await openStudio(page);
    const view = await showView(page, "History");
    await expect(view.locator('.copilot-rows [data-fate="changed"] ins').first()).toHaveText("已完成");
    expect(await view.locator(".copilot-rows").textContent(), "no model saw the user's value").not.toContain("搁置");
  });
});

test("rows are unticked and corrected, by keyboard too, and neither Retry nor a locked note loses that", async ({
  siyuan,
  runner,
  model,
  page,
}) => {
  const note = await meeting(siyuan, "修正例会 2026-12-07", FIRST);
  model.reply(todos(...FIRST_TODOS));
  await extract(runner, note, "修正");
  await expect(runner.counts).toHaveText(["3 new"]);
  await runner.card.getByRole("checkbox", { name: "All" }).uncheck();
  await expect(runner.card).toContainText("No row is ticked");
  await runner.card.getByRole("checkbox", { name: "All" }).check();

  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("ArrowDown", "ArrowDown", "Space", "ArrowUp", "ArrowRight");
  await page.keyboard.type("dropped");
  await press("Escape", "ArrowRight", "Space");
  await page.keyboard.insertText("<b>高远</b>");
  await runner.card.locator("td textarea").dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await expect(runner.card.locator("td textarea")).toBeFocused();
  await press("Enter");
  await expect(runner.counts).toHaveText(["2 new", "1 left out"]);
  const map = runner.proposed("重画地图");
  await map.getByRole("combobox", { name: "状态" }).selectOption("已完成");
  await map.getByRole("button", { name: "截止日期" }).click();
  await map.getByLabel("截止日期", { exact: true }).fill("2026-12-31");

  model.reply(todos(FIRST_TODOS[0], ["换一把门锁", "门锁", { owner: "江海" }], FIRST_TODOS[2]));
  await runner.button("Retry").click();
  await expect(runner.proposed("换一把门锁").getByRole("checkbox")).not.toBeChecked();

  const lock = (locked: boolean) =>
    siyuan.call("attr/setBlockAttrs", { id: note.id, attrs: { "custom-sy-readonly": `${locked}` } });
  await lock(true);
  await expect(note.editor).toHaveAttribute("data-readonly", "true");
  await runner.button("Save").click();
  await runner.expectPhase("refused");
  await expect(runner.card).toContainText(/read-only|locked/);
  expect(await note.file()).not.toContain("AttributeView");
  await lock(false);
  await expect(note.editor).toHaveAttribute("data-readonly", "false");
  await map.getByRole("checkbox").press("Enter");
  await runner.finished();
  const database = await Database.in(siyuan, note);
  expect(await database.rows(...COLUMNS)).toEqual([
    "粉刷围墙 | ＜b>高远＜/b> | 2026-12-10 | 待办",
    "重画地图 | 陆平 | 2026-12-31 | 已完成",
  ]);
});

test("a table of the user's own keeps its columns and options, which are asked about once", async ({
  siyuan,
  runner,
  model,
  page,
}) => {
  const columns = { 事项: "block", 谁来做: "text", 备注: "text", 截止: "date", 状态: ["排队", "施工", "验收"] };
  const database = await Database.create(siyuan, await siyuan.createNote("工程", "工程"), "工程表", columns);
  const question = runner.card.locator(".copilot-question");
  const note = await meeting(siyuan, "工程例会 2026-12-07", FIRST);
  model.reply(todos(...FIRST_TODOS));
  await extract(runner, note, "工程表");
  await expect(question).toContainText("“负责人”应写入“工程表”的哪一列？");
  await page.keyboard.press("ArrowDown");
  await expect(runner.button("谁来做")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(question).toContainText("哪个选项表示“待办”");
  await runner.button("排队").click();
  await expect(runner.card.locator("th", { hasText: "new column" })).toHaveText(/^来源/);
  await runner.button("Save").click();
  await runner.finished();
  expect(await database.columns()).toEqual([...Object.keys(columns), "来源"]);
  expect(await database.rows("事项", "谁来做", "截止", "状态")).toEqual(
    FIRST_ROWS.map((row) => row.replace("待办", "排队")),
  );

  const next = await meeting(siyuan, "工程例会 2026-12-14", "安然负责订购碎石。");
  model.reply(todos(["订购碎石", "碎石", { owner: "安然" }]));
  await extract(runner, next, "工程表");
  await expect(runner.proposed("订购碎石").locator('[data-column="谁来做"]')).toHaveText("安然");
  await note.open();
  await runner.card.getByRole("link", { name: "安然负责订购碎石" }).click();
  await expect(next.editor).toBeVisible();
  model.reply(todos(["订购碎石", "碎石"]));
  await runner.button("Refine").click();
  await page.keyboard.type("no owner\n");
  await expect(runner.proposed("订购碎石").locator('[data-column="谁来做"]')).toHaveText("");
  await runner.button("Match columns again").click();
  await expect(question).toContainText("“负责人”");
  await runner.closeCards();
});

test("a deleted column, a locked database and a misspelt name are told, and nothing is written", async ({
  siyuan,
  runner,
  model,
}) => {
  const { note: home, database } = await firstMeeting({ siyuan, runner, model }, "园区任务清单");
  const note = await meeting(siyuan, "园区例会 2026-12-14", "安然负责订购碎石，12月22日前。\n\n门锁已经更换完成。");
  model.reply(
    todos(["更换门锁", "门锁", { status: "done" }], ["订购碎石", "碎石", { owner: "安然", deadline: "12月22日前" }]),
  );
  const lock = (locked: boolean) =>
    siyuan.call("attr/setBlockAttrs", { id: home.id, attrs: { "custom-sy-readonly": `${locked}` } });
  const expectRefused = async (message: string | RegExp) => {
    const before = [database.stored(), await note.drawn()];
    await runner.button("Save").click();
    await expect(runner.card.locator(".copilot-diagnostic--error")).toContainText(message);
    await expect(runner.counts).toHaveText(["1 new", "1 changed"]);
    expect([database.stored(), await note.drawn()]).toEqual(before);
  };

  await extract(runner, note, "园区任务清单");
  await runner.expectPhase("review");
  await lock(true);
  await expectRefused(/read-only|locked/);
  await lock(false);
  await database.removeColumn("截止日期");
  await expectRefused("The column “截止日期” of “园区任务清单” has been deleted");
  await runner.closeCards();

  const before = database.stored();
  await extract(runner, note, "园区任务青单");
  await expect(runner.card).toContainText(/园区任务青单.*园区任务清单/s);
  await runner.closeCards();
  expect(await note.file()).not.toContain("AttributeView");
  expect(database.stored()).toEqual(before);
});

test("on a phone, rows are unticked and saved by touch", async ({ launch, model }) => {
  const siyuan = await launch({ mobile: true });
  const runner = runnerOf(siyuan, model);
  const note = await meeting(siyuan, "例会 2026-12-07", FIRST);
  model.reply(todos(...FIRST_TODOS));
  await extract(runner, note, "手机");
  await runner.proposed("更换门锁").getByRole("checkbox").tap();
  await expect(runner.card).toBeInViewport({ ratio: 1 });
  await runner.button("Save").tap();
  await runner.expectPhase("inserted");
  expect(await (await Database.in(siyuan, note)).rows("任务")).toEqual(["粉刷围墙", "重画地图"]);
});
