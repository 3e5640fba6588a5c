// /todo-extractor in a SiYuan that has no model, until one is connected from the card.
import { studioOf } from "../../web/tests/studio";
import { uiOf } from "../../web/tests/ui";
import { expect, type SiYuan, test } from "./harness";
import { Database } from "./harness/database";
import { openStudio } from "./harness/studio";

const MINUTES = "赵六明天核对预算。\n\n- [ ] 更换门锁（负责人：江海，截止：2027-03-05）\n- [x] 粉刷围墙\n\n散会";
const budget = { action: "核对预算", owner: "赵六", deadline: "明天", source: 1 };

/** In Chinese. The search for Ollama and LM Studio finds neither. */
async function typeBelowMinutes(siyuan: SiYuan, command: string) {
  await siyuan.page.context().route(/^http:\/\/127\.0\.0\.1:(11434|1234)\//, (route) => route.abort());
  await siyuan.setAppearance({ language: "zh-CN" });
  const note = await siyuan.openNote(MINUTES);
  await note.newLineAfter("散会");
  await siyuan.page.keyboard.insertText(`${command} `);
  await expect(siyuan.page.locator(".copilot-hint")).toBeVisible();
  await siyuan.page.keyboard.press("Enter");
  await uiOf(siyuan.page).expectPhase("review");
  await expect(uiOf(siyuan.page).card).toContainText("没有读取正文");
  return note;
}

async function connect({ page }: SiYuan, url: string) {
  const panel = page.locator(".copilot-modal--first-run");
  await expect(panel.getByRole("listitem", { name: "Ollama" })).toContainText("未运行");
  await page.keyboard.type(url);
  await page.keyboard.press("Enter");
}

test("the marked todos wait in the card, whose button connects a model and runs again", async ({
  launch,
  model,
}, info) => {
  const siyuan = await launch({ provider: undefined });
  const { page } = siyuan;
  const ui = uiOf(page);
  const note = await typeBelowMinutes(siyuan, "/todo-extractor");
  await expect(ui.card).toContainText(/更换门锁.*江海.*2027-03-05/);
  await expect(ui.card).not.toContainText(/预算|围墙/);
  await expect(note.editor).not.toContainText("⚡");
  await page.screenshot({ path: info.outputPath("card.png") });

  model.reply(JSON.stringify({ todos: [budget] }));
  await ui.button("连接模型并重新运行").click();
  await connect(siyuan, model.url);
  await ui.expectPhase("inserted");
  await expect(note.editor).toContainText(/核对预算 · 赵六.*更换门锁 · 江海/s);
  await expect(note.editor).not.toContainText("/todo-extractor");
  await expect(ui.card).not.toContainText("没有读取正文");
});

test("they are saved as rows, and History and Health have the run", async ({ launch }, info) => {
  const siyuan = await launch({ provider: undefined });
  const { page } = siyuan;
  const [ui, studio] = [uiOf(page), studioOf(page)];
  const note = await typeBelowMinutes(siyuan, "/todo-extractor --to 团队任务");
  await expect(ui.proposed("更换门锁")).toContainText("江海");
  await page.screenshot({ path: info.outputPath("rows.png") });
  await page.keyboard.press("Enter");
  await ui.expectPhase("inserted");
  await expect(ui.card).toContainText("没有读取正文");
  await Database.in(siyuan, note);
  await expect(note.editor.locator(".av__row[data-id]")).toHaveText([/更换门锁.*江海/s]);

  await ui.closeCards();
  await openStudio(page);
  await studio.tab("运行状况").click();
  await expect(studio.root.getByRole("row", { name: /todo-extractor/ })).toBeVisible();
  await studio.tab("运行历史").click();
  await expect(studio.root.locator(".copilot-history__turn")).toContainText(/未使用模型.*没有读取正文/s);
  await page.screenshot({ path: info.outputPath("history.png") });
  await studio.button(/存为测试/).click();
  await studio.button("定制并保存").click();
  await studio.button("查看测试").click();
  await expect(studio.root.locator("tbody tr").last()).toContainText("赵六明天核对预算");
});

test("a follow-up asks for a model, which then gets the note and the list", async ({ launch, model }) => {
  const siyuan = await launch({ provider: undefined });
  const ui = uiOf(siyuan.page);
  await typeBelowMinutes(siyuan, "/todo-extractor");
  model.reply(JSON.stringify({ todos: [budget] }));
  await ui.card.getByRole("textbox").fill("只保留赵六的");
  await siyuan.page.keyboard.press("Enter");
  await connect(siyuan, model.url);
  await expect(ui.card.locator(".copilot-turn").last()).toContainText("核对预算 · 赵六");
  expect(model.requests.at(-1)?.prompt).toMatch(/赵六明天核对预算.*"更换门锁".*只保留赵六的/s);
});
