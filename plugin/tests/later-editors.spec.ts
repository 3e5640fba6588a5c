// Editors of a later SiYuan, made by changing the page of the one that runs. The shapes are those of 3.8's source.
import { expect, type Note, test } from "./harness";

/** Draws the note's outer quote as tabs, each inner quote as a tab, and a tab's first paragraph as its title. */
function drawAsTabs(note: Note) {
  return note.editor.evaluate((editor) => {
    const tabs = editor.querySelector(".bq");
    tabs.dataset.type = "NodeTabs";
    for (const tab of tabs.querySelectorAll(".bq")) {
      const [title, ...body] = tab.querySelectorAll(":scope > [data-node-id]");
      tab.dataset.type = "NodeTabItem";
      tab.insertAdjacentHTML("afterbegin", '<div class="tab-item-info"></div><div class="tab-item-content"></div>');
      title.setAttribute("tabs-title", "true");
      tab.children[0].append(title);
      tab.children[1].append(...body);
    }
  });
}

const TABS = "above\n\n> > Title\n> >\n> > one\n> >\n> > two\n>\n> > Other\n> >\n> > three\n\nbelow";

/** Compares the lines that hold words, each with its depth. */
async function expectSaved(note: Note, markdown: string) {
  const lines = (text: string) => text.replaceAll(" ", "").match(/^.*\w$/gm);
  await expect.poll(async () => lines(await note.saved())).toEqual(lines(markdown));
}

test("text in a tab is rewritten in that tab, and tabs stay tabs", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote(TABS);
  await drawAsTabs(note);
  await note.select("one", { to: "two" });
  await runner.run("in-place", "uno\n\ndos");
  expect(runner.input()).toBe("one\n\ntwo");
  const rewritten = TABS.replace("one", "uno").replace("two", "dos");
  await expectSaved(note, rewritten);

  await note.select("above", { to: "below" });
  await runner.rewrite((input) => input.replace("above", "over").replace("three", "three more"));
  const longer = rewritten.replace("above", "over").replace("three", "three more");
  await expectSaved(note, longer);
  await expect(note.editor.locator('[data-type="NodeTabItem"]')).toHaveCount(2);

  await note.caretAfter("Title");
  await runner.run("in-place", "Name");
  await expectSaved(note, longer.replace("Title", "Name"));
  await expect(note.editor.locator('.tab-item-info > [tabs-title="true"]').first()).toContainText("Name");
});

test("an answer goes into a tab's body, but not beside its title", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote(TABS);
  await drawAsTabs(note);
  await note.caretAfter("one");
  await runner.run("at-cursor", "inside");
  await note.caretAfter("Title");
  await runner.run("at-cursor", "outside");
  await expectSaved(note, TABS.replace("one", "one\n> >\n> > inside").replace("below", "outside\n\nbelow"));
});

test("rows that are off screen are read and kept, and a cell of blocks is not rewritten", async ({
  siyuan,
  runner,
}) => {
  const note = await siyuan.openNote("|head|x|\n|-|-|\n|hidden|1|\n|unseen|2|\n|shown|3|");
  const before = await note.saved();
  const virtualise = () =>
    note.editor.locator("tbody").evaluate((body) => {
      const rows = [...body.children].slice(0, 2);
      const standIn = document.createElement("tr");
      standIn.setAttribute("data-sy-table-virtual-rows", rows.map((row) => row.outerHTML).join(""));
      standIn.innerHTML = "<td></td><td></td>";
      body.prepend(standIn);
      for (const row of rows) row.remove();
    });
  await virtualise();
  await note.caretAfter("shown");
  await runner.run("only-show", "read");
  const unpadded = (table: string) => table.replace(/[ -]/g, "");
  expect(unpadded(runner.input())).toBe(unpadded(before));

  await note.select("shown");
  await runner.run("in-place", "drawn");
  await note.expectMarkdown(`${before.replace("shown", "drawn")}\n\nread`);

  await note.editor.getByText("hidden").evaluate((cell) => cell.setAttribute("data-sy-table-cell-rich", "e30"));
  await note.selectAll();
  await runner.rewrite((input) => input.replace("hidden", "lost").replace("read", "changed"));
  await note.expectMarkdown(`${before.replace("shown", "drawn")}\n\nchanged`);
});

test("the block that Esc chose is the input, without the marks that steer its line breaks", async ({
  siyuan,
  runner,
}) => {
  const note = await siyuan.openNote("- `code` first\n- second");
  await note.caretAfter("first");
  await note.editor.evaluate((editor) => {
    editor.querySelector(".list").classList.add("protyle-wysiwyg--select-mode");
    const code = editor.querySelector('[data-type="code"]');
    code.previousSibling.data = "\u2060";
    code.toggleAttribute("data-inline-boundary");
  });
  await runner.run("at-cursor", "answer");
  expect(runner.input()).toBe("- `code` first\n- second");
});

const MISSING: Record<string, string> = {
  "the editor's socket": "protyle.ws = undefined",
  "the socket's field": "protyle.ws = {}",
  "drawing by message": "protyle.ws.ws.dispatchEvent = () => true",
  "the flush of typing": "protyle.wysiwyg.flushPendingInput = undefined",
  "the mark of a loaded note": "delete protyle.element.dataset.loading",
  "the word that a note was saved": "window.siyuan.ws.ws.addEventListener = () => {}",
};

for (const [part, removal] of Object.entries(MISSING)) {
  test(`without ${part}, answers land in their place, once, and are undone`, async ({ siyuan, runner, page }) => {
    const note = await siyuan.openNote("first\n\nbefore old after\n\nlast");
    const inEditor = (code: string) =>
      page.evaluate(`for (const { protyle } of window.siyuan.layout.centerLayout.children[0].children
        .map((tab) => tab.model?.editor).filter(Boolean)) { ${code} }`);
    await inEditor(`window.kept = protyle.ws; ${removal}`);

    await note.newLineAfter("first");
    await runner.run("no-input", "one\n\ntwo", "typed");
    await note.expectMarkdown("first\n\none\n\ntwo\n\nbefore old after\n\nlast");
    await note.select("old");
    await runner.run("in-place", "new");
    await note.expectMarkdown("first\n\none\n\ntwo\n\nbefore new after\n\nlast");
    await inEditor(`protyle.ws = window.kept; delete protyle.wysiwyg.flushPendingInput;
      delete window.siyuan.ws.ws.addEventListener`);
    expect(await page.evaluate(() => getSelection().anchorNode.data.slice(0, getSelection().anchorOffset))).toBe(
      "before new",
    );
    await runner.undo();
    await note.expectMarkdown("first\n\none\n\ntwo\n\nbefore old after\n\nlast");
  });
}
