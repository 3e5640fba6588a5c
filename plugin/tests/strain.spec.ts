// Many runs, and runs whose worker, kernel or plugin goes away.
import type { Page, Worker } from "@playwright/test";
import { expect, gate, test } from "./harness";

const NOTE = "one two\n\nlast";

const workersOf = (page: Page) => page.workers().filter((worker) => worker.url().includes("/copilot/worker.js"));

test("thirty runs in a row need no reload, and leave one worker", async ({ siyuan, page, runner }) => {
  test.slow();
  const note = await siyuan.openNote("answer 0");
  const answers = Array.from({ length: 30 }, (_, i) => `answer ${i + 1}`);
  await note.caretAfter("answer 0");
  for (const [index, answer] of answers.entries()) {
    await page.keyboard.press("Enter");
    await expect(note.editor.locator(".p")).toHaveCount(index + 2);
    await runner.run("at-cursor", answer, index % 10 ? "picked" : "typed");
  }
  await note.expectMarkdown(["answer 0", ...answers].join("\n\n"));
  await expect.poll(() => workersOf(page).length).toBe(1);
});

test("twenty runs at once each land in their own place", async ({ siyuan, model, runner }) => {
  test.slow();
  const names = Array.from({ length: 20 }, (_, i) => `spot ${i}.`);
  const note = await siyuan.openNote(names.join("\n\n"));
  const { hold, release } = gate();
  model.reply(({ prompt }) => ({ text: `after ${/spot \d+/.exec(prompt)}`, hold }));
  for (const [index, name] of names.entries()) {
    await note.caretAfter(name);
    await runner.pick("at-cursor");
    await expect(runner.cards).toHaveCount(index + 1);
  }
  release();
  for (const name of names) await expect(note.block(`after ${name.slice(0, -1)}`)).toBeAttached();
  await note.expectMarkdown(names.map((name) => `${name}\n\nafter ${name.slice(0, -1)}`).join("\n\n"));
  await runner.finished();
});

test("a killed worker fails its run, and the next runs work", async ({ siyuan, page, model, runner }) => {
  const note = await siyuan.openNote(NOTE);
  await note.newLineAfter("last");
  await runner.start("at-cursor", { text: ["First", " second"] }, "typed");
  await expect(runner.card).toContainText("First");
  // The delay lets each worker answer before it goes.
  const kill = (workers: Worker[]) =>
    Promise.allSettled(workers.map((worker) => worker.evaluate(() => void setTimeout(close, 100))));
  const first = workersOf(page);
  await kill(first);
  await runner.expectPhase("failed");
  await expect(runner.card).toContainText(/engine stopped unexpectedly/i);
  await note.expectMarkdown(`${NOTE}\n\n/at-cursor`);

  // The one that is started in its place dies while idle.
  const later = () => workersOf(page).filter((worker) => !first.includes(worker));
  await expect.poll(() => later().length).toBe(1);
  const [idle] = later();
  await expect.poll(() => idle.evaluate(() => Boolean(self.context?.binding.handleRequest))).toBe(true);
  await kill([idle]);
  await expect.poll(() => workersOf(page).includes(idle)).toBe(false);
  // The page hears of a death by the worker's lock. A request in the background may have started another worker.
  await expect(async () => {
    const locks = JSON.stringify(await page.evaluate(() => navigator.locks.query()));
    expect(new Set(locks.match(/copilot-worker[^"]*/g)).size).toBe(workersOf(page).length);
  }).toPass({ timeout: 20_000 });

  model.reply("Whole");
  await runner.button("Retry").click();
  await note.expectMarkdown(`${NOTE}\n\nWhole`);
  await runner.finished();
});

test("an answer is kept while the kernel is down, and lands once when it is back", async ({ siyuan, page, runner }) => {
  const note = await siyuan.openNote(NOTE);
  await note.select("two");
  const release = await runner.start("at-cursor", "Late");
  await siyuan.kernel.stop("SIGKILL");
  release();
  await runner.expectPhase("refused");
  await expect(runner.card).toContainText("kernel does not answer");

  // At once, before SiYuan's window has noticed that the kernel is back.
  await siyuan.kernel.restart();
  await runner.button("Insert").dispatchEvent("click");
  await runner.finished();
  await note.expectMarkdown("one two\n\nLate\n\nlast");
  await expect(page.locator("#errorLog")).toHaveCount(0);
  await note.caretAfter("last");
  await runner.undo();
  await note.expectMarkdown(NOTE);
});

test("disabling the plugin mid-run says so and leaves nothing behind", async ({ siyuan, page, model, runner }) => {
  model.reply({ text: ["First", " second"], hold: gate().hold }, "Back");
  const note = await siyuan.openNote(NOTE);
  await note.select("two");
  await runner.pick("at-cursor");
  await expect(runner.card).toContainText("First");

  await siyuan.kernel.setPluginEnabled(false);
  await expect(page.locator("#message")).toContainText("The answer was not inserted");
  await expect(page.locator('[class*="copilot"], [id*="opilot"], [data-type="copilot"]')).toHaveCount(0);
  await expect.poll(() => model.requests[0].abandoned).toBe(true);
  await expect.poll(() => workersOf(page)).toEqual([]);
  await note.newLineAfter("last");
  await page.keyboard.type("/at-cursor it");
  // Until SiYuan has saved the line, its slash menu may be open, and would take the Enter.
  await note.expectMarkdown(`${NOTE}\n\n/at-cursor it`);
  await page.keyboard.type("\nplain");
  await page.keyboard.press("Control+Shift+P");
  await note.expectMarkdown(`${NOTE}\n\n/at-cursor it\n\nplain`);
  await expect(runner.picker).toHaveCount(0);

  await siyuan.kernel.setPluginEnabled(true);
  await expect(page.locator(".copilot-root")).toHaveCount(1);
  await note.select("plain");
  await runner.pick("at-cursor");
  await note.expectMarkdown(`${NOTE}\n\n/at-cursor it\n\nplain\n\nBack`);
  await runner.finished();
});
