// Automations' runs as History records them.
import type { automation, diag, run, workspace } from "../engine/wire.gen";
import type { Recorder, Work } from "../history/recorder";
import { LIMITS, readFigures } from "../history/store";
import { type Attempt, DAY_MS, newID, type RunSummary, summarize } from "../history/summary";

interface Open {
  attempt: Attempt;
  work: Work;
  /** What the run's own events do not tell. */
  marks: Partial<RunSummary>;
}

const heldKey = (at: string, note = ""): string => `${at} ${note}`;

/** Records the runs of one stream, which come one after another. */
export class Records {
  private open: Open | undefined;

  /** @param accepted The change whose write the stream brings, if it brings no run. */
  constructor(
    private readonly history: Recorder,
    private readonly accepted?: automation.Held,
  ) {}

  async take({ id = "", request, run, wrote, outcome }: automation.Event, skill = ""): Promise<void> {
    if (request) {
      await this.close();
      // The engine names the note as a stored block.
      this.open = this.begin(id, { ...request, input: { docId: request.input.blockId, ...request.input } });
      await this.history.watch(this.open.work).ready;
    }
    if (wrote && this.accepted) return this.addAccepted(id, skill, this.accepted, wrote);
    if (!this.open) return;
    const { attempt, work, marks } = this.open;
    if (run) attempt.events.push(run);
    if (wrote) await this.history.addWrite(work, wrote);
    if (!outcome) return;
    attempt.stopped = false;
    // A week with no notes is no failure of the skill.
    if (outcome.status === "failed") this.fail(outcome.diagnostics ?? []);
    else Object.assign(marks, { outcome: "ok", code: undefined });
    if (outcome.status === "review") marks.held = heldKey(outcome.at, work.input.docId);
    await this.close();
  }

  /** A run has failed also when its answer could not be written. */
  fail(diagnostics: diag.Diagnostic[]): void {
    if (!this.open) return;
    const { attempt, marks } = this.open;
    attempt.stopped = false;
    marks.outcome = "failed";
    marks.code = diagnostics.find(({ severity }) => severity === "error")?.code;
    if (attempt.events.some(({ step, failure }: run.Event) => failure && !step)) return;
    attempt.events.push({ at: Date.now() - +attempt.startedAt, failure: { diagnostics } });
  }

  /** A run that has had no outcome is recorded as stopped. */
  async close(): Promise<void> {
    const { open } = this;
    this.open = undefined;
    if (open) await this.history.finish(open.work);
  }

  /** The write joins its run's record. A run of the command's, or one about to expire, gets a record now. */
  private async addAccepted(
    id: string,
    skill: string,
    { at, note, result }: automation.Held,
    entry: workspace.JournalEntry,
  ): Promise<void> {
    const since = Date.now() - (LIMITS.days - 1) * DAY_MS;
    const { runs } = await readFigures(this.history.storage, since).catch(() => ({ runs: [] }));
    const key = heldKey(at, note);
    const earlier = runs.find(({ automation, held }: RunSummary) => automation === id && held === key);
    const { attempt, work, marks } = this.begin(id, { skill, input: { docId: note } }, earlier?.id);
    await this.history.addWrite(work, entry);
    if (earlier) return;
    attempt.events.push({ at: 0, result });
    attempt.stopped = false;
    Object.assign(marks, { outcome: "ok", held: key });
    await this.history.finish(work);
  }

  private begin(automation: string, request: run.Request, id = newID(new Date())): Open {
    const startedAt = new Date();
    const attempt: Attempt = { skill: { id: request.skill }, request, startedAt, events: [], stopped: true };
    const marks: Open["marks"] = { automation };
    const work: Work = {
      id,
      startedAt,
      input: request.input,
      progress: () => attempt.events.length,
      summary: () => ({ ...summarize(attempt, id), ...marks }),
      tracer: async () => (await this.history.host.tracer()).encodeTrace.bind(undefined, attempt),
    };
    return { attempt, work, marks };
  }
}
