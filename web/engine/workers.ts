import { assetURL, fetchAsset } from "./assets";
import { crashed } from "./errors";
import type { FromWorker, ToWorker } from "./messages";

/** Starting a worker would slow what follows a request, such as the insertion of its answer. */
const HEAD_START_MS = 500;
/** How long the workers of requests that overlapped stay. After that there is one. */
const SURPLUS_MS = 5000;

/** The engine's workers. One that has served a request is faster than a new one, so it gets the next. */
export class Workers {
  private module: Promise<WebAssembly.Module> | undefined;
  /** The last is used first. */
  private idle: Worker[] = [];
  private starting: Promise<Worker> | undefined;
  private trimming: ReturnType<typeof setTimeout> | undefined;
  /** Go reads the time zone's offset once, so a worker is good only while that lasts. */
  private readonly offsets = new WeakMap<Worker, number>();

  /** @param base The address of the folder that holds the build's files. */
  constructor(
    private readonly base: string,
    private readonly lifetime: AbortSignal,
  ) {
    lifetime.addEventListener("abort", () => this.trim(0));
  }

  /** Starts a worker if none is waiting. The request that needs one tries again, and reports a failure. */
  warm(): void {
    if (this.idle.length > 0 || this.starting || this.lifetime.aborted) return;
    const starting = this.spawn();
    this.starting = starting;
    const arrive = (worker?: Worker): void => {
      if (this.starting !== starting) return;
      this.starting = undefined;
      if (worker) this.release(worker, true);
    };
    starting.then(arrive, () => arrive());
  }

  async take(): Promise<Worker> {
    for (let worker = this.idle.pop(); worker; worker = this.idle.pop()) {
      if (this.offsets.get(worker) === new Date().getTimezoneOffset()) return worker;
      worker.terminate();
    }
    const worker = this.starting ?? this.spawn();
    this.starting = undefined;
    return worker;
  }

  release(worker: Worker, reusable: boolean): void {
    worker.onmessage = worker.onerror = null;
    if (!reusable || !this.offsets.has(worker) || this.lifetime.aborted) {
      worker.terminate();
      setTimeout(() => this.warm(), HEAD_START_MS);
      return;
    }
    if (this.idle.push(worker) === 1) return;
    clearTimeout(this.trimming);
    this.trimming = setTimeout(() => this.trim(1), SURPLUS_MS);
  }

  private trim(kept: number): void {
    while (this.idle.length > kept) this.idle.shift()?.terminate();
  }

  private forget(worker: Worker): void {
    this.offsets.delete(worker);
    if (!this.idle.includes(worker)) return;
    this.idle = this.idle.filter((other: Worker) => other !== worker);
    worker.terminate();
  }

  private async spawn(): Promise<Worker> {
    this.module ??= fetchAsset(this.base, "engine.wasm").then((bytes: ArrayBuffer) => WebAssembly.compile(bytes));
    const module = await this.module.catch((error: unknown) => {
      this.module = undefined;
      throw crashed(`engine.wasm: ${String(error)}`);
    });
    const worker = new Worker(assetURL(this.base, "worker.js"));
    this.offsets.set(worker, new Date().getTimezoneOffset());
    // No request listens to a worker that is idle.
    worker.addEventListener("error", () => this.forget(worker));
    worker.addEventListener("message", ({ data }) => data.type === "crash" && this.forget(worker));
    worker.postMessage({ type: "start", module } satisfies ToWorker);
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
}

/** A worker that is killed sends no event, but its lock comes free. */
function reportDeath(worker: Worker, lock: string): void {
  const death = new ErrorEvent("error", { message: "its worker was ended" });
  void navigator.locks?.request(lock, () => worker.dispatchEvent(death));
}
