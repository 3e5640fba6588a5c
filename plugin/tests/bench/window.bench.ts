// What the plugin costs SiYuan's window: at its start, and while an answer streams.
import { skillFile, uiOf } from "../../../web/tests/ui";
import { expect } from "../harness";
import { backedUp, report, settle } from "./measure";
import { test } from "./unrecorded";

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
  await backedUp(siyuan, "prose.md", 1);
  const paces = [];
  const watches = [];
  for (let round = 0; round < 5; round++) {
    await settle(page);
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
