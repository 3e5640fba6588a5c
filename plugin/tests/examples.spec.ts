// What a list of skills says before one is run: which are only examples, and which need a strong model.
import { skillFile, uiOf } from "../../web/tests/ui";
import { expect, test } from "./harness";

const EXAMPLES = ["meeting-summary", "project-dashboard", "risk-assessor", "business-analysis-report"];
const ADVICE = "需要更强的模型：2B 的模型常常算错。";

test("the examples come last, and advice on models comes first", async ({ launch, model }, info) => {
  const siyuan = await launch();
  const { page } = siyuan;
  const ui = uiOf(page);
  siyuan.writeSkill("sums.md", `${skillFile("name: 算账")}\n<!-- usage -->\n选中账目后运行。\n\n${ADVICE}\n`);
  await siyuan.setAppearance({ language: "zh-CN" });
  const note = await siyuan.openNote("短信合同可能涨价");
  const listed = () =>
    ui.picker
      .locator(".copilot-row, .copilot-examples")
      .evaluateAll((rows: HTMLElement[]) => rows.map((row) => row.dataset.skill ?? row.textContent));
  await note.newLineAfter("涨价");

  await page.keyboard.press("Control+Shift+P");
  await expect(ui.rows.first()).toHaveAttribute("data-skill", "sums");
  expect((await listed()).slice(-5)).toEqual(["示例", ...EXAMPLES]);
  await expect(ui.picker.getByText(ADVICE)).toBeInViewport();
  await page.screenshot({ path: info.outputPath("advice.png") });
  await page.keyboard.press("ArrowUp");
  await expect(ui.rows.last()).toBeInViewport();
  await page.screenshot({ path: info.outputPath("examples.png") });

  await ui.search.fill("风险");
  await expect(ui.rows.first()).toHaveAttribute("data-skill", "risk-assessor");
  expect(await listed()).not.toContain("示例");
  model.reply('{"risks": []}');
  await page.keyboard.press("Enter");
  await expect.poll(() => model.requests.length).toBeGreaterThan(0);
  await ui.closeCards();
  await page.keyboard.press("Control+Shift+P");
  await expect(ui.rows.first()).toHaveAttribute("data-skill", "risk-assessor");
  expect((await listed()).slice(-4)).toEqual(["示例", ...EXAMPLES.filter((id) => id !== "risk-assessor")]);
  await page.keyboard.press("Escape");

  const slash = await page.evaluate(() =>
    window.siyuan.ws.app.plugins.find(({ name }) => name === "copilot").protyleSlash.map(({ id }) => id),
  );
  expect(slash.slice(-5, -1)).toEqual(EXAMPLES.map((id) => `skill:${id}`));
  await note.newLineAfter("涨价");
  await page.keyboard.type("/sum");
  await expect(page.locator(".protyle-hint:visible").getByText(ADVICE)).toBeVisible();
  await page.screenshot({ path: info.outputPath("slash.png") });
  await page.keyboard.type("s 上月");
  await expect(page.locator(".copilot-hint")).toContainText(ADVICE);
});
