import type { App } from "../app";
import type { run, workspace } from "../engine/wire.gen";
import type { Files, Origin } from "../host";
import { t } from "../i18n";
import { exclusively } from "../lock";
import { Observable } from "../observable";
import type { FinishedRun, Watch } from "../runs/run";
import type { SettingsStore } from "../storage/settings";
import { type Checkpoint, keepCheckpoints, takeAbandoned } from "./checkpoints";
import { JournalWriter, withoutKeys } from "./journal";
import { keysOf } from "./keys";
import { HistoryWriter } from "./store";
import { newID, type RunSummary, summarize } from "./summary";
import type { encodeTrace } from "./trace";

/** Where a thread's answers went. */
export interface ThreadSpot {
  input: run.Input;
  /** The spot itself, while the window remembers it. */
  earlier?: Origin;
  /** The last block of each answer that was placed. */
  ends: string[];
  /** What may have been typed there to begin it. */
  command?: { names: string[]; args: string };
}

/** What History needs from the place it runs in. */
export interface HistoryHost {
  /** Shows plain text to the user. */
  notify(text: string): void;
  /** In the plugin, a bundle of its own. */
  tracer(): Promise<{ encodeTrace: typeof encodeTrace }>;
  /** The host's own keys, which no record may hold. */
  keys?(): string[];
  /** Whether a run that began then may have read text that must not be stored in the clear. */
  confidential?(since: Date, input: run.Input): Promise<boolean>;
  /** The part of that which is known at once, for a window that is closing. */
  unlockedSince?(since: Date): boolean;
  /** Whether a run that may have read such text can still be shown. */
  stillUnlocked?(): Promise<boolean>;
  /** Shows a thread's spot, for its card to be reopened there. */
  returnTo(spot: ThreadSpot): Promise<{ origin: Origin; gone?: boolean }>;
  /** For the runs at work, where the usual storage is synced. */
  scratch?: Files;
  /** The present titles of these notes, where they still have one. */
  titles?(notes: string[]): Promise<Map<string, string>>;
  /** Adds filtered Markdown to the note where a run began, and shows it. It rejects with a message for the user. */
  addToNote?(markdown: string, input: run.Input): Promise<void>;
}

/** Watches what is recorded. */
export interface Alerts {
  /** The alert that a run raises. It is asked before the run is stored. */
  alertFor(run: RunSummary): Promise<string | undefined>;
  recorded(alert?: string): Promise<void>;
}

type Tracer = (keys: string[]) => string;

/** A run or a batch, as far as it has come. */
export interface Work {
  id: string;
  startedAt: Date;
  input: run.Input;
  /** It grows as the work goes on. */
  progress(): number;
  summary(): RunSummary;
  /** Resolves to what makes its trace at once, as a closing window needs: JSON, with none of the keys in it. */
  tracer(): Promise<Tracer>;
}

/** Records runs and batches with their writes. Nothing here rejects: see `problem`. */
export class Recorder extends Observable {
  /** Why the last record failed, in words for the user. */
  problem: string | undefined;
  /** Is told when some of a record's writes have been taken back. */
  undone: ((id: string) => void) | undefined;
  private readonly writer: HistoryWriter;
  private readonly scratch: Files;
  private readonly attempts = new WeakMap<FinishedRun, Work>();
  private readonly journals = new WeakMap<Work, JournalWriter>();
  /** What ends the copying of each work that is under way. */
  private readonly watched = new Map<string, () => void>();
  /** A run's retries and follow-ups share its input, and carry on what it has read. */
  private readonly confidential = new WeakSet<run.Input>();
  private following = false;
  private disposed = false;

  constructor(
    readonly storage: Files,
    private readonly settings: SettingsStore,
    readonly host: HistoryHost,
    private readonly alerts: Alerts,
  ) {
    super();
    this.writer = new HistoryWriter(storage);
    this.scratch = host.scratch ?? storage;
  }

  /** Records the app's runs from now on, and those that an earlier window left unfinished. */
  follow(app: App): void {
    app.watch = (attempt: FinishedRun) => this.watch(this.workOf(attempt));
    app.wrote = (attempt: FinishedRun, entry: workspace.JournalEntry) => this.addWrite(this.workOf(attempt), entry);
    app.onFinished((attempt: FinishedRun) => this.record(attempt));
    this.following = true;
    void this.recover();
  }

  /** Keeps work safe from a reload, until it is finished or the watch is ended. */
  watch(work: Work): Watch {
    let cleared: Tracer | undefined;
    const copying = keepCheckpoints(this.scratch, work.id, {
      progress: work.progress,
      prepare: async () => {
        cleared = (await this.isConfidential(work)) ? undefined : await work.tracer().catch(() => undefined);
      },
      checkpoint: () => {
        const withText = !this.host.unlockedSince?.(work.startedAt) && this.keepsText();
        return { run: work.summary(), trace: withText ? cleared?.(this.keys()) : undefined };
      },
    });
    const end = (): void => {
      copying.end();
      this.watched.delete(work.id);
    };
    this.watched.set(work.id, end);
    return { ready: copying.ready, end };
  }

  /** Later writes of this attempt go into a record that is there already. */
  adopt(attempt: FinishedRun, id: string): void {
    this.workOf(attempt, id);
  }

  /** True for the input of a thread whose text was kept out of History because of an encrypted notebook. */
  isSecret(input: run.Input): boolean {
    return this.confidential.has(input);
  }

  isUnderWay(id: string): boolean {
    return this.watched.has(id);
  }

  /** Stores a write at once, so that it can be taken back whatever becomes of the window. See `JournalWriter.add`. */
  async addWrite(work: Work, entry: workspace.JournalEntry | undefined, writer = ""): Promise<void> {
    const journal = this.journals.get(work) ?? new JournalWriter(this.storage, work.id);
    this.journals.set(work, journal);
    await this.store(work, async (withText: boolean) => {
      if (withText) await journal.add(entry && withoutKeys(entry, this.keys()), writer);
    });
    if (!this.isUnderWay(work.id)) this.changed();
  }

  record(attempt: FinishedRun): Promise<void> {
    return this.finish(this.workOf(attempt));
  }

  async finish(work: Work): Promise<void> {
    const run = work.summary();
    let alert: string | undefined;
    const stored = await this.store(work, async (withText: boolean) => {
      alert = await this.alerts.alertFor(run);
      if (alert) run.alerted = true;
      await this.writer.add(run, withText ? (await work.tracer())(this.keys()) : undefined);
    });
    this.watched.get(work.id)?.();
    this.changed();
    if (stored) await this.alerts.recorded(alert);
  }

  /** Records, as stopped, the runs whose window went away. What is left is tried again next time. */
  async recover(): Promise<void> {
    if (!this.following) return;
    const store = async ({ run, trace }: Checkpoint): Promise<void> => {
      await this.settings.load();
      await this.writer.add(run, this.keepsText() ? trace : undefined);
      await this.alerts.recorded();
    };
    await exclusively("history", () => takeAbandoned(this.scratch, store)).catch(() => {});
  }

  /** For when something other than this window's runs has changed the records. */
  refresh(): void {
    this.changed();
  }

  dispose(): void {
    this.disposed = true;
  }

  private workOf(attempt: FinishedRun, id = newID(attempt.startedAt)): Work {
    const { startedAt, request, events } = attempt;
    const work = this.attempts.get(attempt) ?? {
      id,
      startedAt,
      input: request.input,
      progress: () => events.length,
      summary: () => summarize(attempt, id),
      tracer: async () => (await this.host.tracer()).encodeTrace.bind(undefined, attempt),
    };
    this.attempts.set(attempt, work);
    return work;
  }

  /** The user is told when storing begins to fail, and not again until it has worked. */
  private async store(work: Work, write: (withText: boolean) => Promise<void>): Promise<boolean> {
    const confidential = this.isConfidential(work);
    try {
      await exclusively("history", async () => {
        // Another window may have turned the text off.
        await this.settings.load();
        await write(!(await confidential) && this.keepsText());
      });
      this.problem = undefined;
    } catch (error) {
      const { message } = error as Error;
      const cause = t(`The run was not recorded. ${message}`, `本次运行未能记录。${message}`);
      if (!this.problem && !this.disposed) this.host.notify(`Copilot: ${cause}`);
      this.problem = cause;
    }
    return !this.problem;
  }

  /** Settings that cannot be read may say no. */
  private keepsText(): boolean {
    return this.settings.value.monitor.keepText && !this.settings.problem;
  }

  private async isConfidential({ startedAt, input }: Work): Promise<boolean> {
    if (await this.host.confidential?.(startedAt, input).catch(() => true)) this.confidential.add(input);
    return this.confidential.has(input);
  }

  private keys(): string[] {
    const { models, monitor } = this.settings.value;
    const own = [...(models.endpoints ?? []).flatMap(keysOf), monitor.webhook, monitor.signingSecret ?? ""];
    return [...own, ...(this.host.keys?.() ?? [])];
  }
}
