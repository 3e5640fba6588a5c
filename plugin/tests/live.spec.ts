import { uiOf } from "../../web/tests/ui";
import { expect, test } from "./harness";

const { LIVE_BASE_URL: baseURL, LIVE_MODEL: model, OPENAI_API_KEY: apiKey = "none" } = process.env;

test.skip(!baseURL || !model, "set LIVE_BASE_URL and LIVE_MODEL to run the main job on a real model");

test("a real model turns meeting notes into todos", async ({ launch }) => {
  test.slow();
  const siyuan = await launch({ provider: { baseURL, model, apiKey } });
  const { page } = siyuan;
  const notes = "张三：完成单元测试，6月12日前。";
  const note = await siyuan.openNote(notes, "2024-06-10 技术周会");
  await note.newLineAfter(notes);
  await page.keyboard.type("/todo-extractor --priority high\n");
  await expect(uiOf(page).card).toHaveAttribute("data-phase", /inserted|empty|failed/, { timeout: 300_000 });
  expect(await note.saved()).toMatch(/\n\n- ✅ .*单元测试.*张三.*2024-06-12.*high$/);
  await page.keyboard.press("Control+z");
  await note.expectMarkdown(`${notes}\n\n/todo-extractor --priority high`);
});
