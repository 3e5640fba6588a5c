// Scanning a large library, and opening the picker on it, also just after a start.
import type { Page } from "@playwright/test";
import { skillFile } from "../../../web/tests/ui";
import { expect, type SiYuan } from "../harness";
import { backedUp, noteKeys, report, settle, timeKey } from "./measure";
import { test } from "./unrecorded";

const librarySkill = (n: number) =>
  skillFile(
    `name: 技能 ${n}\nparams:\n  owner: {type: string}\n  level: {type: enum, options: [low, high], default: low}`,
    `${"整理下面的会议记录，保留原文的说法。\n".repeat(15)}{% if owner %}{{ owner }}{% endif %} {{ level }} {{ selection }}`,
  );

const LAYOUTS = {
  files: { fileOf: (n: number) => `skill-${n}.md`, textOf: librarySkill, backedUpAs: 1 },
  folders: {
    fileOf: (n: number) => `skill-${n}/SKILL.md`,
    textOf: (n: number) =>
      `---\nname: skill-${Math.abs(n)}\ndescription: 技能 ${n}\n---\n\n${"整理下面的会议记录，保留原文的说法。\n".repeat(15)}`,
    // The folder and its file.
    backedUpAs: 2,
  },
};

/** For `addInitScript`. Opens the picker as soon as the plugin can, and times its first rows and its list of `count` skills. */
function pickAtStart(count: number) {
  const until = async (holds: () => unknown) => {
    while (!holds()) await new Promise((next) => setTimeout(next, 4));
    return performance.now();
  };
  const painted = async (holds: () => unknown) => {
    await until(() => holds() && document.querySelector(".copilot-modal--picker[open] .copilot-row"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now();
  };
  const launcher = () => window.siyuan?.ws?.app?.plugins.find(({ name }) => name === "copilot")?.launcher;
  window.picked = until(launcher).then(async (ready) => {
    launcher().pick();
    const { library } = launcher().app;
    const ends = [painted(() => true), painted(() => library.offered.length > count), until(() => library.loaded)];
    const [usable, complete, checked] = (await Promise.all(ends)).map((end) => end - ready);
    return { usable, complete, checked };
  });
}

/** Restarts the kernel and the window. Times count from when SiYuan's layout is ready. */
async function restarts(siyuan: SiYuan, keepsList: boolean) {
  const samples = [];
  for (let round = 0; round < 5; round++) {
    await siyuan.reload(async () => {
      if (!keepsList) siyuan.kernel.remove("temp/copilot/skills.json");
      await siyuan.kernel.restart();
    });
    samples.push(await siyuan.page.evaluate(() => window.picked));
    await settle(siyuan.page);
  }
  return (measure: "usable" | "complete" | "checked") => samples.map((sample) => sample[measure]);
}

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
async function fetchSkills(files: string[]) {
  const start = performance.now();
  const read = async (n: number) => {
    const body = JSON.stringify({ path: `/data/plugins/copilot/agents/${files[n]}` });
    const text = await (await fetch("/api/file/getFile", { method: "POST", body })).text();
    if (!text.includes(`技能 ${n}`)) throw new Error(text);
  };
  await Promise.all(
    Array.from({ length: 16 }, async (_, lane) => {
      for (let n = lane; n < files.length; n += 16) await read(n);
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
        const name = /skill-\d+(\/SKILL)?\.md/.exec(new TextDecoder().decode(options?.body))?.[0];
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

for (const [layout, count] of [
  ["files", 100],
  ["files", 1000],
  ["folders", 1000],
] as const) {
  const { fileOf, textOf, backedUpAs } = LAYOUTS[layout];
  const files = Array.from({ length: count }, (_, n) => fileOf(n));
  const title = `${count} skills as ${layout}`;

  test(`a library of ${title}`, async ({ launch }) => {
    const siyuan = await launch();
    const { page } = siyuan;
    await page.addInitScript(noteKeys);
    for (let n = 0; n < count; n++) siyuan.writeSkill(fileOf(n), textOf(n));
    await siyuan.reload();
    await backedUp(siyuan, "skill-", count * backedUpAs);
    for (const cold of [true, false]) {
      const samples = [];
      for (let round = 0; round < 5; round++) {
        await settle(page);
        const { found, took } = await scan(page, cold);
        expect(found).toBeGreaterThan(count);
        samples.push(took);
      }
      report(`${title}: ${cold ? "cold scan" : "rescan"}`, samples, "ms");
    }
    const floors = [];
    for (let round = 0; round < 5; round++) floors.push(await page.evaluate(fetchSkills, files));
    report(`${title}: fetching the files one by one`, floors, "ms");

    const note = await siyuan.openNote("notes");
    await note.caretAfter("notes");
    const samples = [];
    for (let round = 0; round < 9; round++) {
      await settle(page);
      const { pressed, shown } = await timeKey(page, "Control+Shift+P", ".copilot-modal--picker[open] .copilot-row");
      samples.push(shown - pressed);
      await page.keyboard.press("Escape");
    }
    report(`${title}: key to picker on screen`, samples, "ms");

    await settle(page);
    const rescan = await watchReads(page);
    siyuan.writeSkill(fileOf(7), textOf(-7));
    const read = await rescan();
    expect(read).toContain(fileOf(7));
    report(`${title}: files that a rescan reads after one edit`, read.length, "files");

    await page.addInitScript(pickAtStart, count);
    const later = await restarts(siyuan, true);
    report(`${title}: restart to complete picker`, later("complete"), "ms");
    report(`${title}: restart to the end of its scan`, later("checked"), "ms");
    const first = await restarts(siyuan, false);
    report(`${title}: first start to usable picker`, first("usable"), "ms");
    report(`${title}: first start to complete picker`, first("complete"), "ms");
  });
}
