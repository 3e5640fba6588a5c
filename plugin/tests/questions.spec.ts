import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, gate, test } from "./harness";

test.afterEach(({ page }) => uiOf(page).closeCards());

test("a write waits for consent, can be undone, and a remembered grant can be revoked", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  siyuan.writeSkill("logger.md", skillFile("name: Logger\ninsert: preview\ntools: [append_block]"));
  const log = await siyuan.createNote("first", "Work log");
  const note = await siyuan.openNote("one two");
  const runLogger = async () => {
    await ui.closeCards();
    model.reply(
      {
        toolCalls: [
          { name: "append_block", arguments: { parentID: log.id, dataType: "markdown", data: "added line" } },
        ],
      },
      "Done",
    );
    await note.select("two");
    await ui.pick("logger");
  };
  const question = ui.card.locator(".copilot-question");

  await runLogger();
  await expect(question).toContainText("Work log");
  await expect(question.locator("ins")).toContainText("added line");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await expect(question, "a stray Enter answers nothing").toBeVisible();
  await ui.button("Deny").click();
  await ui.expectPhase("review");
  expect(await log.saved()).toBe("first");

  await runLogger();
  await ui.button("Always allow").click();
  await ui.expectPhase("review");
  expect(await log.saved()).toBe("first\n\nadded line");
  await ui.button("Undo this run").click();
  await expect(ui.card).toContainText("changes were undone");
  expect(await log.saved()).toBe("first");

  await runLogger();
  await ui.expectPhase("review");
  expect(await log.saved()).toBe("first\n\nadded line");

  await page.evaluate(() => window.siyuan.ws.app.plugins[0].openSetting());
  const grant = page.locator(".copilot-grants li", { hasText: "/logger" });
  await grant.getByRole("button", { name: "Revoke" }).click();
  await expect(grant).toHaveCount(0);
  await page.keyboard.press("Escape");
  await runLogger();
  await expect(question).toContainText("Work log");
  await page.keyboard.press("Escape");
  await ui.expectPhase("stopped");
  await note.expectMarkdown("one two");
});

test("askUser takes a typed answer", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  siyuan.writeSkill("curious.md", skillFile("name: Curious\ntools: [askUser]"));
  model.reply({ toolCalls: [{ name: "askUser", arguments: { question: "For <b>whom</b>?" } }] }, "Noted");
  const note = await siyuan.openNote("one two");
  await note.select("two");
  await ui.pick("curious");
  await expect(ui.card).toContainText("For <b>whom</b>?");
  await expect(ui.card.getByLabel("Your answer")).toBeFocused();
  await page.keyboard.type("李四\n");
  await note.expectMarkdown("one two\n\nNoted");
  expect(model.requests[1].prompt).toContain("李四");
});

test("a workflow shows the state of each step", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const steps = `steps:
  - {id: first, skill: shout}
  - {id: second, skill: shout, input: "{{ steps.first.text }}"}
  - {id: never, skill: shout, if: "false"}`;
  siyuan.writeSkill("shout.md", skillFile("name: Shout"));
  siyuan.writeSkill(
    "flow.md",
    `---\nname: Flow\ndescription: Steps\n${steps}\n---\n<!-- template -->\n{{ steps.second.text }}\n`,
  );
  const { hold, release } = gate();
  model.reply({ text: ["A", "B"], hold }, "Second");
  const note = await siyuan.openNote("one two");
  await note.select("two");
  await ui.pick("flow");
  const states = ui.card.locator("[data-step]");
  await expect(states).toHaveText(["first · running", "second · waiting", "never · skipped"]);
  release();
  await expect(states).toHaveText(["first · done", "second · done", "never · skipped"]);
  await note.expectMarkdown("one two\n\nSecond");
});
