import { expect, test } from "vitest";
import { decodeText } from "./text";

test("a file that the engine reads is read alike", () => {
  const unicode = () => Buffer.from("\uFEFFname: 待办", "utf16le");
  for (const bytes of [Buffer.from("name: 待办"), Buffer.from("\uFEFFname: 待办"), unicode(), unicode().swap16()]) {
    expect(decodeText(bytes, "a.md")).toBe("name: 待办");
  }
  expect(() => decodeText(Uint8Array.of(0xb4, 0xfd), "a.md")).toThrow("a.md is not UTF-8");
});
