import { expect, test, vi } from "vitest";
import { Runs } from "./runs";

function running(runs: Runs, here: boolean) {
  const run = { phase: "running", origin: { hasKeyboard: () => here }, subscribe() {}, stop: vi.fn() };
  runs.add(run as never);
  return run;
}

function pressEscape(runs: Runs, isContentEditable: boolean): boolean {
  const preventDefault = vi.fn();
  const event = { key: "Escape", target: { isContentEditable }, preventDefault, stopImmediatePropagation() {} };
  runs.keydown({ ...event, stopPropagation() {} } as never, () => {});
  return preventDefault.mock.calls.length > 0;
}

test("Esc stops the latest run of the note that has the keyboard", () => {
  const runs = new Runs();
  const [own, foreign] = [running(runs, true), running(runs, false)];
  expect(pressEscape(runs, true)).toBe(true);
  expect([own.stop.mock.calls.length, foreign.stop.mock.calls.length]).toEqual([1, 0]);
});

test("outside the notes, Esc stops only a run that the user is still with", () => {
  const runs = new Runs();
  const run = running(runs, false);
  expect(pressEscape(runs, false)).toBe(true);
  runs.release();
  expect(pressEscape(runs, false)).toBe(false);
  expect(run.stop).toHaveBeenCalledOnce();
});
