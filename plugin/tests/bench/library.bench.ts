// Scanning a large library, and opening the picker on it.
import type { Page } from "@playwright/test";
import { skillFile } from "../../../web/tests/ui";
import { expect } from "../harness";
import { backedUp, noteKeys, report, settle, timeKey } from "./measure";
import { test } from "./unrecorded";

const librarySkill = (n: number) =>
  skillFile(
    `name: 技能 ${n}\nparams:\n  owner: {type: string}\n  level: {type: enum, options: [low, high], default: low}`,
    `${"整理下面的会议记录，保留原文的说法。\n".repeat(15)}{% if owner %}{{ owner }}{% endif %} {{ level }} {{ selection }}`,
  );

/** Scans as the plugin does. A cold scan is one that knows no skill. */
function scan(page: Page, cold: boolean) {
  return page.evaluate(async (cold) => {
    const { library } = window.siyuan.ws.app.plugins.find(({ name }) => name === "copilot").launcher.app;
    // A scan that is under way would hand its findings to this one.
    while (library.refreshing) await library.refreshing;
    if (cold) library.all = [];
    const start = performance.now();
    await library.refresh();
    return { found: library.all.length, took: performance.now() - start };
  }, cold);
}

/** The part of a cold scan that no engine could save: the kernel gives one file a request. */
async function fetchSkills(count: number) {
  const start = performance.now();
  const read = async (n: number) => {
    const body = JSON.stringify({ path: `/data/plugins/copilot/agents/skill-${n}.md` });
    const text = await (await fetch("/api/file/getFile", { method: "POST", body })).text();
    if (!text.includes(`技能 ${n}`)) throw new Error(text);
  };
  await Promise.all(
    Array.from({ length: 16 }, async (_, lane) => {
      for (let n = lane; n < count; n += 16) await read(n);
    }),
  );
  return performance.now() - start;
}

/** Listens to the warm worker. Returns a function that rescans, and gives the skill files that the worker read. */
async function watchReads(page: Page) {
  const read = [];
  await page.exposeFunction("noteRead", (name) => read.push(name));
  await page.evaluate(() => {
    window.reads = Object.assign(new BroadcastChannel("reads"), { onmessage: ({ data }) => window.noteRead(data) });
  });
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      const [plainFetch, channel] = [fetch, new BroadcastChannel("reads")];
      globalThis.fetch = (url, options) => {
        const name = /skill-\d+\.md/.exec(new TextDecoder().decode(options?.body))?.[0];
        if (name) channel.postMessage(name);
        return plainFetch(url, options);
      };
    });
  }
  return async () => {
    await scan(page, false);
    await settle(page);
    return read;
  };
}

for (const count of [100, 1000]) {
  test(`a library of ${count} skills`, async ({ launch }) => {
    const siyuan = await launch();
    const { page } = siyuan;
    await page.addInitScript(noteKeys);
    for (let n = 0; n < count; n++) siyuan.writeSkill(`skill-${n}.md`, librarySkill(n));
    await siyuan.reload();
    await backedUp(siyuan, "skill-", count);
    for (const cold of [true, false]) {
      const samples = [];
      for (let round = 0; round < 5; round++) {
        await settle(page);
        const { found, took } = await scan(page, cold);
        expect(found).toBeGreaterThan(count);
        samples.push(took);
      }
      report(`${count} skills: ${cold ? "cold scan" : "rescan"}`, samples, "ms");
    }
    const floors = [];
    for (let round = 0; round < 5; round++) floors.push(await page.evaluate(fetchSkills, count));
    report(`${count} skills: fetching the files one by one`, floors, "ms");

    const note = await siyuan.openNote("notes");
    await note.caretAfter("notes");
    const samples = [];
    for (let round = 0; round < 9; round++) {
      await settle(page);
      const { pressed, shown } = await timeKey(page, "Control+Shift+P", ".copilot-modal--picker[open] .copilot-row");
      samples.push(shown - pressed);
      await page.keyboard.press("Escape");
    }
    report(`${count} skills: key to picker on screen`, samples, "ms");

    await settle(page);
    const rescan = await watchReads(page);
    siyuan.writeSkill("skill-7.md", librarySkill(-7));
    const read = await rescan();
    expect(read).toContain("skill-7.md");
    report(`${count} skills: files that a rescan reads after one edit`, read.length, "files");
  });
}
