import { expect, test } from "vitest";
import { attempt, failed, succeeded, summary } from "../tests/attempts";
import { Folder } from "../tests/folder";
import { Catalog, match, wordsOf } from "./catalog";
import { HistoryWriter, TRACES } from "./store";
import { encodeTrace } from "./trace";
import { clearHistory } from "./traces";

const { signal } = new AbortController();

async function record(folder: Folder, docId?: string, events = succeeded("Ship **v2** (beta) on Friday")) {
  const run = summary();
  const request = { skill: "sum", input: { selection: "私密内容", above: "never sent", docId } };
  await new HistoryWriter(folder).add(run, encodeTrace(attempt(events, { request }), []));
  return run;
}

test("a run goes by its note's present title, or else by its input, until its text is cleared", async () => {
  const folder = new Folder();
  const runs = [await record(folder, "a"), await record(folder, "deleted"), await record(folder), summary()];
  const titles = new Map([["a", "周会"]]);
  const catalog = new Catalog(folder, async () => new Map(titles));
  const names = () => runs.map((run) => catalog.nameOf(run));
  await catalog.read(runs, signal);
  expect(names()).toEqual(["周会", "私密内容", "私密内容", ""]);
  titles.set("a", "月会");
  await catalog.refreshTitles();
  expect(names()[0]).toBe("月会");

  await clearHistory(folder, "text");
  await catalog.read(runs, signal);
  expect([...names(), ...runs.map((run) => catalog.textOf(run))].join("")).toBe("");
});

test("every run is named and searched when titles cannot be had", async () => {
  const folder = new Folder();
  const runs = [];
  for (let n = 0; n < 30; n++) runs.push(await record(folder, `note-${n}`));
  const catalog = new Catalog(folder, () => Promise.reject(new Error("refused")));
  await catalog.read(runs, signal);
  expect(runs.map((run) => catalog.nameOf(run))).toEqual(Array(30).fill("私密内容"));
  expect(runs.filter((run) => catalog.textOf(run).includes("Friday"))).toHaveLength(30);
});

test("each trace is read once, and a damaged one hides no other", async () => {
  const folder = new Folder();
  const runs = [summary(), await record(folder), await record(folder, "a", failed())];
  folder.put(`${TRACES}/${runs[0].id}.1.json`, "{");
  const catalog = new Catalog(folder, undefined);
  folder.calls = [];
  for (const _ of [1, 2]) await catalog.read(runs, signal);
  expect(folder.calls.filter((call) => call.startsWith("read"))).toHaveLength(3);
  expect(runs.map((run) => catalog.textOf(run))).toEqual([
    "",
    "Ship **v2** (beta) on Friday · 私密内容",
    "about 私密内容",
  ]);
});

test.each([
  ["", true],
  ["周会　FRIDAY", true],
  ["ｖ２", true],
  ["(beta) **v2", true],
  ["支付", true],
  ["周会 monday", false],
  [".*", false],
  ["[\\", false],
])("a search for %j needs each of its words, as plain text", (query, found) => {
  const texts = ["Ship **v2** (beta) on Friday", "修复支付超时"];
  expect(match(wordsOf(query), ["Summarize", "产品周会"], texts) !== undefined).toBe(found);
});

test("an excerpt shows a word that the row does not show already", () => {
  const texts = ["The weekly meeting agreed on Friday."];
  expect(match(wordsOf("weekly"), ["Weekly"], texts)).toEqual({ excerpt: undefined });
  expect(match(wordsOf("weekly friday"), ["Weekly"], texts)).toEqual({ excerpt: ["…g agreed on ", "Friday", "."] });
});
