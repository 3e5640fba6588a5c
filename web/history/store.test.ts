import { expect, test } from "vitest";
import { summary } from "../tests/attempts";
import { Folder } from "../tests/folder";
import { FIGURES, HistoryWriter, LIMITS, readFigures, TRACES } from "./store";
import { DAY_MS } from "./summary";
import { clearHistory, readTrace } from "./traces";

const TRACE = JSON.stringify({ version: 1, request: { input: {} }, events: [], omitted: 0 });
const ids = async (folder: Folder, since = 0) => (await readFigures(folder, since)).runs.map(({ id }) => id);

test("two devices write no file in common, so a sync keeps the runs of both", async () => {
  const devices = [new Folder(), new Folder()];
  const now = Date.now();
  const runs = [0, 1, 2, 3].map((n) => summary({ at: now - n }));
  const writers = devices.map((folder) => new HistoryWriter(folder));
  for (const [n, run] of runs.entries()) await writers[n % 2].add(run, TRACE);
  const synced = new Folder({ ...devices[0].texts(), ...devices[1].texts() });
  expect(await ids(synced)).toEqual(runs.map(({ id }) => id));
  for (const { id } of runs) expect(await readTrace(synced, id)).toEqual(JSON.parse(TRACE));
});

test("what another window cleared stays cleared", async () => {
  const folder = new Folder();
  const writer = new HistoryWriter(folder);
  const [first, second] = [summary(), summary()];
  await writer.add(first, TRACE);
  await clearHistory(folder, "text");
  expect([await ids(folder), await readTrace(folder, first.id)]).toEqual([[first.id], undefined]);
  await clearHistory(folder, "all");
  await writer.add(second, undefined);
  expect(await ids(folder)).toEqual([second.id]);
});

test("a window that stays open for days is found by any period", async () => {
  const folder = new Folder();
  const writer = new HistoryWriter(folder);
  const runs = [3, 1.5, 0.9, 0].map((days) => summary({ at: Date.now() - days * DAY_MS }));
  for (const run of runs) await writer.add(run, undefined);
  expect(await ids(folder, Date.now() - DAY_MS)).toEqual([runs[3].id, runs[2].id]);
});

test("a full page is left alone, and the next run begins another", async () => {
  const folder = new Folder();
  const writer = new HistoryWriter(folder);
  for (let n = 0; n <= LIMITS.runsPerPage; n++) await writer.add(summary(), undefined);
  const sizes = Object.values(folder.texts(FIGURES)).map((text) => JSON.parse(text).runs.length);
  expect(sizes.sort()).toEqual([1, LIMITS.runsPerPage]);
});

test.each([
  ["number", TRACES, LIMITS.traces + 5, (n: number) => `${Date.now() - 1000 * (n + 1)}-a.1.json`, LIMITS.traces - 1],
  ["size", TRACES, 30, (n: number) => `${Date.now() - 1000 * (n + 1)}-a.1024.json`, LIMITS.traceMB - 1],
  ["age", TRACES, 40, (n: number) => `${Date.now() - DAY_MS * (n + 0.5)}-a.1.json`, LIMITS.days],
  ["number", FIGURES, LIMITS.pages + 5, (n: number) => `${Date.now() - 1000 * (n + 1)}-a.json`, LIMITS.pages - 1],
  ["age", FIGURES, 40, (n: number) => `${Date.now() - DAY_MS * (n + 0.5)}-a.json`, LIMITS.days + 1],
])("the %s of %s is bounded, and the oldest go", async (_, dir, count, nameOf, kept) => {
  const names = Array.from({ length: count }, (_, n) => nameOf(n));
  const folder = new Folder(Object.fromEntries(names.map((name) => [`${dir}/${name}`, "old"])));
  await new HistoryWriter(folder).add(summary(), TRACE);
  const left = folder.texts(dir);
  expect(names.filter((name) => name in left)).toEqual(names.slice(0, kept));
  expect(Object.keys(left)).toHaveLength(kept + 1);
});

test("a damaged or newer file is named and left, and the others are read", async () => {
  const now = Date.now();
  const odd = { [`${now}-a.json`]: '{"version":1,"runs":[{}]}', [`${now}-b.json`]: '{"version":2}' };
  const folder = new Folder(
    Object.fromEntries(Object.entries(odd).map(([name, text]) => [`${FIGURES}/${name}`, text])),
  );
  await new HistoryWriter(folder).add(summary(), undefined);
  const { runs, problems } = await readFigures(folder, 0);
  expect(runs).toHaveLength(1);
  expect(problems.sort()).toEqual([
    expect.stringMatching(/a.json is damaged/),
    expect.stringMatching(/b.json .* newer/),
  ]);
  expect(folder.texts(FIGURES)).toMatchObject(odd);
});
