import { assetURL } from "./assets";
import type { script } from "./wire.gen";

/** How long a sandbox that was started ahead of its script waits for one. */
const SPARE_MS = 60_000;

/** Keeps one sandbox ready while scripts are expected. None is used twice. */
export class SandboxSupply {
  private spare: Sandbox | undefined;
  private expiry: ReturnType<typeof setTimeout> | undefined;

  /** @param base The address of the folder that holds the build's files. */
  constructor(
    private readonly base: string,
    private readonly lifetime: AbortSignal,
  ) {
    lifetime.addEventListener("abort", () => this.drop());
  }

  warm(): void {
    if (this.lifetime.aborted) return;
    this.spare ??= new Sandbox(this.base);
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => this.drop(), SPARE_MS);
  }

  /** A spare is replaced, since one script is followed by another: a skill's rules run before the model and after it. */
  take(): Sandbox {
    if (this.spare?.failed) this.drop();
    const { spare } = this;
    if (!spare) return new Sandbox(this.base);
    this.spare = undefined;
    this.warm();
    return spare;
  }

  private drop(): void {
    clearTimeout(this.expiry);
    this.spare?.end();
    this.spare = undefined;
  }
}

/** The scripts of one engine request, each in a worker of its own. The engine keeps their time. */
export class Sandboxes {
  private readonly open = new Map<number, Sandbox>();
  private disposed = false;

  constructor(private readonly supply: SandboxSupply) {}

  async obey(order: script.Order): Promise<script.Report> {
    if (order.program && !this.disposed) this.open.set(order.id, this.supply.take());
    const sandbox = this.open.get(order.id);
    if (!sandbox) return broken("stopped");
    if (!order.end) return sandbox.ask(order);
    this.open.delete(order.id);
    return { logs: sandbox.end() };
  }

  dispose(): void {
    this.disposed = true;
    for (const sandbox of this.open.values()) sandbox.end();
  }
}

class Sandbox {
  /** Its worker reported before it was asked anything. */
  failed = false;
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
    this.worker.terminate();
    return this.logs.splice(0);
  }

  private report(report: script.Report): void {
    this.failed ||= !this.answer;
    this.answer?.({ ...report, logs: this.logs.splice(0) });
    this.answer = undefined;
  }
}

function broken(message: string): script.Report {
  return { fault: { kind: "sandbox", message } };
}
