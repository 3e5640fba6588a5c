import type { Engine } from "../engine/client";
import { problem, problemsOf } from "../engine/problems";
import type { database, diag, note, run, skill, workspace } from "../engine/wire.gen";
import type { Origin, Placement } from "../host";
import { localText, t } from "../i18n";
import { Observable } from "../observable";
import type { SettingsStore } from "../storage/settings";
import { type Corrections, carryOver } from "./corrections";
import { Questions } from "./questions";
import { isIdle } from "./rows";
import { initialState, type RunState, reduce } from "./state";

/** Events come far faster than anyone reads, and each drawing parses Markdown and lays out the card. */
const STREAM_REDRAW_MS = 80;

export type Phase =
  | "running"
  /** A form or the first-run panel is open on the run's behalf. */
  | "paused"
  /** A whole answer waits for the user. */
  | "review"
  | "placing"
  | "inserted"
  /** The note would not take the answer, which is kept for copying. */
  | "refused"
  | "empty"
  /** The skill's tools did its work, and it has no text. */
  | "done"
  | "failed"
  | "stopped"
  | "closed";

/** One attempt that has ended. A retry or a refinement is another. */
export interface FinishedRun {
  skill: skill.Summary;
  request: run.Request;
  startedAt: Date;
  /** The last is a result or a failure, unless the run was stopped. */
  events: run.Event[];
  stopped: boolean;
}

export interface RunContext {
  engine: Pick<Engine, "call" | "stream"> & Partial<Pick<Engine, "warm">>;
  settings: SettingsStore;
  /** Lets the user supply what a failure lacks. Undefined when it is no such failure; resolves to the request to go on with. */
  mend(run: Run, failure: run.Failure): Promise<run.Request | undefined> | undefined;
  /** Gets an attempt as it begins; its events grow. The returned function says that it will never be `finished`. */
  watch?(attempt: FinishedRun): () => void;
  /** Gets each write of an attempt, also one after its end, so that History can take it back. */
  wrote?(attempt: FinishedRun, entry: workspace.JournalEntry): void;
  finished(attempt: FinishedRun): void;
}

/** What accepting an answer would do. */
export interface Offer extends Omit<Placement, "markdown" | "title"> {
  /** What would be overwritten, and by what. It is empty for an echo, and absent when the answer is only added. */
  review?: note.Difference[];
}

/** A skill at work on one spot of a note: its attempts, and what becomes of their answers. It draws nothing. */
export class Run extends Observable {
  phase: Phase = "running";
  state: RunState = initialState;
  /** The answer, or what arrived of it. It has passed the output filter. */
  markdown = "";
  offer: Offer | undefined;
  /** What went wrong after the engine had finished. */
  problems: diag.Diagnostic[] = [];
  /** The writes of every attempt: the tools', and those that saved rows, cards or tags. */
  journal: workspace.JournalEntry[] = [];
  /** What each of the latter placed. */
  readonly saved = new Map<workspace.JournalEntry, Placement>();
  /** What the run could read instead, and what it reads. They outlast an attempt, so that the switch stays put. */
  scopes: skill.InputScope[] = [];
  scope: skill.InputScope | undefined;
  undoing: "busy" | "done" | undefined;
  readonly questions = new Questions(() => this.changed());
  private placed: Placement | undefined;
  private remembered: Placement["remember"];
  /** Of the latest rows that were offered, until they are saved. */
  private corrections: Corrections | undefined;
  /** Writes were taken back after the latest attempt. */
  private undone = false;
  private latest: FinishedRun | undefined;
  private ended: Promise<void> = Promise.resolve();
  private stopper = new AbortController();
  private redraw: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly context: RunContext,
    readonly skill: skill.Summary,
    readonly origin: Origin,
    public request: run.Request,
  ) {
    super();
  }

  start(request: run.Request = this.request): Promise<void> {
    this.ended = this.perform(request);
    return this.ended;
  }

  private async perform(request: run.Request): Promise<void> {
    // A refinement is about the text that its answer was given.
    const rereads = this.latest && !request.kept && (!this.placed || this.phase === "refused");
    const stopper = new AbortController();
    this.stopper = stopper;
    // Only this attempt asks about the columns again.
    this.request = { ...request, rematch: undefined };
    this.state = initialState;
    this.undone = false;
    if (this.undoing === "done") this.undoing = undefined;
    this.markdown = "";
    this.offer = undefined;
    this.problems = [];
    this.enter("running");

    const attempt: FinishedRun = { skill: this.skill, request, startedAt: new Date(), events: [], stopped: true };
    this.latest = attempt;
    const unwatch = this.context.watch?.(attempt);
    await this.stream(stopper.signal, attempt, rereads);
    const stopped = stopper.signal.aborted;
    attempt.stopped = stopped;
    const { result, failure } = this.state;
    const mending = failure && !stopped ? this.context.mend(this, failure) : undefined;
    if (mending) {
      unwatch?.();
      return this.resume(mending);
    }

    if (stopped) await this.keepStopped();
    else if (result) await this.deliver(result);
    else await this.fail();
    this.context.finished(attempt);
  }

  /** After a failure, the workflow steps that succeeded are kept, unless writes were undone. No write that stands is made again. */
  retry(): Promise<void> {
    const kept = this.phase === "refused" || this.undone ? undefined : this.request.kept;
    return this.start({ ...this.request, kept, reuse: this.undone ? undefined : this.state.failure?.reuse });
  }

  rematch(): Promise<void> {
    return this.start({ ...this.request, kept: undefined, reuse: undefined, rematch: true });
  }

  refine(instruction: string): Promise<void> {
    const { reply = "", kept } = this.state.result ?? {};
    const refinements = [...(this.request.refinements ?? []), { reply, instruction }];
    return this.start({ ...this.request, refinements, kept });
  }

  /** Starts again on another part of the note. */
  async switchScope(scope: skill.InputScope): Promise<void> {
    this.scope = scope;
    this.stop();
    await this.ended;
    if (this.phase === "closed" || this.scope !== scope) return;
    return this.start({ ...this.request, scope, refinements: undefined, kept: undefined, reuse: undefined });
  }

  stop(): void {
    this.stopper.abort();
  }

  close(): void {
    this.stop();
    this.enter("closed");
  }

  /** The user closes the card. Rows that change nothing were all that the typed command had to do, so that goes too. */
  dismiss(): void {
    if (this.phase === "review" && this.offer?.rows && this.isEcho) void this.accept();
    this.close();
  }

  /** The answer would change nothing. */
  get isEcho(): boolean {
    const { review, rows, tags } = this.offer ?? {};
    const sameText = review ? review.length === 0 : rows !== undefined && this.markdown.trim() === "";
    return sameText && !tags?.length && (!rows || isIdle(rows));
  }

  /** Enter accepts. Rows are whole even when their run is not. */
  get awaitsReview(): boolean {
    return this.phase === "review" || (this.offer?.rows !== undefined && !["placing", "closed"].includes(this.phase));
  }

  /** Takes the user's ticks and corrections. */
  correct(rows: database.Proposal): void {
    if (this.offer) this.offer = { ...this.offer, rows };
    if (this.corrections) this.corrections.left = rows;
    this.changed();
  }

  /** Puts the answer in the note, as offered. */
  async accept(): Promise<void> {
    if (!this.offer || this.phase === "placing") return;
    const { isEcho } = this;
    if (isEcho && !this.offer.rows) return this.close();
    const { review: _, ...offered } = this.offer;
    const placement = { ...offered, markdown: this.markdown, skill: this.skill.id, title: this.childTitle() };
    this.problems = [];
    this.enter("placing");
    const placed = await this.attempt(async () => {
      const entry = await this.origin.place(placement);
      if (entry && this.latest) this.context.wrote?.(this.latest, entry);
      if (entry && (offered.rows || offered.cards || offered.tags?.length)) {
        this.saved.set(entry, placement);
        this.addWrite(entry);
      }
    });
    if (isEcho && placed) return this.close();
    if (placed) {
      this.placed = placement;
      this.offer = undefined;
      this.corrections = undefined;
    }
    this.enter(placed ? "inserted" : "refused");
  }

  /** Takes back the journal's writes. Those that cannot be taken back stay in it. */
  async undoWrites(): Promise<void> {
    this.undoing = "busy";
    this.problems = [];
    this.changed();
    await this.attempt(async () => {
      const { remaining = [], diagnostics = [] } = await this.context.engine.call("undo", { journal: this.journal });
      this.undone ||= remaining.length < this.journal.length;
      this.journal = remaining;
      if (this.saved.size > 0 && remaining.length === 0) this.placed = undefined;
      this.problems = diagnostics;
    });
    this.undoing = this.journal.length === 0 ? "done" : undefined;
    this.changed();
  }

  private async stream(signal: AbortSignal, attempt: FinishedRun, rereads = false): Promise<void> {
    const { startedAt, events } = attempt;
    const onEvent = (event: run.Event): void => {
      events.push(event);
      if (event.wrote) this.context.wrote?.(attempt, event.wrote);
      this.take(event);
    };
    try {
      await this.origin.ready;
      if (rereads && (await this.origin.reread?.())) this.placed = undefined;
      const request = { ...attempt.request, refinable: true, written: this.journal };
      const options = { signal, answers: this.questions.answers };
      for await (const event of this.context.engine.stream("run", request, options)) onEvent(event);
    } catch (error) {
      if (!signal.aborted) onEvent({ at: Date.now() - +startedAt, failure: { diagnostics: problemsOf(error) } });
    }
    this.questions.clear();
  }

  private take(event: run.Event): void {
    this.state = reduce(this.state, event);
    if (event.start && !event.step && !this.stopper.signal.aborted) {
      this.scopes = event.start.scopes ?? [];
      this.scope = event.start.scope;
    }
    // Placing the answer takes a worker too, which can start while the model writes.
    if (event.text) this.context.engine.warm?.();
    if (event.learned) void this.context.settings.learn(event.learned);
    if (event.wrote) this.addWrite(event.wrote);
    const firstText = event.text !== undefined && event.text === this.state.text;
    if (firstText) this.changed();
    else {
      this.redraw ??= setTimeout(() => {
        this.redraw = undefined;
        this.changed();
      }, STREAM_REDRAW_MS);
    }
  }

  private addWrite(entry: workspace.JournalEntry): void {
    this.journal = [...this.journal, entry];
    this.undoing = undefined;
  }

  private async resume(mending: Promise<run.Request | undefined>): Promise<void> {
    this.enter("paused");
    const request = await mending;
    if (this.phase === "closed") return;
    return request ? this.start(request) : this.fail();
  }

  private async deliver(result: run.Result): Promise<void> {
    const { markdown, insert, rewrite, remember, cards, tags, acted } = result;
    const rows = result.rows && this.asCorrected(result.rows);
    // The job was done before, so only the typed command has to go.
    if (result.repeated && !this.placed)
      await this.attempt(async () => void (await this.origin.place({ markdown: "", mode: "cursor", title: "" })));
    if (markdown.trim() === "" && !rows && !tags?.length) return this.enter(acted?.length ? "done" : "empty");
    this.markdown = markdown;
    // A refined report of steps has no values of its own.
    this.remembered = remember ?? (this.request.refinements ? this.remembered : undefined);
    this.offer = { ...this.offerFor(insert, rewrite), remember: this.remembered, rows, cards, tags };
    const automatic = !this.placed && !rows && !["replace", "beside", "preview"].includes(insert);
    if (automatic) await this.accept();
    else this.enter("review");
  }

  private asCorrected(proposed: database.Proposal): database.Proposal {
    const { rows, unplaced } = this.corrections
      ? carryOver(this.corrections, proposed)
      : { rows: proposed, unplaced: [] };
    this.corrections = { proposed, left: rows };
    if (unplaced.length > 0) {
      const message = t(
        `This answer has no place for what you typed: ${unplaced.join("; ")}`,
        `这次的回答中没有对应的位置，你输入的以下内容未能保留：${unplaced.join("；")}`,
      );
      this.problems = [...this.problems, problem(message, "warning")];
    }
    return rows;
  }

  private offerFor(insert: skill.InsertMode, rewrite: note.Rewrite | undefined): Offer {
    const { placed, origin } = this;
    const from = (before: string): note.Difference[] =>
      before.trim() === this.markdown.trim() ? [] : [{ before, after: this.markdown }];
    if (rewrite) {
      // What an earlier answer changed goes back, unless this one changes it too.
      const own = rewrite.review ?? [];
      const revertedOnly = (placed?.rewrite?.review ?? []).filter(
        (earlier: note.Difference) => !own.some(({ before }: note.Difference) => before === earlier.before),
      );
      const review = [...own, ...revertedOnly.map(({ before, after }) => ({ before: after, after: before }))];
      return { mode: insert === "beside" ? insert : "replace", rewrite, review };
    }
    // A later answer takes the place of the one that is in the note.
    if (placed?.markdown.trim() && placed.mode !== "child-doc")
      return { mode: placed.mode, review: from(placed.markdown) };
    if (insert === "replace" && origin.replaced !== undefined) return { mode: insert, review: from(origin.replaced) };
    return { mode: insert === "append" || insert === "child-doc" ? insert : "cursor" };
  }

  private async fail(): Promise<void> {
    const partial = this.state.failure?.partial;
    if (partial && !this.state.filled) this.keepPartial(partial);
    else await this.keepArrived();
    this.enter("failed");
  }

  private async keepStopped(): Promise<void> {
    await this.keepArrived();
    this.enter("stopped");
  }

  /** What is copied may be pasted into a note, so it passes the filter like any answer. */
  private async keepArrived(): Promise<void> {
    const { text, start, filled } = this.state;
    if (filled?.rows?.length) this.offer = { mode: "cursor", rows: this.asCorrected(filled) };
    if (this.phase === "closed" || filled || start?.json || text.trim() === "") return;
    await this.attempt(async () => {
      this.keepPartial((await this.context.engine.call("markdown", { markdown: text })).markdown);
    });
  }

  /** Part of an answer may be added to a note on request, but never overwrites anything. */
  private keepPartial(markdown: string): void {
    this.markdown = markdown;
    if (!this.placed) this.offer = { mode: "cursor" };
  }

  private childTitle(): string {
    // Swedish dates are written as ISO 8601, in the local zone.
    return `${localText(this.skill.name)} ${new Date().toLocaleDateString("sv")}`;
  }

  private async attempt(work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      this.problems = [...this.problems, ...problemsOf(error)];
      return false;
    }
  }

  private enter(phase: Phase): void {
    if (this.phase === "closed") return;
    this.phase = phase;
    this.changed();
  }
}
