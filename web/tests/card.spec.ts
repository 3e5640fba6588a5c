// What the card and the forms say while things go wrong.
import type { Page } from "@playwright/test";
import { expect, test } from "./page";
import { studioOf } from "./studio";
import { skillFile, uiOf } from "./ui";

async function add(page: Page, files: Record<string, string>) {
  await page.locator('a[href="#studio"]').click();
  await studioOf(page).import(files);
  await page.locator('a[href="#try"]').click();
}

test("a form keeps its values until they can be used", async ({ open, page, model }) => {
  const ui = uiOf(page);
  const params = "params:\n  count: {type: number, required: true}\n  day: {type: date}\n  who: {type: string}";
  await open({ model: "given" });
  await add(page, { "plan.md": skillFile(params, "{{ who }} {{ count }} {{ day }} {{ 6 // count }}") });
  await ui.pick("plan");
  const field = (name: string) => page.locator(`.copilot-form [name="${name}"]`);
  await field("count").fill("0");
  await field("day").fill("someday");
  await field("who").fill("Ann");
  await page.keyboard.press("Enter");
  await expect(ui.picker.getByRole("alert")).toContainText("must be a date");
  await expect(field("day")).toBeFocused();
  await expect(field("who")).toHaveValue("Ann");
  await expect(ui.cards).toHaveCount(0);

  await field("day").fill("2030-01-02");
  await expect(ui.picker.getByRole("alert")).toHaveCount(0);
  await page.keyboard.press("Enter");
  await ui.expectPhase("failed");
  await ui.button("Change values").click();
  await expect(page.locator(".copilot-form")).toContainText("by zero");
  await field("count").fill("2");
  await page.keyboard.press("Enter");
  await ui.expectPhase("inserted");
  expect(model.requests[0].prompt).toContain("Ann 2 2030-01-02 3");
});

test("the card names the script that it waits for, and Stop is no error", async ({ open, page, model }) => {
  const ui = uiOf(page);
  await open({ model: "given" });
  await add(page, {
    "slow.md": skillFile("tools: [spin]\ntool_timeout: 60"),
    "tools/spin.js": "module.exports = () => { for (;;); };",
  });
  model.reply({ text: "Let me see.", toolCalls: [{ name: "spin", arguments: {} }] });
  await ui.pick("slow");
  await expect(ui.card.locator(".copilot-working")).toContainText("Running spin");
  await ui.button("Stop").click();
  await ui.expectPhase("stopped");
  await expect(ui.card.locator(".copilot-diagnostic")).toHaveCount(0);
  await expect(ui.card).not.toContainText(/cancel|failed/);
});

test("a Chinese card gives its cause in Chinese", async ({ open, page, model }) => {
  await open({ model: "given", language: "zh" });
  model.reply("好的");
  await uiOf(page).pick("keywords");
  await uiOf(page).expectPhase("failed");
  await expect(uiOf(page).card).toContainText("回答中没有 JSON");
  await expect(uiOf(page).card).not.toContainText(/[a-z]+ [a-z]+ [a-z]+/);
});
