import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { unzip } from "./unzip";

test("files past the limit are left out, and later ones that fit are kept", async () => {
  const large = new Uint8Array(20 << 20);
  const files = await unzip(zipSync({ a: large, b: large, "待办.md": strToU8("你好") }, { level: 0 }));
  expect(files.map(([name, { length }]) => [name, length])).toEqual([
    ["a", 20 << 20],
    ["待办.md", 6],
  ]);
});
