// The engine's work for a skill that the user is still choosing.
import type { Engine } from "../engine/client";
import type { run, skill } from "../engine/wire.gen";

/** A skill that is passed on the way to another gets no work. */
const DWELL_MS = 300;
/** No server says when it drops a prompt, as it may for another program's. Sending one that it still has costs one token. */
const CACHED_MS = 60_000;
/** A run waits no longer for a server that may hang. Its own request has the limits and the messages for that. */
const MAX_WAIT_MS = 10_000;

const keyOf = ({ source, file }: skill.Summary): string => `${source}/${file}`;

export class Ahead {
  private expected: string | undefined;
  private dwelling: ReturnType<typeof setTimeout> | undefined;
  private stopper = new AbortController();
  /** Settles when no work is under way. */
  private working: Promise<void> = Promise.resolve();
  private cached: { sent?: string; at: number } = { at: 0 };

  constructor(private readonly engine: Pick<Engine, "call" | "isWorking">) {}

  /** Work for any other skill stops. A skill that `isChosen` is not on the way to another. */
  expect(skill: skill.Summary | undefined, input: () => run.Input, isChosen = false): void {
    if (skill && keyOf(skill) === this.expected) return;
    this.cancel();
    if (!skill) return;
    this.expected = keyOf(skill);
    const { signal } = this.stopper;
    const begin = (): void => {
      this.working = this.working.then(() => this.work(skill, input, signal));
    };
    this.dwelling = setTimeout(begin, isChosen ? 0 : DWELL_MS);
  }

  cancel(): void {
    this.letGo().abort();
  }

  /**
   * For a run that is about to start. It waits for the work on its own skill: a server that is still reading
   * the start of the request would read all of it a second time, in another slot.
   */
  async handOver(skill: skill.Summary, stopped: AbortSignal): Promise<void> {
    const isExpected = keyOf(skill) === this.expected;
    const stopper = this.letGo();
    if (!isExpected) stopper.abort();
    await new Promise<unknown>((resolve) => {
      const patience = setTimeout(resolve, MAX_WAIT_MS);
      stopped.addEventListener("abort", resolve);
      void this.working.then(() => resolve(clearTimeout(patience)));
    });
    stopper.abort();
    // What the run sends takes its place in the cache.
    this.cached = { at: 0 };
  }

  /** Returns what stops the work that has begun. */
  private letGo(): AbortController {
    const { stopper } = this;
    clearTimeout(this.dwelling);
    this.expected = undefined;
    this.stopper = new AbortController();
    return stopper;
  }

  /** It never rejects, since the run meets the same fault and reports it. */
  private async work({ id, source, file }: skill.Summary, input: () => run.Input, signal: AbortSignal): Promise<void> {
    const earlier = Date.now() - this.cached.at < CACHED_MS ? this.cached.sent : undefined;
    try {
      const request = { skill: id, location: { source, file }, input: input(), sent: earlier };
      const { sent } = await this.engine.call("ahead", { ...request, send: !this.engine.isWorking }, { signal });
      if (sent && sent !== earlier) this.cached = { sent, at: Date.now() };
    } catch {
      this.cached = { at: 0 };
    }
  }
}
