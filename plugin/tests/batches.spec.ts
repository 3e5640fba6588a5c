import { readFileSync } from "node:fs";
import { showView } from "../../web/tests/monitor";
import { skillFile } from "../../web/tests/ui";
import { expect, gate, type Kernel, test } from "./harness";
import { SiYuan } from "./harness/siyuan";

const REFUSAL = { status: 400, body: { error: { message: "no good" } } };

function batchOf({ page }: SiYuan) {
  const dialog = page.locator(".copilot-modal--batch");
  const button = (name: string) => dialog.getByRole("button", { name });
  const open = () =>
    page.evaluate(() => {
      const plugin = window.siyuan.ws.app.plugins.find(({ name }) => name === "copilot");
      plugin.commands.find(({ langKey }) => langKey === "runBatch").callback();
    });
  const count = async (skill: string, folder: string, results = "At the end of each note") => {
    await open();
    await dialog.getByLabel("Skill", { exact: true }).selectOption(skill);
    await dialog.getByLabel("Results").selectOption({ label: results });
    await dialog.getByRole("textbox", { name: "Folder" }).fill(folder);
    await button("Count the notes").click();
    await expect(button("Start")).toBeEnabled();
  };
  return { dialog, button, open, count, tally: dialog.locator(".copilot-batch__tally") };
}

async function openView({ page }: SiYuan, name: "History" | "Health") {
  await page.getByLabel("Copilot: Skill Studio").click();
  return showView(page, name);
}

async function createNotes({ kernel }: SiYuan, folder: string, count: number) {
  const ids: string[] = [];
  for (let i = 1; i <= count; i++) ids.push(await kernel.createNote(`${folder}/${i}`, `text ${i}`));
  return ids;
}

const textsOf = (siyuan: SiYuan, ids: string[]) => Promise.all(ids.map((id) => siyuan.note(id).saved()));

test("a batch cut off by a reload is one entry in History and Health, repeats no write, and is undone whole", async ({
  launch,
  model,
}) => {
  const siyuan = await launch();
  const { button, count, open, tally } = batchOf(siyuan);
  siyuan.writeSkill(
    "log.md",
    skillFile('name: Log\ntools: [append_block]\nremember: {seen: "yes"}', "{{ selection }}"),
  );
  const ids = await createNotes(siyuan, "Meetings", 4);
  const log = await siyuan.createNote("Log");
  const midway = gate();
  let attempt = "first";
  model.reply(async ({ body }) => {
    const text = body.messages[0].content;
    const call = {
      name: "append_block",
      arguments: { parentID: log.id, dataType: "markdown", data: `${text}, ${attempt} try` },
    };
    if (body.messages.length === 1) return { toolCalls: [call] };
    if (text === "text 3") await midway.hold;
    return `about ${text}`;
  });
  await count("log", "/Meetings");
  await button("Start").click();
  await button("Allow for this run").click();
  await expect(tally).toHaveText("3 written · 1 to go");
  await expect.poll(() => model.requests.length).toBe(8);

  await siyuan.reload();
  let view = await openView(siyuan, "History");
  const rows = view.locator(".copilot-history__run");
  await expect(rows).toHaveAttribute("data-outcome", "stopped");
  await expect(view.locator(".copilot-writes li")).toHaveCount(7);

  attempt = "second";
  midway.release();
  await open();
  await button("Resume").click();
  await expect(tally).toHaveText("4 written");
  expect((await log.saved()).split("\n\n").sort()).toEqual(["Log", ...[1, 2, 3, 4].map((i) => `text ${i}, first try`)]);

  await siyuan.reload();
  view = await openView(siyuan, "Health");
  await expect(view.getByRole("row").nth(1).getByRole("cell").first()).toHaveText("1");
  view = await openView(siyuan, "History");
  await expect(rows).toHaveAttribute("data-outcome", "ok");
  await expect(rows).toContainText("Log · 4 notes");
  await expect(view.locator(".copilot-history__detail")).toContainText(/4 written.*\/Meetings\/3 written/s);
  await view.getByRole("button", { name: "Undo this run" }).click();
  await expect(view).toContainText("changes were undone");
  expect(await textsOf(siyuan, [log.id, ...ids])).toEqual(["Log", "text 1", "text 2", "text 3", "text 4"]);
  expect(await siyuan.call("attr/getBlockAttrs", { id: ids[0] })).not.toHaveProperty("custom-seen");
});

test("a write that a reload cuts off is not repeated if it was made, and is undone either way", async ({
  launch,
  model,
}) => {
  const siyuan = await launch();
  const { page } = siyuan;
  const { button, count, open, tally } = batchOf(siyuan);
  siyuan.writeSkill("log.md", skillFile("name: Log\ntools: [append_block]", "{{ selection }}"));
  const ids = await createNotes(siyuan, "Cut", 3);
  const log = await siyuan.createNote("Log");
  const call = { name: "append_block", arguments: { parentID: log.id, dataType: "markdown", data: "logged" } };
  model.reply(({ body, prompt }) =>
    prompt.includes("text 1") && body.messages.length === 1 ? { toolCalls: [call] } : `about ${prompt.slice(0, 6)}`,
  );
  // The tool's write and the second result reach the kernel, and the third does not. None is answered.
  let held = 0;
  await page.route("**/api/transactions", async (route) => {
    if (!route.request().postData().includes("text 3")) await route.fetch();
    held++;
  });
  await count("log", "/Cut");
  await button("Start").click();
  await button("Allow for this run").click();
  await expect.poll(() => held).toBe(3);
  await siyuan.reload(() => page.unrouteAll());

  await open();
  await button("Resume").click();
  await expect(tally).toHaveText("3 written");
  expect(await textsOf(siyuan, [log.id, ...ids])).toEqual([
    "Log\n\nlogged",
    ...[1, 2, 3].map((i) => `text ${i}\n\n**Log**\n\nabout text ${i}`),
  ]);
  await button("Undo this run").click();
  await expect(tally).toHaveText("The batch was undone.");
  expect(await textsOf(siyuan, [log.id, ...ids])).toEqual(["Log", "text 1", "text 2", "text 3"]);
});

test("a double click on Start leaves the dialog at work, and its end is told", async ({ launch, model }) => {
  const siyuan = await launch();
  const { dialog, button, count, open } = batchOf(siyuan);
  siyuan.writeSkill("brief.md", skillFile("name: Brief", "{{ selection }}"));
  await createNotes(siyuan, "Told", 2);
  const { hold, release } = gate();
  model.reply(({ prompt }) => hold.then(() => `about ${prompt}`));
  await count("brief", "/Told");
  await button("Start").dblclick({ delay: 60 });
  await expect.poll(() => model.requests.length).toBe(2);
  await expect(button("Stop")).toBeVisible();
  await button("Close").click();
  release();
  await expect(siyuan.page.locator("#message")).toContainText("Brief: Finished · 2 written");
  await open();
  await expect(dialog.getByRole("status")).toContainText("Finished");
});

test("of two windows that start or resume one batch, one runs it", async ({ launch, browser, model }) => {
  const one = await launch();
  one.writeSkill("brief.md", skillFile("name: Brief", "{{ selection }}"));
  const ids = await createNotes(one, "Twice", 5);
  const two = await SiYuan.open(browser, one.kernel);
  const windows = [batchOf(one), batchOf(two)];
  /** Presses a button in both, and gives the window that went on. */
  const race = async (name: string) => {
    await Promise.all(windows.map(({ button }) => button(name).click()));
    const refusals = () => Promise.all(windows.map(({ dialog }) => dialog.getByText("in another window").count()));
    await expect.poll(async () => (await refusals()).sort()).toEqual([0, 1]);
    return windows[(await refusals()).indexOf(0)];
  };
  const { hold, release } = gate();
  model.reply(({ prompt }) => hold.then(() => `about ${prompt}`));
  for (const { count } of windows) await count("brief", "/Twice");
  const first = await race("Start");
  await expect.poll(() => model.requests.length).toBe(3);
  await first.button("Stop").click();
  await expect(first.button("Resume")).toBeVisible();

  model.requests = [];
  const second = await race("Resume");
  release();
  await expect(second.tally).toHaveText("5 written");
  expect(model.requests).toHaveLength(5);
  expect(await textsOf(one, ids)).toEqual(ids.map((_, i) => `text ${i + 1}\n\n**Brief**\n\nabout text ${i + 1}`));
  await two.page.context().close();
});

test("a batch rewrites in place when told to, and its dialog undoes it although no text is kept", async ({
  launch,
  model,
}) => {
  const siyuan = await launch();
  const { dialog, button, count, tally } = batchOf(siyuan);
  siyuan.writeSkill("fix.md", skillFile("name: Fix\ninsert: replace", "{{ selection }}"));
  const ids = await createNotes(siyuan, "Drafts", 2);
  const view = await openView(siyuan, "History");
  await view.getByLabel("Keep the text of new runs").uncheck();
  model.reply(({ prompt }) => (prompt.includes("text 2") ? REFUSAL : "text 1, mended"));
  await count("fix", "/Drafts", "In place of each note's text");
  await expect(dialog.getByRole("status")).toContainText("rewritten in place");
  await button("Start").click();
  await expect(tally).toHaveText("1 written · 1 failed");
  expect(await textsOf(siyuan, ids)).toEqual(["text 1, mended", "text 2"]);
  await expect(view).toContainText("Only the figures");
  const history = { path: "/data/storage/petal/copilot/history" };
  expect((await siyuan.call("file/readDir", history)).map(({ name }) => name)).toEqual(["figures"]);

  await button("Undo this run").click();
  await expect(tally).toHaveText("The batch was undone.");
  expect(await textsOf(siyuan, ids)).toEqual(["text 1", "text 2"]);
  await expect(siyuan.page.getByText("a batch is unfinished")).toHaveCount(0);
  await siyuan.page.keyboard.press("Escape");
  await expect(dialog).toHaveCount(0);
});

test("the history and the unfinished batch of version 0.1.0 still work", async ({ launch, model }) => {
  // Its one run is moved to the present, since records expire.
  const fixture = readFileSync(new URL("workspace-0.1.0.json", import.meta.url), "utf8");
  const files: Record<string, string> = JSON.parse(fixture.replaceAll("1798564738702", `${Date.now()}`));
  const prepare = async (kernel: Kernel) => {
    for (const [path, text] of Object.entries(files)) kernel.writeFile(path, text);
    const notebook = "20261229171855-8cislhc";
    await kernel.call("notebook/closeNotebook", { notebook });
    await kernel.call("notebook/openNotebook", { notebook });
  };
  const siyuan = await launch({ prepare });
  const plan = siyuan.note("20261229171856-drrb3ek");
  await expect.poll(() => plan.saved()).toBe("保留\n\n新的说法\n\n追加的一段");

  const view = await openView(siyuan, "History");
  await expect(view.locator(".copilot-history__detail")).toContainText(/Tidy.*整理好了.*Tool update_block/s);
  await view.getByRole("button", { name: "Undo this run" }).click();
  await expect(view).toContainText("changes were undone");
  expect((await plan.saved()).replaceAll("\u200b", "")).toMatch(/^保留\n\n删去的一段\n\n旧的 ?\*\*说法\*\*$/);
  expect(await siyuan.call("attr/getBlockAttrs", { id: plan.id })).not.toHaveProperty("custom-state");

  // It had written the first and the third result, and saved neither. Its skill has `insert: replace`.
  const { button, tally } = batchOf(siyuan);
  model.reply(({ prompt }) => `about ${prompt}`);
  await siyuan.page.getByText("a batch is unfinished").click();
  await button("Resume").click();
  await expect(tally).toHaveText("4 written");
  expect(model.requests.map(({ prompt }) => prompt).sort()).toEqual(["text 2", "text 4"]);
  const ids: string[] = JSON.parse(files["data/storage/petal/copilot/batches/20261229171911-7b17bat.json"]).notes.map(
    ({ id }) => id,
  );
  expect(await textsOf(siyuan, ids)).toEqual(ids.map((_, i) => `text ${i + 1}\n\n**Brief**\n\nabout text ${i + 1}`));
});
