// A skill with rules reads the marks of the user's own text when no model is set up.
import type { Page } from "@playwright/test";
import { gate } from "./model";
import { expect, test } from "./page";
import { studioOf } from "./studio";
import { skillFile, uiOf } from "./ui";

const NOTE = "周会\n\n赵六说他会再核对一遍预算。\n\n- [ ] 更换门锁（负责人：江海）\n- [x] 粉刷围墙";
const ASKS_AGAIN = {
  "again/again.md": `${skillFile("name: Again\nrules: {read: readTodos, review: twice}", "{{ selection }}")}
<!-- output -->
{"type": "json", "schema": {"todos": {"type": "array", "items": {"type": "object", "properties": {"action": {"type": "string"}, "source": {"type": "integer", "grounded": "source"}}}}}}
`,
  "again/tools/twice.js":
    'module.exports = ({ pieces }) => ({ answer: { todos: [{ action: "更换门锁", source: 3 }] }, ask: pieces.length ? [] : ["赵六说他会再核对一遍预算。"] });',
};
const noteOf = (page: Page) => page.locator(".page__note textarea");
const skillButton = (page: Page, id: string) => page.locator(`.page__skills [data-skill="${id}"]`);

for (const [language, start, todos, closed, unread] of [
  [
    "en",
    "Extract todos",
    /unit tests.*Maya.*2024-06-12.*SMS.*release notes/s,
    /order API|posters/,
    /prose.* not read/i,
  ],
  ["zh", "提取待办", /单元测试.*张三.*2024-06-12.*短信合同.*发布说明/s, /订单接口|海报/, /读取正文/],
] as const) {
  test(`the ${language} first screen lists its sample's marked todos, and says what it left`, async ({
    open,
    page,
  }, info) => {
    const ui = uiOf(page);
    await open({ language });
    await expect(page.locator(".page__notice")).toContainText(start);
    await page.getByRole("button", { name: start, exact: true }).click();
    await ui.expectPhase("review");
    await expect(ui.card).toContainText(todos);
    await expect(ui.card).not.toContainText(closed);
    await expect(ui.card.locator('[data-code="run.without-model"]')).toContainText(unread);
    await page.screenshot({ path: info.outputPath("page.png") });
    await page.keyboard.press("Enter");
    await expect(page.locator(".page__result")).toContainText(todos);
    await expect(page.locator(".page__result h3")).toContainText(unread);
    await expect(page.locator(".page__result h3")).not.toContainText(/Recorded|录制/);
  });
}

test("a sample makes way for the one that suits the skill, and the user's text never does", async ({ open, page }) => {
  const ui = uiOf(page);
  await open();
  await ui.pick("summarize");
  await expect(page.locator(".page__result h3")).toContainText("Recorded answer of granite");
  await expect(noteOf(page)).not.toHaveValue(/\[x\]/);
  await skillButton(page, "todo-extractor").click();
  await expect(noteOf(page)).toHaveValue(/\[x\]/);
  await ui.closeCards();

  await noteOf(page).fill(NOTE);
  await skillButton(page, "todo-extractor").click();
  await expect(ui.card).toContainText(/更换门锁.*江海/);
  await expect(ui.card).not.toContainText(/预算|围墙/);
  await ui.closeCards();
  await skillButton(page, "summarize").click();
  await ui.expectPhase("failed");
  await expect(noteOf(page)).toHaveValue(NOTE);
});

test("with nothing marked, it says so and asks for a model", async ({ open, page }) => {
  await open();
  await noteOf(page).fill("Maya said that she would look at the budget.");
  await skillButton(page, "todo-extractor").click();
  await expect(page.locator(".copilot-modal--first-run")).toContainText("No marked items were found");
  await page.keyboard.press("Escape");
  await uiOf(page).expectPhase("failed");
  await expect(uiOf(page).button("Connect a model and run again")).toBeVisible();
});

test("a further request shows as a second look, in the card and in History", async ({ open, page, model }) => {
  const [ui, studio, second] = [uiOf(page), studioOf(page), gate()];
  model.reply('{"todos": []}', { text: ['{"todos":', " []}"], hold: second.hold });
  await open({ model: "given" });
  await page.locator('a[href="#studio"]').click();
  await studio.import(ASKS_AGAIN);
  await page.locator('a[href="#try"]').click();
  await noteOf(page).fill(NOTE);
  await skillButton(page, "again").click();
  await expect(ui.card).toContainText("Taking a second look at passage 1");
  second.release();
  await expect(page.locator(".page__result")).toContainText("更换门锁");
  await ui.closeCards();
  await page.locator('a[href="#studio"]').click();
  await studio.tab("History").click();
  await expect(studio.root.locator(".copilot-timeline")).toContainText("second look 1");
  await expect(studio.root.locator(".copilot-timeline")).not.toContainText("#again");
});

test("the skill is exported, customised and tried with its scripts", async ({ open, page }) => {
  const studio = studioOf(page);
  const scriptsIn = (files: object) => Object.keys(files).filter((path) => path.includes("/tools/"));
  await open();
  await page.locator('a[href="#studio"]').click();
  await studio.row("todo-extractor", "bundled").click();
  const scripts = scriptsIn(await studio.export());
  expect(scripts).toContain("todo-extractor/tools/readTodos.js");
  await studio.row("todo-extractor", "bundled").dblclick();
  await studio.button("Customise to edit").click();
  await expect(studio.button("Saved")).toBeVisible();
  await expect(studio.tab("readTodos.js")).toBeVisible();
  await expect(studio.problems).toContainText("No problems");
  await studio.root.locator(".copilot-trial textarea").fill(NOTE);
  await studio.button("Try").click();
  await expect(studio.result).toContainText("更换门锁");
  await expect(studio.button("Connect a model")).toBeVisible();
  await studio.toLibrary();
  await studio.row("todo-extractor").click();
  expect(scriptsIn(await studio.export())).toEqual(scripts);
});
