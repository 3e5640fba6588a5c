import AxeBuilder from "@axe-core/playwright";
import { gate } from "./model";
import { expect, test } from "./page";
import { uiOf } from "./ui";

const TODOS = JSON.stringify({ todos: [{ action: "finish the unit tests", owner: "Maya", deadline: "" }] });
const skillButton = (id: string) => `.page__skills [data-skill="${id}"]`;

test("with no model, other text gets no answer until one is connected", async ({ open, page }) => {
  await open();
  await page.getByRole("textbox", { name: "Note" }).fill("Something else");
  await page.locator(skillButton("summarize")).click();
  await uiOf(page).expectPhase("failed");
  await expect(uiOf(page).card).toContainText(/record/i);
  await expect(page.locator(".page__result")).toHaveCount(0);
});

test("the note outlasts a reload, another language and another tab", async ({ open, page, context }) => {
  await open();
  await page.locator(".page__note textarea").fill("我的笔记");
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(other.locator(".page__note textarea")).toHaveValue("我的笔记");
  await other.locator(".page__note textarea").fill("Another note");
  await other.close();
  await page.reload();
  await page.getByRole("link", { name: "中文" }).click();
  await expect(page.getByRole("textbox", { name: "笔记" })).toHaveValue("我的笔记");
  await page.getByRole("button", { name: "恢复示例" }).click();
  await page.getByRole("link", { name: "English" }).click();
  await expect(page.getByRole("textbox", { name: "Note" })).toHaveValue(/Weekly sync/);
});

test("a local model is found and used", async ({ open, page, model }) => {
  await open({ model: "ollama" });
  await expect(page.locator(".page__notice")).toHaveCount(0);
  model.reply(TODOS);
  await page.locator(skillButton("todo-extractor")).click();
  await expect(page.locator(".page__result")).toContainText("unit tests");
  await expect(page.locator(".page__result")).not.toContainText("Recorded");
});

test("a given model answers a typed command; a bad one is refused before any call", async ({ open, page, model }) => {
  model.reply(TODOS);
  await open({ model: "given" });
  const command = page.getByRole("textbox", { name: "Command" });
  await command.fill("/todo-extractor --priority soon");
  await expect(page.locator(".copilot-hint")).toContainText("--assignee");
  await command.press("Enter");
  await expect(uiOf(page).card).toContainText(/low.*medium.*high/);
  expect(model.requests).toEqual([]);

  await command.fill("/todo-extractor --priority high");
  await command.press("Enter");
  await expect(page.locator(".page__result")).toContainText(/unit tests.*Maya.*high/is);
  expect(model.requests[0].prompt).toContain("Weekly sync");
});

test("Esc closes the connection, and Retry runs again", async ({ open, page, model }) => {
  const ui = uiOf(page);
  model.reply({ text: ['{"todos":[{"action":"Half', "way"], hold: gate().hold }, TODOS);
  await open({ model: "given" });
  await ui.pick("todo-extractor");
  await expect(ui.card).toContainText("Half");
  await page.keyboard.press("Escape");
  await ui.expectPhase("stopped");
  await expect.poll(() => model.requests[0].abandoned).toBe(true);
  await ui.button("Retry").click();
  await expect(page.locator(".page__result")).toContainText("unit tests");
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`the page, the card and the picker pass an accessibility check in ${colorScheme}`, async ({ open, page }) => {
    const violations = async () =>
      (await new AxeBuilder({ page }).withTags(["wcag2a", "wcag2aa"]).analyze()).violations;
    await page.emulateMedia({ colorScheme });
    await open();
    await page.locator(skillButton("todo-extractor")).click();
    await uiOf(page).expectPhase("review");
    expect(await violations()).toEqual([]);
    await page.keyboard.press("Control+Shift+P");
    await expect(uiOf(page).rows.first()).toBeVisible();
    expect(await violations()).toEqual([]);
  });
}

test("a bundle that did not load is named, and asked for again", async ({ open, page }) => {
  await open();
  await page.route("**/search.js?*", (route) => route.abort());
  await page.reload();
  await expect(page.getByText("search.js did not load")).toBeVisible();
  await page.unrouteAll();
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(page.locator(skillButton("todo-extractor"))).toBeVisible();
});
