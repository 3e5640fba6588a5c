import { expect, test } from "vitest";
import type { run } from "../engine/wire.gen";
import { initialState, reduce } from "../runs/state";
import { workingLabel } from "./working-label";

const request = {};
const calling = (...names: string[]) => ({ toolCalls: names.map((name) => ({ name })) });
const called = { ok: true };

function labels(...events: object[]): string[] {
  let state = initialState;
  return events.map((event) => {
    state = reduce(state, event as run.Event);
    return workingLabel(state);
  });
}

test("the model is waited for only while a request is open", () => {
  const events = [
    { start: { skill: {} } },
    { request },
    { reply: calling("a", "b") },
    { tool: called },
    { tool: called },
  ];
  expect(labels(...events, { request })).toEqual([
    "Preparing...",
    "Waiting for the model...",
    "Running a...",
    "Running b...",
    "Preparing...",
    "Waiting for the model...",
  ]);
});

test("a step is named until it asks a model, and so is a tool", () => {
  const running = { state: { id: "find", status: "running" } };
  expect(labels(running, { step: "find", request })).toEqual(["Running the step find...", "Waiting for the model..."]);
  expect(labels({ reply: calling("runSkill") }, { step: "inner", request }, { step: "inner", reply: {} })).toEqual([
    "Running runSkill...",
    "Waiting for the model...",
    "Running runSkill...",
  ]);
});

test("the model is waited for until the last row is filled", () => {
  const done = (rows: number) => ({ progress: { done: rows, total: 2 } });
  expect(labels({ request }, { reply: {} }, done(1)).at(-1)).toBe("Waiting for the model...");
  expect(labels({ request }, { reply: {} }, done(2)).at(-1)).toBe("Preparing...");
});
