import { expect, test } from "./harness";

const TABLE = "| a | b | c |\n| - | - | - |\n| d | e | f |\n| g | h | i |";
const squeezed = (table = "") => table.replace(/[ -]+/g, "");

test("selected text reaches the skill as Markdown, and nothing beside it", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote(
    `one **two** [three](https://example.com) $x^2$ four\n\n## Head\n\n- five\n- six\n\n\`\`\`js\nlet a = 1;\nlet b = a * 2;\n\`\`\`\n\n${TABLE}`,
  );
  const cases = [
    ["one", undefined, "one"],
    ["ne", "fo", "ne **two** [three](https://example.com) $x^2$ fo"],
    ["four", "six", "four\n\n## Head\n\n- five\n- six"],
    ["b = a * 2", undefined, "```js\nb = a * 2\n```"],
  ];
  for (const [from, to, expected] of cases) {
    await note.select(from, { to });
    await runner.start("only-show", "x");
    expect(runner.input()).toBe(expected);
    await runner.closeCards();
    await note.block("Head").click();
  }
});

test("selected blocks, lists, tables and code reach the skill whole", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote(
    `# Title\n\n- [ ] open\n  1. nested\n- [X] done\n\n\`\`\`py\nif a < b:\n    pass\n\`\`\`\n\n${TABLE}\n\nrest`,
  );
  await note.selectBlocks("Title", 4);
  await runner.start("only-show", "x");
  const [text, table] = runner.input().split("\n\n|");
  expect(text.replace(/\n+/g, "\n")).toBe(
    "# Title\n- [ ] open\n  1. nested\n- [X] done\n```py\nif a < b:\n    pass\n```",
  );
  expect(squeezed(`|${table}`)).toBe(squeezed(TABLE));
  await runner.closeCards();
});

test("cells that are dragged over are sent as a table, and replaced one for one", async ({ siyuan, page, runner }) => {
  const note = await siyuan.openNote(TABLE);
  const cell = (text: string) => note.editor.locator("td", { hasText: text });
  // SiYuan's box over the cells glides to its size. Slowed down, it is sure to be still on its way.
  await note.editor.locator(".table__select").evaluate((box) => {
    box.parentElement.style.setProperty("--b3-transition", "all 60s");
  });
  await cell("e").hover();
  await page.mouse.down();
  await cell("f").hover();
  await cell("i").hover();
  await page.mouse.up();
  await page.evaluate(() => window.siyuan.menus.menu.remove());
  await runner.run("in-place", "| E | F |\n|-|-|\n| H | **I** |");
  expect(squeezed(runner.input())).toBe("|e|f|\n|||\n|h|i|");
  expect(squeezed(await note.saved())).toBe("|a|b|c|\n||||\n|d|E|F|\n|g|H|**I**|");
});

test("with no selection the input is the block, or on an empty line the text back to the heading", async ({
  siyuan,
  runner,
}) => {
  const note = await siyuan.openNote("earlier\n\n## Meeting\n\nfirst *point*\n\n- a\n- b\n\nlast\n\n## Next\n\nlater");
  await note.caretAfter("first");
  await runner.start("only-show", "x");
  expect(runner.input()).toBe("first *point*");
  await runner.closeCards();

  await note.newLineAfter("last");
  for (const how of ["picked", "typed"] as const) {
    await runner.start("only-show", "x", how);
    expect(runner.input()).toBe("first *point*\n\n- a\n- b\n\nlast");
    await runner.closeCards();
  }
});

test("text that is folded away or not loaded is sent too", async ({ siyuan, page, runner }) => {
  const folded = await siyuan.openNote("## Folded\n\nhidden\n\n## Next");
  await siyuan.call("block/foldBlock", { id: await folded.blockId("Folded") });
  await expect(folded.block("hidden")).toHaveCount(0);
  await folded.selectBlocks("Folded");
  (await runner.start("in-place", "## New"))();
  expect(runner.input()).toBe("## Folded\n\nhidden");
  await runner.accept();
  await runner.finished();
  await folded.expectMarkdown("## New\n\n## Next");

  const lines = Array.from({ length: 500 }, (_, i) => `line ${i}.`);
  const long = await siyuan.createNote(["before", "## Long", ...lines].join("\n\n"));
  const [last] = await siyuan.call("block/getTailChildBlocks", { id: long.id, n: 1 });
  await page.evaluate((id) => window.openFileByURL(`siyuan://blocks/${id}`), last.id);
  await expect(long.block("line 499.")).toBeVisible();
  await long.newLineAfter("line 499.");
  await expect(long.block("line 0.")).toHaveCount(0);
  await runner.start("only-show", "x");
  expect(runner.input()).toBe(lines.join("\n\n"));
  await runner.closeCards();
});

test("a locked note is read as any other, and can be changed once it is unlocked", async ({ siyuan, runner }) => {
  const markdown = `one **two**\n\n- item\n\n\`\`\`js\ncode\n\`\`\`\n\n${TABLE}\n\nlast`;
  const note = await siyuan.openNote(markdown);
  const lock = async (locked: boolean) => {
    await siyuan.call("attr/setBlockAttrs", { id: note.id, attrs: { "custom-sy-readonly": `${locked}` } });
    await expect(note.editor).toHaveAttribute("data-readonly", `${locked}`);
  };
  await lock(true);
  await note.select("one", { to: "last" });
  (await runner.start("in-place", "- new"))();
  expect(squeezed(runner.input())).toBe(squeezed(markdown));
  await runner.accept();
  await runner.expectPhase("refused");
  await lock(false);
  await runner.button("Replace").click();
  await note.expectMarkdown("- new");
  await runner.finished();
});
