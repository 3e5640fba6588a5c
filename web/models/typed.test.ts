import { expect, test } from "vitest";
import { readHeaders, readTokens } from "./typed";

test("a context size as people type it", () => {
  expect(["8192", " 8,192 ", "８１９２", "32K", ""].map(readTokens)).toEqual([8192, 8192, 8192, 32000, undefined]);
  for (const typed of ["8", "-4096", "4.096", "1e4", "lots", "9".repeat(30)]) {
    expect(() => readTokens(typed), typed).toThrow("such as 8192");
  }
});

test("extra headers as people type them", () => {
  expect(readHeaders("X-A: 1; X-B：http://x:1；Cookie: a=1; b=2;")).toEqual({
    "X-A": "1",
    "X-B": "http://x:1",
    Cookie: "a=1; b=2",
  });
  expect(() => readHeaders("sk-only-a-key")).toThrow(/^Write extra headers as Name: value; Other: value\.$/);
});
