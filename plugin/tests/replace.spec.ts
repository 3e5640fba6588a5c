import { skillFile } from "../../web/tests/ui";
import { expect, test } from "./harness";
import { fixTypo } from "./harness/typo";

test("the second of two equal words is replaced, from another note too, as one undo", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote("a b a");
  for (const leave of [() => siyuan.openNote("other"), () => note.close()]) {
    await note.select("a", { nth: 1 });
    const release = await runner.start("in-place", "X");
    await leave();
    release();
    await runner.accept();
    await runner.finished();
    await note.open();
    await note.expectMarkdown("a b X");
    await note.caretAfter("b");
    await runner.undo();
    await note.expectMarkdown("a b a");
  }
});

test("text that was edited or deleted meanwhile is not overwritten", async ({ siyuan, page, runner }) => {
  const note = await siyuan.openNote("a b a\n\nrest");
  const id = await note.blockId("a b");
  const type = async () => {
    await note.caretAfter("a", 1);
    await page.keyboard.type("c");
  };
  const updateClosed = async () => {
    await note.close();
    await siyuan.call("block/updateBlock", { id, dataType: "markdown", data: "a b d" });
  };
  for (const [change, reason, left] of [
    [type, "was edited", "a b ac\n\nrest"],
    [updateClosed, "was edited", "a b d\n\nrest"],
    [() => siyuan.call("block/deleteBlock", { id }), "was deleted", "rest"],
  ] as const) {
    await note.select((await note.block("b").innerText()).slice(0, 5));
    const release = await runner.start("in-place", "X");
    await change();
    release();
    await runner.accept();
    expect(await runner.expectRefusal(reason)).toBe("X");
    await note.open();
    await note.expectMarkdown(left);
  }
});

const many = Array.from({ length: 40 }, (_, i) => `new ${i}`).join("\n\n");

// The note, the selection's two ends, the answer, and the note afterwards.
const SELECTIONS = {
  "within bold": ["x **one two three** y", "two", "two", "2", "x **one 2 three** y"],
  "with spaces at its ends": ["one two three", " two ", " two ", "*2*", "one *2* three"],
  "in a heading": ["## one two", "one", "two", "three", "## three"],
  "by several blocks": ["one two three", "two", "two", "A\n\n- B\n\nC", "one A\n\n- B\n\nC three"],
  "by forty blocks": ["one two", "two", "two", many, `one ${many}`],
  "over paragraphs": ["one two\n\nmid\n\nthree four", "two", "three", "A\n\nB", "one A\n\nB four"],
  "over some items": [
    "1. one\n2. two\n3. three\n4. four",
    "two",
    "three",
    "1. A\n2. B\n3. C",
    "1. one\n2. A\n3. B\n4. C\n5. four",
  ],
  "over items, by a paragraph": ["- one\n- two\n- three", "one", "two", "A", "- A\n- three"],
  "in code": [
    "```js\nlet a = 1;\nlet b = 2;\n```",
    "a = 1",
    "a = 1",
    "```js\nc = a < 3\n```",
    "```js\nlet c = a < 3;\nlet b = 2;\n```",
  ],
  "in a cell": ["| h |\n| - |\n| one two |", "two", "two", "A\n\nB", "| h |\n| - |\n| one A<br />B |"],
};

for (const [name, [before, from, to, answer, after]] of Object.entries(SELECTIONS)) {
  test(`a selection is replaced ${name}`, async ({ siyuan, runner }) => {
    const note = await siyuan.openNote(before);
    const original = await note.saved();
    const expected = await (await siyuan.createNote(after)).saved();
    await note.select(from, { to });
    await runner.run("in-place", answer);
    await note.expectMarkdown(expected);
    await runner.undo();
    await note.expectMarkdown(original);
  });
}

test("IDs, attributes, images, references, memos and embeds survive a replace", async ({
  siyuan,
  page,
  model,
  runner,
}) => {
  await page.route("https://example.com/**", (route) => route.abort());
  const target = await siyuan.createNote("target");
  const note = await siyuan.openNote(
    [
      `teh ((${target.id} "ref")) ![cat](https://example.com/cat.png){: style="width: 40px;"} <span data-type="inline-memo" data-inline-memo-content="why">word</span> <span data-type="strong" style="color: red;">red</span>`,
      '{: name="intro" custom-owner="张三" style="text-align: center;"}\n',
      '- {: custom-item="1"}teh item\n',
      "{{select * from blocks where id = 'none'}}\n",
      "{{{col\nteh left\n\nright\n\n}}}",
    ].join("\n"),
  );
  const stable = async () =>
    (await note.kramdown()).replace(/\{: [^}]*\}/g, (list) =>
      list
        .match(/[\w-]+="[^"]*"/g)
        .filter((pair) => !pair.startsWith("updated"))
        .sort()
        .join(),
    );
  const before = await stable();
  expect(before).toMatch(/width: 40px.*why.*color: red.*custom-owner.*custom-item.*select \*.*\{\{\{col/s);
  await note.selectBlocks("teh", 4);
  model.reply(() => fixTypo(runner.input()));
  await runner.pick("in-place");
  await runner.accept();
  await runner.finished();
  expect(await stable()).toBe(fixTypo(before));
  await runner.undo();
  await expect.poll(stable).toBe(before);
});

test("blocks that are reordered keep their IDs, and merged ones pass on their attributes", async ({
  siyuan,
  runner,
}) => {
  const note = await siyuan.openNote('pear\n\nplum\n{: memo="ripe"}\n\napple');
  const ids = () => Promise.all(["apple", "pear", "plum"].map((text) => note.blockId(text)));
  const before = await ids();
  await note.selectBlocks("pear", 3);
  await runner.run("in-place", "# Fruit\n\napple\n\npear\n\nplum");
  await note.expectMarkdown("# Fruit\n\napple\n\npear\n\nplum");
  expect(await ids()).toEqual(before);
  await runner.undo();
  await note.expectMarkdown("pear\n\nplum\n\napple");

  await note.selectBlocks("pear", 3);
  await runner.run("in-place", "pear, plum, apple");
  await note.expectMarkdown("pear, plum, apple");
  expect(before).toContain(await note.blockId("pear"));
  await expect(note.block("pear")).toHaveAttribute("memo", "ripe");
});

test("a typed command replaces the text above it, or the whole note", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote("# Head\n\none\n\ntwo");
  await note.newLineAfter("two");
  await runner.run("in-place", "three", "typed");
  await note.expectMarkdown("# Head\n\nthree");
  await runner.run("whole-note", "# New\n\nfour", "typed");
  await note.expectMarkdown("# New\n\nfour");
});

test("a template that renders empty never erases the selection", async ({ siyuan, page, runner }) => {
  const output =
    '<!-- output -->\n{"type":"json","schema":{"a":{"type":"string"}}}\n<!-- template -->\n{% if false %}x{% endif %}\n';
  siyuan.writeSkill("in-place.md", skillFile("insert: replace") + output);
  const note = await siyuan.openNote("precious");
  await note.select("precious");
  (await runner.start("in-place", '{"a":"b"}'))();
  await runner.expectPhase("failed");
  await note.expectMarkdown("precious");
  await page.keyboard.press("Escape");
});

test("a second answer takes the place of the first, unless that was edited", async ({
  siyuan,
  page,
  model,
  runner,
}) => {
  const note = await siyuan.openNote("notes");
  await note.newLineAfter("notes");
  (await runner.start("at-cursor", "one\n\ntwo", "typed"))();
  await runner.card.hover();
  const retry = async (answer: string) => {
    await runner.expectPhase("inserted");
    model.reply(answer);
    await runner.card.getByRole("button", { name: /^Retry/ }).click();
    await runner.expectPhase("review");
  };
  await retry("three");
  await runner.accept();
  await note.expectMarkdown("notes\n\nthree");

  await retry("four");
  await note.caretAfter("three");
  await page.keyboard.type("!");
  await runner.accept();
  expect(await runner.expectRefusal("was edited")).toBe("four");
  await note.expectMarkdown("notes\n\nthree!");
});
