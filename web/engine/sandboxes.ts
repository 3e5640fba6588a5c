import { assetURL } from "./assets";
import type { script } from "./wire.gen";

/** How long a sandbox that was got ready waits for its job. */
const PARKED_MS = 60_000;
/** The two rules of two skills. */
const MAX_PARKED = 4;
/** Ending a worker would slow the run, which the user is waiting for. */
const END_DELAY_MS = 500;

/** Sandboxes whose script is loaded and has not been called, by the engine's key for that script. None is used twice. */
export class ParkedSandboxes {
  private readonly waiting = new Map<string, Sandbox>();

  constructor(private readonly lifetime: AbortSignal) {
    lifetime.addEventListener("abort", () => {
      for (const key of this.waiting.keys()) this.take(key)?.end();
    });
  }

  park(key: string, sandbox: Sandbox): void {
    this.take(key)?.end();
    this.waiting.set(key, sandbox);
    sandbox.expiry = setTimeout(() => this.take(key)?.end(), PARKED_MS);
    const [oldest = key] = this.waiting.keys();
    if (this.waiting.size > MAX_PARKED || this.lifetime.aborted) this.take(oldest)?.end();
  }

  take(key: string): Sandbox | undefined {
    const sandbox = this.waiting.get(key);
    this.waiting.delete(key);
    clearTimeout(sandbox?.expiry);
    if (!sandbox?.failed) return sandbox;
    sandbox.end();
    return undefined;
  }
}

/** The scripts of one engine request, each in a worker of its own. The engine keeps their time. */
export class Sandboxes {
  private readonly open = new Map<number, Sandbox>();
  private disposed = false;

  /** @param base The address of the folder that holds the build's files. */
  constructor(
    private readonly base: string,
    private readonly parked: ParkedSandboxes,
  ) {}

  async obey(order: script.Order): Promise<script.Report> {
    if (this.disposed && !order.end) return broken("stopped");
    const fresh = order.take ? this.parked.take(order.take) : order.program && new Sandbox(this.base);
    if (fresh) this.open.set(order.id, fresh);
    if (order.take) return { taken: fresh !== undefined };
    const sandbox = this.open.get(order.id);
    if (!sandbox) return broken("stopped");
    if (!order.end && !order.park) return sandbox.ask(order);
    this.open.delete(order.id);
    if (!order.park) return { logs: sandbox.end() };
    this.parked.park(order.park, sandbox);
    return {};
  }

  dispose(): void {
    this.disposed = true;
    for (const sandbox of this.open.values()) sandbox.end();
  }
}

class Sandbox {
  /** Its worker reported when it had not been asked anything. */
  failed = false;
  expiry: ReturnType<typeof setTimeout> | undefined;
  private faulted = false;
  private readonly worker: Worker;
  private readonly logs: string[] = [];
  private answer: ((report: script.Report) => void) | undefined;

  constructor(base: string) {
    this.worker = new Worker(assetURL(base, "sandbox.js"), { type: "module" });
    this.worker.onerror = (event: ErrorEvent) => this.report(broken(event.message ?? "sandbox.js did not load"));
    this.worker.onmessage = ({ data }: MessageEvent<script.Message>) => {
      if (data.report) this.report(data.report);
      else this.logs.push(data.log ?? "");
    };
  }

  ask(order: script.Order): Promise<script.Report> {
    return new Promise((resolve: (report: script.Report) => void) => {
      this.answer = resolve;
      this.worker.postMessage(order);
    });
  }

  /** Returns the console lines that no report has carried. */
  end(): string[] {
    // A script runs only while it owes a report. One that ran out of memory reports first, and may go on.
    if (this.answer || this.faulted) this.worker.terminate();
    else setTimeout(() => this.worker.terminate(), END_DELAY_MS);
    // An engine's worker with a question left open could not serve the next request.
    this.answer?.(broken("stopped"));
    return this.logs.splice(0);
  }

  private report(report: script.Report): void {
    this.failed ||= !this.answer;
    this.faulted ||= report.fault !== undefined;
    this.answer?.({ ...report, logs: this.logs.splice(0) });
    this.answer = undefined;
  }
}

function broken(message: string): script.Report {
  return { fault: { kind: "sandbox", message } };
}
