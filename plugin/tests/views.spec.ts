// Runs that start somewhere other than a paragraph of a note that is open once and in full.
import { expect, test } from "./harness";

test("a note that is open twice shows the answer once in each", async ({ siyuan, page, runner }) => {
  const note = await siyuan.openNote("one\n\nlast");
  await page.locator('.layout__center .item--focus[data-type="tab-header"]').click({ button: "right" });
  await page.locator('#commonMenu [data-id="split"]').hover();
  await page.locator('#commonMenu [data-id="splitLR"]').click();
  await expect(note.editor.locator(".p")).toHaveCount(4);
  await note.editor.last().getByText("one").click();
  await runner.run("at-cursor", "answer");
  await expect(note.editor.locator(".p")).toHaveText([/one/, /answer/, /last/, /one/, /answer/, /last/]);
  await runner.undo();
  await expect(note.editor.locator(".p")).toHaveText([/one/, /last/, /one/, /last/]);
  expect(await note.saved()).toBe("one\n\nlast");
});

test("in a block that is zoomed in on, the answer is drawn and saved", async ({ siyuan, page, runner }) => {
  const note = await siyuan.openNote("before\n\nzoomed\n\nlast");
  await note.caretAfter("zoomed");
  await page.keyboard.press("Alt+ArrowRight");
  const editor = page.locator(".protyle-wysiwyg:visible");
  await expect(editor.locator(".p")).toHaveText([/zoomed/]);
  await editor.getByText("zoomed").click();
  await runner.run("at-cursor", "answer");
  await expect(editor.locator(".p")).toHaveText([/zoomed/, /answer/]);
  expect(await note.saved()).toBe("before\n\nzoomed\n\nanswer\n\nlast");
});

test("from a folded heading, the answer is in sight below its section", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote("## Folded\n\nhidden\n\n## Next");
  await siyuan.call("block/foldBlock", { id: await note.blockId("Folded") });
  await expect(note.block("hidden")).toHaveCount(0);
  await note.caretAfter("Folded");
  await runner.run("at-cursor", "answer");
  await expect(note.block("answer")).toBeVisible();
  expect(await note.saved()).toBe("## Folded\n\nhidden\n\nanswer\n\n## Next");
  await runner.undo();
  await expect.poll(() => note.saved()).toBe("## Folded\n\nhidden\n\n## Next");
});

test("from a cell, code, a column or the title, the answer goes below", async ({ siyuan, page, runner }) => {
  const note = await siyuan.openNote("| cell |\n| - |\n\n```\ncode\n```\n\n{{{col\nleft\n\nright\n\n}}}\n\nlast");
  for (const text of ["cell", "code", "left"]) {
    await note.caretAfter(text);
    await runner.run("at-cursor", `below ${text}`);
  }
  await page.locator(".protyle-title__input:visible").click();
  await runner.run("no-input", "at the end");
  const blocks = [/cell/, /below cell/, /code/, /below code/, /left.*right/, /below left/, /last/, /at the end/];
  await expect(note.editor.locator("> [data-node-id]")).toHaveText(blocks);
  expect(await note.saved()).toBe(await note.drawn());
});

test("with no note open, a skill says what it lacks, or keeps its answer for copying", async ({ model, runner }) => {
  await runner.pick("at-cursor");
  await runner.expectPhase("failed");
  await expect(runner.card).toContainText(/select/i);
  expect(model.requests).toEqual([]);
  await runner.closeCards();

  (await runner.start("no-input", "answer"))();
  expect(await runner.expectRefusal("No note was open")).toBe("answer");
});
