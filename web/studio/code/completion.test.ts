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
  caseKeys: ["input"],
  assertionTypes: ["equals"],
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
  ["- assert:\n    - va", "type value path threshold"],
  ["- input: |\n    va", ""],
])("in tests, after %j", (before, labels) => {
  expect(
    completeTests(before, words)
      ?.options.map(({ label }) => label)
      .join(" ") ?? "",
  ).toBe(labels);
});
