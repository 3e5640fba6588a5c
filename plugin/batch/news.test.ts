import { expect, test } from "vitest";
import { announce } from "./news";

function watched() {
  const told: string[] = [];
  let changed = () => {};
  const batches = { running: false, questions: {}, problems: [], subscribe: (listener) => (changed = listener) };
  announce(batches, (text) => told.push(text));
  const change = (state: object) => {
    Object.assign(batches, state);
    changed();
    changed();
  };
  return { told, change };
}

const batch = (...statuses: string[]) => ({ name: { en: "Log" }, notes: statuses.map((status) => ({ status })) });

test.each([
  [{ current: batch("written", "written") }, "Copilot batch · Log: Finished · 2 written"],
  [{ current: batch("written", "failed") }, "Copilot batch · Log: Finished, with failures · 1 written · 1 failed"],
  [
    { current: batch("waiting"), problems: [{ message: "No key." }] },
    "Copilot batch · Log: Stopped · 1 to go · No key.",
  ],
  [{ current: undefined, problems: [{ message: "It runs elsewhere." }] }, "Copilot batch: It runs elsewhere."],
])("each way that a batch ends is told once", (end, text) => {
  const { told, change } = watched();
  change({ running: true, current: batch("waiting") });
  change({ running: false, ...end });
  expect(told).toEqual([text]);
});

test("a question is told once", () => {
  const { told, change } = watched();
  change({ running: true, current: batch("waiting"), questions: { current: {} } });
  expect(told).toEqual([expect.stringContaining("has a question")]);
});
