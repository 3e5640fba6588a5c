// What servers and models do differently, as the shipped engine meets it in a browser.
import type { Page } from "@playwright/test";
import { type Exchange, gate, type Reply } from "./model";
import { showView } from "./monitor";
import { expect, test } from "./page";
import { caseOf, studioOf } from "./studio";
import { skillFile, uiOf } from "./ui";

async function summarize(page: Page) {
  await uiOf(page).closeCards();
  await page.locator('.page__skills [data-skill="summarize"]').click();
  return uiOf(page).card;
}

test("a connection that closes before the first byte is tried again, and is not blamed on CORS", async ({
  open,
  page,
  model,
}) => {
  await open({ model: "given" });
  // Playwright answers preflights itself while it routes requests.
  await page.context().unrouteAll();
  model.reply({ drop: true });
  const card = await summarize(page);
  await expect(card.locator('[data-code="chat.ended-early"]')).toContainText("The connection broke off");
  await expect(card).not.toContainText("CORS");

  // The browser may send a request again by itself, so the server is back only once our retry shows.
  model.reply(async () => ((await card.getByText("Trying again").count()) > 0 ? "Back again" : { drop: true }));
  await summarize(page);
  await expect(page.locator(".page__result")).toContainText("Back again");
});

for (const [name, allowedHeaders, reply] of [
  ["no CORS at all", undefined, "never"],
  ["a header that the preflight refuses", "x-other", "never"],
  ["errors without CORS headers", "content-type", { status: 401, body: {}, hidden: true }],
] as const) {
  test(`a real block is named: ${name}`, async ({ open, page, model }) => {
    model.allowedHeaders = allowedHeaders;
    model.reply(reply);
    await open({ model: "given" });
    await page.context().unrouteAll();
    await expect((await summarize(page)).locator('[data-code="chat.cors-no-proxy"]')).toBeVisible();
  });
}

for (const [language, settings, fields, refusal] of [
  ["en", "Settings", "Request fields", "stream cannot be set"],
  ["zh", "设置", "请求字段", "不能设置请求字段 stream"],
] as const) {
  test(`request fields are checked, kept and sent, in ${language}`, async ({ open, page, model }) => {
    await open({ model: "given", language });
    const edit = async () => {
      await page.getByRole("button", { name: settings, exact: true }).click();
      await page.locator(".copilot-models summary", { hasText: fields }).click();
      return page.getByRole("textbox", { name: fields });
    };
    const box = await edit();
    await box.fill("temperature = 7\nstream = false");
    await box.blur();
    await expect(page.locator(".copilot-models")).toContainText(refusal);
    await expect(box).toHaveValue("temperature = 7\nstream = false");
    await page.screenshot({ path: test.info().outputPath("fields.png") });

    // Esc closes the dialog with the caret still in the box.
    await box.fill('temperature: 0.6\nreasoning_effort=low\nchat_template_kwargs={"enable_thinking": false}');
    await page.keyboard.press("Escape");
    await expect(await edit()).toHaveValue(/reasoning_effort = "low"/);
    await page.keyboard.press("Escape");

    await summarize(page);
    await uiOf(page).expectPhase("inserted");
    expect(model.requests[0].body).toMatchObject({
      temperature: 0.6,
      reasoning_effort: "low",
      chat_template_kwargs: { enable_thinking: false },
    });
    if (language === "zh") return;
    await page.locator('a[href="#studio"]').click();
    const history = await showView(page, "History");
    await history.locator("summary", { hasText: "Request" }).click();
    await expect(history).toContainText(/temperature = 0.6.*reasoning_effort = "low"/s);
  });
}

/** A model that reasons for 3,000 tokens first, which count against max_tokens. */
const thinking =
  (answer: (exchange: Exchange) => string) =>
  (exchange: Exchange): Reply =>
    exchange.body.max_tokens < 3000
      ? { reasoning: "Hm", finish: "length" }
      : { reasoning: "Hm", text: answer(exchange) };

test("Draft and Improve work on a model that thinks by default", async ({ open, page, model }) => {
  const studio = studioOf(page);
  await open({ model: "given" });
  await page.locator('a[href="#studio"]').click();
  await studio.import({ "say.md": skillFile("name: Say"), "say.tests.yaml": caseOf("one", "one", "yes") });
  await studio.edit("say");
  const better = JSON.stringify({ reason: "It did not ask.", prompt: "Agree: {{ selection }}" });
  model.reply(
    thinking(({ body, prompt }) => (body.response_format ? better : prompt.includes("Agree") ? "yes" : "no")),
  );
  await studio.runTests(["0 / 1"]);
  await studio.button("Improve").click();
  await studio.button("Apply and save").click();
  await expect(studio.totals).toHaveText(["0 / 1", "1 / 1"]);

  await studio.toLibrary();
  await studio.button("New skill").click();
  await studio.dialog.getByLabel("What should it do?").fill("Greet");
  for (const [reply, code] of [
    [{ reasoning: "Hm", finish: "length" }, "chat.only-reasoning"],
    [{ status: 400, body: { error: "maximum context length is 256 tokens" } }, "chat.context-too-long"],
  ] as const) {
    model.reply(reply);
    await studio.button("Draft it").click();
    await expect(studio.dialog.locator(`[data-code="${code}"]`)).toBeVisible();
    await expect(studio.dialog.locator(".copilot-diagnostics")).not.toContainText(/skill|\.md/);
  }
  const draft = JSON.stringify({ name: "Greet", command: "greet", instructions: "Say hello." });
  model.reply(thinking(({ body }) => (body.response_format ? draft : "Hello")));
  await studio.button("Draft it").click();
  await expect(studio.button("Create")).toBeVisible();
});

test("History has the part of an answer that arrived before a reload", async ({ open, page, model }) => {
  await open({ model: "given" });
  const { hold, release } = gate();
  model.reply({ text: ["first half", "rest"], hold });
  await expect(await summarize(page)).toContainText("first half");
  await page.reload();
  release();
  await page.locator('a[href="#studio"]').click();
  const view = await showView(page, "History");
  await view.locator(".copilot-history__run").click();
  await expect(view.locator(".copilot-answer")).toHaveText("first half");
});

test("the default follows an endpoint's new model, and the check's findings go", async ({ open, page, model }) => {
  await open();
  await page.getByRole("button", { name: "Settings", exact: true }).click();
  const settings = page.locator(".copilot-modal--settings");
  const save = async (name: string) => {
    await settings.locator('[name="model"]').fill(name);
    await settings.getByRole("button", { name: "Test and save" }).click();
    await expect(settings.locator(".copilot-endpoint-form")).toHaveCount(0);
  };
  for (const _ of ["one", "two"]) {
    await settings.getByRole("button", { name: "Add an endpoint" }).click();
    await settings.locator('[name="url"]').fill(model.url);
    await save("old");
  }
  const chosen = settings.getByRole("combobox", { name: "Default model" });
  await chosen.selectOption({ label: `old · ${model.url.replace("http://", "")} #2` });
  await expect(chosen.locator("option").first(), "the choice is saved").toHaveText("Automatic");
  await settings.getByRole("button", { name: "Run the check" }).click();
  await expect(settings.locator('.copilot-checks [data-status="passed"]').first()).toBeVisible();

  await settings.getByRole("button", { name: "Edit" }).last().click();
  await save("new");
  await expect(chosen.locator("option:checked")).toHaveText("new");
  await expect(settings.locator(".copilot-checks li")).toHaveCount(0);
});
