import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, gate, test } from "./harness";

const NOTE = "one two\n\nlast";

test.beforeEach(({ siyuan }) => siyuan.writeSkill("shout.md", skillFile("name: Shout")));

test.afterEach(({ page }) => uiOf(page).closeCards());

test("the answer streams in while the user edits, and Esc stops it", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  model.reply({ text: ["**First** word ", "and more"], hold: gate().hold });
  const note = await siyuan.openNote(NOTE);
  await note.select("two");
  await ui.pick("shout");
  await expect(ui.card).toContainText("First word");
  await expect(page.locator("#status")).toContainText("Copilot: Running");

  await note.caretAfter("last");
  await page.keyboard.type(" typed");
  await page.keyboard.press("Escape");
  await ui.expectPhase("stopped");
  await expect.poll(() => model.requests[0].abandoned).toBe(true);
  await note.expectMarkdown(`${NOTE} typed`);
  await ui.button("Copy").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("**First** word");
});

test("a failure names its cause and keeps the command; Retry and Refine each replace what came before", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  model.reply({ status: 401, body: { error: { message: "bad key" } } }, "First try", "Shorter");
  const note = await siyuan.openNote(NOTE);
  await note.newLineAfter("last");
  await page.keyboard.type("/shout \n");
  await ui.expectPhase("failed");
  await expect(ui.card).toContainText("bad key");
  await note.expectMarkdown(`${NOTE}\n\n/shout`);

  await ui.button("Retry").click();
  await note.expectMarkdown(`${NOTE}\n\nFirst try`);
  await ui.button("Refine").click();
  await page.keyboard.type("make it shorter\n");
  await ui.expectPhase("review");
  expect(model.requests[2].body.messages.slice(-2)).toMatchObject([
    { role: "assistant", content: "First try" },
    { role: "user", content: expect.stringContaining("make it shorter") },
  ]);
  await page.keyboard.press("Enter");
  await note.expectMarkdown(`${NOTE}\n\nShorter`);
});

test("replace shows a diff and waits for Enter, which cannot wipe the selection early", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  const { hold, release } = gate();
  model.reply({ text: ["one ", "three"], hold });
  siyuan.writeSkill("mend.md", skillFile("name: Mend\ninsert: replace"));
  const note = await siyuan.openNote(NOTE);
  await note.select("one two");
  await ui.pick("mend");
  await expect(ui.card.locator(".copilot-answer")).toContainText("one");
  await page.keyboard.press("Enter");
  release();
  await expect(ui.card.locator("del")).toHaveText("two");
  await expect(ui.card.locator("ins")).toHaveText("three");
  await note.expectMarkdown(NOTE);
  await page.keyboard.press("Enter");
  await note.expectMarkdown("one three\n\nlast");
});

test("data shows as progress while it streams, never as JSON", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const { hold, release } = gate();
  model.reply({ text: ['{"todos":[{"action":"Ship it', '","owner":"","deadline":""}]}'], hold });
  const note = await siyuan.openNote("Ship it today.");
  await note.select("Ship it today.");
  await ui.pick("todo-extractor");
  await expect(ui.card.locator(".copilot-working")).toContainText(/characters received.*Ship it/);
  await expect(ui.card).not.toContainText("{");
  release();
  await expect.poll(() => note.saved()).toContain("**Ship it**");
});

test("a skill that only acts is done, and has not failed", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  siyuan.writeSkill("prune.md", skillFile("tools: [delete_block]"));
  const note = await siyuan.openNote(NOTE);
  model.reply({ toolCalls: [{ name: "delete_block", arguments: { id: await note.blockId("last") } }] }, "");
  await note.select("two");
  await ui.pick("prune");
  await ui.button("Allow once").click();
  await expect(ui.card.getByRole("status")).toHaveText("Done");
  await note.expectMarkdown("one two");
});
