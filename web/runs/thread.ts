import { problem, problemsOf } from "../engine/problems";
import type { database, diag, skill, workspace } from "../engine/wire.gen";
import type { Origin, Placement } from "../host";
import { localText, t } from "../i18n";
import { Observable } from "../observable";
import type { RunEngine } from "./attempt";
import { type Corrections, carryOver } from "./corrections";
import { isEcho, type Offer, offersFor, type Standing } from "./offers";
import type { RunState } from "./state";
import { type FinishedRun, newTurn, type Phase, type Turn, type Write } from "./turn";

export interface ThreadContext {
  engine: RunEngine;
  /** Gets each write of an attempt, also one after its end, so that History can take it back. */
  wrote?(attempt: FinishedRun, entry: Write): void;
}

/** The turns of one card, and what becomes of their answers. It asks no model and draws nothing. */
export class Thread extends Observable {
  /** Oldest first. */
  turns: Turn[] = [newTurn()];
  /** The way to place the subject's answer that Enter takes, and the other one. */
  offer: Offer | undefined;
  other: Offer | undefined;
  /** What went wrong after the engine had finished. */
  problems: diag.Diagnostic[] = [];
  /** The writes of every attempt: the tools', and those that saved rows, cards or tags. */
  journal: workspace.JournalEntry[] = [];
  /** What each of the latter placed. */
  readonly saved = new Map<workspace.JournalEntry, Placement>();
  undoing: "busy" | "done" | undefined;
  reopened = false;
  protected standing: Standing = {};
  /** Writes were taken back after the latest attempt. */
  protected undone = false;
  private closed = false;
  private chosen: Turn | undefined;
  /** Of the latest rows that were offered, until they are saved. */
  private corrections: Corrections | undefined;

  constructor(
    private readonly writer: ThreadContext,
    readonly skill: skill.Summary,
    public origin: Origin,
  ) {
    super();
  }

  get newest(): Turn {
    return this.turns.at(-1) as Turn;
  }

  /** The turn that the offers are about: the newest, unless the user has gone back to another. */
  get subject(): Turn {
    return this.chosen ?? this.newest;
  }

  get phase(): Phase {
    return this.closed ? "closed" : this.subject.phase;
  }

  get state(): RunState {
    return this.subject.state;
  }

  get markdown(): string {
    return this.subject.markdown;
  }

  get isBusy(): boolean {
    return ["running", "paused", "placing"].includes(this.phase) || this.undoing === "busy";
  }

  /** There is more to it than one answer to put in the note. */
  get isConversation(): boolean {
    return this.turns.length > 1 || this.reopened || Boolean(this.state.result?.dialogue);
  }

  /** The answer would change nothing. */
  get isEcho(): boolean {
    return this.offer !== undefined && isEcho(this.offer, this.markdown);
  }

  /** The skill has asked something, so Enter is for the reply. */
  get awaitsReply(): boolean {
    return this.phase === "review" && Boolean(this.state.result?.dialogue);
  }

  /** Enter accepts. Rows are whole even when their run is not. */
  get awaitsReview(): boolean {
    const hasRows = this.offer?.rows !== undefined && !["placing", "closed"].includes(this.phase);
    return (this.phase === "review" || hasRows) && !this.awaitsReply;
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.changed();
  }

  reopen(origin: Origin): void {
    this.origin = origin;
    this.closed = false;
    this.reopened = true;
    this.problems = [];
    if (this.phase === "refused") this.subject.phase = "review";
    this.turnTo(this.newest);
  }

  /** The user closes the card. Rows that change nothing were all that the typed command had to do, so that goes too. */
  dismiss(): void {
    if (this.phase === "review" && this.offer?.rows && this.isEcho) void this.accept();
    this.close();
  }

  offersFor(turn: Turn): Offer[] {
    return offersFor(turn, this.standing, this.origin.replaced);
  }

  /** Takes up an offer for any turn. One that overwrites something, or has rows, is shown first. */
  async take(turn: Turn, offer: Offer): Promise<void> {
    if (this.isBusy) return;
    this.turnTo(turn);
    this.offer = offer;
    this.other = this.offersFor(turn).find(({ review }: Offer) => !review !== !offer.review);
    if (!offer.review && !offer.rows) return this.accept();
    this.enter(turn.state.result ? "review" : turn.phase);
  }

  /** Takes the user's ticks and corrections. */
  correct(rows: database.Proposal): void {
    this.subject.rows = rows;
    if (this.offer) this.offer = { ...this.offer, rows };
    if (this.corrections) this.corrections.left = rows;
    this.changed();
  }

  /** Puts the subject's answer in the note, as offered. */
  async accept(): Promise<void> {
    const { offer, subject: turn, isEcho } = this;
    if (!offer || turn.phase === "placing" || this.undoing === "busy") return;
    if (isEcho && !offer.rows) return this.close();
    const { review: _, ...offered } = offer;
    // Swedish dates are written as ISO 8601, in the local zone.
    const title = `${localText(this.skill.name)} ${new Date().toLocaleDateString("sv")}`;
    const placement = { ...offered, markdown: turn.markdown, skill: this.skill.id, title };
    this.problems = [];
    this.enter("placing");
    const placed = await this.guarded(async () => {
      const entry = await this.origin.place(placement);
      if (entry && turn.attempt) this.writer.wrote?.(turn.attempt, { ...entry, end: this.origin.end });
      if (entry && (offered.rows || offered.cards || offered.tags?.length)) {
        this.saved.set(entry, placement);
        this.addWrite(entry);
      }
    });
    if (!placed) return this.enter("refused");
    const last = { ...placement, turn, partial: !turn.state.result };
    this.standing = { last, rewritten: offer.rewrite ? last : this.standing.rewritten };
    if (offer.rows) turn.rows = this.corrections = undefined;
    turn.phase = "inserted";
    if (isEcho) this.close();
    this.turnTo(this.newest);
    this.changed();
  }

  /** Takes back the journal's writes. Those that cannot be taken back stay in it. */
  async undoWrites(): Promise<void> {
    this.undoing = "busy";
    this.problems = [];
    this.changed();
    await this.guarded(async () => {
      const { remaining = [], diagnostics = [] } = await this.writer.engine.call("undo", { journal: this.journal });
      this.undone ||= remaining.length < this.journal.length;
      this.journal = remaining;
      if (this.saved.size > 0 && remaining.length === 0) await this.lookAtNote(false);
      this.problems = diagnostics;
    });
    this.undoing = this.journal.length === 0 ? "done" : undefined;
    this.changed();
  }

  /** Forgets the latest placement if the user has undone or deleted it. */
  protected async lookAtNote(assumed: boolean): Promise<void> {
    const { last, rewritten } = this.standing;
    if (!last || ((await this.origin.stands?.().catch(() => assumed)) ?? assumed)) return;
    this.standing = { rewritten: rewritten === last ? undefined : rewritten };
  }

  /** Makes a turn the subject, with its offers. */
  protected turnTo(turn: Turn): void {
    const proposed = turn.state.result?.rows;
    if (turn !== this.subject && proposed && turn.rows) this.corrections = { proposed, left: turn.rows };
    this.chosen = turn === this.newest ? undefined : turn;
    [this.offer, this.other] = turn.phase === "inserted" ? [] : this.offersFor(turn);
  }

  protected addWrite(entry: workspace.JournalEntry): void {
    this.journal = [...this.journal, entry];
    this.undoing = undefined;
  }

  protected asCorrected(proposed: database.Proposal): database.Proposal {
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

  protected async guarded(work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      this.problems = [...this.problems, ...problemsOf(error)];
      return false;
    }
  }

  protected enter(phase: Phase): void {
    this.subject.phase = phase;
    if (!this.closed) this.changed();
  }
}
