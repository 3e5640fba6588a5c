// One Go instance serving one request: the workers package cannot finish a second response.
import type { Frame, FromWorker, ToWorker } from "./messages";

/** Defined by Go's wasm_exec.js, which the build puts in front of this file. */
declare class Go {
  importObject: WebAssembly.Imports;
  env: Record<string, string>;
  exit: (code: number) => void;
  run(instance: WebAssembly.Instance): Promise<void>;
}

interface Binding {
  stopped: Promise<void>;
  ask(method: string, json: string): Promise<string>;
  /** Set by the workers package. */
  handleRequest?: (request: Request) => Promise<Response>;
}

const post = (message: FromWorker): void => postMessage(message);
const crash = (reason: unknown): void => post({ type: "crash", reason: String(reason) });

const questions: { resolve(json: string): void; reject(reason: string): void }[] = [];
let stop: () => void;

const binding: Binding = {
  stopped: new Promise((resolve) => {
    stop = resolve;
  }),
  ask: (method, json) =>
    new Promise((resolve, reject) => {
      post({ type: "question", id: questions.push({ resolve, reject }) - 1, method, json });
    }),
};
Object.assign(globalThis, { context: { binding } });

let stopped = false;
let unanswered = 0;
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
  // Most requests then end before the first collection, which stops the one thread.
  go.env = { GOGC: "400", GOMEMLIMIT: "512MiB" };
  go.exit = (code) => {
    // A Stop may cross the last reply, and calling into Go after its exit throws.
    stop = () => {};
    if (code !== 0) crash(`exit status ${code}`);
  };
  post({ type: "alive", lock: await holdLock() });
  const ready = (): void => post({ type: "ready" });
  await go.run(await WebAssembly.instantiate(module, { ...go.importObject, workers: { ready } }));
}

/** Browsers withhold Web Locks over plain HTTP from another machine. */
function holdLock(): Promise<string> {
  const name = `copilot-worker-${Math.random()}`;
  return new Promise((held) => {
    if (!navigator.locks) return held(name);
    void navigator.locks.request(name, () => new Promise(() => held(name)));
  });
}

async function serve(route: string, body: string): Promise<void> {
  const request = new Request(`http://engine/${route}`, { method: "POST" });
  // The workers package reads this stream, which a Request has by itself only from Chromium 105.
  Object.defineProperty(request, "body", { value: new Response(body).body });
  const response = await binding.handleRequest?.(request);
  if (!response?.body) throw new Error("the engine sent no response");
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let step = await reader.read(); !step.done; step = await reader.read()) {
    const [first = "", ...rest] = step.value.split("\n");
    const lines = [unfinished + first, ...rest];
    unfinished = lines.pop() ?? "";
    if (lines.length > 0) post({ type: "frames", frames: lines.map((line): Frame => JSON.parse(line)) });
  }
  post({ type: "end" });
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  switch (data.type) {
    case "start":
      return start(data.module).catch(crash);
    case "request":
      return serve(data.route, data.body).catch(crash);
    case "answer":
      return questions[data.id]?.resolve(data.json);
    case "refusal":
      return questions[data.id]?.reject(data.reason);
    case "stop":
      stopped = true;
      countFetches(0);
      return stop();
  }
});
