import { type Alerts, Recorder } from "../history/recorder";
import { readFigures } from "../history/store";
import { DAY_MS, type RunSummary } from "../history/summary";
import type { Files } from "../host";
import { Observable } from "../observable";
import type { SettingsStore } from "../storage/settings";
import { alertFor } from "./alerts";
import type { HealthHost } from "./host";

/** A burst of runs rewrites the note once. */
const TABLE_DELAY_MS = 3000;

type Job = "webhook" | "table";

/** Raises alerts about what History records, and keeps the daily table fresh. It changes after each of these. */
export class Monitor extends Observable implements Alerts {
  readonly history: Recorder;
  /** Why each job failed the last time, in words for the user. */
  readonly problems: Partial<Record<Job, string>> = {};
  private tableTimer: ReturnType<typeof setTimeout> | undefined;
  private disposed = false;

  constructor(
    storage: Files,
    private readonly settings: SettingsStore,
    readonly host: HealthHost,
  ) {
    super();
    this.history = new Recorder(storage, settings, host, this);
  }

  async alertFor(run: RunSummary): Promise<string | undefined> {
    const { monitor } = this.settings.value;
    if (!monitor.alerts) return undefined;
    return alertFor(run, (await readFigures(this.history.storage, Date.now() - DAY_MS)).runs, monitor);
  }

  async recorded(alert?: string): Promise<void> {
    this.scheduleTable();
    if (!alert) return;
    this.host.notify(alert);
    if (this.settings.value.monitor.webhook) await this.callWebhook(alert);
  }

  /** Resolves to whether the webhook took the message. */
  callWebhook(message: string): Promise<boolean> {
    return this.attempt("webhook", async () => {
      const { sendToWebhook } = await this.host.webhook();
      await sendToWebhook(this.host.post, this.settings.value.monitor, message);
    });
  }

  /** Resolves to whether the table is up to date, or none is wanted. */
  updateTable(): Promise<boolean> {
    return this.attempt("table", async () => {
      const { note } = this.settings.value.monitor;
      if (note) await this.host.notes?.updateTable(note.id);
    });
  }

  dispose(): void {
    this.disposed = true;
    this.history.dispose();
    clearTimeout(this.tableTimer);
  }

  private scheduleTable(): void {
    if (this.disposed || !this.settings.value.monitor.note) return;
    this.tableTimer ??= setTimeout(() => {
      this.tableTimer = undefined;
      void this.updateTable();
    }, TABLE_DELAY_MS);
  }

  /** The user is told when a job begins to fail, and not again until it has worked. */
  private async attempt(job: Job, work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      delete this.problems[job];
    } catch (error) {
      const { message } = error as Error;
      if (!this.problems[job] && !this.disposed) this.host.notify(`Copilot: ${message}`);
      this.problems[job] = message;
    }
    this.changed();
    return !this.problems[job];
  }
}
