import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Engine } from "./client";

vi.mock("./assets", () => ({
  assetURL: (_: string, name: string) => name,
  // The smallest module that compiles.
  fetchAsset: async () => new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]).buffer,
}));

let workers: ScriptedWorker[];
let hear: (worker: ScriptedWorker, message) => void;
let engine: Engine;

/** Starts as the engine's worker does, and leaves its other messages to the test. As a sandbox it never answers. */
class ScriptedWorker extends EventTarget {
  onmessage = null;
  ended = false;

  constructor(readonly file: string) {
    super();
    if (file === "worker.js") workers.push(this);
  }

  postMessage(message) {
    if (message.type === "start") this.say({ type: "ready" });
    else if (this.file === "worker.js") hear(this, message);
  }

  say(...messages: object[]) {
    for (const data of messages) setTimeout(() => this.onmessage?.({ data }));
  }

  terminate() {
    this.ended = true;
  }
}

const reply = (data: object) => ({ type: "frames", frames: [{ data }] });
const END = { type: "end", reusable: true };
const ask = (signal?: AbortSignal) => engine.call("markdown", { markdown: "" }, { signal });

beforeEach(() => {
  workers = [];
  vi.stubGlobal("Worker", ScriptedWorker);
  engine = new Engine("./", () => ({ models: {} }));
});

afterEach(() => {
  engine.dispose();
  vi.unstubAllGlobals();
});

test("requests that follow each other share a worker, until it crashes", async () => {
  hear = (worker) => worker.say(reply({ markdown: "a" }), END);
  expect([await ask(), await ask()]).toEqual([{ markdown: "a" }, { markdown: "a" }]);
  hear = (worker) => worker.say({ type: "crash", reason: "exit status 2" });
  await expect(ask()).rejects.toThrow();
  expect(workers.map(({ ended }) => ended)).toEqual([true]);
});

test.each([
  ["at the last reply keeps the worker", [END], false],
  ["before another reply ends the worker", [reply({}), END], true],
  ["while the engine is at work ends the worker", [], true],
])("a reader that leaves %s", async (_, rest, ended) => {
  hear = (worker) => worker.say(reply({}), ...rest);
  const events = engine.stream("doctor", {});
  await events.next();
  await events.return(undefined);
  expect(workers.map((worker) => worker.ended)).toEqual([ended]);
});

test("Stop while a script loads leaves no question open", async () => {
  const stopper = new AbortController();
  const heard = [];
  hear = (worker, { type }) => {
    heard.push(type);
    if (type === "answer") worker.say(END);
    if (type !== "request") return;
    worker.say({ type: "question", id: 1, method: "script", json: JSON.stringify({ id: 1, program: {} }) });
    setTimeout(() => stopper.abort(), 20);
  };
  await expect(ask(stopper.signal)).rejects.toMatchObject({ name: "AbortError" });
  expect(heard).toEqual(["request", "stop", "answer"]);
  expect(workers.map(({ ended }) => ended)).toEqual([false]);
});
