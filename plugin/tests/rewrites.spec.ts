// A rewrite changes what its review shows, and nothing else.
import { showView } from "../../web/tests/monitor";
import { expect, type Note, type SiYuan, test } from "./harness";
import { openStudio } from "./harness/studio";
import { fixTypo } from "./harness/typo";

const span = (type: string, text: string, more = "") => `<span data-type="${type}"${more}>${text}</span>`;
const styled = (type: string, text: string, style: string) =>
  `${span(type, text, ` style="${style}"`)}{: style="${style}"}`;
const memo = (text: string) => span("inline-memo", text, ' data-inline-memo-content="ask Li"');
const fence = (language: string, code: string, marks = "```") => `${marks}${language}\n${code}\n${marks}`;

/** Notes with something that Markdown does not carry, or would read in another way. */
const SHAPES: Record<string, string | { paragraph: string }> = {
  columns: "{{{col\nteh west\n\neast\n\n}}}",
  "columns that are lists":
    '{{{col\n- teh gains\n- speed\n{: id="20250101000000-column1"}\n\n- losses\n- price\n{: id="20250101000000-column2"}\n\n}}}',
  "a colour on the word": `Mind ${styled("text", "teh blue part", "color: var(--b3-font-color6);")} now.`,
  "a colour elsewhere": `teh ${styled("text", "blue", "color: var(--b3-font-color6);")} sky`,
  "the same bold word with and without a colour": `teh **stop** or ${styled("strong text", "stop", "color: blue;")} sign`,
  "a memo elsewhere": `teh ${memo("total")} sum`,
  "a memo on the word": `Check ${memo("teh total")} again`,
  "a highlight on the word": "Check ==teh total== again",
  "every mark": `teh <u>a</u> CO<sub>2</sub> m<sup>3</sup> ==b== ~~c~~ <kbd>Tab</kbd> #topic# *d* or ${span("strong em u", "e")} f`,
  "marks that Markdown would not close": `teh ${span("strong", "注意：")}今天${span("strong", "“截止”")}了 ${span("strong", "loud ")}end in${span("em", "cred")}ible`,
  "marks on code and links": `teh ${span("strong code", "n")} or ${span("strong a", "site", ' data-href="https://example.com"')} or ${span("code a", "api", ' data-href="https://example.com/a"')} end`,
  "links of other kinds":
    'teh [book](zotero://select/items/7) [scan](file:///srv/scan.pdf) [page](assets/my%20file.pdf?page=2) [home](https://example.com "Home page")',
  formulas: "teh $p<q$ or $\\def\\k{2}\\k$ or $|y|$ end\n\n$$\n\\prod_{m<n} p & q\n$$",
  "a merged cell": '|{: colspan="2" rowspan="1"}teh top|{: class="fn__none"}|\n|---|---|\n|1|2|',
  "a coloured cell": '|teh|top|\n|---|---|\n|{: style="background-color: var(--b3-font-background2);"}1|2|',
  "code in cells": `|teh|top|\n|---|---|\n|${span("code", "Map&lt;Key&gt;")}|${span("code", "p &amp;&amp; q")}|`,
  "tasks of four kinds": "- [ ] teh open\n- [x] closed\n- [/] begun\n- [-] dropped",
  "a list from seven": "7. teh seventh\n8. eighth",
  "a folded item": '- {: fold="1"}teh top\n  - out of sight\n- next',
  diagrams: `teh flow\n\n${fence("mermaid", "graph LR\n  P[up<br>down] --> Q")}\n\n${fence("mermaid", "graph LR\n  R --> S")}`,
  "diagrams that an answer may not add": `teh map\n\n${fence("mindmap", "- p\n  - q")}\n\n${fence("graphviz", "digraph { p -> q }")}`,
  "an HTML block": "teh page\n\n<div>\n<b>raw</b>\n</div>",
  "a fence in a fence": `teh sample\n\n${fence("md", fence("go", "n"), "````")}`,
  "only Markdown code": fence("markdown", "# teh name"),
  "a reasoning tag": "teh reply follows </think> in some models.",
  "signs in headings": "## teh F#\n\n## Index {#top}",
  "signs and backslashes": "teh fee is \\$7 or \\$8, 5\\*6\\*7, p\\_q\\_r, D:\\\\data\\\\\\_y",
  "an empty line in a paragraph": { paragraph: "teh top\n\nthe bottom" },
  "numbers in a paragraph": { paragraph: "teh order\n1) wash\n2) dry" },
  "tags as text": { paragraph: "teh type Map&lt;Key&gt;, an &lt;i&gt; tag, &lt;br&gt; and &amp;gt; too" },
  "prices as text": { paragraph: "teh fee is $7 or $8, or 5*6*7" },
};

async function open(siyuan: SiYuan, shape: (typeof SHAPES)[string]) {
  if (typeof shape === "string") return siyuan.openNote(shape);
  const note = await siyuan.createNote("TEXT");
  const [{ id }] = await siyuan.call("block/getChildBlocks", { id: note.id });
  const { dom } = await siyuan.call("block/getBlockDOM", { id });
  await siyuan.call("block/updateBlock", { id, dataType: "dom", data: dom.replace("TEXT", () => shape.paragraph) });
  await note.open();
  return note;
}

const expectTree = (note: Note, tree: unknown) => expect.poll(() => note.tree()).toEqual(tree);

for (const [name, shape] of Object.entries(SHAPES)) {
  test(`with ${name}, an echo writes nothing and one word changes alone`, async ({ siyuan, runner, page }) => {
    const note = await open(siyuan, shape);
    const [file, before, fixed] = [await note.file(), await note.tree(), await note.tree(fixTypo)];
    expect(fixed).not.toEqual(before);
    await note.selectAll();
    runner.edit((input) => input);
    await runner.pick("in-place");
    await expect(runner.card.getByRole("status")).toHaveText("No changes");
    await page.keyboard.press("Enter");
    await expect(runner.cards).toHaveCount(0);
    expect(await note.file()).toBe(file);

    runner.edit(fixTypo);
    await runner.pick("in-place");
    await expect(runner.card.locator("del")).toHaveText(["teh"]);
    await expect(runner.card.locator("ins")).toHaveText(["the"]);
    await runner.accept();
    await runner.finished();
    await expectTree(note, fixed);
    await runner.undo();
    await expectTree(note, before);
  });
}

test("IDs and names stay with their text past an empty line, and an item more or fewer", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote(
    'Debts.\n\nAnn owes teh shop 10.\n{: name="ann" memo="on Ann"}\n\nBo owes teh shop 90.',
  );
  await note.newLineAfter("Debts.");
  await expect.poll(async () => (await note.tree()).Children).toHaveLength(4);
  const fixed = await note.tree(fixTypo);
  await note.selectAll();
  await runner.rewrite(fixTypo);
  await expectTree(note, fixed);

  const list = await siyuan.openNote("- buy teh milk\n- call teh bank\n- mend teh roof");
  const ids = (...texts: string[]) => Promise.all(texts.map((text) => list.blockId(text)));
  const before = await ids("bank", "roof");
  for (const answer of ["- call the bank\n- mend the roof", "- feed a cat\n- call the bank now\n- mend the roof now"]) {
    await list.selectAll();
    await runner.rewrite(() => answer);
    await list.expectMarkdown(answer);
    expect(await ids("bank", "roof")).toEqual(before);
  }
});

test("selected text that looks like a list stays text", async ({ siyuan, runner }) => {
  const note = await open(siyuan, { paragraph: "进展：1. 接口以经联调" });
  const fixed = await note.tree((json) => json.replace("以经", "已经"));
  await note.select("1. 接口以经联调");
  await runner.rewrite(() => "1. 接口已经联调");
  await expectTree(note, fixed);

  const heading = await siyuan.openNote("## 1. 项目");
  await heading.select("1. 项目");
  await runner.rewrite(() => "1. 项目概况");
  await heading.expectMarkdown("## 1. 项目概况");
});

test("from the middle of one item to the middle of the next, only that text changes", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote("- keep one two\n- three four keep\n- last");
  await note.select("one", { to: "four" });
  await runner.rewrite((input) => input.toUpperCase());
  expect(runner.input()).not.toContain("keep");
  await note.expectMarkdown("- keep ONE TWO\n- THREE FOUR keep\n- last");
});

test("typing elsewhere in the paragraph is kept, and goes on where it was", async ({ siyuan, runner, page }) => {
  for (const [place, typed] of [
    ["Start", "StartXY here. The middle. End here."],
    ["End", "Start here. The middle. EndXY here."],
  ]) {
    const note = await siyuan.openNote("Start here. Teh middle. End here.");
    await note.select("Teh middle.");
    const release = await runner.start("in-place", "The middle.");
    await note.caretAfter(place);
    await page.keyboard.type("X");
    release();
    await runner.accept();
    await runner.finished();
    await page.keyboard.type("Y");
    await note.expectMarkdown(typed);
  }
});

test("typing that comes while the engine prepares the change is kept", async ({ siyuan, runner, page }) => {
  const note = await siyuan.openNote("Teh start. End");
  await note.select("Teh start.");
  (await runner.start("in-place", "The start."))();
  await runner.expectPhase("review");
  await note.caretAfter("End");
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message) {
      postMessage.call(this, message);
      if (message.route !== "prepare") return;
      Worker.prototype.postMessage = postMessage;
      document.execCommand("insertText", false, "ing");
    };
  });
  await runner.accept();
  await runner.finished();
  await note.expectMarkdown("The start. Ending");
});

test("Retry after an edit of the selected text reads it anew", async ({ siyuan, runner, page }) => {
  const note = await siyuan.openNote("Start. Teh cat sat. End.");
  await note.select("Teh cat sat.");
  const release = await runner.start("in-place", "The dog sat.");
  await note.caretAfter("cat");
  await page.keyboard.type("tle");
  release();
  await runner.accept();
  await runner.expectPhase("refused");
  runner.edit((input) => input.replace("Teh", "The"));
  await runner.button("Retry").click();
  await runner.accept();
  await runner.finished();
  expect(runner.input()).toBe("Teh cattle sat.");
  await note.expectMarkdown("Start. The cattle sat. End.");
});

test("a later rewrite takes the place of the earlier one, as one undo", async ({ siyuan, runner, model }) => {
  const note = await siyuan.openNote("one two three\n\nfour");
  await note.selectAll();
  (await runner.start("in-place", "ONE two three\n\nadded\n\nfour"))();
  await runner.accept();
  for (const answer of ["one two THREE\n\nfour", "one TWO three\n\nfour"]) {
    await runner.expectPhase("inserted");
    model.reply(answer);
    await runner.button("Retry").click();
    await runner.accept();
    await note.expectMarkdown(answer);
    expect(runner.input()).toBe("one two three\n\nfour");
  }
  await runner.finished();
  await runner.undo();
  await note.expectMarkdown("one two THREE\n\nfour");
});

test("the review tells of a dropped link, reference and image, and of a block that others refer to", async ({
  siyuan,
  runner,
}) => {
  const target = await siyuan.createNote("target");
  const note = await siyuan.openNote(
    `Read [the plan](https://example.com/plan), ((${target.id} "the budget")) and ![chart](assets/chart.png) today.\n\nAn aside.`,
  );
  await siyuan.createNote(`((${await note.blockId("An aside")} "see"))`, "Referring note");
  await siyuan.call("sqlite/flushTransaction");
  await expect
    .poll(() => siyuan.call("query/sql", { stmt: "SELECT id FROM refs WHERE content = 'see'" }))
    .not.toEqual([]);
  await note.selectAll();
  (await runner.start("in-place", "Read the plan, the budget and chart today."))();
  await runner.expectPhase("review");
  const notices = runner.card.locator(".copilot-diagnostics");
  for (const lost of [/the plan|example.com\/plan/, /the budget/, /chart/, /An aside/]) {
    await expect(notices).toContainText(lost);
  }
  await runner.closeCards();
});

test("text under a folded heading is rewritten, and undone", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote("## Folded\n\nteh hidden\n\n## Next\n\nteh shown");
  await siyuan.call("block/foldBlock", { id: await note.blockId("Folded") });
  await expect(note.block("hidden")).toHaveCount(0);
  const [before, fixed] = [await note.tree(), await note.tree(fixTypo)];
  await note.selectAll();
  await runner.rewrite(fixTypo);
  await expectTree(note, fixed);
  await expect(note.block("hidden")).toHaveCount(0);
  await runner.undo();
  await expectTree(note, before);
});

test("a rewrite can be undone from History after a reload", async ({ siyuan, runner, page }) => {
  const note = await siyuan.openNote("teh first\n\nsecond");
  await note.select("teh first");
  await runner.rewrite(fixTypo);
  await note.caretAfter("second");
  await page.keyboard.type("!");
  await note.expectMarkdown("the first\n\nsecond!");
  await siyuan.reload();
  await openStudio(page);
  const view = await showView(page, "History");
  await view.getByRole("button", { name: "Undo this run" }).click();
  await expect.poll(() => note.saved()).toBe("teh first\n\nsecond!");
});
