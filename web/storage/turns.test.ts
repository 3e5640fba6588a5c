import { setImmediate as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { exclusively } from "../lock";
import { eachOf } from "./each";

test("holders of a lock take turns, also after one has failed", async () => {
  const log = [];
  const hold = (name: string) =>
    exclusively("test", async () => {
      log.push(`${name} in`);
      await pause();
      log.push(`${name} out`);
      if (name === "a") throw new Error(name);
    });
  const [a, b] = await Promise.allSettled([hold("a"), hold("b")]);
  expect([a.status, b.status, ...log]).toEqual(["rejected", "fulfilled", "a in", "a out", "b in", "b out"]);
});

test("eachOf works on three items at a time, and a failure stops none of the others", async () => {
  const done = [];
  let busy = 0;
  let most = 0;
  const work = async (item: number) => {
    most = Math.max(most, ++busy);
    await pause();
    busy--;
    if (item === 1) throw new Error("one");
    done.push(item);
  };
  await expect(eachOf([1, 2, 3, 4, 5, 6], work)).rejects.toThrow("one");
  expect([most, done]).toEqual([3, [2, 3, 4, 5, 6]]);
});
