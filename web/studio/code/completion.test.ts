import { expect, test } from "vitest";
import { completeSkill, completeTests } from "./completion";

const term = (name: string, more = {}) => ({ name, about: { en: "", zh: "" }, ...more });
const words = {
  keys: [
    term("insert", { values: ["cursor"] }),
    term("params", { keys: [term("type", { values: ["date"] })] }),
    term("steps", { keys: [term("skill"), term("tool")] }),
  ],
  sections: [term("prompt")],
  variables: [term("selection")],
  filters: [term("trim")],
  tools: ["searchNotes"],
  own: ["owner", "selection"],
  commands: ["polish"],
  testWords: {
    keys: {
      case: ["input"],
      assert: ["type", "value"],
      databases: ["columns"],
      row: ["cells", "status"],
      rows: ["new"],
    },
    assertionTypes: ["equals"],
    columnTypes: ["date"],
    statuses: ["new"],
  },
};

test.each([
  ["---\nins", "ins", "insert params steps"],
  ["---\ninsert: c", "c", "cursor"],
  ["---\nname: Ins", "", ""],
  ["---\nparams:\n  du", "", ""],
  ["---\nparams:\n  due:\n    ty", "ty", "type"],
  ["---\nparams:\n  due: {required: true, ty", "ty", "type"],
  ["---\nparams:\n  due: {type: d", "d", "date"],
  ["---\ntools: [askUser, se", "se", "searchNotes"],
  ["---\ntools:\n  - se", "se", "searchNotes"],
  ["---\nsteps:\n  - {skill: p", "p", "polish"],
  ["---\nsteps:\n  - tool: s", "s", "searchNotes"],
  ["---\n---\nins", "", ""],
  ["Do {{ o", "o", "owner selection"],
  ["{% if a %}{{ a | t", "t", "trim"],
  ["{{ a }} o", "", ""],
  ['{{ a or "o', "", ""],
  ["<!-- p", "p", "prompt endprompt"],
])("in a skill, after %j", (before, replaced, labels) => {
  const result = completeSkill(before, words);
  expect(result?.options.map(({ label }) => label).join(" ") ?? "").toBe(labels);
  expect(before.slice(result?.from ?? before.length)).toBe(replaced);
});

test.each([
  ["- in", "input"],
  ["- assert:\n    - {type: e", "equals not-equals"],
  ["- assert:\n    - va", "type value"],
  ["- assert:\n    - {type: not-row, value: {cells: {a: b}, st", "cells status"],
  ["- assert:\n    - {type: row, value: {cells: {st", ""],
  ["- assert:\n    - type: rows\n      value:\n        n", "new"],
  ["- assert:\n    - {type: row, value: {status: n", "new"],
  ["- databases:\n    - name: a\n      co", "columns"],
  ["- databases:\n    - columns:\n        Due: {type: d", "date"],
  ["- databases:\n    - rows:\n        - co", ""],
  ["- input: |\n    va", ""],
])("in tests, after %j", (before, labels) => {
  expect(
    completeTests(before, words)
      ?.options.map(({ label }) => label)
      .join(" ") ?? "",
  ).toBe(labels);
});
