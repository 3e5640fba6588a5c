// What the plugin costs SiYuan's window: at its start, while an answer streams, and with a large library.
import type { Page } from "@playwright/test";
import { now } from "../../../web/tests/model";
import { skillFile, uiOf } from "../../../web/tests/ui";
import { expect, type SiYuan, test } from "../harness";
import { noteKeys, report, settle, timeKey } from "./measure";

/** Times the calls through which SiYuan starts a plugin: its script, its constructor, onload and onLayoutReady. */
function timeStart() {
  const spent = { script: 0, layoutReady: 0, readyAt: 0 };
  Object.assign(window, { spent });
  const timed = (part, work) => {
    const start = performance.now();
    const result = work();
    spent[part] += performance.now() - start;
    return result;
  };
  // biome-ignore lint/security/noGlobalEval: SiYuan loads plugins with it
  const evaluate = window.eval;
  const wrap = (Plugin) =>
    new Proxy(Plugin, {
      construct(_, args) {
        const plugin = timed("script", () => new Plugin(...args));
        plugin.onload = () => timed("script", () => Plugin.prototype.onload.call(plugin));
        plugin.onLayoutReady = () => {
          spent.readyAt = performance.now();
          timed("layoutReady", () => Plugin.prototype.onLayoutReady.call(plugin));
        };
        return plugin;
      },
    });
  Object.assign(window, {
    eval(code) {
      if (!code.endsWith("plugin:copilot\n")) return evaluate(code);
      const load = timed("script", () => evaluate(code));
      return (require, module, exports) => {
        timed("script", () => load(require, module, exports));
        Object.assign(module, { exports: wrap(module.exports.default) });
      };
    },
  });
}

test("plugin load", async ({ launch }) => {
  const siyuan = await launch();
  await siyuan.page.addInitScript(timeStart);
  await siyuan.page.addInitScript(() => performance.setResourceTimingBufferSize(10_000));
  const samples = [];
  for (let round = 0; round < 9; round++) {
    await siyuan.reload();
    await siyuan.page.waitForFunction(() => performance.getEntries().some(({ name }) => name.includes("engine.wasm")));
    await settle(siyuan.page);
    samples.push(
      await siyuan.page.evaluate(() => {
        const ours = performance.getEntriesByType("resource").filter(({ name }) => name.includes("/plugins/copilot/"));
        return { ...window.spent, early: ours.filter(({ startTime }) => startTime < window.spent.readyAt).length };
      }),
    );
  }
  report(
    "load: script, constructor and onload",
    samples.map(({ script }) => script),
    "ms",
  );
  report(
    "load: onLayoutReady",
    samples.map(({ layoutReady }) => layoutReady),
    "ms",
  );
  report(
    "load: both",
    samples.map(({ script, layoutReady }) => script + layoutReady),
    "ms",
  );
  report(
    "load: our files fetched before the layout is ready",
    samples.map(({ early }) => early),
    "files",
  );
});

test("a reply of 5,000 tokens at 500 a second", async ({ launch, model }) => {
  const siyuan = await launch();
  const { page } = siyuan;
  siyuan.writeSkill("prose.md", skillFile("insert: preview"));
  const note = await siyuan.openNote("notes");
  await note.caretAfter("notes");
  const line = ["\n\n## 标题\n\n", "- **要点**", ...Array(47).fill(" 内容"), " `code`"];
  const tokens = Array(100).fill(line).flat();
  const paces = [];
  const watches = [];
  for (let round = 0; round < 5; round++) {
    await quiet(siyuan);
    model.reply({ text: tokens, delayMs: 2 });
    await uiOf(page).pick("prose");
    await expect(page.locator(".copilot-answer")).toContainText("要点");
    watches.push(await page.evaluate(watchMainThread));
    const [{ askedAt, endedAt }] = model.requests;
    paces.push((1000 * tokens.length) / (endedAt - askedAt));
    await uiOf(page).closeCards();
  }
  report("streaming: pace of the server", paces, "tokens/s");
  report(
    "streaming: tasks over 50 ms in a reply",
    watches.map(({ longTasks }) => longTasks),
    "tasks",
  );
  report(
    "streaming: longest wait of a 4 ms timer in a reply",
    watches.map(({ longestWait }) => longestWait),
    "ms",
  );
});

/** Until the run ends. It counts anyone's tasks, and a timer may wait behind several short ones. */
async function watchMainThread() {
  const seen = { longTasks: 0, longestWait: 0 };
  const observer = new PerformanceObserver((tasks) => {
    seen.longTasks += tasks.getEntries().length;
  });
  observer.observe({ type: "longtask" });
  while (document.querySelector('.copilot-preview[data-phase="running"]')) {
    const before = performance.now();
    await new Promise((resolve) => setTimeout(resolve, 4));
    seen.longestWait = Math.max(seen.longestWait, performance.now() - before);
  }
  seen.longTasks += observer.takeRecords().length;
  observer.disconnect();
  return seen;
}

const librarySkill = (n: number) =>
  skillFile(
    `name: 技能 ${n}\nparams:\n  owner: {type: string}\n  level: {type: enum, options: [low, high], default: low}`,
    `${"整理下面的会议记录，保留原文的说法。\n".repeat(15)}{% if owner %}{{ owner }}{% endif %} {{ level }} {{ selection }}`,
  );

/** Scans as the plugin does. A cold scan is one that knows no skill. */
function scan(page: Page, cold: boolean) {
  return page.evaluate(async (cold) => {
    const { library } = window.siyuan.ws.app.plugins.find(({ name }) => name === "copilot").launcher.app;
    if (cold) library.all = [];
    await library.refresh();
    return library.all.length;
  }, cold);
}

/** The floor under a cold scan: the kernel gives one file a request. */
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

async function quiet({ page }: SiYuan) {
  let last = now();
  const heard = (request) => {
    if (/file\/(getFile|putFile)/.test(request.url())) last = now();
  };
  page.on("request", heard);
  while (now() - last < 2000) await page.waitForTimeout(500);
  page.off("request", heard);
}

for (const count of [100, 1000]) {
  test(`a library of ${count} skills`, async ({ launch }) => {
    const siyuan = await launch();
    const { page } = siyuan;
    await page.addInitScript(noteKeys);
    for (let n = 0; n < count; n++) siyuan.writeSkill(`skill-${n}.md`, librarySkill(n));
    await siyuan.reload();
    await quiet(siyuan);
    for (const cold of [true, false]) {
      const samples = [];
      for (let round = 0; round < 5; round++) {
        await settle(page);
        const start = now();
        expect(await scan(page, cold)).toBeGreaterThan(count);
        samples.push(now() - start);
      }
      report(`${count} skills: ${cold ? "cold scan" : "rescan"}`, samples, "ms");
    }
    const floors = [];
    for (let round = 0; round < 5; round++) floors.push(await page.evaluate(fetchSkills, count));
    report(`${count} skills: only fetching the files`, floors, "ms");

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

    // The backup reads a changed file too, and so it is held off here.
    await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
    await settle(page);
    siyuan.writeSkill("skill-7.md", librarySkill(-7));
    const read = new Set();
    page.context().on("request", (request) => read.add(/skill-\d+\.md/.exec(request.url() + request.postData())?.[0]));
    await scan(page, false);
    read.delete(undefined);
    report(`${count} skills: files that a rescan reads after one edit`, read.size, "files");
  });
}
