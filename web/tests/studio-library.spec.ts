// The Studio's library and editor as they outlast a reload, a deletion and a narrow window.
import type { Page } from "@playwright/test";
import { test as base, expect } from "./page";
import { caseOf, type StudioUI, studioOf } from "./studio";
import { skillFile } from "./ui";

const test = base.extend<{ studio: StudioUI }>({
  studio: async ({ open, page }, use) => {
    await open({ model: "given" });
    await page.locator('a[href="#studio"]').click();
    await use(studioOf(page));
  },
});

async function writeByHand(page: Page, id: string) {
  const studio = studioOf(page);
  await studio.button("New skill").click();
  await studio.button("Write it myself").click();
  await studio.dialog.getByRole("textbox").fill(id);
  await page.keyboard.press("Enter");
  await expect(studio.code).toBeVisible();
}

test("the page shows the Studio at every width", async ({ studio, page }) => {
  for (const width of [800, 390]) {
    await page.setViewportSize({ width, height: 800 });
    // On a phone, the welcome fills the list's box.
    const first = studio.root.getByRole("option").first();
    await first.scrollIntoViewIfNeeded();
    await expect(first).toBeInViewport({ ratio: 0.9 });
    await expect(studio.button("Customise")).toBeInViewport();
    await studio.button("View and try").click();
    await expect(studio.root.locator(".cm-line").first()).toBeInViewport();
    await studio.toLibrary();
  }
});

test("unsaved edits are marked after a reload, until they are saved", async ({ studio, page }) => {
  await writeByHand(page, "kept");
  await studio.write(skillFile("name: Kept", "not saved yet"));
  await expect(studio.request).toContainText("not saved yet");
  await page.reload();
  await expect(studio.row("kept")).toContainText("Unsaved");
  await expect(studio.root.getByRole("listbox").getByText("Unsaved")).toHaveCount(1);
  await studio.edit("kept");
  await studio.save();
  await studio.toLibrary();
  await expect(studio.row("kept")).not.toContainText("Unsaved");
});

test("a script that the skill does not name keeps its tab until that is closed", async ({ studio, page }) => {
  const advice = studio.root.locator(".copilot-source__unused");
  await writeByHand(page, "count");
  await studio.button("+ Script").click();
  await studio.button("Add").click();
  await expect(advice).toContainText("Add countText to its tools: list");
  await studio.save();
  await studio.toLibrary();
  await studio.button("Rename").click();
  await studio.dialog.getByRole("textbox").fill("tally");
  await page.keyboard.press("Enter");
  await expect(studio.row("tally")).toBeVisible();
  await page.reload();
  await studio.edit("tally");

  await studio.write(skillFile("name: Tally\ntools: [countText]"));
  await studio.tab("countText.js").click();
  await expect(studio.code).toContainText("module.exports");
  await expect(advice).toHaveCount(0);
  await studio.tab("tally.md").click();
  await studio.write(skillFile("name: Tally"));
  await studio.tab("countText.js").click();
  await studio.button("Close tab").click();
  await expect(studio.tab("countText.js")).toHaveCount(0);
});

test("such a script moves with the folder of a skill that is renamed", async ({ studio, page }) => {
  await studio.import({ "pack/pack.md": skillFile("name: Pack") });
  await studio.edit("pack");
  await studio.button("+ Script").click();
  await studio.button("Add").click();
  await expect(studio.code).toContainText("module.exports");
  await studio.button("Save").click();
  await expect(studio.button("Saved")).toBeVisible();
  await studio.toLibrary();
  await studio.button("Rename").click();
  await studio.dialog.getByRole("textbox").fill("box");
  await page.keyboard.press("Enter");
  await studio.edit("box");
  await expect(studio.root.getByTitle("agents/box/tools/countText.js")).toBeVisible();
});

test("after a save the tests are of the current version", async ({ studio, model }) => {
  const text = (word: string) => skillFile("name: Echo", `${word} {{ selection }}`);
  await studio.import({ "echo.md": text("first"), "echo.tests.yaml": caseOf("a", "a", "third") });
  await studio.edit("echo");
  await studio.write(text("second"));
  await studio.save();
  model.reply(({ prompt }) => prompt);
  await studio.tab(/^Tests/).click();
  await studio.root.getByLabel("Version").selectOption({ index: 1 });
  await studio.runTests(["0 / 1"]);

  await studio.tab("Edit").click();
  await studio.write(text("third"));
  await studio.save();
  await studio.tab(/^Tests/).click();
  await expect(studio.root.getByLabel("Version")).toHaveValue("");
  await expect(studio.root).toContainText("These results are of an earlier version");
  await studio.runTests(["0 / 1", "1 / 1"]);
  expect(model.requests.map(({ prompt }) => prompt)).toEqual(["first a", "third a"]);
});

test("a customised skill has no warning, and takes its switch along when it goes", async ({ studio, page }) => {
  const enabled = studio.overview.getByLabel("Enabled");
  const expectOriginalOn = async () => {
    await expect(studio.row("polish")).toHaveCount(0);
    await studio.row("polish", "bundled").click();
    await expect(enabled).toBeChecked();
  };
  await studio.row("polish", "bundled").click();
  await studio.button("Customise").click();
  await studio.toLibrary();
  await expect(studio.overview).toContainText("in place of the bundled");
  await expect(studio.overview.locator(".copilot-diagnostic--warning")).toHaveCount(0);
  await enabled.click();
  await expect(studio.row("polish")).toContainText("Off");

  await studio.button("Delete").click();
  await expect(studio.toast).toContainText("The original is back");
  await expectOriginalOn();
  await studio.button("Undo").click();
  await expect(studio.row("polish")).toContainText("Off");

  await studio.row("polish").click();
  await studio.button("Rename").click();
  await studio.dialog.getByRole("textbox").fill("mine");
  await page.keyboard.press("Enter");
  await expect(studio.row("mine")).toContainText("Off");
  await expectOriginalOn();
});

test("a row's menu opens by a right click and from the keyboard", async ({ studio, page }) => {
  const menu = studio.root.getByRole("menu");
  const item = (name: string) => menu.getByRole("menuitem", { name, exact: true });
  await studio.row("polish", "bundled").click({ button: "right" });
  await expect(menu.getByRole("menuitem")).toHaveText([
    "Customise",
    "View and try",
    "Test",
    "Duplicate",
    "Export",
    "Turn off",
  ]);
  await expect(menu).toBeInViewport({ ratio: 1 });
  expect(await studio.faults()).toEqual([]);
  await item("Turn off").click();
  await expect(studio.row("polish", "bundled")).toContainText("Off");

  await studio.import({ "mine.md": skillFile("name: Mine") });
  const list = studio.root.getByRole("listbox");
  await list.press("Shift+F10");
  await expect(item("Edit")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(list).toBeFocused();
  await page.keyboard.press("ContextMenu");
  await page.keyboard.press("ArrowUp");
  await expect(item("Delete")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(studio.toast).toContainText("/mine was deleted");
});

test.describe("on a touch screen", () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 800 } });

  test("a long press opens a row's menu, which stays when the finger lifts", async ({ studio, page }) => {
    const menu = studio.root.getByRole("menu");
    const row = studio.row("polish", "bundled");
    await row.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await row.boundingBox();
    const screen = await page.context().newCDPSession(page);
    const touchPoints = [{ x: x + width - 20, y: y + height / 2 }];
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    await expect(menu).toBeInViewport({ ratio: 1 });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await menu.getByRole("menuitem", { name: "Duplicate" }).tap();
    await expect(studio.dialog).toContainText("Duplicate /polish");
  });
});
