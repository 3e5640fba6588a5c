// What is done for a skill while the user is still choosing it.
import { MODEL_NAME } from "../../web/tests/model";
import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, gate, test } from "./harness";

const TODOS = JSON.stringify({ todos: [{ action: "提交预算", owner: "张三", deadline: "", source: 1 }] });

test.afterEach(({ model }) => {
  model.listed = { id: MODEL_NAME };
});

test("a local server gets the start of the request, and the run waits for it", async ({ siyuan, page, model }) => {
  const { hold, release } = gate();
  model.listed = { id: MODEL_NAME, owned_by: "llamacpp" };
  model.reply({ text: "{", hold }, TODOS);
  const note = await siyuan.openNote("张三负责提交预算。");
  await note.newLineAfter("预算。");
  await page.keyboard.insertText("/todo-extractor ");
  await expect.poll(() => model.requests.length).toBe(1);
  await expect(uiOf(page).cards).toHaveCount(0);

  await page.keyboard.press("Enter");
  await uiOf(page).expectPhase("running");
  release();
  await uiOf(page).expectPhase("inserted");
  const [ahead, whole] = model.requests;
  expect(ahead).toMatchObject({ abandoned: false, body: { max_tokens: 1 } });
  expect(ahead.prompt).not.toContain("预算");
  expect(ahead.body.messages.slice(0, -1)).toEqual(whole.body.messages.slice(0, -1));
  expect(whole.askedAt).toBeGreaterThan(ahead.endedAt);
  await uiOf(page).closeCards();
});

test("a skill that is changed while the picker has it runs as it is now", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  const write = (lead: string) => siyuan.writeSkill("early.md", skillFile("insert: cursor", `${lead} {{ selection }}`));
  model.listed = { id: MODEL_NAME, owned_by: "llamacpp" };
  write("Old lead:");
  const note = await siyuan.openNote("some text");
  await note.caretAfter("some text");
  await page.keyboard.press("Control+Shift+P");
  await ui.search.fill("early");
  await expect.poll(() => model.requests.at(-1)?.prompt).toBe("Old lead: ");

  write("New lead:");
  await page.keyboard.press("Enter");
  await ui.expectPhase("inserted");
  expect(model.requests.at(-1).prompt).toBe("New lead: some text");
  await ui.closeCards();
});
