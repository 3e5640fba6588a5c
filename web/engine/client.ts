import { exclusively } from "../lock";
import { assetURL, fetchAsset } from "./assets";
import { crashed, EngineError } from "./errors";
import type { FromWorker, ToWorker } from "./messages";
import type { Answers, Questions, Routes } from "./routes";
import { Sandboxes, SandboxSupply } from "./sandboxes";
import type { api } from "./wire.gen";

/** After Stop, the engine has this long to wind up. The time does not run while it is finishing a write. */
const STOP_GRACE_MS = 1000;
/** Starting a worker or ending one would slow the start of a run or the insertion of its answer, which the user is waiting for. */
const HEAD_START_MS = 500;

export interface RequestOptions {
  /** Aborting stops the request. Events that are on their way still arrive; then it rejects with an AbortError. */
  signal?: AbortSignal;
  /** Overrides parts of the usual environment. Its files lie over the usual ones. */
  environment?: Partial<api.Environment>;
  answers?: Answers;
}

/** The Go engine. Each request gets a worker of its own, and a spare is kept warm for the next. */
export class Engine {
  readonly sandboxes: SandboxSupply;
  private module: Promise<WebAssembly.Module> | undefined;
  private spare: Promise<Worker> | undefined;
  private readonly lifetime = new AbortController();

  /** @param base The address of the folder that holds the build's files, ending in a slash. */
  constructor(
    readonly base: string,
    private readonly environment: () => api.Environment,
  ) {
    this.sandboxes = new SandboxSupply(base, this.lifetime.signal);
  }

  warm(): void {
    if (this.spare || this.lifetime.signal.aborted) return;
    const spare = this.spawn();
    this.spare = spare;
    // The request that needs a worker tries again, and reports the failure.
    const forget = (): void => this.forget(spare);
    spare.then((worker) => worker.addEventListener("error", forget), forget);
  }

  /** Sends a request that has one reply. Rejects with an EngineError. */
  async call<Route extends keyof Routes>(
    route: Route,
    request: Routes[Route][0],
    options?: RequestOptions,
  ): Promise<Routes[Route][1]> {
    for await (const reply of this.stream(route, request, options)) return reply;
    throw crashed("no reply");
  }

  async *stream<Route extends keyof Routes>(
    route: Route,
    request: Routes[Route][0],
    options: RequestOptions = {},
  ): AsyncGenerator<Routes[Route][1]> {
    const signals = [this.lifetime.signal, ...(options.signal ? [options.signal] : [])];
    const worker = await this.take();
    setTimeout(() => this.warm(), route === "run" || route === "prepare" ? HEAD_START_MS : 0);
    const listening = new AbortController();
    const sandboxes = new Sandboxes(this.sandboxes);
    const answers: Answers = {
      ...options.answers,
      ...locksUntil(listening.signal),
      script: (order) => sandboxes.obey(order),
    };
    for (const signal of signals) {
      signal.addEventListener("abort", () => sandboxes.dispose(), { signal: listening.signal });
    }
    let finished = false;
    try {
      throwIfStopped(signals);
      const inbox = listen(worker, signals, listening.signal);
      const usual = this.environment();
      const environment = {
        ...usual,
        ...options.environment,
        files: { ...usual.files, ...options.environment?.files },
      };
      send(worker, { type: "request", route, body: JSON.stringify({ environment, request }) });
      for (let message = await inbox(); message.type !== "end"; message = await inbox()) {
        if (message.type === "crash") throw crashed(message.reason);
        if (message.type === "question") void answer(worker, message, answers);
        if (message.type !== "frames") continue;
        for (const frame of message.frames) {
          if (frame.error) {
            throwIfStopped(signals);
            throw new EngineError(frame.error);
          }
          yield frame.data as Routes[Route][1];
        }
      }
      throwIfStopped(signals);
      finished = true;
    } finally {
      listening.abort();
      sandboxes.dispose();
      if (finished) setTimeout(() => worker.terminate(), HEAD_START_MS);
      else worker.terminate();
    }
  }

  /** Stops every request and frees the workers. */
  dispose(): void {
    this.lifetime.abort();
    this.spare?.then(
      (worker) => worker.terminate(),
      () => {},
    );
    this.spare = undefined;
  }

  private take(): Promise<Worker> {
    throwIfStopped([this.lifetime.signal]);
    const worker = this.spare ?? this.spawn();
    this.spare = undefined;
    return worker;
  }

  private async spawn(): Promise<Worker> {
    this.module ??= fetchAsset(this.base, "engine.wasm").then((bytes: ArrayBuffer) => WebAssembly.compile(bytes));
    const module = await this.module.catch((error: unknown) => {
      this.module = undefined;
      throw crashed(`engine.wasm: ${String(error)}`);
    });
    const worker = new Worker(assetURL(this.base, "worker.js"));
    send(worker, { type: "start", module });
    // Listening only begins with a request, so a spare that failed to load must not be handed out.
    return new Promise((resolve, reject) => {
      worker.onerror = (event) => reject(crashed(event.message ?? "worker.js did not load"));
      worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
        if (data.type === "alive") return reportDeath(worker, data.lock);
        worker.onmessage = worker.onerror = null;
        if (data.type !== "crash") return resolve(worker);
        worker.terminate();
        reject(crashed(data.reason));
      };
    });
  }

  private forget(spare: Promise<Worker>): void {
    if (this.spare === spare) this.spare = undefined;
  }
}

/** Holds the page's locks for a worker, and no longer than it lives. */
function locksUntil(end: AbortSignal): Answers {
  const releases = new Map<string, () => void>();
  const hold = (name: string, held: (value: null) => void): Promise<void> =>
    new Promise((release) => {
      if (end.aborted) return release();
      end.addEventListener("abort", () => release());
      releases.set(name, release);
      held(null);
    });
  return {
    lock: (name: string) => new Promise((held) => void exclusively(name, () => hold(name, held))),
    unlock: async (name: string) => releases.get(name)?.(),
  };
}

function throwIfStopped(signals: AbortSignal[]): void {
  if (signals.some(({ aborted }: AbortSignal) => aborted)) throw new DOMException("Stopped", "AbortError");
}

/** A worker that is killed sends no event, but its lock comes free. */
function reportDeath(worker: Worker, lock: string): void {
  const death = new ErrorEvent("error", { message: "its worker was ended" });
  void navigator.locks?.request(lock, () => worker.dispatchEvent(death));
}

function send(worker: Worker, message: ToWorker): void {
  worker.postMessage(message);
}

/** Returns a function that gives the worker's messages in order. */
function listen(worker: Worker, stops: AbortSignal[], until: AbortSignal): () => Promise<FromWorker> {
  const queue: FromWorker[] = [];
  let wake = (): void => {};
  const push = (message: FromWorker): void => {
    queue.push(message);
    wake();
  };
  let deadline: ReturnType<typeof setTimeout> | undefined;
  const allowGrace = (waiting: boolean): void => {
    clearTimeout(deadline);
    if (!waiting) deadline = setTimeout(() => push({ type: "end" }), STOP_GRACE_MS);
  };
  worker.onmessage = ({ data }: MessageEvent<FromWorker>) =>
    data.type === "waiting" ? allowGrace(data.waiting) : push(data);
  worker.onerror = (event) => push({ type: "crash", reason: event.message });
  const stop = (): void => {
    send(worker, { type: "stop" });
    allowGrace(false);
  };
  for (const signal of stops) signal.addEventListener("abort", stop, { signal: until });
  return async () => {
    for (;;) {
      const message = queue.shift();
      if (message) return message;
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  };
}

async function answer(worker: Worker, question: FromWorker & { type: "question" }, answers: Answers): Promise<void> {
  const { id, method, json } = question;
  try {
    const respond = answers[method as keyof Questions];
    if (!respond) throw new Error(`nobody is here to answer "${method}"`);
    send(worker, { type: "answer", id, json: JSON.stringify((await respond(JSON.parse(json))) ?? null) });
  } catch (error) {
    send(worker, { type: "refusal", id, reason: error instanceof Error ? error.message : String(error) });
  }
}
