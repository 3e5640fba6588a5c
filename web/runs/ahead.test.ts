import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Ahead } from "./ahead";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const [todos, polish] = ["todos", "polish"].map((id) => ({ id, source: "user", file: `${id}.md` }) as never);
const input = () => ({ selection: "text" });
const pass = (ms = 300) => vi.advanceTimersByTimeAsync(ms);

function setUp(callMs = 1000) {
  const calls = [];
  const call = (_: string, request, { signal }) =>
    new Promise((resolve, reject) => {
      calls.push({ ...request, signal });
      setTimeout(resolve, callMs, { sent: request.send ? request.skill : undefined });
      signal.addEventListener("abort", reject);
    });
  const engine = { call, isWorking: false };
  return { ahead: new Ahead(engine as never), calls, engine };
}

test("only a skill that the user stays on gets work, once, and leaving it stops that", async () => {
  const { ahead, calls } = setUp();
  ahead.expect(polish, input);
  await pass(100);
  ahead.expect(todos, input);
  await pass();
  ahead.expect(todos, input);
  await pass();
  expect(calls).toMatchObject([{ skill: "todos", send: true, signal: { aborted: false } }]);
  ahead.expect(undefined, input);
  expect(calls[0].signal.aborted).toBe(true);
});

test("a skill that is typed gets its work at once", async () => {
  const { ahead, calls } = setUp();
  ahead.expect(todos, input, true);
  await pass(1);
  expect(calls).toMatchObject([{ skill: "todos" }]);
});

test("what was sent is remembered for a minute, or until a run", async () => {
  const { ahead, calls } = setUp();
  const choose = async () => {
    ahead.expect(todos, input);
    await pass(2000);
    ahead.cancel();
    return calls.at(-1).sent;
  };
  expect([await choose(), await choose()]).toEqual([undefined, "todos"]);
  await pass(60_000);
  expect([await choose(), await choose()]).toEqual([undefined, "todos"]);
  await ahead.handOver(polish, new AbortController().signal);
  expect(await choose()).toBeUndefined();
});

test("nothing is sent while the engine has other work", async () => {
  const { ahead, calls, engine } = setUp();
  engine.isWorking = true;
  ahead.expect(todos, input);
  await pass();
  expect(calls).toMatchObject([{ send: false }]);
});

test.each([
  ["waits for the work on its skill, though the picker closes", todos, false, true],
  ["stops the work on another skill", polish, false, false],
  ["that is stopped stops the work that it waits for", todos, true, false],
])("a run %s", async (_, skill, stops, waits) => {
  const { ahead, calls } = setUp();
  ahead.expect(todos, input);
  await pass();
  const [stopper, started] = [new AbortController(), vi.fn()];
  void ahead.handOver(skill, stopper.signal).then(started);
  ahead.cancel();
  if (stops) stopper.abort();
  await pass(10);
  expect([started.mock.calls.length, calls[0].signal.aborted]).toEqual([waits ? 0 : 1, !waits]);
  await pass(1000);
  expect(started).toHaveBeenCalledOnce();
});

test("a run gives up on work that hangs, and the next run does not wait for it", async () => {
  const { ahead, calls } = setUp(3_600_000);
  ahead.expect(todos, input);
  await pass();
  const started = vi.fn();
  void ahead.handOver(todos, new AbortController().signal).then(started);
  await pass(9000);
  expect(started).not.toHaveBeenCalled();
  await pass(1100);
  expect([started.mock.calls.length, calls[0].signal.aborted]).toEqual([1, true]);
  void ahead.handOver(todos, new AbortController().signal).then(started);
  await pass(10);
  expect(started).toHaveBeenCalledTimes(2);
});
