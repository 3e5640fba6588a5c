import type { App } from "../../web/app";
import { problemsOf } from "../../web/engine/problems";
import type { diag, jobs, toolbox } from "../../web/engine/wire.gen";
import { currentLanguage } from "../../web/i18n";
import { exclusively } from "../../web/lock";
import { Observable } from "../../web/observable";
import { Questions } from "../../web/runs/questions";
import { readVersioned } from "../../web/storage/versioned";
import { hasEncrypted } from "../monitor/encrypted";

const FOLDER = "batches";
/** What is written between two saves is not lost: the engine finds it in the notes. */
const SAVE_EVERY_MS = 2000;

export function countOf({ notes }: jobs.Batch, ...statuses: jobs.Status[]): number {
  return notes.filter(({ status }) => statuses.includes(status)).length;
}

/** Leaves what a resume needs. The note that collects is found by its ID once it is there. */
function withoutText(planned: jobs.Batch): jobs.Batch {
  const notes = planned.notes.map(({ id, status }: jobs.Note) => ({ id, status, path: "" }));
  return { ...planned, notes, source: "", collect: planned.collect && `/${planned.request.skill}` };
}

/** The batch at work in this window, and those that are left unfinished. One runs at a time, also with its dialog closed. */
export class Batches extends Observable {
  /** The batch whose progress is shown. */
  current: jobs.Batch | undefined;
  unfinished: jobs.Batch[] = [];
  problems: diag.Diagnostic[] = [];
  /** What the skill's own tools wrote. */
  journal: toolbox.JournalEntry[] = [];
  readonly questions = new Questions(() => this.changed());
  private stopper: AbortController | undefined;

  constructor(private readonly app: App) {
    super();
  }

  get running(): boolean {
    return this.stopper !== undefined;
  }

  async load(): Promise<void> {
    const found: jobs.Batch[] = [];
    await this.attempt(async () => {
      for (const { name } of await this.app.host.storage.list(FOLDER)) {
        await this.attempt(async () => {
          const saved = name.endsWith(".json") ? await this.read(name.slice(0, -".json".length)) : undefined;
          if (saved) found.push(saved);
        });
      }
    });
    this.unfinished = found;
    this.changed();
  }

  async start(planned: jobs.Batch): Promise<void> {
    if (this.running) return;
    const stopper = new AbortController();
    if (this.current?.id !== planned.id) this.journal = [];
    this.stopper = stopper;
    this.current = planned;
    this.problems = [];
    this.changed();
    // Another window may be at the same batch.
    await this.attempt(() => exclusively(`batch-${planned.id}`, () => this.work(planned, stopper.signal)));
    this.stopper = undefined;
    this.questions.clear();
    await this.load();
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
    await this.attempt(() => this.app.host.storage.remove(`${FOLDER}/${id}.json`));
    await this.load();
  }

  async undoToolWrites(): Promise<void> {
    await this.attempt(async () => {
      const { remaining = [], diagnostics = [] } = await this.app.host.engine.call("undo", { journal: this.journal });
      this.journal = remaining;
      this.problems = diagnostics;
    });
    this.changed();
  }

  private async work(planned: jobs.Batch, signal: AbortSignal): Promise<void> {
    const { host, settings } = this.app;
    const path = `${FOLDER}/${planned.id}.json`;
    const save = (): Promise<void> =>
      host.storage.write(path, JSON.stringify(hasEncrypted() ? withoutText(planned) : planned));
    await save();
    let savedAt = Date.now();
    try {
      const request = { batch: planned, chinese: currentLanguage() === "zh" };
      const events = host.engine.stream("batch/run", request, { signal, answers: this.questions.answers });
      for await (const { index, note, run } of events) {
        if (note) planned.notes[index] = note;
        if (run?.learned) void settings.learn(run.learned);
        if (run?.wrote) this.journal.push(run.wrote);
        this.changed();
        if (Date.now() - savedAt < SAVE_EVERY_MS) continue;
        await save();
        savedAt = Date.now();
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      await (countOf(planned, "waiting", "failed") > 0 ? save() : host.storage.remove(path));
    }
  }

  private read(id: string): Promise<jobs.Batch | undefined> {
    const wellFormed = (stored: Partial<jobs.Batch>): boolean =>
      stored.id === id && Array.isArray(stored.notes) && Boolean(stored.name);
    return readVersioned<jobs.Batch>(this.app.host.storage, `${FOLDER}/${id}.json`, 1, wellFormed);
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      const fresh = problemsOf(error).filter(({ message }) => !this.problems.some((old) => old.message === message));
      this.problems = [...this.problems, ...fresh];
    }
  }
}
