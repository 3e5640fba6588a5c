// Instructions with no skill: the picker's words, /do, the drawn review, and Save as a skill.
import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, test } from "./harness";

const TEXT = "张三负责文档，李四负责压测。";
const TABLE = "| 人 | 事 |\n| - | - |\n| 张三 | 文档 |\n| 李四 | 压测 |";

async function say(page, words: string) {
  await page.keyboard.press("Control+Shift+P");
  await expect(uiOf(page).search).toBeFocused();
  await page.keyboard.insertText(words);
  await page.keyboard.press("Enter");
  await uiOf(page).expectPhase("review");
}

test("改成表格 takes the hotkey, the words, two Enters and one request", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  for (const text of [TEXT, `开头。${TEXT}结尾。`]) {
    const note = await siyuan.openNote(text);
    model.reply(`好的，以下是整理后的表格：\n\n\`\`\`markdown\n${TABLE}\n\`\`\``);
    await note.select(TEXT);
    await say(page, "改成表格");
    await expect(ui.card.locator("td")).toHaveText(["张三", "文档", "李四", "压测"]);
    await expect(ui.card.locator("details", { hasText: "Replaces" })).toContainText(TEXT);
    await page.keyboard.press("Enter");
    await ui.expectPhase("inserted");
    const blocks = text === TEXT ? [/^人事张三/] : [/^开头。/, /^人事张三/, /^结尾。/];
    await expect(note.editor.locator("> [data-node-id]")).toHaveText(blocks);
    await expect(note.editor.locator("[data-type=NodeTable] td")).toHaveCount(4);
    expect(model.requests).toHaveLength(1);
    await page.keyboard.press("Control+z");
    await note.expectMarkdown(text);
    await ui.closeCards();
  }
});

test("Enter keeps a text that is asked about, and a typed /do writes in its line", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const note = await siyuan.openNote(TEXT);
  model.reply("是分工。");
  await note.select(TEXT);
  await say(page, "这是什么意思");
  await expect(ui.button("Replace")).toBeVisible();
  await page.keyboard.press("Enter");
  await note.expectMarkdown(`${TEXT}\n\n是分工。`);
  await ui.closeCards();

  model.reply("周五验收。");
  await note.newLineAfter("是分工。");
  await page.keyboard.insertText(`/do 续写 "{{ x }}" --now`);
  await page.keyboard.press("Enter");
  await ui.expectPhase("review");
  expect(model.requests[0].prompt).toMatch(/张三负责文档.*是分工。.*续写 "\{\{ x \}\}" --now$/s);
  await page.keyboard.press("Enter");
  await note.expectMarkdown(`${TEXT}\n\n是分工。\n\n周五验收。`);
  await ui.closeCards();
});

test("words that name a skill run it, and /do alone asks what to do", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  siyuan.writeSkill("do.md", skillFile("name: Daily ops"));
  const note = await siyuan.openNote(TEXT);
  await note.select(TEXT);
  await page.keyboard.press("Control+Shift+P");
  for (const [words, first] of Object.entries({ 润色: "polish", proofr: "polish", table: "do", "/ask x": "ask" })) {
    await ui.search.fill(words);
    await expect(ui.rows.first()).toHaveAttribute("data-skill", first);
    await expect(ui.rows.last()).toHaveAttribute("data-skill", "ask");
  }
  await ui.search.fill("table");
  await expect(ui.rows.first()).toContainText("Bundled");
  await page.keyboard.press("Escape");

  await siyuan.kernel.call("file/removeFile", { path: "/data/plugins/copilot/agents/do.md" });
  await page.keyboard.press("Control+Shift+P");
  await ui.search.fill("do");
  await expect(ui.rows.first()).toContainText("Do as I say");
  await page.keyboard.press("Enter");
  await page.getByLabel("What to do").fill("改短");
  await page.keyboard.press("Enter");
  await ui.expectPhase("review");
  expect(model.requests[0].prompt).toMatch(/要求：改短\n/);
  await ui.closeCards();
});

test("a revision is marked in drawn text, with what drawing hides", async ({ siyuan, runner }) => {
  const note = await siyuan.openNote(
    "**今天开会**，见[议程](https://a.example/1)。\n\n- 买两个苹果\n- 要删的一项\n\n| 名 | 数 |\n| - | - |\n| 甲 | 1 |\n\nplain words stay here\n\n```js\nlet a = 1\n```",
  );
  await note.selectAll();
  const edits = {
    今天: "明天",
    "/1": "/2",
    两个: "三个",
    "\n- 要删的一项": "",
    " 1 |": " 2 |",
    stay: "**stay**",
    js: "ts",
  };
  runner.edit((sent) => Object.entries(edits).reduce((text, [from, to]) => text.replace(from, to), sent));
  await runner.pick("in-place");
  // A link is dropped, so Replace is the second choice.
  await runner.button("Replace").click();
  const review = runner.card.locator(".copilot-review");
  await expect(review.locator("strong del")).toHaveText(["今"]);
  await expect(review.locator("strong ins")).toHaveText(["明", "stay"]);
  await expect(review.locator("li del")).toHaveText(["两", "要删的一项"]);
  await expect(review.locator("td ins")).toHaveText(["2"]);
  await expect(review.locator(".copilot-review__unseen ins")).toHaveText(["https://a.example/2", "ts"]);
  await expect(review).not.toContainText(/\*\*|\||```/);
  await runner.closeCards();
});

test("an input method keeps its keys in the picker", async ({ siyuan, page, model, runner }) => {
  await (await siyuan.openNote("苹果 3 个")).select("苹果");
  await page.keyboard.press("Control+Shift+P");
  await expect(runner.picker.getByRole("combobox")).toBeFocused();
  const ime = await page.context().newCDPSession(page);
  await ime.send("Input.imeSetComposition", { text: "gai'cheng", selectionStart: 9, selectionEnd: 9 });
  for (const key of ["ArrowDown", "Escape", "Enter"])
    await ime.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, windowsVirtualKeyCode: 229 });
  await ime.send("Input.insertText", { text: "改成表格" });
  await expect(runner.picker.getByRole("combobox")).toHaveValue("改成表格");
  model.reply("| 苹果 |\n| - |");
  await page.keyboard.press("Enter");
  await runner.expectPhase("review");
  expect(model.requests.map(({ prompt }) => prompt)).toEqual([expect.stringContaining("改成表格")]);
  await runner.closeCards();
});

test("one cell of a long table is found, and a translation has one fold", async ({ siyuan, page, model, runner }) => {
  const rows = Array.from({ length: 600 }, (_, row) => `| row number ${row} | value ${row} |`);
  const long = await siyuan.openNote(`start\n\n| a | b |\n| - | - |\n${rows.join("\n")}`);
  await long.selectAll();
  runner.edit((sent) => sent.replace("value 300", "price 300"));
  await runner.pick("in-place");
  await expect(runner.card.locator("td ins")).toHaveText(["price"]);
  expect(await runner.card.locator("tr").count()).toBeLessThan(30);
  await runner.closeCards();

  const note = await siyuan.openNote("- 周五下午开会\n- 请提前准备材料");
  const id = await note.blockId("周五");
  model.reply("- We meet on Friday\n- Please come prepared");
  await note.select("周五", { to: "材料" });
  await say(page, "翻译成英文");
  await expect(runner.card.locator(".copilot-review details")).toHaveCount(1);
  await expect(runner.card.locator("ins, del")).toHaveCount(0);
  await page.keyboard.press("Enter");
  await note.expectMarkdown("- We meet on Friday\n- Please come prepared");
  expect(await note.blockId("Friday")).toBe(id);
  await runner.closeCards();
});

test("Save as a skill keeps the words and the follow-up, and takes no command", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const note = await siyuan.openNote(TEXT);
  model.reply(TABLE, TABLE.replace("人", "姓名"));
  await note.select(TEXT);
  await say(page, "改成表格: {{ x }}");
  await ui.card.getByRole("textbox").fill("第一列改叫姓名");
  await page.keyboard.press("Enter");
  await expect(ui.card.locator("th", { hasText: "姓名" })).toBeVisible();
  await ui.button("Save as a skill").click();
  const dialog = page.getByRole("dialog", { name: "Save as a skill" });
  await expect(dialog.getByLabel("Name")).toHaveValue("改成表格 x");
  await dialog.getByLabel("Name").fill("polish");
  await page.keyboard.press("Enter");
  await expect(dialog).toContainText("/polish is taken");
  await dialog.getByLabel("Name").fill("分工表");
  await page.keyboard.press("Enter");
  await expect(dialog).toContainText("Saved as /分工表");
  await dialog.getByRole("button", { name: "Open in Studio" }).click();
  await expect(page.locator(".cm-content").first()).toContainText("第一列改叫姓名");
  await ui.closeCards();

  const other = await siyuan.openNote("王五负责发布。");
  model.reply(TABLE);
  await other.select("王五负责发布。");
  await say(page, "分工表");
  await expect(ui.card).toHaveAttribute("data-skill", "分工表");
  expect(model.requests[0].prompt).toMatch(/要求：改成表格: \{\{ x \}\}\n第一列改叫姓名\n\n原文：\n王五负责发布。$/);
  await ui.closeCards();
  siyuan.kernel.remove("data/plugins/copilot/agents/分工表.md");
});
