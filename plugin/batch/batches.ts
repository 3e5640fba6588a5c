import type { App } from "../../web/app";
import { problemsOf } from "../../web/engine/problems";
import type { diag, jobs, workspace } from "../../web/engine/wire.gen";
import { readJournal } from "../../web/history/journal";
import type { Recorder, Work } from "../../web/history/recorder";
import { currentLanguage, t } from "../../web/i18n";
import { Observable } from "../../web/observable";
import { Questions } from "../../web/runs/questions";
import { readVersioned } from "../../web/storage/versioned";
import { BATCH_FOLDER } from "./folder";
import { batchTrace, countOf, recordID, summarizeBatch } from "./record";

const pathOf = (id: string): string => `${BATCH_FOLDER}/${id}.json`;

/** The batch at work in this window, and those that are left unfinished. One runs at a time, also with its dialog closed. */
export class Batches extends Observable {
  /** The batch whose progress is shown. */
  current: jobs.Batch | undefined;
  unfinished: jobs.Batch[] = [];
  problems: diag.Diagnostic[] = [];
  /** What the current batch wrote: its results, and its tools' writes. */
  journal: workspace.JournalEntry[] = [];
  undoing: "busy" | "done" | undefined;
  readonly questions = new Questions(() => this.changed());
  private stopper: AbortController | undefined;

  constructor(
    private readonly app: App,
    private readonly history: Recorder,
  ) {
    super();
  }

  get running(): boolean {
    return this.stopper !== undefined;
  }

  async load(): Promise<void> {
    const found: jobs.Batch[] = [];
    await this.attempt(async () => {
      for (const { name } of await this.app.host.storage.list(BATCH_FOLDER)) {
        await this.attempt(async () => {
          const saved = name.endsWith(".json") ? await this.read(name.slice(0, -".json".length)) : undefined;
          if (saved) found.push(saved);
        });
      }
    });
    this.unfinished = found;
    this.changed();
  }

  start(planned: jobs.Batch): Promise<void> {
    return this.run(planned, async () => planned);
  }

  /** Goes on from what is stored, since another window may have got further. */
  resume(shown: jobs.Batch): Promise<void> {
    return this.run(shown, async () => {
      const stored = await this.read(shown.id);
      if (!stored) {
        throw new Error(
          t("The batch was finished or discarded in another window.", "该批量任务已在其他窗口中完成或被放弃。"),
        );
      }
      if (this.journal.length === 0 && stored.record) {
        await this.attempt(async () => {
          this.journal = await readJournal(this.app.host.storage, stored.record ?? "");
        });
      }
      // These may not have been stored.
      return { ...stored, source: shown.source, collect: shown.collect };
    });
  }

  stop(): void {
    this.stopper?.abort();
  }

  /** Leaves the progress for the form. */
  dismiss(): void {
    if (this.running) return;
    this.current = undefined;
    this.problems = [];
    this.changed();
  }

  /** Forgets the progress. What was written stays. */
  async discard({ id }: jobs.Batch): Promise<void> {
    await this.attempt(() => this.app.host.storage.remove(pathOf(id)));
    await this.load();
  }

  /** Takes back all that the current batch wrote. */
  async undo(): Promise<void> {
    const { current, journal } = this;
    this.undoing = "busy";
    this.problems = [];
    this.changed();
    await this.attempt(async () => {
      const { remaining = [], diagnostics = [] } = await this.app.host.engine.call("undo", { journal });
      this.journal = remaining;
      this.problems = diagnostics;
    });
    this.undoing = this.journal.length < journal.length ? "done" : undefined;
    if (current && this.undoing) await this.discard(current);
    this.changed();
  }

  /** A batch that was undone cannot go on: it would take its first notes for done. */
  async forget(record: string): Promise<void> {
    if (this.current?.record === record) this.dismiss();
    await this.load();
    const undone = this.unfinished.find((saved: jobs.Batch) => saved.record === record);
    if (undone) await this.discard(undone);
  }

  private async run(shown: jobs.Batch, latest: () => Promise<jobs.Batch>): Promise<void> {
    if (this.running) return;
    const stopper = new AbortController();
    if (this.current?.id !== shown.id) this.journal = [];
    this.stopper = stopper;
    this.current = shown;
    this.undoing = undefined;
    this.problems = [];
    this.changed();
    let began = false;
    await this.attempt(async () => {
      began = await this.work(await latest(), stopper.signal);
    });
    if (!began) this.current = undefined;
    this.questions.clear();
    await this.load();
    this.stopper = undefined;
    this.changed();
  }

  /** Resolves to whether the engine took the batch on. It refuses one that is running elsewhere. */
  private async work(planned: jobs.Batch, signal: AbortSignal): Promise<boolean> {
    const { host, settings } = this.app;
    const id = recordID(planned);
    const batch = { ...planned, record: id };
    this.current = batch;
    let saved: jobs.Batch = batch;
    let saves = 0;
    let saving = Promise.resolve();
    let code: string | undefined;
    const work: Work = {
      id,
      startedAt: new Date(),
      input: {},
      progress: () => saves,
      summary: () => summarizeBatch(saved, id, code),
      tracer: async () => (keys: string[]) => batchTrace(saved, keys),
    };
    const saveBatch = (progress: jobs.Batch): Promise<void> => {
      if (saves++ === 0) this.history.watch(work);
      saved = progress;
      saving = host.storage.write(pathOf(batch.id), JSON.stringify(progress));
      return saving;
    };
    const journal = ({ note, entry }: jobs.Write): Promise<void> => {
      if (entry && !entry.unconfirmed) this.journal.push(entry);
      return this.history.addWrite(work, entry, note);
    };
    try {
      const request = { batch, chinese: currentLanguage() === "zh" };
      const answers = { ...this.questions.answers, saveBatch, journal };
      for await (const { index, note, learned } of host.engine.stream("batch/run", request, { signal, answers })) {
        if (note) batch.notes[index] = note;
        if (learned) void settings.learn(learned);
        this.changed();
      }
    } catch (error) {
      if (!signal.aborted) code = this.report(error).at(-1)?.code;
    }
    if (saves === 0) return false;
    await this.attempt(async () => {
      await saving;
      if (countOf(saved, "waiting", "failed") === 0) await host.storage.remove(pathOf(batch.id));
    });
    await this.history.finish(work);
    return true;
  }

  private read(id: string): Promise<jobs.Batch | undefined> {
    const wellFormed = (stored: Partial<jobs.Batch>): boolean =>
      stored.id === id && Array.isArray(stored.notes) && Boolean(stored.name);
    return readVersioned<jobs.Batch>(this.app.host.storage, pathOf(id), 1, wellFormed);
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    await work().catch((error: unknown) => this.report(error));
  }

  private report(error: unknown): diag.Diagnostic[] {
    const found = problemsOf(error);
    const fresh = found.filter(({ message }) => !this.problems.some((old) => old.message === message));
    this.problems = [...this.problems, ...fresh];
    return found;
  }
}
