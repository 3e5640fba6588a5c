import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test, vi } from "vitest";
import type { App } from "../app";
import { LIMITS, readFigures, TRACES } from "../history/store";
import { DAY_MS } from "../history/summary";
import { SettingsStore } from "../storage/settings";
import { attempt, failed, succeeded, summary } from "../tests/attempts";
import { Folder } from "../tests/folder";
import { startWebhook } from "../tests/webhook";
import { pageHealthHost } from "./host";
import { Monitor } from "./monitor";

function windowOn(folder: Folder, host = {}) {
  const told: string[] = [];
  const page = pageHealthHost({ status: (text) => told.push(text) });
  const monitor = new Monitor(folder, new SettingsStore(folder), { ...page, ...host });
  const record = async (outcomes: string, skill = "sum") => {
    for (const outcome of outcomes)
      await monitor.history.record(attempt(outcome === "x" ? failed() : succeeded(), { skill }));
  };
  return { monitor, told, record };
}

const withSettings = (settings: object) => new Folder({ "settings.json": JSON.stringify({ version: 1, ...settings }) });
const stored = (folder: Folder) => Object.values(folder.texts("history")).join();

test.each([
  ["by default", () => windowOn(new Folder()), true],
  ["when turned off", () => windowOn(withSettings({ monitor: { keepText: false } })), false],
  ["when the settings cannot be read", () => windowOn(withSettings({ version: 2 })), false],
  ["while an encrypted notebook is open", () => windowOn(new Folder(), { confidential: async () => true }), false],
])("text is kept or not %s", async (_, open, kept) => {
  const { monitor, record } = open();
  await record(".x");
  expect(/私密|回答/.test(stored(monitor.history.storage as Folder))).toBe(kept);
  expect((await readFigures(monitor.history.storage, 0)).runs).toHaveLength(2);
});

test("no key is stored, even one that a note or an answer holds", async () => {
  const endpoints = [
    { apiKey: " Bearer sk-own-0123456789", headers: { "X-Key": "header-0123456789" } },
    { apiKey: "ollama" },
  ];
  const folder = withSettings({ models: { endpoints } });
  const { monitor } = windowOn(folder, { keys: () => ["sk-host-0123456789"] });
  await monitor.history.record(attempt(succeeded("sk-own-0123456789 header-0123456789 sk-host-0123456789 ollama")));
  expect(stored(folder)).toContain("[key] [key] [key] ollama");
  expect(stored(folder)).not.toContain("0123456789");
});

test("a short key is hidden in a trace as a whole word, and a word or number is left alone", async () => {
  const endpoints = [{ apiKey: "sk-1234", headers: { "X-Model": "gpt4" } }, { apiKey: "1234" }, { apiKey: "test" }];
  const folder = withSettings({ models: { endpoints } });
  await windowOn(folder).monitor.history.record(attempt(succeeded("密钥sk-1234，task-1234 test 1234 gpt4")));
  expect(stored(folder)).toContain("密钥[key]，task-1234 test 1234 gpt4");
});

test.each([true, false])("a run that was left unfinished is recorded once, with keepText %s", async (keepText) => {
  const folder = withSettings({ monitor: { keepText } });
  const run = summary({ outcome: "stopped" });
  await folder.write(`running/${run.id}.json`, JSON.stringify({ version: 1, run, trace: "私密" }));
  const { monitor } = windowOn(folder);
  monitor.history.follow({ onFinished: () => {} } as unknown as App);
  await monitor.history.recover();
  expect([(await readFigures(folder, 0)).runs, folder.texts("running")]).toEqual([[run], {}]);
  expect(stored(folder).includes("私密")).toBe(keepText);
});

test("an alert comes above 5%, not at it, once a day for each skill, and from one window only", async () => {
  const folder = new Folder();
  const [one, two] = [windowOn(folder), windowOn(folder)];
  await one.record(`${".".repeat(19)}x`);
  await one.record("xxxx", "too-few");
  expect(one.told).toEqual([]);
  await Promise.all([one.record("xx"), two.record("xx")]);
  expect([...one.told, ...two.told]).toEqual([
    "Copilot: /sum failed 2 of 21 runs in the last 24 hours (9.5%, above 5%). Latest error: chat.unreachable",
  ]);

  vi.setSystemTime(Date.now() + DAY_MS + 1000);
  onTestFinished(() => void vi.useRealTimers());
  await two.record("xxxxx");
  expect(two.told.at(-1)).toContain("5 of 5");
});

test("runs with no input and recorded answers are kept, and neither raise nor dilute an alert", async () => {
  const folder = withSettings({ monitor: { minRuns: 2 } });
  const { monitor, told, record } = windowOn(folder);
  const played = [{ at: 0, start: { scope: "selection", endpoint: "recording" } }, ...succeeded()];
  await record("x");
  for (const events of [failed("run.no-input"), played, failed("run.no-selection")])
    await monitor.history.record(attempt(events));
  expect([told, (await readFigures(folder, 0)).runs.length]).toEqual([[], 4]);
  await record(".");
  expect(told).toEqual([expect.stringMatching(/failed 1 of 2 runs.*chat\.unreachable$/)]);
});

test("alerts can be turned off", async () => {
  const { told, record } = windowOn(withSettings({ monitor: { alerts: false } }));
  await record("xxxxxx");
  expect(told).toEqual([]);
});

test("the webhook gets the alert as plain text, and its failures name the cause but not the address", async () => {
  const webhook = await startWebhook();
  const alertTo = async (address: string) => {
    const { told, record } = windowOn(withSettings({ monitor: { webhook: address, minRuns: 1 } }));
    await record("x", "<!channel>");
    expect(told.join()).not.toContain("SECRET");
    return told[1];
  };
  expect(await alertTo(webhook.url)).toBeUndefined();
  expect(webhook.texts).toEqual([expect.stringContaining("/&lt;!channel&gt; failed 1 of 1")]);
  expect(await alertTo(`${webhook.url}-revoked`)).toContain("HTTP 404 (no_service)");
  expect(await alertTo("hooks/SECRET")).toContain("not an http(s) URL");
  webhook.close();
  expect(await alertTo(webhook.url)).toContain("no answer");
});

test("a full disk is told once, and recording goes on when there is room", async () => {
  const folder = new Folder();
  const { monitor, told, record } = windowOn(folder);
  folder.failing = /write/;
  await record("...");
  expect(told).toEqual([expect.stringContaining("The run was not recorded. cannot write")]);
  folder.failing = undefined;
  await record(".");
  expect([monitor.history.problem, (await readFigures(folder, 0)).runs.length]).toEqual([undefined, 1]);
});

test("1,000 runs leave the heap as it was, and the store within its bounds", { timeout: 120_000 }, async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const folder = new Folder();
  const { monitor } = windowOn(folder);
  const heapAfter = async (runs: number) => {
    for (let n = 0; n < runs; n++) await monitor.history.record(attempt(succeeded(`${n}`.padEnd(10_000, "字"))));
    folder.calls = [];
    collect();
    return process.memoryUsage().heapUsed;
  };
  const before = await heapAfter(50);
  // Keeping the runs would take 20 MB.
  expect((await heapAfter(1000)) - before).toBeLessThan(1 << 20);
  expect(Object.keys(folder.texts(TRACES)).length).toBeLessThanOrEqual(LIMITS.traces);
  expect((await readFigures(folder, 0)).runs).toHaveLength(1050);
});
