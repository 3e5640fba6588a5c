import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, test } from "./harness";

test.afterEach(({ page }) => uiOf(page).closeCards());

const folderSkill = (name: string, body: string): string => `---\nname: ${name}\n---\n${body}\n`;
const WEEKLY = folderSkill(
  "weekly",
  "1. 调用minute-taker整理群聊里的决定 2. 调用task-counter统计任务 3. 合并两部分结果",
);
const CHAT = "张三：下周一上线。";

test("a SKILL.md runs the skills that it names, whose tools ask as usual", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  siyuan.writeSkill("weekly/SKILL.md", WEEKLY);
  siyuan.writeSkill("minute-taker/SKILL.md", folderSkill("minute-taker", "整理纪要。"));
  siyuan.writeSkill("task-counter.md", skillFile("name: Counter\ntools: [createBlock]"));
  const note = await siyuan.openNote(CHAT);
  const run = (skillName: string) => ({ toolCalls: [{ name: "runSkill", arguments: { skillName } }] });
  const write = { toolCalls: [{ name: "createBlock", arguments: { markdown: "已统计" } }] };
  model.reply(
    run("minute-taker"),
    "决定：周一上线",
    run("task-counter"),
    write,
    "任务 1 项",
    "本周：周一上线，任务 1 项",
  );
  await note.select(CHAT);
  await ui.pick("weekly");

  await expect(ui.button("Allow for this run")).toBeVisible();
  await note.expectMarkdown(CHAT);
  await ui.button("Allow for this run").click();
  await note.expectMarkdown(`${CHAT}\n\n本周：周一上线，任务 1 项\n\n已统计`);
  const [offered] = model.requests[0].body.tools;
  expect(offered.function.parameters.properties.skillName.enum).toEqual(["minute-taker", "task-counter"]);
  expect(model.requests[1].prompt).toContain(CHAT);
  expect(model.requests.at(-1)?.prompt).toMatch(/决定：周一上线.*任务 1 项/s);
});

test("its steps run on a server that refuses tools, without the one that is missing", async ({
  siyuan,
  page,
  model,
}) => {
  const ui = uiOf(page);
  siyuan.writeSkill("weekly/SKILL.md", WEEKLY.replace("task-counter", "task-teller"));
  siyuan.writeSkill("minute-taker/SKILL.md", folderSkill("minute-taker", "整理纪要。"));
  const note = await siyuan.openNote(CHAT);
  model.reply(({ body, prompt }) => {
    if (body.tools) return { status: 400, body: { error: { message: "this model does not support tools" } } };
    return prompt.startsWith("整理纪要") ? "决定：周一上线" : `周报 ${/决定：\S+/.exec(prompt)}`;
  });
  await note.select(CHAT);
  await ui.pick("weekly");
  await note.expectMarkdown(`${CHAT}\n\n周报 决定：周一上线`);
  await expect(ui.card).toContainText("task-teller, which does not exist");
});

test("a skill's question is in the card, and a batch refuses it", async ({ siyuan, page, model }) => {
  const ui = uiOf(page);
  siyuan.writeSkill("trip/SKILL.md", folderSkill("trip", "帮用户规划旅行。每次只问一个问题。"));
  const id = await siyuan.kernel.createNote("/trips/京都", "五月去京都");
  const note = siyuan.note(id);
  await note.open();
  model.reply("A. 火车\n\nB. 飞机");
  await note.select("五月去京都");
  await ui.pick("trip");
  await ui.expectPhase("review");
  await expect(ui.card).toContainText("飞机");
  await note.expectMarkdown("五月去京都");
  await ui.closeCards();

  await page.evaluate(() => {
    const plugin = window.siyuan.ws.app.plugins.find(({ name }) => name === "copilot");
    plugin.commands.find(({ langKey }) => langKey === "runBatch").callback();
  });
  const dialog = page.locator(".copilot-modal--batch");
  await dialog.getByLabel("Skill", { exact: true }).selectOption("trip");
  await dialog.getByRole("textbox", { name: "Folder" }).fill("/trips");
  await dialog.getByRole("button", { name: "Count the notes" }).click();
  await expect(dialog).toContainText("nobody can answer in a batch");
  expect(model.requests).toHaveLength(1);
  await page.keyboard.press("Escape");
});
