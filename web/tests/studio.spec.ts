import type { Page } from "@playwright/test";
import { expect, test } from "./page";
import { expectMarkupStaysText, writeAndTest } from "./studio-journey";
import { tour } from "./studio-tour";
import { uiOf } from "./ui";

const openStudio = (page: Page) => page.locator('a[href="#studio"]').click();

async function runOnNote(page: Page, id: string, text: string) {
  await page.locator('a[href="#try"]').click();
  await page.locator(".page__note textarea").fill(text);
  await page.locator(`.page__skills [data-skill="${id}"]`).click();
  await uiOf(page).expectPhase("inserted");
  await uiOf(page).closeCards();
}

test("a new user writes, tests and runs a skill, which outlasts the page", async ({ open, page, model }) => {
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(new URL(request.url()).pathname));
  await open({ model: "given" });
  expect(fetched).not.toContain("/studio.js");
  await openStudio(page);
  await writeAndTest(page, model);
  await page.reload();
  await runOnNote(page, "shout", "it works");
  await expect(page.locator(".page__result")).toContainText("IT WORKS");
});

test("markup stays text in every view of the Studio", async ({ open, page, model }) => {
  await open({ model: "given" });
  await openStudio(page);
  await expectMarkupStaysText(page, model, async (input) => {
    await runOnNote(page, "marked", input);
    await openStudio(page);
  });
});

for (const [colorScheme, language] of [
  ["light", "en"],
  ["dark", "zh"],
] as const) {
  test(`every view passes an accessibility check in ${colorScheme} ${language}`, async ({ open, page, model }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    await open({ model: "given", language });
    await openStudio(page);
    const run = () => runOnNote(page, "decisions", "B").then(() => openStudio(page));
    await tour(page, model, { language, run });
  });
}
