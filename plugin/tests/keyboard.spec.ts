// Each test ends by typing, and looks at where the text went.
import type { Page } from "@playwright/test";
import { skillFile } from "../../web/tests/ui";
import { expect, test } from "./harness";

const NOTE = "first\n\nbefore. The sentence. after\n\nlast";

test("a selection gives way to a caret after the inserted answer", async ({ siyuan, runner, page }) => {
  const note = await siyuan.openNote(NOTE);
  await note.select("The sentence.");
  (await runner.start("at-cursor", "answer"))();
  await runner.expectPhase("inserted");
  await page.keyboard.press("Enter");
  await expect(note.editor.locator("> [data-node-id]")).toHaveCount(5);
  await page.keyboard.type("typed");
  await note.expectMarkdown("first\n\nbefore. The sentence. after\n\nanswer\n\ntyped\n\nlast");
  await runner.finished();
});

test("selected blocks and cells are let go, and an answer elsewhere leaves the caret", async ({
  siyuan,
  runner,
  page,
}) => {
  const note = await siyuan.openNote("one\n\ntwo\n\nlast");
  await note.selectBlocks("one", 2);
  await runner.run("at-cursor", "answer!");
  await page.keyboard.press("Backspace");
  await note.expectMarkdown("one\n\ntwo\n\nanswer\n\nlast");

  await note.select("tw");
  await runner.run("at-end", "end");
  await page.keyboard.type("X");
  await note.expectMarkdown("one\n\ntwXo\n\nanswer\n\nlast\n\nend");

  const table = await siyuan.openNote("|a|b|\n|-|-|\n|c|d|");
  const before = await table.saved();
  await table.editor.locator("th").first().dragTo(table.editor.locator("td").last(), { steps: 5 });
  await runner.run("at-cursor", "answer!");
  expect(runner.input()).toMatch(/a.*b[\s\S]*c.*d/);
  await page.keyboard.press("Backspace");
  await table.expectMarkdown(`${before}\n\nanswer`);
});

for (const [name, markdown, selected, answer, typed] of [
  ["a sentence", NOTE, ["The sentence."], "New words.", "before. New words.X after"],
  ["a sentence, by two paragraphs", NOTE, ["The sentence."], "One.\n\nTwo.", "Two.X after"],
  ["text over two paragraphs", NOTE, ["after", "la"], "new", "The sentence. newX\n\nst"],
  ["a cell's text", "|a|old|\n|-|-|\n|c|d|", ["old"], "new", /newX\s*\|/],
  ["code", "```\nkeep old keep\n```", ["old"], "new", "keep newX keep"],
  ["a paragraph, by code", NOTE, ["last"], "```js\nlet a\n```", "let aX\n```"],
  ["numbered items", "1. one\n2. two\n3. three", ["one", "two"], "1. uno\n2. dos", "dosX\n3. three"],
] as const) {
  test(`the caret follows the replacement of ${name}`, async ({ siyuan, runner, page }) => {
    const note = await siyuan.openNote(markdown);
    await expect(note.editor.locator('.hljs:not([data-render="true"])'), "highlighting drops a selection").toHaveCount(
      0,
    );
    await note.select(selected[0], { to: selected[1] });
    await runner.run("in-place", answer);
    await page.keyboard.type("X");
    await expect.poll(() => note.saved()).toMatch(typed);
  });
}

for (const accept of ["Enter", "click"]) {
  test(`after a refinement is accepted by ${accept}, typing goes on where the caret was`, async ({
    siyuan,
    runner,
    model,
    page,
  }) => {
    const refine = async (answer: string) => {
      model.reply(answer);
      await runner.button("Refine").click();
      await page.keyboard.type("shorter\n");
      await runner.expectPhase("review");
      await (accept === "Enter" ? page.keyboard.press("Enter") : runner.accept());
      await runner.expectPhase("inserted");
      await page.keyboard.type("X");
    };
    const note = await siyuan.openNote("first\n\nmiddle\n\nlast");
    await note.caretAfter("mid");
    (await runner.start("at-cursor", "long answer"))();
    await runner.expectPhase("inserted");
    await refine("short");
    await note.expectMarkdown("first\n\nmidXdle\n\nshort\n\nlast");
    await runner.finished();

    const typed = await siyuan.openNote("first\n\n> quoted\n\nlast");
    await typed.newLineAfter("last");
    (await runner.start("no-input", "- long\n- answer", "typed"))();
    await runner.expectPhase("inserted");
    await refine("- short");
    await typed.expectMarkdown("first\n\n> quoted\n\nlast\n\n- shortX");
    await runner.finished();

    const replaced = await siyuan.openNote("first\n\n> before old after");
    await replaced.select("old");
    (await runner.start("in-place", "long answer"))();
    await runner.expectPhase("review");
    await refine("new");
    await replaced.expectMarkdown("first\n\n> before newX after");
    await runner.finished();
  });
}

test("no way out of a run leaves its input to be typed over", async ({ siyuan, runner, model, page }) => {
  const review = async () => {
    (await runner.start("in-place", "answer"))();
    await runner.expectPhase("review");
  };
  const ways: Record<string, () => Promise<unknown>> = {
    "still running": () => runner.start("in-place", "answer"),
    stopped: async () => {
      await runner.start("in-place", "answer");
      await runner.button("Stop").click();
      await runner.expectPhase("stopped");
    },
    failed: async () => {
      model.reply({ status: 401, body: "no" });
      await runner.pick("in-place");
      await runner.expectPhase("failed");
      await page.keyboard.press("Enter");
    },
    rejected: () => review().then(() => page.keyboard.press("Escape")),
    closed: () => review().then(() => runner.button("Close").click()),
    copied: () => review().then(() => runner.button("Copy").click()),
    "clicked on": () => review().then(() => runner.card.locator(".copilot-preview__title b").click()),
    refined: async () => {
      await review();
      await runner.button("Refine").click();
      await page.keyboard.type("shorter\n");
      await expect.poll(() => model.requests.length).toBe(2);
      await runner.expectPhase("review");
      await page.keyboard.press("F6");
    },
  };
  for (const [name, way] of Object.entries(ways)) {
    await test.step(name, async () => {
      const note = await siyuan.openNote(NOTE);
      await note.select("The sentence.");
      await way();
      await page.keyboard.type("XY");
      await note.expectMarkdown(NOTE.replace("sentence.", "sentence.XY"));
      await runner.closeCards();
    });
  }
});

test("a rejected run leaves its selection for the next, and a new selection is the user's own", async ({
  siyuan,
  runner,
  page,
}) => {
  const note = await siyuan.openNote(NOTE);
  await note.select("The sentence.");
  (await runner.start("in-place", "no"))();
  await runner.expectPhase("review");
  await page.keyboard.press("Escape");
  const release = await runner.start("at-cursor", "answer");
  expect(runner.input()).toBe("The sentence.");

  await note.select("first");
  release();
  await runner.expectPhase("inserted");
  await page.keyboard.type("X");
  await note.expectMarkdown("X\n\nbefore. The sentence. after\n\nanswer\n\nlast");
  await runner.finished();
});

test("after a tool rewrites the caret's block, and after that is undone, typing stays in it", async ({
  siyuan,
  runner,
  model,
  page,
}) => {
  siyuan.writeSkill("fix.md", skillFile("tools: [update_block]\ninsert: preview"));
  const note = await siyuan.openNote("first\n\nteh text\n\nlast");
  const update = {
    name: "update_block",
    arguments: { id: await note.blockId("teh"), dataType: "markdown", data: "the text" },
  };
  const allow = async () => {
    model.reply({ toolCalls: [update] }, "done");
    await note.caretAfter("text");
    await page.keyboard.press("End");
    await runner.pick("fix");
    await runner.button("Allow once").click();
    await runner.expectPhase("review");
    await note.expectMarkdown("first\n\nthe text\n\nlast");
  };
  await allow();
  await runner.button("Undo this run").click();
  await note.expectMarkdown("first\n\nteh text\n\nlast");
  await page.keyboard.type("X");
  await note.expectMarkdown("first\n\nteh textX\n\nlast");
  await runner.closeCards();

  await allow();
  await page.keyboard.type("Y");
  await note.expectMarkdown("first\n\nthe textY\n\nlast");
  await runner.closeCards();
});

/** Types as Sogou's input method does: with no key event before the composition. */
async function compose(page: Page, text: string) {
  const ime = await page.context().newCDPSession(page);
  await ime.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
  await ime.send("Input.insertText", { text });
}

for (const key of ["an input method", "Backspace", "Delete"]) {
  test(`${key} spares the input of a run`, async ({ siyuan, runner, page }) => {
    const note = await siyuan.openNote(NOTE);
    await note.select("The sentence.");
    (await runner.start("in-place", "answer"))();
    await runner.expectPhase("review");
    if (key !== "an input method") await page.keyboard.press(key);
    await compose(page, "你");
    await note.expectMarkdown(NOTE.replace("sentence.", "sentence.你"));
    await runner.closeCards();
  });
}

for (const [name, end] of [
  ["rule", "---"],
  ["formula", "$$\nx^2\n$$"],
  ["diagram", "```mermaid\ngraph TD\nA-->B\n```"],
]) {
  test(`an answer that ends in a ${name} leaves the caret where text can be typed`, async ({
    siyuan,
    runner,
    page,
  }) => {
    const answer = `answer\n\n${end}`;
    const note = await siyuan.openNote("first\n\nlast");
    await note.newLineAfter("first");
    await runner.run("no-input", answer, "typed");
    await page.keyboard.type("你X");
    await expect.poll(() => note.saved()).toBe(`first\n\n${answer}\n\n你X\n\nlast`);

    const selected = await siyuan.openNote("first\n\nold\n\nlast");
    await selected.select("old");
    await runner.run("at-cursor", answer);
    await page.keyboard.type("你X");
    await expect.poll(() => selected.saved()).toBe(`first\n\nold你X\n\n${answer}\n\nlast`);

    const replaced = await siyuan.openNote("first\n\nold\n\nlast");
    await replaced.select("old");
    await runner.run("in-place", answer);
    await runner.undo();
    await replaced.expectMarkdown("first\n\nold\n\nlast");
  });
}

test("Enter accepts the answer of a run from SiYuan's command panel", async ({ siyuan, runner, model, page }) => {
  const note = await siyuan.openNote(NOTE);
  await note.select("The sentence.");
  await runner.run("in-place", "Old words.");
  await note.select("Old words.");
  model.reply("New words.");
  await page.keyboard.press("Alt+Shift+P");
  const panel = page.locator('[data-key="dialog-commandpanel"]');
  await panel.locator("input").fill("/in-place");
  await page.keyboard.press("Enter");
  await expect(panel).toHaveCount(0);
  await runner.expectPhase("review");
  await page.keyboard.press("Enter");
  await runner.finished();
  await page.keyboard.type("X");
  await note.expectMarkdown("first\n\nbefore. New words.X after\n\nlast");
});
