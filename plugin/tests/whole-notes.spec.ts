// Notes that are longer than the editor loads, and than a model is sent at once.
import { skillFile } from "../../web/tests/ui";
import { expect, gate, test } from "./harness";
import { fixTypo } from "./harness/typo";

const LINES = Array.from({ length: 400 }, (_, i) =>
  i % 40 === 0 ? `## Chapter ${i}` : `Sentence ${i} tells the reader about one more small thing that happened.`,
);
const NOTE = LINES.join("\n\n");

const translate = (text: string) =>
  text.replace(/Chapter (\d+)/g, "第 $1 章").replace(/Sentence (\d+) tells[^.]*\./g, "第 $1 句讲述了又一件小事。");
/** What the bundled skill gives the model, before its instruction. */
const textOf = (prompt: string) => /(## Chapter|Sentence) \d+.*(?=\n\n)/s.exec(prompt)?.[0] ?? "";

test("/translate --in-place on select-all keeps every ID, shows its progress, and is one undo", async ({
  siyuan,
  runner,
  model,
}) => {
  test.slow();
  const note = await siyuan.openNote(NOTE);
  await expect(note.block("Sentence 399")).toHaveCount(0);
  const [before, translated] = [await note.tree(), await note.tree(translate)];
  const { hold, release } = gate();
  model.reply(({ prompt }) => ({ text: translate(textOf(prompt)), hold: prompt.includes("399") ? hold : undefined }));
  await note.selectAll();
  await runner.pick("translate", "--in-place");
  await expect(runner.card.getByRole("progressbar")).toHaveAttribute("value", /^[1-9]/);
  await expect(runner.card.locator("header")).toContainText("Whole note");
  release();
  await runner.accept();
  await runner.finished();
  expect(await note.tree()).toEqual(translated);
  await expect(note.editor).not.toContainText("Sentence");

  await runner.undo();
  await expect.poll(() => note.tree()).toEqual(before);
  await expect(note.editor).not.toContainText("句");
  await expect(note.block("Sentence 1 "), "the editor stays where it was").toBeAttached();
});

test("/translate --whole --beside puts each translation under its block", async ({ siyuan, runner, model, page }) => {
  test.slow();
  const note = await siyuan.openNote(NOTE);
  const before = await note.tree();
  model.reply(({ prompt }) => translate(textOf(prompt)));
  await note.newLineAfter("happened.");
  await runner.typeCommand("translate", "--whole --beside");
  await runner.accept();
  await runner.finished();
  expect((await note.saved()).split(/\n+/)).toEqual(
    LINES.flatMap((line) => [line, translate(line).replace("## ", "")]),
  );
  expect((await note.tree()).Children).toEqual(expect.arrayContaining(before.Children));
  await expect(note.block("第 2 句")).toHaveCount(1);

  const loads: string[] = [];
  page.on("request", (request) => request.url().endsWith("/filetree/getDoc") && loads.push(request.url()));
  await runner.undo();
  await expect.poll(() => note.saved()).toBe(NOTE.replace("happened.", "happened.\n\n/translate --whole --beside"));
  await expect(note.editor).not.toContainText("句");
  expect(loads.length, "the note is not loaded again for each block that was out of sight").toBeLessThan(5);
});

test("select-all reads all of the note, and the answer goes below all of it", async ({ siyuan, runner, model }) => {
  const note = await siyuan.openNote(NOTE);
  model.reply(({ prompt }) => translate(textOf(prompt)));
  await note.selectAll();
  await runner.pick("translate");
  await runner.expectPhase("inserted");
  await runner.finished();
  expect((await note.saved()).split(/\n+/).filter((line) => /\d/.test(line))).toEqual([
    ...LINES,
    ...LINES.map(translate),
  ]);
});

test("a retry after a long note was rewritten starts from the original", async ({ siyuan, runner }) => {
  test.slow();
  const note = await siyuan.openNote(NOTE);
  const second = (text: string) => text.replaceAll("small", "big");
  const expected = await note.tree(second);
  await note.caretAfter("Sentence 1");
  runner.edit((input) => input.replaceAll("reader", "listener"));
  await runner.pick("whole-note");
  await runner.accept();
  await runner.expectPhase("inserted");
  runner.edit(second);
  await runner.button("Retry").click();
  await runner.accept();
  await runner.finished();
  expect(await note.tree()).toEqual(expected);
});

test("a rewrite in parts leaves one table, one list and one code block", async ({ siyuan, runner, model }) => {
  siyuan.writeSkill("in-place.md", skillFile("insert: replace\ncombine: concat", "<in>{{ selection }}</in>"));
  const rows = (row: (i: number) => string) => Array.from({ length: 150 }, (_, i) => row(i)).join("\n");
  const words = "and a good many more words that fill up the line";
  const note = await siyuan.openNote(
    [
      `| name | text |\n|-|-|\n${rows((i) => `| teh row ${i} | ${words} |`)}`,
      rows((i) => `- teh item ${i} ${words}`),
      `\`\`\`js\n${rows((i) => `// teh line ${i} ${words}`)}\n\`\`\``,
    ].join("\n\n"),
  );
  const fixed = await note.tree(fixTypo);
  await note.selectAll();
  await runner.rewrite(fixTypo);
  expect(model.requests.length).toBeGreaterThan(1);
  expect(await note.tree()).toEqual(fixed);
});

test("the card names what was read, and the keyboard switches it", async ({ siyuan, runner, page }) => {
  const note = await siyuan.openNote("## One\n\nteh a\n\nteh b\n\n## Two\n\nteh c");
  const scope = (name: string) => runner.card.getByRole("group", { name: "Read" }).getByRole("button", { name });
  const changes = runner.card.locator("del");
  runner.edit(fixTypo);
  await note.select("teh a");
  await runner.pick("in-place");
  await expect(changes).toHaveCount(1);
  await expect(scope("Selection")).toHaveAttribute("aria-pressed", "true");

  await scope("Whole note").click();
  await expect(changes).toHaveCount(3);
  await page.keyboard.press("F6");
  while (!(await scope("Section").evaluate((button) => button === document.activeElement))) {
    await page.keyboard.press("Shift+Tab");
  }
  await page.keyboard.press("Enter");
  await expect(changes).toHaveCount(2);
  await expect(runner.card.locator("header")).toContainText("Section");
  await page.keyboard.press("Enter");
  await runner.finished();
  await note.expectMarkdown("## One\n\nthe a\n\nthe b\n\n## Two\n\nteh c");
});

test("a switch after an answer reads the note as it is, and shows what goes back", async ({
  siyuan,
  runner,
  model,
}) => {
  const note = await siyuan.openNote("teh opening\n\n## Part\n\nbudget is 10\n\nteh end");
  runner.edit(fixTypo);
  await note.caretAfter("teh end");
  await runner.pick("whole-note");
  await runner.accept();
  await runner.expectPhase("inserted");
  const id = await note.block("budget").getAttribute("data-node-id");
  await siyuan.call("block/updateBlock", { id, dataType: "markdown", data: "budget is 99" });
  await runner.card.getByRole("group", { name: "Read" }).getByRole("button", { name: "Section" }).click();
  await expect(runner.card.locator("del")).toHaveText(["teh", "the"]);
  expect(model.requests.at(-1).prompt).toContain("## Part\n\nbudget is 99\n\nteh end");
});

test("a retry on the whole note does not read the run's own answer", async ({ siyuan, runner, model }) => {
  siyuan.writeSkill("sum.md", skillFile("name: Sum\ninput: document", "{{ document }}"));
  const note = await siyuan.openNote("one\n\ntwo");
  model.reply(() => "A summary.");
  await note.caretAfter("two");
  await runner.pick("sum");
  await runner.expectPhase("inserted");
  await runner.button("Retry").click();
  await expect.poll(() => model.requests.length).toBe(2);
  expect(model.requests[1].prompt).toBe("one\n\ntwo");
});

test("a retry does not take a command that was edited for its input", async ({ siyuan, runner, model, page }) => {
  siyuan.writeSkill("sum.md", skillFile("name: Sum", "{{ selection }}"));
  const note = await siyuan.openNote("the text");
  model.reply(() => ({ status: 400, body: { error: { message: "no good" } } }));
  await note.caretAfter("the text");
  await page.keyboard.press("Enter");
  await page.keyboard.type("/sum ");
  await page.keyboard.press("Enter");
  await runner.expectPhase("failed");
  const id = await note.block("/sum").getAttribute("data-node-id");
  await siyuan.call("block/updateBlock", { id, dataType: "markdown", data: "/sum more" });
  await expect(note.block("/sum more")).toBeVisible();
  await runner.button("Retry").click();
  await expect.poll(() => model.requests.length).toBe(2);
  expect(model.requests[1].prompt).toBe("the text");
});
