import type { Page } from "@playwright/test";
import { showView } from "../../web/tests/monitor";
import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, runnerOf, test } from "./harness";
import { recorded, TRACES } from "./harness/history";
import { openStudio } from "./harness/studio";

const NOTE = "first\n\nthe input\n\nlast";
const INTERVIEW = `---
name: interview
description: Turns an idea into a design through dialogue.
---

Ask the user questions one at a time, and wait for each answer before you go on. Then present the design.
`;

const fieldOf = (page: Page) => uiOf(page).card.locator(".copilot-follow-up textarea");
const turnsOf = (page: Page) => uiOf(page).card.locator(".copilot-turn");
const said = ({ body }) => body.messages.slice(1).map(({ content }) => content);

async function followUp(page: Page, words: string, phase = "review") {
  const before = await turnsOf(page).count();
  await fieldOf(page).click();
  await fieldOf(page).fill(words);
  await page.keyboard.press("Enter");
  await expect(turnsOf(page)).toHaveCount(before + 1);
  await uiOf(page).expectPhase(phase);
}

async function reopenLast(page: Page) {
  // After a reload, the commands come once the layout is ready.
  await page.waitForFunction(() => window.siyuan.ws.app.plugins.some(({ commands }) => commands.length > 0));
  // A note takes the focus as it loads, also from the command panel.
  await expect(page.locator(".protyle:visible:not(:has(.protyle-wysiwyg > [data-node-id]))")).toHaveCount(0);
  await page.keyboard.press("Alt+Shift+P");
  await page.locator('[data-key="dialog-commandpanel"] input').fill("Reopen the last");
  await expect(page.locator("#commands .b3-list-item--focus")).toContainText("Reopen the last conversation");
  await page.keyboard.press("Enter");
}

test.describe("in the shared window", () => {
  test.afterEach(({ page }) => uiOf(page).closeCards());

  test("follow-ups stack, each goes below the last, and each is one undo", async ({ siyuan, runner, model, page }) => {
    const note = await siyuan.openNote(NOTE);
    await note.select("the input");
    (await runner.start("at-cursor", "Apples are red."))();
    await runner.expectPhase("inserted");

    model.reply("Because of **pigment**.", "In autumn.");
    await page.keyboard.press("F6");
    await page.keyboard.type("Why is that?");
    await page.keyboard.press("Shift+Enter");
    await page.keyboard.type("Who says so?");
    await fieldOf(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
    await expect(turnsOf(page), "an input method's Enter sends nothing").toHaveCount(1);
    await page.keyboard.press("Enter");
    await runner.expectPhase("review");
    expect(said(model.requests[0]).at(-1)).toContain("Why is that?\nWho says so?");
    await expect(turnsOf(page)).toHaveText([/Apples are red/, /Why is that\?\sWho says so\?Because of pigment/]);
    await expect(runner.card.locator("del, ins")).toHaveCount(0);

    await page.keyboard.type("When do they ripen?\n");
    await expect(runner.card).toContainText("In autumn.");
    await runner.expectPhase("review");
    await page.keyboard.press("Enter");
    await note.expectMarkdown("first\n\nthe input\n\nApples are red.\n\nIn autumn.\n\nlast");

    const second = turnsOf(page).nth(1);
    await second.getByRole("button", { name: "Copy" }).click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("Because of **pigment**.");
    await second.getByRole("button", { name: "Insert" }).click();
    await note.expectMarkdown("first\n\nthe input\n\nApples are red.\n\nIn autumn.\n\nBecause of **pigment**.\n\nlast");
    await runner.undo();
    await note.expectMarkdown("first\n\nthe input\n\nApples are red.\n\nIn autumn.\n\nlast");
    await runner.undo();
    await note.expectMarkdown("first\n\nthe input\n\nApples are red.\n\nlast");
  });

  test("a failed follow-up keeps the answers and the words", async ({ siyuan, runner, model, page }) => {
    const note = await siyuan.openNote(NOTE);
    await note.select("the input");
    (await runner.start("in-place", "the output"))();
    await runner.expectPhase("review");
    model.reply({ status: 401, body: "no" }, "It reads better.");
    await page.keyboard.press("Tab");
    await page.keyboard.type("Why that wrod?\n");
    await runner.expectPhase("failed");
    await expect(fieldOf(page)).toHaveValue("Why that wrod?");
    await followUp(page, "Why that word?");
    expect(said(model.requests[1])).toEqual(["the output", expect.stringContaining("Why that word?")]);

    await turnsOf(page).first().getByRole("button", { name: "Replace" }).click();
    await expect(turnsOf(page).first().locator("del").first()).toBeVisible();
    await note.expectMarkdown(NOTE);
    await runner.accept();
    await note.expectMarkdown("first\n\nthe output\n\nlast");
    await runner.button("Insert").or(runner.button("Insert below")).last().click();
    await note.expectMarkdown("first\n\nthe output\n\nIt reads better.\n\nlast");
  });

  test("a rewrite can go below its selection, and an answer below a rewrite", async ({
    siyuan,
    runner,
    model,
    page,
  }) => {
    const note = await siyuan.openNote(NOTE);
    await note.select("input");
    (await runner.start("in-place", "output"))();
    await runner.button("Insert below").click();
    await note.expectMarkdown("first\n\nthe input\n\noutput\n\nlast");
    await runner.undo();
    await note.expectMarkdown(NOTE);
    await runner.finished();

    await note.select("the input");
    (await runner.start("in-place", "- one\n- two\n\nthree"))();
    await runner.accept();
    await runner.expectPhase("inserted");
    model.reply("To be clear.");
    await followUp(page, "Why a list?");
    await page.keyboard.press("Enter");
    await note.expectMarkdown("first\n\n- one\n- two\n\nthree\n\nTo be clear.\n\nlast");
    await runner.undo();
    await note.expectMarkdown("first\n\n- one\n- two\n\nthree\n\nlast");
    await runner.undo();
    await note.expectMarkdown(NOTE);
  });

  test("a dialogue takes the keyboard, and writes nothing until told", async ({ siyuan, runner, model, page }) => {
    siyuan.writeSkill("interview/SKILL.md", INTERVIEW);
    const note = await siyuan.openNote("first");
    await note.newLineAfter("first");
    model.reply("Who is it for?", "Which platform?", "## Design\n\nA phone app for cooks.");
    await page.keyboard.type("/interview a recipe app\n");
    await expect(fieldOf(page)).toBeFocused();
    await expect(runner.card).toContainText("Waiting for your reply");
    await page.keyboard.press("Enter");
    await page.keyboard.type("Cooks\n");
    await expect(runner.card).toContainText("Which platform?");
    await runner.expectPhase("review");
    await page.keyboard.press("Enter");
    await page.keyboard.type("Phones\n");
    await expect(runner.card).toContainText("A phone app for cooks.");
    await runner.expectPhase("review");
    await note.expectMarkdown("first\n\n/interview a recipe app");
    await runner.button("Insert").last().click();
    await note.expectMarkdown("first\n\n## Design\n\nA phone app for cooks.");
  });

  test("a closed card comes back, and overwrites nothing that has changed", async ({ siyuan, runner, page }) => {
    const note = await siyuan.openNote(NOTE);
    await note.select("the input");
    (await runner.start("in-place", "the output"))();
    await runner.expectPhase("review");
    await fieldOf(page).fill("half a thought");
    await runner.button("Close").click();
    await note.select("input");
    await page.keyboard.type("mine");
    await note.expectMarkdown("first\n\nthe mine\n\nlast");

    await reopenLast(page);
    await expect(fieldOf(page)).toHaveValue("half a thought");
    await expect(fieldOf(page)).toBeFocused();
    await runner.button("Replace").click();
    await runner.expectPhase("refused");
    await note.expectMarkdown("first\n\nthe mine\n\nlast");
    await runner.button("Close").click();

    await siyuan.call("block/deleteBlock", { id: await note.blockId("the mine") });
    const other = await siyuan.openNote("here\n\nthere");
    await other.caretAfter("here");
    await reopenLast(page);
    await expect(runner.card).toContainText("inserted at the cursor");
    await runner.button("Insert below").click();
    await other.expectMarkdown("here\n\nthe output\n\nthere");
  });

  test("after a reload, History continues a thread with its tool results", async ({ siyuan, model, page }) => {
    await siyuan.clearStorage();
    const ui = uiOf(page);
    siyuan.writeSkill("filer.md", skillFile("name: Filer\ninsert: preview\ntool_timeout: 60\ntools: [createBlock]"));
    const note = await siyuan.openNote("minutes\n\nlast");
    model.reply({ toolCalls: [{ name: "createBlock", arguments: { markdown: "filed" } }] }, "It is filed.", "At noon.");
    await note.select("minutes");
    await ui.pick("filer");
    await ui.button("Allow once").click();
    await ui.expectPhase("review");
    await followUp(page, "When was that?");
    await page.keyboard.press("Enter");
    await ui.expectPhase("inserted");
    const before = await note.saved();
    const toolResult = model.requests[1].body.messages.at(-1).content;
    await recorded(siyuan, 2);

    await siyuan.reload();
    await openStudio(page);
    const history = await showView(page, "History");
    await expect(history.locator(".copilot-history__run")).toHaveText([/Filer · 2 turns/]);
    await expect(history.locator(".copilot-history__turn")).toHaveText([/It is filed/, /When was that\?.*At noon/]);
    await history.getByRole("button", { name: "Continue" }).click();
    await expect(turnsOf(page)).toHaveText([/createBlock.*It is filed/s, /When was that\?At noon/]);
    await expect(fieldOf(page)).toBeFocused();

    model.reply("By me.");
    await page.keyboard.type("Who did it?\n");
    await expect(ui.card).toContainText("By me.");
    const { messages } = model.requests[0].body;
    expect(messages.map(({ role }) => role).join()).toBe("user,assistant,tool,assistant,user,assistant,user");
    expect([messages[0].content, messages[2].content]).toEqual([expect.stringContaining("minutes"), toolResult]);
    await turnsOf(page).first().getByRole("button", { name: "Insert" }).click();
    await note.expectMarkdown(before.replace("At noon.", "At noon.\n\nIt is filed."));
    await recorded(siyuan, 3);

    await siyuan.reload();
    await reopenLast(page);
    await expect(turnsOf(page)).toHaveCount(3);
  });

  test("after a reload, a follow-up has its picture and its sources, which History does not hold", async ({
    siyuan,
    runner,
    model,
    page,
  }) => {
    test.slow();
    await siyuan.clearStorage();
    siyuan.kernel.writeFile(
      "data/assets/board.png",
      await page.screenshot({ clip: { x: 0, y: 0, width: 99, height: 99 } }),
    );
    const note = await siyuan.openNote("The heron project starts in May.\n\n![board](assets/board.png)\n\nlast");
    await note.select("The heron", { to: "last" });
    const picturesOf = ({ body }) => JSON.stringify(body).match(/data:image[^"]+/g);
    const goOn = async (traces: number, list: string) => {
      await runner.expectPhase("review");
      await recorded(siyuan, traces);
      await siyuan.reload();
      await reopenLast(page);
      await expect(runner.card.locator(list)).toBeVisible();
      await followUp(page, "Who says so?");
      await runner.closeCards();
    };
    model.reply("A board.");
    await runner.pick("only-show");
    await goOn(1, ".copilot-attached");
    expect(picturesOf(model.requests[0])).toHaveLength(1);
    expect(picturesOf(model.requests.at(-1))).toEqual(picturesOf(model.requests[0]));
    for (const { name } of await siyuan.call("file/readDir", { path: `/${TRACES}` }))
      expect(siyuan.kernel.readFile(`${TRACES}/${name}`)).not.toMatch(/[\w+/]{100}/);

    model.reply("In May [1].");
    await (await siyuan.openNote("elsewhere")).caretAfter("elsewhere");
    await runner.pick("ask-notes", "When does the heron project start?");
    await goOn(3, ".copilot-sources");
    expect(model.requests.at(-1).prompt).toMatch(/\[1\].*heron project starts in May.*In May \[1\].*Who says so/s);
  });

  test("after a reload, a file and an embed are sent once, as before", async ({ siyuan, runner, model, page }) => {
    await siyuan.clearStorage();
    siyuan.kernel.writeFile("data/assets/fruit.csv", "name,sum\npear,3");
    const other = await siyuan.openNote("Plums are late.");
    const id = await other.block("Plums").getAttribute("data-node-id");
    await siyuan.call("sqlite/flushTransaction");
    const note = await siyuan.openNote(
      `[fruit](assets/fruit.csv)\n\n{{select * from blocks where id='${id}'}}\n\nlast`,
    );
    await expect(note.editor).toContainText("Plums are late.");
    await note.caretAfter("last");
    model.reply("Three pears.");
    await runner.pick("only-show", "--whole");
    await runner.expectPhase("review");
    await recorded(siyuan, 1);
    await siyuan.reload();
    await reopenLast(page);
    await expect(fieldOf(page)).toBeFocused();
    await followUp(page, "Who says so?");
    const [before, after] = model.requests.map(({ body }) => body.messages[0].content);
    expect(before).toMatch(/pear,3.*Plums are late/s);
    expect(after).toBe(before);
  });

  test("a double click places an answer once, and replaces nothing unread", async ({ siyuan, runner, model, page }) => {
    const note = await siyuan.openNote(NOTE);
    await note.select("the input");
    model.reply("Apples are red.", "Because of pigment.", "In the skin.");
    await runner.pick("only-show");
    await runner.expectPhase("review");
    await followUp(page, "Why is that?");
    const doubleClick = async (name: string, between: () => Promise<void>) => {
      await runner.card.locator("footer").getByRole("button", { name }).click();
      await between();
      await runner.card.locator("footer").getByRole("button", { name }).dispatchEvent("click", { detail: 2 });
    };
    await doubleClick("Insert", () => runner.expectPhase("inserted"));
    await followUp(page, "Where is that?");
    await doubleClick("Replace", () => expect(runner.card.locator(".copilot-review")).toBeVisible());
    await runner.expectPhase("review");
    await note.expectMarkdown("first\n\nthe input\n\nBecause of pigment.\n\nlast");
  });

  test("after a reload, an answer still takes the place of its typed command", async ({ siyuan, runner, page }) => {
    await siyuan.clearStorage();
    const note = await siyuan.openNote("first");
    await note.newLineAfter("first");
    (await runner.start("only-show", "An answer", "typed"))();
    await runner.expectPhase("review");
    await page.keyboard.press("Escape");
    await note.expectMarkdown("first\n\n/only-show");
    await recorded(siyuan, 1);
    await siyuan.reload();
    await reopenLast(page);
    await expect(fieldOf(page)).toBeFocused();
    await page.keyboard.press("Enter");
    await note.expectMarkdown("first\n\nAn answer");
  });
});

test("a thread of an encrypted notebook comes back only while that is unlocked", async ({ launch, model }) => {
  test.slow();
  const siyuan = await launch();
  const { page } = siyuan;
  const runner = runnerOf(siyuan, model);
  const password = "correct horse 1";
  await siyuan.call("notebook/enableEncryptedNotebooks", { password });
  const notebook = (await siyuan.call("notebook/createEncryptedNotebook", { name: "Safe", password })).notebook.id;
  const note = siyuan.note(await siyuan.call("filetree/createDocWithMd", { notebook, path: "/S", markdown: "words" }));
  await note.open();
  await note.select("words");
  (await runner.start("only-show", "SECRET"))();
  await runner.expectPhase("review");
  await runner.closeCards();
  await reopenLast(page);
  await expect(runner.card).toContainText("SECRET");
  await runner.closeCards();
  await siyuan.call("notebook/lockNotebook", { notebook });
  await reopenLast(page);
  await expect(page.locator("#message")).toContainText("has been locked");
  await expect(runner.cards).toHaveCount(0);
});

test("on a phone, a follow-up is sent and an earlier answer inserted by touch", async ({ launch, model }) => {
  const siyuan = await launch({ mobile: true });
  const { page } = siyuan;
  const runner = runnerOf(siyuan, model);
  const note = await siyuan.openNote("the input");
  await note.block("the input").tap();
  model.reply("Apples are red.", "Because of pigment.");
  await page.locator("#toolbarMore").tap();
  await page.locator("#menu").getByText("Copilot: Run a skill").tap();
  await runner.picker.locator('[data-skill="only-show"]').tap();
  await fieldOf(page).tap();
  await page.keyboard.insertText("Why is that?");
  await runner.button("Send").tap();
  await expect(runner.card).toContainText("Because of pigment.");
  await runner.expectPhase("review");
  await expect(runner.card).toBeInViewport({ ratio: 1 });
  await turnsOf(page).first().getByRole("button", { name: "Insert" }).tap();
  await note.expectMarkdown("the input\n\nApples are red.");

  await runner.closeCards();
  await page.keyboard.press("Control+Shift+P");
  await runner.picker.getByRole("button", { name: "Last conversation" }).tap();
  await expect(turnsOf(page)).toHaveCount(2);

  await recorded(siyuan, 2);
  await siyuan.reload();
  await page.locator("#toolbarMore").tap();
  await page.locator("#menu").getByText("Copilot: Skill Studio").tap();
  await (await showView(page, "History")).getByRole("button", { name: "Continue" }).tap();
  await expect(turnsOf(page)).toHaveCount(2);
  await expect(page.locator("#menu")).not.toBeInViewport();
  await runner.button("Insert").last().tap();
  await note.expectMarkdown("the input\n\nApples are red.\n\nBecause of pigment.");
});
