import { uiOf } from "../../web/tests/ui";
import { expect, test } from "./harness";

const { LIVE_BASE_URL: baseURL, LIVE_MODEL: model, OPENAI_API_KEY: apiKey = "none" } = process.env;

test.skip(!baseURL || !model, "set LIVE_BASE_URL and LIVE_MODEL to run the main job on a real model");

test("a real model's todos count from the dated heading above them", async ({ launch }) => {
  test.slow();
  const siyuan = await launch({ provider: { baseURL, model, apiKey } });
  const { page } = siyuan;
  const meetings = [
    ["## 2024-06-10 技术周会", "张三负责完成单元测试，周五前。", /单元测试.*张三 · 2024-06-14.*high \(\(.*"↗"\)\)$/],
    [
      "## Sync, December 7, 2020",
      "Dana will send the quote by Friday.",
      /quote.*Dana · 2020-12-11.*high \(\(.*"↗"\)\)$/,
    ],
  ] as const;
  for (const [heading, line, todo] of meetings) {
    const note = await siyuan.openNote(`${heading}\n\n${line}`);
    await note.newLineAfter(line);
    await page.keyboard.type("/todo-extractor --priority high\n");
    await expect(uiOf(page).card).toHaveAttribute("data-phase", /inserted|empty|failed/, { timeout: 300_000 });
    expect((await note.saved()).split("\n\n- ✅ ")[1]).toMatch(todo);
    await page.keyboard.press("Control+z");
    await note.expectMarkdown(`${heading}\n\n${line}\n\n/todo-extractor --priority high`);
    await uiOf(page).closeCards();
  }
});
