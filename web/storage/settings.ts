import type { model, run, tool } from "../engine/wire.gen";
import type { Files } from "../host";
import { exclusively } from "../lock";
import { hasTypesOf, isRecord, readVersioned } from "./versioned";

const FILE = "settings.json";

export interface Settings {
  version: 1;
  models: model.Settings;
  grants: tool.Grant[];
  /** Commands, the latest first. */
  recent: string[];
  disabled: string[];
  monitor: MonitorSettings;
}

/** What History keeps, and what Health does with it. */
export interface MonitorSettings {
  /** False keeps figures only. */
  keepText: boolean;
  alerts: boolean;
  /** The failure rate, in percent, that a skill must pass to raise an alert. */
  threshold: number;
  /** Fewer runs than this raise no alert. */
  minRuns: number;
  /** As secret as a key. */
  webhook: string;
  /** Of a Feishu or DingTalk bot that wants its messages signed. */
  signingSecret?: string;
  /** The note that holds the daily table. */
  note?: { id: string; title: string };
}

/** The user's settings, which other windows and synced devices may change at any time. */
export class SettingsStore {
  private current: Settings = defaults();
  private everRead = false;
  private trouble: string | undefined;
  private readonly listeners = new Set<() => void>();

  constructor(private readonly storage: Files) {}

  get value(): Settings {
    return this.current;
  }

  /** Why the file could not be read or saved the last time, in words for the user. */
  get problem(): string | undefined {
    return this.trouble;
  }

  /** Takes in what is stored now. It never rejects: see `problem`. */
  load(): Promise<void> {
    return this.update(() => {}).catch(() => {});
  }

  /** Applies a change to what is stored now, and saves it. On a rejection nothing has changed. */
  update(change: (settings: Settings) => void): Promise<void> {
    return exclusively(FILE, async () => {
      try {
        this.publish(await this.rewrite(change), undefined);
      } catch (error) {
        // An unreadable file may well say "local models only", so no note leaves the machine until we know.
        const kept = this.everRead ? this.current : { ...defaults(), models: { localOnly: true } };
        this.publish(kept, (error as Error).message);
        throw error;
      }
    });
  }

  /** Stores what a run found out or was granted. It never rejects: see `problem`. */
  learn(learned: run.Learned): Promise<void> {
    return this.update((settings: Settings) => addLearned(settings, learned)).catch(() => {});
  }

  /** Calls the listener after each change of `value` or `problem`, until the returned function is called. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  private async rewrite(change: (settings: Settings) => void): Promise<Settings> {
    const stored = await readVersioned<Settings>(this.storage, FILE, 1, wellFormed);
    const settings = { ...defaults(), ...stored, monitor: { ...defaults().monitor, ...stored?.monitor } };
    const before = serialize(settings);
    change(settings);
    const after = serialize(settings);
    if (after !== before) await this.storage.write(FILE, after);
    this.everRead = true;
    return settings;
  }

  private publish(settings: Settings, trouble: string | undefined): void {
    if (trouble === this.trouble && serialize(settings) === serialize(this.current)) return;
    this.current = settings;
    this.trouble = trouble;
    for (const listener of [...this.listeners]) listener();
  }
}

function defaults(): Settings {
  const monitor = { keepText: true, alerts: true, threshold: 5, minRuns: 5, webhook: "" };
  return { version: 1, models: {}, grants: [], recent: [], disabled: [], monitor };
}

function serialize(settings: Settings): string {
  return `${JSON.stringify(settings, null, 2)}\n`;
}

function wellFormed({ models = {}, grants = [], recent = [], disabled = [], monitor }: Partial<Settings>): boolean {
  const isListOf = (list: unknown, is: (item: unknown) => boolean): boolean => Array.isArray(list) && list.every(is);
  const isMapOf = (map: unknown, is: (item: unknown) => boolean): boolean =>
    isRecord(map) && Object.values(map).every(is);
  const isText = (item: unknown): boolean => typeof item === "string";
  return (
    isRecord(models) &&
    isListOf(models.endpoints ?? [], isRecord) &&
    isMapOf(models.fields ?? {}, (byModel: unknown) => isMapOf(byModel, isRecord)) &&
    isListOf(grants, isRecord) &&
    isRecord(monitor ?? {}) &&
    hasTypesOf(defaults().monitor, { ...defaults().monitor, ...monitor }) &&
    [models.approved ?? [], recent, disabled].every((list: unknown) => isListOf(list, isText))
  );
}

function addLearned(settings: Settings, { quirks, approved, grant }: run.Learned): void {
  const { models } = settings;
  if (quirks) models.quirks = { ...models.quirks, ...quirks };
  if (approved) models.approved = [...new Set([...(models.approved ?? []), approved])];
  if (grant) {
    // Grants for an earlier content of the skill have lapsed.
    const superseded = (old: tool.Grant): boolean =>
      old.skill === grant.skill && (old.fingerprint !== grant.fingerprint || old.right === grant.right);
    settings.grants = [...settings.grants.filter((old: tool.Grant) => !superseded(old)), grant];
  }
}
