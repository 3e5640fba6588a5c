import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, test } from "./harness";

test.afterEach(({ page }) => uiOf(page).closeCards());

const filer = (tool: string) => skillFile(`name: Filer\ninsert: preview\ntool_timeout: 60\ntools: [${tool}]`);

/** A model that makes the call in any conversation that holds no result of it. */
const callsOnce =
  (name: string, args: object, answer: (last: string) => string) =>
  ({ body: { messages } }) =>
    messages.some(({ role }) => role === "tool")
      ? answer(messages.at(-1).content)
      : { toolCalls: [{ name, arguments: args }] };

test("Refine keeps a tool's result, and its write is made again only after an undo", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  siyuan.writeSkill("filer.md", filer("createBlock"));
  const note = await siyuan.openNote("minutes");
  model.reply(callsOnce("createBlock", { markdown: "filed" }, (last) => (last === "shorter" ? "Short" : "At length")));
  await note.select("minutes");
  await ui.pick("filer");
  await ui.button("Allow once").click();
  await ui.expectPhase("review");

  await ui.button("Refine").click();
  await page.keyboard.type("shorter\n");
  await expect(ui.card).toContainText("Short");
  await ui.expectPhase("review");
  expect(model.requests.map(({ body }) => body.messages.map(({ role }) => role).join())).toEqual([
    "user",
    "user,assistant,tool",
    "user,assistant,tool,assistant,user",
  ]);
  await note.expectMarkdown("minutes\n\nfiled");

  await ui.button("Undo this run").click();
  await note.expectMarkdown("minutes");
  await ui.button("Retry").click();
  await ui.button("Allow once").click();
  await note.expectMarkdown("minutes\n\nfiled");
});

for (const [tool, args, said, after] of [
  ["createBlock", { markdown: "filed" }, "Inbox", "minutes\n\nfiled"],
  ["push_msg", { msg: "filed" }, "push_msg", "minutes"],
] as const) {
  test(`a skill that only calls ${tool} is done, and its card says so`, async ({ siyuan, page, model }) => {
    const ui = uiOf(page);
    siyuan.writeSkill("filer.md", filer(tool));
    const note = await siyuan.openNote("minutes", `Inbox ${tool.length}`);
    model.reply(callsOnce(tool, args, () => ""));
    await note.select("minutes");
    await ui.pick("filer");
    await ui.button("Allow once").click();
    await ui.expectPhase("done");
    await expect(ui.card).toContainText(said);
    await expect(ui.card).toContainText("has no text to insert");
    await note.expectMarkdown(after);
  });
}
