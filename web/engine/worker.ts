// One Go instance, serving one request at a time.
import type { Frame, FromWorker, ToWorker } from "./messages";

/** Defined by Go's wasm_exec.js, which the build puts in front of this file. */
declare class Go {
  importObject: WebAssembly.Imports;
  env: Record<string, string>;
  exit: (code: number) => void;
  run(instance: WebAssembly.Instance): Promise<void>;
}

interface PageRequest {
  route: string;
  body: string;
  stopped: Promise<void>;
}

interface Binding {
  next(): Promise<PageRequest>;
  ask(method: string, json: string): Promise<string>;
  /** Set by the workers package. */
  handleRequest?: (request: Request) => Promise<Response>;
}

/** A wasm memory never shrinks, so only ending the worker gives it back. */
const MAX_KEPT_MEMORY = 128 << 20;

const post = (message: FromWorker): void => postMessage(message);
const crash = (reason: unknown): void => post({ type: "crash", reason: String(reason) });

const questions = new Map<number, { resolve(json: string): void; reject(reason: string): void }>();
let lastQuestion = 0;
let begin: ((request: PageRequest) => void) | undefined;
/** Undefined between requests. */
let stop: (() => void) | undefined;
let stopped = false;
let unanswered = 0;

const binding: Binding = {
  next: () =>
    new Promise((resolve) => {
      if (!begin) post({ type: "ready" });
      begin = resolve;
    }),
  ask: (method, json) =>
    new Promise((resolve, reject) => {
      questions.set(++lastQuestion, { resolve, reject });
      post({ type: "question", id: lastQuestion, method, json });
    }),
};
Object.assign(globalThis, { context: { binding } });

const plainFetch = fetch;

function countFetches(change: number): void {
  unanswered += change;
  if (stopped) post({ type: "waiting", waiting: unanswered > 0 });
}

globalThis.fetch = (...request: Parameters<typeof fetch>): Promise<Response> => {
  countFetches(1);
  return plainFetch(...request).finally(() => countFetches(-1));
};

async function start(module: WebAssembly.Module): Promise<void> {
  const go = new Go();
  // Most requests then end without a collection, which stops the one thread.
  go.env = { GOGC: "400", GOMEMLIMIT: "512MiB" };
  go.exit = (code) => {
    // Calling into Go after its exit throws.
    stop = undefined;
    crash(`exit status ${code}`);
  };
  post({ type: "alive", lock: await holdLock() });
  // Go is still running when it says so, and cannot be called until it pauses.
  const ready = (): void => queueMicrotask(() => void relay(instance.exports.mem as WebAssembly.Memory).catch(crash));
  const instance: WebAssembly.Instance = await WebAssembly.instantiate(module, {
    ...go.importObject,
    workers: { ready },
  });
  await go.run(instance);
}

/** Browsers withhold Web Locks over plain HTTP from another machine. */
function holdLock(): Promise<string> {
  const name = `copilot-worker-${Math.random()}`;
  return new Promise((held) => {
    if (!navigator.locks) return held(name);
    void navigator.locks.request(name, () => new Promise(() => held(name)));
  });
}

/** Passes on the one response that holds all replies. An empty line ends each. */
async function relay(memory: WebAssembly.Memory): Promise<void> {
  const request = new Request("http://engine/", { method: "POST" });
  // The workers package takes this stream, which a Request has by itself only from Chromium 105.
  Object.defineProperty(request, "body", { value: new Response("").body });
  const response = await binding.handleRequest?.(request);
  if (!response?.body) throw new Error("the engine sent no response");
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let step = await reader.read(); !step.done; step = await reader.read()) {
    const [first = "", ...rest] = step.value.split("\n");
    const lines = [unfinished + first, ...rest];
    unfinished = lines.pop() ?? "";
    const frames = lines.filter(Boolean).map((line): Frame => JSON.parse(line));
    if (frames.length > 0) post({ type: "frames", frames });
    if (frames.length < lines.length) finish(memory);
  }
}

function serve(route: string, body: string): void {
  const stopping = new Promise<void>((resolve) => {
    stop = resolve;
  });
  begin?.({ route: `/${route}`, body, stopped: stopping });
}

/** What a request has left under way must not end in the next one. */
function finish(memory: WebAssembly.Memory): void {
  // Go frees what listens for a Stop only when that has come.
  stop?.();
  stop = undefined;
  stopped = false;
  post({ type: "end", reusable: questions.size + unanswered === 0 && memory.buffer.byteLength <= MAX_KEPT_MEMORY });
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  switch (data.type) {
    case "start":
      return start(data.module).catch(crash);
    case "request":
      return serve(data.route, data.body);
    case "answer":
      questions.get(data.id)?.resolve(data.json);
      return questions.delete(data.id);
    case "refusal":
      questions.get(data.id)?.reject(data.reason);
      return questions.delete(data.id);
    case "stop":
      // A Stop may cross the last reply.
      if (!stop) return;
      stopped = true;
      countFetches(0);
      return stop();
  }
});
