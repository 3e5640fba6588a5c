import { expectAccessible, showView } from "./monitor";
import { expect, test } from "./page";
import { uiOf } from "./ui";
import { startWebhook } from "./webhook";

test("the page keeps its history across a reload, and alerts by webhook", async ({ page, open, model }) => {
  const [ui, webhook] = [uiOf(page), await startWebhook()];
  const visit = async (name: "History" | "Health") => {
    await page.locator('a[href="#studio"]').click();
    return showView(page, name);
  };
  await open({ model: "given" });
  await page.route(webhook.url, (route) => route.continue());
  const health = await visit("Health");
  await expect(health).toContainText("No skill ran");
  await expect(health).not.toContainText("Daily table");
  for (const [label, text] of [
    ["Fewest runs", "2"],
    ["Slack-compatible webhook", webhook.url],
  ]) {
    await health.getByLabel(label).fill(text);
    await health.getByLabel(label).press("Enter");
  }

  await page.goBack();
  model.reply("A short **summary**", { status: 401, body: { error: { message: "bad key" } } });
  for (const phase of ["inserted", "failed"]) {
    await page.locator('.page__skills [data-skill="summarize"]').click();
    await ui.expectPhase(phase);
    await ui.closeCards();
  }
  await expect.poll(() => webhook.texts).toEqual([expect.stringContaining("/summarize failed 1 of 2 runs")]);
  webhook.close();

  await page.reload();
  const history = await visit("History");
  await expect(history.locator(".copilot-history__detail")).toContainText("bad key");
  await history.getByLabel("Outcome").selectOption("ok");
  await expect(history.locator(".copilot-answer")).toContainText("A short");
  await history.getByRole("searchbox").fill("no such words");
  await expect(history).toContainText("No run matches.");
  await history.getByRole("searchbox").fill("SHORT **summary");
  await expect(history.locator(".copilot-history__run mark")).toHaveText(/short/i);
  await expect(history.getByRole("button", { name: "Add to its note" })).toHaveCount(0);
  await expectAccessible(page);
  await expect((await showView(page, "Health")).getByRole("row").nth(1)).toContainText("50%");
  await expectAccessible(page);
});

test("a recorded answer is in History, and is no call in Health", async ({ page, open }) => {
  await open();
  await uiOf(page).pick("summarize");
  await expect(page.locator(".page__result h3")).toContainText("Recorded answer");
  await page.locator('a[href="#studio"]').click();
  await expect(await showView(page, "History")).toContainText("recorded answer");
  await expect(await showView(page, "Health")).toContainText(/No skill ran.*Runs not counted: 1/s);
});
