import { findLast } from "../arrays";
import type { run, skill } from "../engine/wire.gen";
import type { Origin } from "../host";
import type { SettingsStore } from "../storage/settings";
import type { Ahead } from "./ahead";
import { stream } from "./attempt";
import { Questions } from "./questions";
import { initialState, reduce } from "./state";
import { Thread, type ThreadContext } from "./thread";
import { type FinishedRun, newTurn, refinementsOf, renews, type Turn } from "./turn";

export type { FinishedRun };

/** Events come far faster than anyone reads, and each drawing parses Markdown and lays out the card. */
const STREAM_REDRAW_MS = 80;

/** What keeps an attempt safe from a reload. */
export interface Watch {
  /** A window that closes before this would keep none of the run's text, so the run waits for it. It never rejects. */
  ready: Promise<void>;
  end(): void;
}

export interface RunContext extends ThreadContext {
  settings: SettingsStore;
  ahead?: Pick<Ahead, "handOver">;
  /** Lets the user supply what a failure lacks. Undefined when it is no such failure; resolves to the request to go on with. */
  mend(run: Run, failure: run.Failure): Promise<run.Request | undefined> | undefined;
  /** Gets an attempt as it begins; its events grow. Ending the watch says that it will never be `finished`. */
  watch?(attempt: FinishedRun): Watch;
  finished(attempt: FinishedRun): void;
}

/** A skill at work on one spot of a note: the attempts that fill a thread's turns. */
export class Run extends Thread {
  /** What History knows the thread by. */
  id = `${Date.now()}-${Math.random().toString(36).slice(2)}`;
  /** The follow-up that is being typed. */
  draft = "";
  /** What the run could read instead, and what it reads. They outlast an attempt, so that the switch stays put. */
  scopes: skill.InputScope[] = [];
  scope: skill.InputScope | undefined;
  readonly questions = new Questions(() => this.changed());
  private ended: Promise<void> | undefined;
  private stopper = new AbortController();
  private redraw: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly context: RunContext,
    skill: skill.Summary,
    origin: Origin,
    public request: run.Request,
  ) {
    super(context, skill, origin);
  }

  /** The turn that a follow-up goes on from. */
  get answered(): Turn | undefined {
    return findLast(this.turns, ({ state }: Turn) => state.result?.reply);
  }

  start(request: run.Request = this.request): Promise<void> {
    this.ended = this.perform(request);
    return this.ended;
  }

  /** After a failure, the workflow steps that succeeded are kept, unless writes were undone. No write that stands is made again. */
  async retry(): Promise<void> {
    if (this.isBusy) return;
    const { request, undone, newest } = this;
    if (this.draft === newest.asked) this.draft = "";
    const kept = newest.phase === "refused" || undone ? undefined : request.kept;
    const refinements = undone
      ? request.refinements?.map(({ reply, instruction }: run.Refinement) => ({ reply, instruction }))
      : request.refinements;
    return this.start({ ...request, refinements, kept, reuse: undone ? undefined : newest.state.failure?.reuse });
  }

  async rematch(): Promise<void> {
    if (this.isBusy) return;
    return this.start({ ...this.request, kept: undefined, reuse: undefined, rematch: true });
  }

  async followUp(words: string): Promise<void> {
    const { answered } = this;
    if (!answered || this.isBusy) return;
    const turn = newTurn(words, answered);
    this.turns = [...this.turns, turn];
    this.draft = "";
    return this.start({ ...this.request, refinements: refinementsOf(turn), kept: answered.state.result?.kept });
  }

  type(draft: string): void {
    this.draft = draft;
    this.changed();
  }

  /** Starts again on another part of the note. */
  async switchScope(scope: skill.InputScope): Promise<void> {
    this.scope = scope;
    this.stop();
    await this.ended;
    if (this.phase === "closed" || this.scope !== scope) return;
    return this.start({ ...this.request, scope, kept: undefined, reuse: undefined });
  }

  stop(): void {
    this.stopper.abort();
  }

  override close(): void {
    this.stop();
    super.close();
  }

  private async perform(request: run.Request): Promise<void> {
    const turn = this.newest;
    // A follow-up is about the text that its answer was given.
    const rereads = turn.attempt && !request.kept && (!this.standing.last || turn.phase === "refused");
    this.stopper = new AbortController();
    // Only this attempt asks about the columns again.
    this.request = { ...request, rematch: undefined };
    this.undone = false;
    if (this.undoing === "done") this.undoing = undefined;
    this.problems = [];
    const { skill, id: thread, context } = this;
    const attempt: FinishedRun = { skill, request, thread, startedAt: new Date(), events: [], stopped: true };
    Object.assign(turn, { attempt, phase: "running", state: initialState, markdown: "", rows: undefined });
    this.turnTo(turn);
    this.enter("running");

    const watch = context.watch?.(attempt);
    await stream(context.engine, attempt, {
      signal: this.stopper.signal,
      questions: this.questions,
      ready: async () => {
        await context.ahead?.handOver(skill, this.stopper.signal);
        await this.origin.ready;
        await watch?.ready;
        if (rereads && (await this.origin.reread?.())) this.standing = {};
        return { ...request, refinable: true, written: [...(request.written ?? []), ...this.journal] };
      },
      take: (event: run.Event) => this.hear(attempt, event),
    });
    const { result, failure } = turn.state;
    const mending = failure && !attempt.stopped ? context.mend(this, failure) : undefined;
    if (mending) {
      watch?.end();
      return this.resume(mending);
    }

    if (result && !attempt.stopped) await this.deliver(turn, result);
    else await this.breakOff(attempt.stopped ? "stopped" : "failed");
    context.finished(attempt);
  }

  private hear(attempt: FinishedRun, event: run.Event): void {
    const turn = this.newest;
    turn.state = reduce(turn.state, event);
    if (event.start && !event.step && !this.stopper.signal.aborted) {
      this.scopes = event.start.scopes ?? [];
      this.scope = event.start.scope;
    }
    if (event.learned) void this.context.settings.learn(event.learned);
    if (event.wrote) {
      this.context.wrote?.(attempt, event.wrote);
      this.addWrite(event.wrote);
    }
    const firstText = event.text !== undefined && event.text === turn.state.text;
    if (firstText) this.changed();
    else {
      this.redraw ??= setTimeout(() => {
        this.redraw = undefined;
        this.changed();
      }, STREAM_REDRAW_MS);
    }
  }

  private async resume(mending: Promise<run.Request | undefined>): Promise<void> {
    this.enter("paused");
    const request = await mending;
    return request && this.phase !== "closed" ? this.start(request) : this.breakOff("failed");
  }

  private async deliver(turn: Turn, result: run.Result): Promise<void> {
    const { markdown, insert, remember, acted, dialogue } = result;
    const mayPlace = !turn.after && !dialogue && !this.standing.last;
    // The job was done before, so only the typed command has to go.
    if (result.repeated && mayPlace)
      await this.guarded(async () => void (await this.origin.place({ markdown: "", mode: "cursor", title: "" })));
    if (turn.after) await this.lookAtNote(true);
    turn.rows = result.rows && this.asCorrected(result.rows);
    turn.markdown = markdown.trim() && markdown;
    turn.steps = result.kept?.steps;
    // A revised report of steps has no values of its own.
    turn.remember = remember ?? (renews(turn) ? turn.after?.remember : undefined);
    this.turnTo(turn);
    if (!this.offer) return this.enter(acted?.length ? "done" : "empty");
    // What a run with no model left unread must be seen before its answer is in the note.
    if (mayPlace && !turn.rows && !result.withoutModel && !["replace", "beside", "preview"].includes(insert))
      await this.accept();
    else this.enter("review");
  }

  /** Keeps what arrived. That may be pasted into a note, so it passes the filter like any answer. */
  private async breakOff(phase: "stopped" | "failed"): Promise<void> {
    const turn = this.newest;
    const { text, start, filled, failure } = turn.state;
    turn.state = { ...turn.state, result: undefined };
    if (filled?.rows?.length) turn.rows = this.asCorrected(filled);
    else if (!filled && failure?.partial) turn.markdown = failure.partial;
    else if (!filled && this.phase !== "closed" && !start?.json && text.trim()) {
      await this.guarded(async () => {
        turn.markdown = (await this.context.engine.call("markdown", { markdown: text })).markdown;
      });
    }
    // The words can be changed and sent again.
    this.draft ||= turn.asked ?? "";
    this.turnTo(turn);
    this.enter(phase);
  }
}
