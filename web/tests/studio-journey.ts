// What the Studio must do alike in SiYuan and on the page.
import { expect, type Page, test } from "@playwright/test";
import type { ScriptedModel } from "./model";
import { caseOf, studioOf } from "./studio";

/** From a library with none of the user's skills to a saved and tested /shout. */
export async function writeAndTest(page: Page, model: ScriptedModel) {
  const studio = studioOf(page);
  model.reply(({ prompt }) => (prompt.includes("CAPITALS") ? /<(.*)>/s.exec(prompt)[1].toUpperCase() : "no"));

  await test.step("a new skill opens in the editor", async () => {
    await studio.button("Get started").click();
    await studio.button("Write it myself").click();
    await expect(studio.dialog.getByRole("textbox")).toBeFocused();
    await page.keyboard.type("shout");
    await page.keyboard.press("Enter");
    await expect(studio.code).toBeFocused();
    await expect(studio.problems).toContainText("No problems");
  });

  await test.step("the engine marks a slip, and mends it", async () => {
    await studio.write("---\nname: Shout\ndescription: Louder\ntemprature: 0\n---\nRepeat in CAPITALS: <");
    await expect(studio.root.locator(".cm-lintRange")).toHaveText("temprature");
    await page.keyboard.press("Control+.");
    await expect(studio.code).toContainText("temperature: 0");
    await expect(studio.problems).toContainText("No problems");
  });

  await test.step("variables and filters are completed, and the request follows", async () => {
    for (const [typed, option] of [
      ["{{ sele", "selection"],
      [" | trim", ""],
      [" | lowe", "lower"],
    ]) {
      await page.keyboard.type(typed, { delay: 20 });
      if (!option) continue;
      await expect(
        studio.root.locator('.cm-tooltip-autocomplete [aria-selected="true"] .cm-completionLabel'),
      ).toHaveText(option);
      await studio.root.locator('.cm-tooltip-autocomplete [aria-selected="true"]').click({ delay: 100 });
    }
    await page.keyboard.type(" }}>");
    await studio.root.getByLabel("Sample text").fill("Good Morning");
    await expect(studio.request.locator("pre")).toHaveText("Repeat in CAPITALS: <good morning>");
    await expect(studio.root.locator(".copilot-trial__tokens")).toHaveText(/about \d+ tokens/);
    expect(model.requests).toEqual([]);
  });

  await test.step("it is tried unsaved, and the run becomes a test", async () => {
    await page.keyboard.press("Control+Enter");
    await expect(studio.result).toContainText("GOOD MORNING");
    expect(model.requests[0].prompt).toBe("Repeat in CAPITALS: <good morning>");
    await studio.save();
    await studio.button("Save this run as a test").click();
    await studio.button("Show tests").click();
    await studio.runTests(["1 / 1"]);
  });

  await test.step("a bad edit fails beside the good version, and is undone", async () => {
    await studio.tab("Edit").click();
    await studio.tab("shout.md").click();
    await studio.write("---\nname: Shout\ndescription: Louder\n---\nWhisper: {{ selection }}");
    await studio.save();
    await studio.runTests(["1 / 1", "0 / 1"]);
    await expect(studio.root.locator(".copilot-mismatch .copilot-lines del")).toHaveText("GOOD MORNING");
    await expect(studio.root.locator(".copilot-mismatch .copilot-lines ins")).toHaveText("no");
    await studio.tab("Edit").click();
    await studio.button("Versions").click();
    await studio.button("Restore into the editor").click();
    await expect(studio.code).toContainText("CAPITALS");
    await studio.save();
  });
}

const MARKUP = '<img src=x onerror="window.ran=1">';

/** Puts markup in every text that the Studio shows. `run` runs /marked outside the Studio, and comes back. */
export async function expectMarkupStaysText(page: Page, model: ScriptedModel, run: (input: string) => Promise<void>) {
  const studio = studioOf(page);
  const asText = async (where = studio.root) => {
    await expect(where).toContainText(MARKUP);
    await expect(page.locator('img[src$="x"], [onerror]')).toHaveCount(0);
    expect(await page.evaluate("window.ran")).toBeUndefined();
  };
  const quoted = JSON.stringify(MARKUP);
  const skill = `---\nname: ${quoted}\ndescription: ${quoted}\nversion: ${quoted}\nhosts: [${quoted}]\nparams: {p: {description: ${quoted}}}\n---\n<!-- usage -->\n${MARKUP}\n<!-- prompt -->\n${MARKUP} {{ selection }}`;
  const files = {
    "marked.md": skill,
    "marked.tests.yaml": caseOf(MARKUP, MARKUP, `not ${MARKUP}`),
    "README.md": MARKUP,
  };
  model.reply(`A ${MARKUP}`);

  await studio.offer("marked.md", skill);
  await asText(studio.dialog);
  await page.keyboard.press("Escape");
  await studio.import(files);
  await asText(studio.row("marked"));
  await asText(studio.overview.locator("article"));
  await studio.edit("marked");
  await asText(studio.request);
  await asText(studio.problems);
  await page.keyboard.press("Control+Enter");
  await expect(studio.button("Save this run as a test")).toBeVisible();
  await expect(studio.result).toContainText("A ");
  await asText();
  await studio.runTests(["0 / 1"]);
  await asText(studio.root.locator(".copilot-case"));

  model.reply(JSON.stringify({ name: MARKUP, command: MARKUP, instructions: MARKUP }), "ok");
  await studio.button("New skill").click();
  await studio.dialog.getByLabel("What should it do?").fill(MARKUP);
  await studio.button("Draft it").click();
  await expect(studio.button("Create")).toBeEnabled();
  await asText(studio.dialog);
  await page.keyboard.press("Escape");

  await run(MARKUP);
  await studio.tab("History").click();
  await studio.root.locator(".copilot-timeline summary").nth(1).click();
  await asText(studio.root.locator(".copilot-timeline"));
  await studio.tab("Health").click();
  await asText(studio.root.locator("table").last());
}
