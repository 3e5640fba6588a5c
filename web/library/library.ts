import { loadBundle } from "../engine/bundles";
import type { Engine } from "../engine/client";
import { problem, problemsOf } from "../engine/problems";
import type { diag, skill } from "../engine/wire.gen";
import type { Files } from "../host";
import { t } from "../i18n";
import { Observable } from "../observable";
import type { SettingsStore } from "../storage/settings";
import type * as Search from "./finding";

const KEPT = "skills.json";

/** The last list of skills. It answers at once, and is refreshed behind whatever shows it. */
export class Library extends Observable {
  /** Every skill, shadowed and disabled ones too. */
  all: skill.Summary[] = [];
  /** The skills that a user may run. Broken ones stay, so that they can explain themselves. */
  offered: skill.Summary[] = [];
  /** False until the first scan has ended. Until then the list is that of the last start, or only the bundled skills. */
  loaded = false;
  /** It is a bundle of its own, which comes with the first list. Until then there is nothing to find. */
  search: typeof Search.searchSkills = () => [];
  optionsFor: typeof Search.optionsFor = () => [];
  /** Settles when the list is up to date; undefined while nothing is being read. */
  refreshing: Promise<void> | undefined;
  private kept: Search.KeptList | undefined;
  /** True when a start has found no list, until the bundled skills have been asked for. */
  private lacksList = false;
  private wanted = false;
  private stale = false;
  private shown = "";
  private scanNotices: diag.Diagnostic[] = [];
  private hostNotices: diag.Diagnostic[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly settings: SettingsStore,
  ) {
    super();
    settings.subscribe(() => this.publish());
  }

  /** About the library as a whole. */
  get notices(): diag.Diagnostic[] {
    return [...this.scanNotices, ...this.hostNotices];
  }

  /** The skill for words that name no other. A user's own /do stands in only if it takes an instruction too. */
  get doer(): skill.Summary | undefined {
    const isDo = ({ id }: skill.Summary): boolean => id.toLowerCase() === "do";
    return this.offered.some(isDo) ? this.all.find((one) => isDo(one) && one.instructed && !isBroken(one)) : undefined;
  }

  setHostNotices(notices: diag.Diagnostic[]): void {
    this.hostNotices = notices;
    this.publish();
  }

  /** The first `refresh`, for a host with a folder that outlasts a restart and is not synced. */
  start(scratch: Files): void {
    void this.refresh(this.recall(scratch));
  }

  /** Where a run finds the skill's file without a search. Before the first scan, a user's file may have replaced it unseen. */
  locationOf({ source, file }: skill.Summary): skill.Location | undefined {
    return this.loaded || source === "user" ? { source, file } : undefined;
  }

  /** It never rejects: a failure becomes a notice, and the last list stays. A new scan waits for `after`. */
  refresh(after?: Promise<void>): Promise<void> {
    this.stale = true;
    this.wanted ||= this.refreshing !== undefined;
    void this.showBundled();
    this.refreshing ??= this.scanUntilFresh(after);
    return this.refreshing;
  }

  /** Finds an offered skill by its command, or else by an alias, in any letter case. */
  find(command: string): skill.Summary | undefined {
    const wanted = command.toLowerCase();
    const matches = (name: string): boolean => name.toLowerCase() === wanted;
    const named = this.offered.find(({ id }) => matches(id));
    // Before the first scan, an alias may be the command of a file that is not listed yet.
    if (named || !this.loaded) return named;
    return this.offered.find(({ aliases }) => aliases?.some(matches));
  }

  private async recall(scratch: Files): Promise<void> {
    try {
      const [bytes, { KeptList }] = await Promise.all([
        scratch.read(KEPT).catch(() => undefined),
        this.loadSearch(),
        this.settings.load(),
      ]);
      this.kept = new KeptList(bytes, (content: string) => scratch.write(KEPT, content));
      this.all = this.kept.skills;
      this.lacksList = this.all.length === 0;
      this.publish();
      void this.showBundled();
    } catch {
      // The scan tries the bundle again, and reports a failure.
    }
  }

  /** For someone who waits for a first scan, which may take seconds. These skills need no kernel. */
  private async showBundled(): Promise<void> {
    if (!this.lacksList || !this.wanted || this.loaded) return;
    this.lacksList = false;
    const reply = await this.engine.call("library", {}, { environment: { kernelURL: "" } }).catch(() => undefined);
    if (!reply || this.loaded || this.all.length > 0) return;
    this.all = reply.skills;
    this.scanNotices = [problem(t("Reading your skills...", "正在读取技能..."), "info")];
    this.publish();
  }

  private async loadSearch(): Promise<typeof Search> {
    const bundle = await loadBundle<typeof Search>(this.engine.base, "search");
    this.search = bundle.searchSkills;
    this.optionsFor = bundle.optionsFor;
    return bundle;
  }

  // A scan that is under way may have passed the file that the caller is after, so another one follows it.
  private async scanUntilFresh(after?: Promise<void>): Promise<void> {
    if (after) await after;
    while (this.stale) {
      this.stale = false;
      await Promise.all([this.scan(), this.settings.load()]);
      this.loaded = true;
      this.publish();
    }
    this.refreshing = undefined;
  }

  private async scan(): Promise<void> {
    try {
      const [reply] = await Promise.all([this.engine.call("library", { known: this.all }), this.loadSearch()]);
      this.all = reply.skills;
      this.kept?.keep(reply.skills);
      this.scanNotices = reply.diagnostics ?? [];
    } catch (error) {
      this.scanNotices = problemsOf(error);
    }
  }

  private publish(): void {
    const disabled = new Set(this.settings.value.disabled);
    const offered = this.all.filter(({ id, shadowed }) => !shadowed && !disabled.has(id));
    const shown = JSON.stringify([this.loaded, this.all, [...disabled], this.notices]);
    if (shown === this.shown) return;
    this.shown = shown;
    this.offered = offered;
    this.changed();
  }
}

export function isBroken({ diagnostics }: skill.Summary): boolean {
  return diagnostics?.some(({ severity }) => severity === "error") ?? false;
}
