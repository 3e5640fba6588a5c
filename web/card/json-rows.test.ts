import { expect, test } from "vitest";
import { latestRows } from "./json-rows";

test("unfinished JSON reads as rows of its values, wherever it is cut", () => {
  const json = String.raw`{"tags": ["a}", "b"], "todos": [{"do": "\u5f00\"会\"", "who": "", "by": "周四"}, {"do": "ship"}]}`;
  expect(latestRows(json)).toEqual(["a}", "b", '开"会" · 周四', "ship"]);
  expect(latestRows(json.slice(0, -6))).toEqual(["a}", "b", '开"会" · 周四', "sh"]);
  for (let end = 0; end < json.length; end++)
    expect(latestRows(json.slice(0, end)).join()).not.toMatch(/tags|do|who|by/);
});
