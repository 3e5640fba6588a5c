import { h, render } from "preact";
import { Cards, focusCard } from "../card/cards";
import type { run, skill } from "../engine/wire.gen";
import type { Host, Origin } from "../host";
import { t } from "../i18n";
import { Library } from "../library/library";
import type { Choice } from "../library/options";
import { StudioOpener } from "../library/studio-opener";
import { Hint } from "../picker/hint";
import { Ahead } from "../runs/ahead";
import { saysProseUnread } from "../runs/no-model";
import { type FinishedRun, Run, type RunContext } from "../runs/run";
import { Runs } from "../runs/runs";
import { statusLine } from "../runs/status";
import type { SettingsStore } from "../storage/settings";
import { loadDrawer } from "../ui/drawer";
import { Dialogs } from "./dialogs";
import "./styles.css";

const RECENT_SKILLS = 10;

export interface AppOptions {
  /** An empty element at the end of the page, for all that the app draws. */
  root: HTMLElement;
  /** True while a menu or dialog of the host is open, which then has first call on Enter and Esc. */
  hostHasKeys?(): boolean;
}

/** What a user gives a skill beside the text. */
export type Arguments = Pick<run.Request, "args" | "argv" | "values" | "literal" | "asked" | "insert">;

/** The one controller over a host: the library, the picker, and the runs with their cards. */
export class App {
  readonly library: Library;
  readonly runs = new Runs();
  readonly studio = new StudioOpener();
  readonly dialogs: Dialogs;
  watch: RunContext["watch"];
  wrote: RunContext["wrote"];
  /** Brings back the card that was closed last, where the host can. */
  reopenLast: (() => void) | undefined;
  private readonly ahead: Ahead;
  private readonly lifetime = new AbortController();
  private readonly observers = new Set<(attempt: FinishedRun) => void>();
  private readonly cardLayer = document.createElement("div");
  private readonly hintLayer = document.createElement("div");

  constructor(
    readonly host: Host,
    readonly settings: SettingsStore,
    private readonly options: AppOptions,
  ) {
    this.library = new Library(host.engine, settings);
    this.ahead = new Ahead(host.engine);
    this.dialogs = new Dialogs(options.root, host.engine, settings, this.lifetime.signal);
    options.root.classList.add("copilot-root");
    options.root.append(this.cardLayer, this.hintLayer);
    const openSettings = (): void => void this.dialogs.settings();
    const connect = async (run: Run): Promise<void> => {
      if ((await this.askForModel(run)) && run.phase !== "closed") await run.retry();
    };
    const refill = (run: Run): void => void this.refill(run);
    render(
      h(Cards, { runs: this.runs, host, settings, openSettings, connect, refill, studio: this.studio }),
      this.cardLayer,
    );
    this.runs.subscribe(() => host.status(statusLine(this.runs.all)));
    this.studio.keep = async (request: run.Request): Promise<void> => {
      const location = await this.dialogs.keep({ request, host, library: this.library });
      if (location) this.studio.open({ location });
    };
    this.listen();
  }

  /** Opens the picker, and runs what the user chooses there. */
  async pick(origin: Origin): Promise<void> {
    if (this.dialogs.isOpen) return;
    // Sending a large list to the engine would hold up the picker's first frame.
    void this.library.refresh(new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
    const start = ({ skill, args, values }: Choice): void => void this.run(skill, origin, { args, values });
    const expect = (skill?: skill.Summary): void => this.expect(skill, () => origin.input);
    const choice = await this.dialogs.picker(this.library, start, expect, this.reopenLast);
    expect();
    if (typeof choice === "object" && choice.edit) return this.studio.edit(choice.skill);
    origin.focus();
    if (typeof choice === "string") return this.ask(choice, origin);
  }

  /** Has the model choose a skill for the user's own words, and runs it if the user agrees. */
  async ask(text: string, origin: Origin): Promise<void> {
    const answer = await this.dialogs.ask(text, this.library);
    if (answer === "pick") return this.pick(origin);
    if (answer === "connect" && (await this.dialogs.firstRun())) return this.ask(text, origin);
    origin.focus();
    if (typeof answer !== "object") return;
    this.run(answer.skill, origin, { values: answer.values, argv: ["--", text], literal: true, asked: true });
  }

  run(skill: skill.Summary, origin: Origin, given: Arguments = {}): Run {
    const location = this.library.locationOf(skill);
    const request = { skill: skill.id, location, ...given, input: origin.input };
    const run = this.newRun(skill, origin, request);
    void loadDrawer(this.host.engine.base);
    this.hideHint();
    this.runs.add(run);
    void run.start();
    this.noteRecent(skill.id);
    return run;
  }

  /** The user may be about to run this skill, or else none. */
  expect(skill: skill.Summary | undefined, input: () => run.Input, isChosen?: boolean): void {
    this.ahead.expect(skill, input, isChosen);
    if (skill) void loadDrawer(this.host.engine.base);
  }

  /** A run that is neither started nor on screen. */
  newRun(skill: skill.Summary, origin: Origin, request: run.Request): Run {
    const { settings, ahead, mend, watch, wrote, finished } = this;
    return new Run({ engine: this.host.engine, settings, ahead, mend, watch, wrote, finished }, skill, origin, request);
  }

  /** Calls the observer with each attempt that ends, however it ends, until the returned function is called. */
  onFinished(observer: (attempt: FinishedRun) => void): () => void {
    this.observers.add(observer);
    return () => this.observers.delete(observer);
  }

  /** Lists a skill's parameters by the line where its command is being typed. */
  showHint(skill: skill.Summary, line: DOMRect): void {
    render(h(Hint, { skill, line }), this.hintLayer);
  }

  hideHint(): void {
    render(null, this.hintLayer);
  }

  /** Stops every run and removes all that the app drew. The host disposes of the engine. */
  dispose(): void {
    this.lifetime.abort();
    this.ahead.cancel();
    for (const run of this.runs.all) run.close();
    this.hideHint();
    render(null, this.cardLayer);
    this.options.root.replaceChildren();
  }

  private listen(): void {
    const { signal } = this.lifetime;
    const outside = ({ target }: Event): boolean => !(target instanceof Node && this.options.root.contains(target));
    const keydown = (event: KeyboardEvent): void => {
      if (!outside(event)) return;
      if (this.options.hostHasKeys?.()) this.runs.release();
      else this.runs.keydown(event, (run: Run) => focusCard(this.cardLayer, this.runs.all.indexOf(run)));
    };
    window.addEventListener("keydown", keydown, { capture: true, signal });
    const goOn = (event: Event): void => {
      const { type, inputType } = event as InputEvent;
      // The Enter that starts a run from SiYuan's command panel goes on to ask for a line break there.
      if (!outside(event) || inputType === "insertLineBreak") return;
      // Dictation, phone keyboards and some input methods type with no key.
      if (type === "compositionstart" || inputType === "insertText") this.runs.deselect();
      this.runs.release();
    };
    for (const type of ["pointerdown", "beforeinput", "compositionstart"]) {
      window.addEventListener(type, goOn, { capture: true, signal });
    }
    window.addEventListener("focus", () => void this.library.refresh(), { signal });
  }

  private readonly finished = (attempt: FinishedRun): void => {
    for (const observer of [...this.observers]) observer(attempt);
  };

  private readonly mend = (run: Run, { missing, diagnostics }: run.Failure) => {
    if (missing?.length) return this.askForValues(run, missing);
    return diagnostics.some(({ code }) => code === "chat.no-model") ? this.askForModel(run) : undefined;
  };

  private async askForValues(run: Run, missing: string[]): Promise<run.Request | undefined> {
    // The file may have gained the parameter since the list was read.
    const knows = (name: string): boolean => run.skill.params?.some((param) => param.name === name) ?? false;
    if (!missing.every(knows)) await this.library.refresh();
    const values = await this.dialogs.parameters(this.library.find(run.skill.id) ?? run.skill, missing);
    run.origin.focus();
    if (!values) run.close();
    return values && { ...run.request, values: { ...run.request.values, ...values } };
  }

  /** Some values are found wrong only by the run, such as the name of a database. */
  private async refill(run: Run): Promise<void> {
    const { request, skill, state } = run;
    // The form does not know what a typed command has set.
    const names = request.args ? Object.keys(request.values ?? {}) : undefined;
    const values = await this.dialogs.parameters(skill, names, request.values, state.failure?.diagnostics);
    run.origin.focus();
    if (!values || run.phase !== "failed") return;
    run.request = { ...request, values };
    this.runs.attended = run;
    await run.retry();
  }

  private async askForModel(run: Run): Promise<run.Request | undefined> {
    const foundNothing = run.state.failure && run.state.notices.some(saysProseUnread);
    const why = t(
      "No marked items were found, and reading the prose needs a model.",
      "没有找到带标记的条目，读取正文叙述需要模型。",
    );
    const connected = await this.dialogs.firstRun(foundNothing ? why : undefined);
    run.origin.focus();
    return connected && run.request;
  }

  private noteRecent(id: string): void {
    if (this.settings.value.recent[0] === id) return;
    const moveToFront = (settings: { recent: string[] }): void => {
      settings.recent = [...new Set([id, ...settings.recent])].slice(0, RECENT_SKILLS);
    };
    // The picker shows why settings cannot be saved.
    this.settings.update(moveToFront).catch(() => {});
  }
}
