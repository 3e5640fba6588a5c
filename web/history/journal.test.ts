import { expect, test } from "vitest";
import { Folder } from "../tests/folder";
import { JournalWriter, readJournal, withoutKeys } from "./journal";
import { LIMITS, prune, WRITES } from "./store";
import { DAY_MS, newID } from "./summary";

const entry = (dom: string, unconfirmed?: boolean) => ({
  version: 2,
  summary: { en: "Delete", zh: "删除" },
  undo: { dom },
  unconfirmed,
});

test("a long journal comes back whole and in order, with only the last unconfirmed write of each writer", async () => {
  const folder = new Folder();
  const writer = new JournalWriter(folder, "1-a");
  const writes = Array.from({ length: 30 }, (_, at) => entry(`${at}`.padEnd(50_000, ".")));
  await writer.add(entry("cut off", true), "slow");
  await writer.add(entry("refused", true), "failing");
  for (const write of writes) {
    await writer.add({ ...write, unconfirmed: true }, "busy");
    await writer.add(write, "busy");
  }
  await writer.add(undefined, "failing");
  expect(await readJournal(folder, "1-a")).toEqual([...writes, entry("cut off", true)]);
  expect(Math.max(...Object.values(folder.texts()).map(({ length }) => length))).toBeLessThan(110_000);
});

test("a write that holds a key is kept without its undo", () => {
  const key = "sk-0123456789abcdefghij";
  expect(withoutKeys(entry(`<p>${key}</p>`), [key]).undo).toBeUndefined();
  expect(withoutKeys(entry("<p>text</p>"), [key])).toEqual(entry("<p>text</p>"));
});

test("a journal expires with its run", async () => {
  const folder = new Folder();
  const [old, recent] = [LIMITS.days + 1, 1].map((days) => newID(new Date(Date.now() - days * DAY_MS)));
  for (const id of [old, recent]) await new JournalWriter(folder, id).add(entry("text"), "");
  await prune(folder);
  expect((await folder.list(WRITES)).map(({ name }) => name)).toEqual([recent]);
});
