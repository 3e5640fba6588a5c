// Whether memory stays level over many runs, and whether time grows in step with size.
import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { skillFile, uiOf } from "../../../web/tests/ui";
import { expect } from "../harness";
import { EDITOR, noteKeys, report, settle, timeKey } from "./measure";
import { test } from "./unrecorded";

const MB = 1e6;

/** The heap of SiYuan's window, and the whole process, which holds our workers too. */
async function memoryOf(page: Page) {
  const window = await page.context().newCDPSession(page);
  for (let pass = 0; pass < 3; pass++) {
    await page.waitForTimeout(3000);
    await window.send("HeapProfiler.collectGarbage");
  }
  const { usedSize } = await window.send("Runtime.getHeapUsage");
  const { nodes } = await window.send("Memory.getDOMCounters");
  const { processInfo } = await (await page.context().browser().newBrowserCDPSession()).send(
    "SystemInfo.getProcessInfo",
  );
  const renderers = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const kibibytes = execFileSync("ps", ["-o", "rss=", "-p", renderers.join()], { encoding: "utf8" })
    .trim()
    .split(/\s+/);
  return { heap: usedSize / MB, nodes, process: (Math.max(...kibibytes.map(Number)) * 1024) / MB };
}

test("memory after 50, 500 and 1,000 runs", async ({ launch, model }) => {
  const siyuan = await launch();
  const { page } = siyuan;
  siyuan.writeSkill("prose.md", skillFile("insert: cursor"));
  await siyuan.reload();
  const note = await siyuan.openNote("notes");
  model.reply({ text: ["- first ", "answer\n", "- second"] });
  const memory = {};
  for (let run = 1; run <= 1000; run++) {
    await note.caretAfter("notes");
    await uiOf(page).pick("prose");
    // A boolean, because Playwright keeps alive whatever this returns.
    await page.waitForFunction(() => document.querySelector('.copilot-preview[data-phase="inserted"]') !== null);
    await uiOf(page).closeCards();
    // Undone, so that the note's own growth is not counted.
    await page.keyboard.press("Control+z");
    await expect(note.editor).not.toContainText("second");
    if ([50, 500, 1000].includes(run)) memory[run] = await memoryOf(page);
  }
  expect(model.requests).toHaveLength(1000);
  for (const [part, unit] of Object.entries({ heap: "MB", nodes: "nodes", process: "MB" })) {
    for (const runs of Object.keys(memory)) report(`memory: ${part} after ${runs} runs`, memory[runs][part], unit);
  }
});

const paragraphs = (count: number, length: number) =>
  Array.from({ length: count }, (_, n) => `${n} ${"会议内容".repeat(length / 4)}`).join("\n\n");

test("ten and a hundred times the input and the reply", async ({ launch, model }) => {
  const siyuan = await launch();
  const { page } = siyuan;
  siyuan.writeSkill("whole.md", skillFile("input: document\ninsert: cursor"));
  await page.addInitScript(noteKeys);
  await siyuan.reload();
  for (const [inputBlocks, replyBlocks] of [
    [20, 20],
    [200, 20],
    [2000, 20],
    [20, 200],
    [20, 2000],
  ]) {
    const samples = [];
    for (let round = 0; round < 5; round++) {
      const note = await siyuan.openNote(`start\n\n${paragraphs(inputBlocks, 100)}`);
      await note.caretAfter("start");
      model.reply({ text: `${paragraphs(replyBlocks, 40)} END`.match(/.{1,8}/gs) });
      await page.keyboard.press("Control+Shift+P");
      await uiOf(page).search.fill("whole");
      await settle(page);
      const { pressed, shown } = await timeKey(page, "Enter", EDITOR, "END");
      expect(model.requests[0].prompt).toContain(`${inputBlocks - 1} 会议`);
      samples.push(shown - pressed);
      await uiOf(page).closeCards();
      await note.close();
    }
    report(`${inputBlocks} blocks in, ${replyBlocks} out: gesture to blocks on screen`, samples, "ms");
  }
});
