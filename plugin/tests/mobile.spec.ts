import { uiOf } from "../../web/tests/ui";
import { expect, test } from "./harness";

test("on a phone, a skill is picked, run and inserted by touch", async ({ launch, model }) => {
  model.reply(JSON.stringify({ todos: [{ action: "Ship it", owner: "", deadline: "" }] }));
  const siyuan = await launch({ mobile: true });
  const { page } = siyuan;
  const ui = uiOf(page);
  const note = await siyuan.openNote("We must ship it.");
  await note.block("We must").tap();
  await page.locator("#toolbarMore").tap();
  await page.locator("#menu").getByText("Copilot: Run a skill").tap();
  await expect(ui.picker).toBeInViewport({ ratio: 1 });
  await ui.picker.locator('[data-skill="todo-extractor"]').tap();

  await expect(note.block("✅")).toBeInViewport();
  await expect.poll(() => note.saved()).toMatch(/^We must ship it\.\n\n.*Ship it/s);
  expect(model.requests[0].prompt).toContain("We must ship it.");
  await expect(ui.card).toBeInViewport({ ratio: 1 });
  await ui.card.getByRole("button", { name: "Close" }).tap();
  await expect(ui.cards).toHaveCount(0);
});
