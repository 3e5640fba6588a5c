import { readFileSync } from "node:fs";
import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, type Note, type SiYuan, test } from "./harness";

const NOTES = "本次需要完成单元测试。";
const TODOS = JSON.stringify({ todos: [{ action: "完成单元测试", owner: "", deadline: "" }] });
const SHOUT = skillFile("name: Shout <b>it</b>");

test.beforeEach(({ siyuan, model }) => {
  siyuan.writeSkill("shout.md", SHOUT);
  model.reply("ANSWER");
});

test.afterEach(({ page }) => uiOf(page).closeCards());

/** Menus show the last list of skills, which opening the picker brings up to date. */
async function awaitSkill({ page }: SiYuan, id: string) {
  const ui = uiOf(page);
  await page.keyboard.press("Control+Shift+P");
  await ui.search.fill(id);
  await expect(ui.rows.first()).toHaveAttribute("data-skill", id);
  await page.keyboard.press("Escape");
}

async function openNote(siyuan: SiYuan): Promise<Note> {
  await awaitSkill(siyuan, "shout");
  return siyuan.openNote("one two\n\nlast");
}

const ANSWERED = "one two\n\nANSWER\n\nlast";

async function openCommandPanel({ page }: SiYuan, query: string) {
  await page.keyboard.press("Alt+Shift+P");
  const panel = page.locator('[data-key="dialog-commandpanel"]');
  await panel.locator("input").fill(query);
  await expect(panel.locator(".b3-list-item--focus")).toContainText(query);
  return panel;
}

test("Ctrl+Shift+P runs a skill on the selection, and one Ctrl+Z takes it back", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const note = await siyuan.openNote("one two\n\nlast");
  await note.select("two");
  await page.evaluate(() => navigator.clipboard.writeText("mine"));
  await page.keyboard.press("Control+Shift+P");
  await page.keyboard.type("Copilot: Run Skill");
  await page.keyboard.press("Enter");
  await expect(ui.search).toHaveValue("");
  await expect(ui.picker.locator('[data-skill="todo-extractor"]')).toHaveCount(1);
  await page.keyboard.type("shut");
  await expect(ui.rows.nth(1), "a loose match, below the words themselves").toContainText("Shout <b>it</b>");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");

  await note.expectMarkdown(ANSWERED);
  expect(model.requests.map(({ prompt }) => prompt)).toEqual([expect.stringMatching(/Work on: two$/)]);
  expect(await page.evaluate(() => navigator.clipboard.readText()), "SiYuan's own use of the key").toBe("mine");
  await page.keyboard.press("Control+z");
  await note.expectMarkdown("one two\n\nlast");

  await page.keyboard.press("Control+Shift+P");
  await expect(ui.rows.first(), "the recent skill").toHaveAttribute("data-skill", "shout");
  await page.keyboard.press("Escape");
});

test("a typed command shows its parameters, and Enter turns it into todos", async ({ siyuan, page, model }) => {
  model.reply(TODOS);
  const note = await siyuan.openNote(NOTES);
  await note.newLineAfter(NOTES);
  await page.keyboard.type("/todo-extractor --assignee 张三 --due 2024-06-15 --priority x\n");
  await expect(uiOf(page).card).toContainText("low, medium, high");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("high");
  await expect(uiOf(page).cards, "mending the line brings the hint back").toHaveCount(0);
  await expect(page.locator(".copilot-hint")).toContainText("--priority low|medium|high");
  await page.keyboard.press("Enter");

  await expect.poll(() => note.saved()).toMatch(/完成单元测试.*张三.*2024-06-15/);
  expect(await note.saved()).not.toContain("/todo-extractor");
  const source = note.editor.locator('[data-type="block-ref"]');
  await expect(source).toHaveText("↗");
  await expect(source).toHaveAttribute("data-id", await note.blockId(NOTES));
  expect(model.requests[0].prompt).toContain(NOTES);
  await expect(page.locator(".copilot-hint")).toHaveCount(0);
});

test("the skill that the guides print is a command as soon as it is saved", async ({ siyuan, page, model }) => {
  for (const [index, guide] of ["docs/getting-started.md", "plugin/README.md", "plugin/README_zh_CN.md"].entries()) {
    const note = await siyuan.openNote("one two\n\nlast");
    await note.newLineAfter("one two");
    siyuan.writeSkill(`headline${index}.md`, /```markdown\n(.*?)```/s.exec(readFileSync(guide, "utf8"))[1]);
    await page.keyboard.type(`/headline${index} --count 7\n`);
    await note.expectMarkdown(ANSWERED);
    expect(model.requests[index].prompt).toMatch(/ 7 .*one two/s);
  }
});

test("Enter is left alone on other lines and while an input method composes", async ({ siyuan, page, model }) => {
  const note = await openNote(siyuan);
  await note.newLineAfter("last");
  for (const line of ["/usr/bin is a folder", "/no-such-skill at all", "say /shout now"]) {
    await page.keyboard.type(line);
    // At a test's speed of typing, SiYuan's slash menu is still open and would take the Enter.
    await expect(page.locator(".protyle-hint:visible")).toHaveCount(0);
    await page.keyboard.press("Enter");
  }
  await page.keyboard.type("/shout ");
  const ime = await page.context().newCDPSession(page);
  await ime.send("Input.imeSetComposition", { text: "zhang", selectionStart: 5, selectionEnd: 5 });
  await ime.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await ime.send("Input.insertText", { text: "zhang" });

  await note.expectMarkdown(
    "one two\n\nlast\n\n/usr/bin is a folder\n\n/no-such-skill at all\n\nsay /shout now\n\n/shout zhang",
  );
  await expect(uiOf(page).cards).toHaveCount(0);
  expect(model.requests).toEqual([]);
});

for (const slash of ["/", "、"]) {
  test(`the slash menu opens with ${slash}`, async ({ siyuan, page }) => {
    const note = await openNote(siyuan);
    await note.newLineAfter("one two");
    await page.keyboard.type(`${slash}shou`);
    await expect(page.locator(".protyle-hint:visible .b3-list-item--focus")).toContainText("Shout <b>it</b>");
    await page.keyboard.press("Enter");
    await note.expectMarkdown(ANSWERED);
  });
}

test("SiYuan's command panel has the picker and a row for each skill", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const note = await openNote(siyuan);
  await note.select("two");
  const panel = await openCommandPanel(siyuan, "Copilot: Run Skill");
  await page.keyboard.press("Enter");
  // The panel puts the caret back in the note as it closes; what is typed next must still reach the picker.
  await expect(panel).toHaveCount(0);
  await page.keyboard.type("shout");
  await expect(ui.search).toHaveValue("shout");
  await page.keyboard.press("Enter");
  await note.expectMarkdown(ANSWERED);

  await note.select("last");
  await openCommandPanel(siyuan, "Shout ‹b›it‹/b›");
  await page.keyboard.press("Enter");
  await note.expectMarkdown(`${ANSWERED}\n\nANSWER`);
  expect(model.requests.map(({ prompt }) => prompt.split(": ").at(-1))).toEqual(["two", "last"]);
});

test("the selection toolbar and the block menu", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const note = await openNote(siyuan);
  await note.select("two");
  await page.locator('.protyle-toolbar:visible [data-type="copilot"]').click();
  await ui.picker.locator('[data-skill="shout"]').click();
  await note.expectMarkdown(ANSWERED);

  await note.caretAfter("last");
  await page.keyboard.press("Control+/");
  await page.locator('#commonMenu [data-id="plugin"]').hover();
  await page.locator("#commonMenu").getByText("Shout <b>it</b>").click();
  await note.expectMarkdown(`${ANSWERED}\n\nANSWER`);
  expect(model.requests.map(({ prompt }) => prompt.split(": ").at(-1))).toEqual(["two", "last"]);
});

test("a required parameter opens the form, and a broken skill explains itself", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const params = "params:\n  tone: {type: enum, options: [warm, dry], required: true}\n  reader: {type: string}";
  siyuan.writeSkill("letter.md", skillFile(`name: Letter\n${params}`, "{{ tone }} for {{ reader }}: {{ selection }}"));
  siyuan.writeSkill("torn.md", skillFile("name: Torn", "{% if selection %}never closed"));
  const note = await siyuan.openNote("one two\n\nlast");
  await note.select("two");
  await ui.pick("torn");
  await expect(ui.rows.first()).toContainText("Broken");
  await expect(ui.picker.locator(".copilot-diagnostic--error")).toContainText(/torn\.md:\d+/);
  await ui.search.fill("letter");
  await page.keyboard.press("Enter");
  await expect(page.locator("select[name=tone]")).toBeFocused();
  await page.keyboard.press("d");
  await page.keyboard.press("Tab");
  await page.keyboard.type("李四\n");
  await note.expectMarkdown(ANSWERED);

  await note.newLineAfter("last");
  await page.keyboard.type("/letter --reader Sam\n");
  await expect(page.locator("select[name=tone]")).toBeFocused();
  await page.keyboard.type("w\n");
  await note.expectMarkdown(`${ANSWERED}\n\nANSWER`);
  expect(model.requests[0].prompt).toContain("dry for 李四: two");
  expect(model.requests[1].prompt).toContain("warm for Sam");
});

test("keys are rebound in SiYuan's keymap, and stay so", async ({ siyuan, page }) => {
  const ui = uiOf(page);
  await awaitSkill(siyuan, "shout");
  const { keymap } = (await siyuan.call("system/getConf")).conf;
  await page.keyboard.press("Alt+P");
  await page.locator('.config__side [data-name="keymap"]').click();
  const bindings = async () => (await siyuan.call("system/getConf")).conf.keymap.plugin?.copilot;
  for (const [label, command, letter] of [
    ["Run Skill", "runSkill", "J"],
    ["Shout ‹b›it‹/b›", "skill:shout", "K"],
  ]) {
    await page.locator("#keymapInput").fill(label);
    await page.locator("#keymapList label:visible", { hasText: label }).locator('[data-type="update"]').click();
    await page.keyboard.press(`Control+Alt+Shift+${letter}`);
    // SiYuan saves a key late, and drops it if the next comes first.
    await expect.poll(bindings).toMatchObject({ [command]: { custom: `⌥⇧⌘${letter}` } });
  }
  await siyuan.reload();

  const note = await siyuan.openNote("one two\n\nlast", "Rebound");
  await note.select("two");
  await page.keyboard.press("Control+Shift+P");
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("Rebound");
  await expect(ui.picker).toHaveCount(0);
  await page.keyboard.press("Control+Alt+Shift+J");
  await expect(ui.picker.locator('[data-skill="shout"]')).toBeVisible();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+Alt+Shift+K");
  await note.expectMarkdown(ANSWERED);
  await siyuan.reload(() => siyuan.call("setting/setKeymap", { data: keymap }));
});
