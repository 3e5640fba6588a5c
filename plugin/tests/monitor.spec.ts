import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { summary } from "../../web/tests/attempts";
import { expectAccessible, showView } from "../../web/tests/monitor";
import { skillFile, uiOf } from "../../web/tests/ui";
import { startWebhook } from "../../web/tests/webhook";
import { API_KEY, expect, gate, test } from "./harness";
import { SiYuan } from "./harness/siyuan";

const STORAGE = "data/storage/petal/copilot";
const HTML = "<img src=x onerror=alert(1)>";
/** SiYuan's theme colours these. */
const THEMED = "b3-button";
const REFUSAL = { status: 401, body: { error: { message: `Incorrect API key: ${API_KEY}` } } };

test.beforeEach(async ({ siyuan }) => {
  await siyuan.clearStorage();
  siyuan.writeSkill(
    "watched.md",
    skillFile(`name: "${HTML}"\ninput: block\ninsert: preview`, "On: {{ blockContent }}"),
  );
});

// Later specs should find neither a chosen note nor a webhook.
test.afterEach(({ siyuan }) => siyuan.kernel.remove(STORAGE));

async function openView(page: Page, name: "History" | "Health") {
  await page.getByLabel("Copilot: Skill Studio").click();
  return showView(page, name);
}

function stored({ kernel }: SiYuan) {
  const entries = readdirSync(join(kernel.workspace, STORAGE), { recursive: true, withFileTypes: true });
  const records = entries.filter((entry) => entry.isFile() && entry.parentPath.includes("history"));
  return records.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8")).join("\n");
}

async function run(siyuan: SiYuan, phase: string) {
  const ui = uiOf(siyuan.page);
  await ui.pick("watched");
  if (phase === "stopped") {
    await expect(ui.card).toContainText("first half");
    await ui.button("Stop").click();
  }
  await ui.expectPhase(phase);
  await ui.closeCards();
}

test("History recovers an answer that was closed, holds no key, and can keep figures only", async ({
  siyuan,
  page,
  model,
}) => {
  const note = await siyuan.openNote(`private words\n\nlast`);
  const { hold, release } = gate();
  model.reply(REFUSAL, { text: ["first half ![x](http://127.0.0.1:9/x.png)", "rest"], hold }, "The **lost** answer");
  for (const phase of ["failed", "stopped", "review"]) {
    await note.caretAfter("private words");
    await run(siyuan, phase);
  }
  release();
  await note.close();

  let view = await openView(page, "History");
  const rows = view.locator(".copilot-history__run");
  const detail = view.locator(".copilot-history__detail");
  await expect(rows).toContainText([HTML, HTML, HTML]);
  expect(stored(siyuan)).toContain("private words");
  expect(stored(siyuan)).not.toContain(API_KEY);
  await rows.nth(2).click();
  await expect(detail.locator(".copilot-diagnostic--error")).toContainText("key");
  await rows.nth(1).click();
  await expect(detail.locator(".copilot-answer")).toContainText("first half");
  await expect(view.locator("img")).toHaveCount(0);
  await rows.nth(0).click();
  await detail.getByText("Request").click();
  await expect(detail.locator("pre").last()).toContainText("On: private words");
  await expectAccessible(page, THEMED);

  await detail.getByRole("button", { name: "Add to its note" }).click();
  await note.expectMarkdown("private words\n\nlast\n\nThe **lost** answer");
  await expect(page.locator("#message")).toContainText("added at the end");
  await page.keyboard.press("Control+Z");
  await note.expectMarkdown("private words\n\nlast");

  view = await openView(page, "History");
  await view.getByLabel("Keep the text of new runs").uncheck();
  await view.getByRole("button", { name: "Clear..." }).click();
  await view.getByRole("button", { name: "Clear text, keep figures" }).click();
  await expect(detail).toContainText("Only the figures");
  await note.open();
  await note.caretAfter("private words");
  await run(siyuan, "review");
  view = await openView(page, "History");
  await expect(rows).toHaveCount(4);
  expect(stored(siyuan)).not.toMatch(/private|lost/);

  await view.getByRole("button", { name: "Clear..." }).click();
  await view.getByRole("button", { name: "Clear everything" }).click();
  await expect(rows).toHaveCount(0);
  expect(stored(siyuan)).toBe("");
});

test("History names and finds a run's note, and adds to the end of a long one in sight", async ({
  siyuan,
  page,
  model,
}) => {
  const lines = Array.from({ length: 400 }, (_, n) => `line ${n}.`).join("\n\n");
  const long = await siyuan.openNote(lines, "支付周会");
  model.reply("The timeout stays", "Another answer");
  await long.caretAfter("line 0.");
  await run(siyuan, "review");
  await (await siyuan.openNote("text", "Other note")).caretAfter("text");
  await run(siyuan, "review");

  const view = await openView(page, "History");
  const rows = view.locator(".copilot-history__run");
  await expect(rows).toContainText(["Other note", "支付周会"]);
  await view.getByRole("searchbox").fill("支付 TIMEOUT");
  await expect(rows.locator("mark")).toHaveText(["timeout"]);
  await expect(view.getByRole("link", { name: "支付周会" })).toBeVisible();
  await view.getByRole("button", { name: "Add to its note" }).click();
  await expect(page.locator("#message")).toContainText("added at the end");
  await expect(long.block("The timeout stays")).toBeInViewport();
  await page.keyboard.press("Control+Z");
  await expect.poll(() => long.saved()).toBe(lines);
});

test("on a phone, the Studio gives way to the answer that History adds", async ({ launch, model }) => {
  const siyuan = await launch({ mobile: true });
  const { page } = siyuan;
  const fromMenu = async (label: string) => {
    await page.locator("#toolbarMore").tap();
    await page.locator("#menu").getByText(label).tap();
  };
  siyuan.writeSkill("watched.md", skillFile("input: block\ninsert: preview", "On: {{ blockContent }}"));
  model.reply("The answer");
  const note = await siyuan.openNote("words");
  await note.block("words").tap();
  await fromMenu("Copilot: Run a skill");
  await page.locator('[data-skill="watched"]').tap();
  await uiOf(page).expectPhase("review");
  await uiOf(page).closeCards();
  await fromMenu("Copilot: Skill Studio");
  await (await showView(page, "History")).getByRole("button", { name: "Add to its note" }).tap();
  await note.expectMarkdown("words\n\nThe answer");
  await expect(page.locator(".copilot-modal--full")).toHaveCount(0);
  await expect(page.locator("#menu")).not.toBeInViewport();
  await expect(note.block("The answer")).toBeInViewport();
});

test("History undoes the writes of a run whose card is gone, once", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  siyuan.writeSkill("prune.md", skillFile("insert: preview\ntool_timeout: 60\ntools: [delete_block]"));
  const note = await siyuan.openNote("keep\n\nprecious");
  model.reply({ toolCalls: [{ name: "delete_block", arguments: { id: await note.blockId("precious") } }] }, "Done");
  await note.select("keep");
  await ui.pick("prune");
  await ui.button("Allow once").click();
  await ui.expectPhase("review");
  await note.expectMarkdown("keep");
  await expect.poll(() => stored(siyuan)).toContain('"outcome"');

  for (const outcome of ["changes were undone", "Not undone: Delete a block"]) {
    await siyuan.reload();
    const view = await openView(page, "History");
    await view.getByRole("button", { name: "Undo this run" }).click();
    await expect(view).toContainText(outcome);
    await note.open();
    await note.expectMarkdown("keep\n\nprecious");
  }
});

test("History takes back an answer that was accepted after its run was recorded", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const note = await siyuan.openNote("first\n\nunsent words");
  model.reply("The answer");
  await note.caretAfter("first");
  await ui.pick("watched");
  await expect.poll(() => stored(siyuan)).toContain('"outcome"');
  await ui.button("Insert").click();
  await note.expectMarkdown("first\n\nThe answer\n\nunsent words");
  await expect.poll(() => stored(siyuan)).toContain('"writes"');
  expect(stored(siyuan)).not.toContain("unsent");

  await siyuan.reload();
  const view = await openView(page, "History");
  await view.getByRole("button", { name: "Undo this run" }).click();
  await expect(view).toContainText("changes were undone");
  await note.open();
  await note.expectMarkdown("first\n\nunsent words");
});

test("two windows keep each other's runs, and neither records nor a sync reload the plugin", async ({
  siyuan,
  page,
  browser,
}) => {
  const other = await SiYuan.open(browser, siyuan.kernel);
  const root = await page.locator(".copilot-root").elementHandle();
  for (const window of [siyuan, other]) await (await window.openNote("text")).caretAfter("text");
  await Promise.all([run(siyuan, "review"), run(other, "review")]);
  await expect.poll(() => stored(siyuan).match(/"outcome"/g)).toHaveLength(2);
  await other.page.context().close();

  const rows = (await openView(page, "History")).locator(".copilot-history__run");
  await expect(rows).toHaveCount(2);
  const synced = summary({ skill: "from-phone" });
  siyuan.kernel.writeFile(
    `${STORAGE}/history/figures/${synced.id}.json`,
    JSON.stringify({ version: 1, runs: [synced] }),
  );
  // What SiYuan calls once a sync has changed a plugin's storage.
  await page.evaluate(() => window.siyuan.ws.app.plugins[0].onDataChanged());
  await expect(rows).toHaveCount(3);
  expect(await root.evaluate((element) => element.isConnected)).toBe(true);
});

test("Health alerts in SiYuan and by webhook, and keeps one table in a note", async ({ siyuan, page, model }) => {
  const webhook = await startWebhook();
  const odd = "a|<b>x</b>{{select 1}}$c$ #d# *e*";
  const earlier = summary({ skill: odd });
  siyuan.kernel.writeFile(
    `${STORAGE}/history/figures/${earlier.id}.json`,
    JSON.stringify({ version: 1, runs: [earlier] }),
  );
  const board = await siyuan.createNote("Above", "运维看板");
  await siyuan.call("sqlite/flushTransaction");
  const tables = board.editor.locator('[data-type="NodeTable"]');
  const runWith = async (reply: string | object, phase: string) => {
    model.reply(reply);
    await board.open();
    await board.caretAfter("Above");
    await run(siyuan, phase);
  };

  let view = await openView(page, "Health");
  const field = async (label: string, text: string) => {
    await view.getByLabel(label).fill(text);
    await view.getByLabel(label).press("Enter");
  };
  await field("Failure rate above (%)", "lots");
  await expect(view.getByRole("alert")).toHaveText("Enter a number from 0 to 99.");
  await field("Failure rate above (%)", "４０");
  await field("Fewest runs", "2");
  await field("Slack-compatible webhook", `${webhook.url}-revoked`);
  await view.getByRole("button", { name: "Send a test" }).click();
  await expect(view).toContainText("HTTP 404 (no_service)");
  await field("Slack-compatible webhook", webhook.url);
  await view.getByLabel("Note for the daily table").fill("运维");
  await view.getByRole("button", { name: "Notes/运维看板" }).click();

  // SiYuan does not draw a write that lands while it opens the note.
  await expect.poll(() => board.saved()).toContain("| Date");
  await board.open();
  await expect(tables.locator("tbody td").nth(1)).toHaveText(odd);
  const id = await tables.getAttribute("data-node-id");
  await siyuan.call("attr/setBlockAttrs", { id, attrs: { name: "named by the user" } });
  await siyuan.call("block/appendBlock", { parentID: board.id, dataType: "markdown", data: "Below" });

  await runWith("fine", "review");
  await runWith(REFUSAL, "failed");
  const alert = "/watched failed 1 of 2 runs in the last 24 hours (50%, above 40%)";
  await expect(page.locator("#message")).toContainText(alert);
  await expect.poll(() => webhook.texts).toEqual([expect.stringContaining(alert)]);
  await expect
    .poll(() => board.saved())
    .toMatch(/^Above\n\n(\|.*\n){2}\|[\d -]+\| *watched *\| *2 *\| *50% .*\n\|.*\n\nBelow$/);
  await expect(tables).toHaveAttribute("data-node-id", id);
  await expect.poll(() => board.kramdown()).toContain("named by the user");

  await test.step("a table that the user edited is left to them", async () => {
    await board.caretAfter("watched");
    await page.keyboard.type(" needs a key");
    await expect.poll(() => board.saved()).toContain("needs a key");
    await runWith("fine", "review");
    await expect(tables).toContainText(["watched needs a key", "33.3%"]);
  });

  await page.evaluate(() => document.querySelector("#message > div").replaceChildren());
  view = await openView(page, "Health");
  await expect(view.getByRole("row").nth(1)).toContainText(`${HTML} /watched333.3%`);
  await expect(view.locator("img")).toHaveCount(0);
  await expectAccessible(page, THEMED);

  webhook.close();
  await view.getByRole("button", { name: "Send a test" }).click();
  await expect(view).toContainText("connection refused");
  await expect(page.locator("body")).not.toContainText("SECRET");
  await siyuan.call("filetree/removeDocByID", { id: board.id });
  await view.getByRole("button", { name: "Update now" }).click();
  await expect(view).toContainText("The note for the daily table was deleted");
});

test("a test alert reaches a bot that checks signatures, once its secret is given", async ({ page }) => {
  const bots = await startWebhook({ secret: "SEC0123" });
  const view = await openView(page, "Health");
  const secret = view.getByLabel("Signing secret");
  const send = view.getByRole("button", { name: "Send a test" });
  for (const [address, refusal] of [
    [bots.feishu, "code 19021 (sign match fail)"],
    [bots.dingtalk, "code 310000 (sign not match)"],
  ]) {
    await view.getByLabel("Slack-compatible webhook").fill(address);
    await send.click();
    await expect(view).toContainText(refusal);
    await expect(secret).toHaveValue("");
    await secret.fill("SEC0123");
    await send.click();
    await expect(view).toContainText("The webhook took the test message.");
  }
  expect(bots.texts).toEqual(Array(2).fill("Copilot: this is a test of the alert."));
  bots.close();
});
