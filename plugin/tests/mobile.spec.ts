import { expect, runnerOf, test } from "./harness";

test("on a phone, skills are picked, run, accepted and inserted by touch", async ({ launch, model }) => {
  const siyuan = await launch({ mobile: true });
  const { page } = siyuan;
  const runner = runnerOf(siyuan, model);
  const pickByTouch = async (id: string) => {
    await page.locator("#toolbarMore").tap();
    await page.locator("#menu").getByText("Copilot: Run a skill").tap();
    await expect(runner.picker).toBeInViewport({ ratio: 1 });
    await expect(page.locator("#menu")).not.toBeInViewport();
    await runner.picker.locator(`[data-skill="${id}"]`).tap();
  };

  await test.step("an answer is inserted", async () => {
    model.reply(JSON.stringify({ todos: [{ action: "ship it", owner: "", deadline: "" }] }));
    const note = await siyuan.openNote("We must ship it.");
    await note.block("We must").tap();
    await pickByTouch("todo-extractor");
    await expect(note.block("✅")).toBeInViewport();
    await expect.poll(() => note.saved()).toMatch(/^We must ship it\.\n\n.*ship it/is);
    expect(model.requests[0].prompt).toContain("We must ship it.");
    await expect(runner.card).toBeInViewport({ ratio: 1 });
    await runner.card.getByRole("button", { name: "Close" }).tap();
    await expect(runner.cards).toHaveCount(0);
  });

  await test.step("a skill's form is a tap away", async () => {
    await page.locator("#toolbarMore").tap();
    await page.locator("#menu").getByText("Copilot: Run a skill").tap();
    await runner.picker.locator('[data-skill="todo-extractor"] .copilot-row__fill').tap();
    await expect(runner.picker.locator('[name="due"]')).toBeVisible();
    await expect(runner.cards).toHaveCount(0);
    await runner.picker.getByRole("button", { name: "Close" }).tap();
  });

  const note = await siyuan.openNote("a b a");
  await test.step("a selection is replaced", async () => {
    model.reply("X");
    await note.select("a", { nth: 1 });
    await pickByTouch("in-place");
    await runner.button("Replace").tap();
    await note.expectMarkdown("a b X");
    await runner.finished();
  });

  await test.step("an answer goes to its own note after another has taken the one editor", async () => {
    await note.caretAfter("X");
    const release = await runner.start("at-cursor", "## Result");
    const other = await siyuan.openNote("other");
    release();
    await runner.finished();
    await other.expectMarkdown("other");
    await note.open();
    await note.expectMarkdown("a b X\n\n## Result");
  });

  await test.step("the keyboard's panel runs a skill on selected code, and leaves that in place", async () => {
    model.reply("Y");
    const code = await siyuan.openNote("```\nkeep this\n```");
    await expect(code.editor.locator(".hljs"), "highlighting drops a selection").toHaveAttribute("data-render", "true");
    await code.select("this");
    await page.locator('#keyboardToolbar [data-type="add"]').tap();
    await page.locator(".keyboard__slash-item", { hasText: "/at-cursor" }).tap();
    await code.expectMarkdown("```\nkeep this\n```\n\nY");
    expect(runner.input()).toBe("```\nthis\n```");
  });
});
