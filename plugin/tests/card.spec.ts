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

test("Esc stops a run only in its own note", async ({ siyuan, runner, page }) => {
  const note = await siyuan.openNote(NOTE);
  await note.caretAfter("two");
  await runner.start("at-cursor", "answer");
  const other = await siyuan.openNote("other");
  await other.block("other").click();
  await page.keyboard.press("Escape");
  // A run that is told to stop has a second to wind up.
  await page.waitForTimeout(1200);
  await runner.expectPhase("running");

  await note.open();
  await note.caretAfter("last");
  await page.keyboard.press("Escape");
  await runner.expectPhase("stopped");
  await expect(runner.card.locator(".copilot-diagnostic")).toHaveCount(0);
});

test("the card gets out of the way of the line that is typed in", async ({ siyuan, runner, page }) => {
  const lines = Array.from({ length: 60 }, (_, index) => `line ${index}.`);
  const note = await siyuan.openNote(lines.join("\n\n"));
  await note.caretAfter("line 0.");
  await runner.start("at-cursor", "answer");
  const covers = async (text: string) => {
    const [card, line] = [await runner.card.boundingBox(), await note.block(text).boundingBox()];
    return card.y < line.y + line.height - 8 && line.y + 8 < card.y + card.height;
  };
  // First the line under the card, and then the one under its place in the corner.
  for (const _ of ["by the spot", "in the corner"]) {
    const { y, height } = await runner.card.boundingBox();
    const under = await note.editor.evaluate(
      (editor, middle) =>
        [...editor.children].find((block) => block.getBoundingClientRect().bottom > middle).textContent,
      y + height / 2,
    );
    const line = under.replaceAll("\u200b", "").trim();
    expect(await covers(line)).toBe(true);
    await note.caretAfter(line);
    await page.keyboard.type(" more");
    await expect.poll(() => covers(line)).toBe(false);
  }
});
