import { exclusively } from "../lock";
import { pause } from "../pause";
import { crashed, EngineError } from "./errors";
import type { FromWorker, ToWorker } from "./messages";
import type { Answers, Questions, Routes } from "./routes";
import { ParkedSandboxes, Sandboxes } from "./sandboxes";
import type { api, diag } from "./wire.gen";
import { Workers } from "./workers";

/** After Stop, the engine has this long to wind up. The time does not run while it is finishing a write. */
const STOP_GRACE_MS = 1000;
/** A reader that leaves at the last reply is just ahead of the request's end, which is worth this wait: it saves the worker. */
const END_WAIT_MS = 50;

export interface RequestOptions {
  /** Aborting stops the request. Events that are on their way still arrive; then it rejects with an AbortError. */
  signal?: AbortSignal;
  /** Overrides parts of the usual environment. Its files lie over the usual ones. */
  environment?: Partial<api.Environment>;
  answers?: Answers;
}

/** The Go engine. A request has a worker to itself while it lasts. */
export class Engine {
  private readonly lifetime = new AbortController();
  private readonly workers: Workers;
  private readonly parked = new ParkedSandboxes(this.lifetime.signal);
  private readonly underWay = new Set<{ route: keyof Routes }>();

  /** @param base The address of the folder that holds the build's files, ending in a slash. */
  constructor(
    readonly base: string,
    private readonly environment: () => api.Environment,
  ) {
    this.workers = new Workers(base, this.lifetime.signal);
  }

  /** True while a request is under way that may be using a model. */
  get isWorking(): boolean {
    return [...this.underWay].some(({ route }) => route !== "library");
  }

  warm(): void {
    this.workers.warm();
  }

  /** Sends a request that has one reply. Rejects with an EngineError. */
  async call<Route extends keyof Routes>(
    route: Route,
    request: Routes[Route][0],
    options?: RequestOptions,
  ): Promise<Routes[Route][1]> {
    const replies: Routes[Route][1][] = [];
    try {
      // Reading to the end frees the worker for the next request.
      for await (const reply of this.stream(route, request, options)) replies.push(reply);
    } catch (error) {
      // The reply may be that of a write, which a late Stop does not take back.
      if (replies.length === 0) throw error;
    }
    if (replies.length === 0) throw crashed("no reply");
    return replies[0] as Routes[Route][1];
  }

  async *stream<Route extends keyof Routes>(
    route: Route,
    request: Routes[Route][0],
    options: RequestOptions = {},
  ): AsyncGenerator<Routes[Route][1]> {
    const signals = [this.lifetime.signal, ...(options.signal ? [options.signal] : [])];
    throwIfStopped(signals);
    const worker = await this.workers.take();
    const work = { route };
    this.underWay.add(work);
    const listening = new AbortController();
    const sandboxes = new Sandboxes(this.base, this.parked);
    const answers: Answers = {
      ...options.answers,
      ...locksUntil(listening.signal),
      script: (order) => sandboxes.obey(order),
    };
    for (const signal of signals) {
      signal.addEventListener("abort", () => sandboxes.dispose(), { signal: listening.signal });
    }
    let reusable = true;
    /** Set while the reader has a reply, which is when it can leave. */
    let unread: (() => Promise<FromWorker>) | undefined;
    try {
      throwIfStopped(signals);
      const inbox = listen(worker, signals, listening.signal);
      const usual = this.environment();
      const environment = {
        ...usual,
        ...options.environment,
        files: { ...usual.files, ...options.environment?.files },
      };
      reusable = false;
      send(worker, { type: "request", route, body: JSON.stringify({ environment, request }) });
      let failure: diag.Diagnostic[] | undefined;
      let message = await inbox();
      for (; message.type !== "end"; message = await inbox()) {
        if (message.type === "crash") throw crashed(message.reason);
        if (message.type === "question") void answer(worker, message, answers);
        if (message.type !== "frames") continue;
        unread = inbox;
        for (const frame of message.frames) {
          if (frame.error) failure = frame.error;
          else yield frame.data as Routes[Route][1];
        }
        unread = undefined;
      }
      reusable = message.reusable ?? false;
      throwIfStopped(signals);
      if (failure) throw new EngineError(failure);
    } finally {
      if (unread) reusable = await endsNext(unread);
      listening.abort();
      sandboxes.dispose();
      this.underWay.delete(work);
      this.workers.release(worker, reusable);
    }
  }

  /** Stops every request and frees the workers. */
  dispose(): void {
    this.lifetime.abort();
  }
}

/** True if a request has nothing left but its end, and its worker can serve another. */
function endsNext(inbox: () => Promise<FromWorker>): Promise<boolean> {
  const ends = inbox().then((message: FromWorker) => message.type === "end" && message.reusable === true);
  return Promise.race([ends, pause(END_WAIT_MS).then(() => false)]);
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
