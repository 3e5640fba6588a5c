import { findLast } from "../arrays";
import { consume, isErasing, isPlainKey, isTyping } from "../keys";
import { Observable } from "../observable";
import type { Run } from "./run";

const MODIFIERS = ["Shift", "Control", "Alt", "Meta", "CapsLock"];
/** Each holds its conversation and a copy of its note. */
const MAX_CLOSED = 10;

/** The runs on screen, and which of the keys typed in the note are meant for them. */
export class Runs extends Observable {
  /** Oldest first. */
  all: Run[] = [];
  /** The latest run, until the user types or clicks elsewhere. From then on, Enter belongs to the note again. */
  attended: Run | undefined;
  /** Those that can be reopened as they were, the latest last. */
  closed: Run[] = [];

  add(run: Run): void {
    const others = (runs: Run[]): Run[] => runs.filter((other: Run) => other !== run);
    this.all = [...this.all, run];
    this.closed = others(this.closed);
    this.attended = run;
    const unsubscribe = run.subscribe(() => {
      if (run.phase === "closed") {
        unsubscribe();
        this.all = others(this.all);
        if (run.answered) this.closed = [...this.closed, run].slice(-MAX_CLOSED);
      }
      // The Enter that follows an earlier answer into the note is not meant for the newest.
      if (run.phase === "placing" && run.subject !== run.newest) this.attended = undefined;
      this.changed();
    });
    this.changed();
  }

  /** The user has gone on with something else. */
  release(): void {
    if (!this.attended) return;
    this.attended = undefined;
    this.changed();
  }

  /** Takes a key that was pressed outside our UI. `focus` moves the keyboard into a run's card. */
  keydown(event: KeyboardEvent, focus: (run: Run) => void): void {
    if (MODIFIERS.includes(event.key)) return;
    const taken =
      (isPlainKey(event, "Enter") && this.enter(event.repeat, focus)) ||
      (isPlainKey(event, "Escape") && (event.repeat ? this.all.length > 0 : this.escape(event))) ||
      (isPlainKey(event, "Tab") && this.tab(focus)) ||
      (isPlainKey(event, "F6") && this.visit(focus));
    const deselected = !taken && (isTyping(event) || isErasing(event)) && this.deselect();
    // These keys were not meant for the place where the selection happened to end.
    if (taken || (deselected && (event.key === "Enter" || isErasing(event)))) consume(event);
    if (!taken) this.release();
  }

  /** A selection that was made for a run is not there to be typed over. True if one still stood. */
  deselect(): boolean {
    return [...this.all, this.attended].some((run?: Run) => run?.origin.deselect?.());
  }

  private enter(held: boolean, focus: (run: Run) => void): boolean {
    const run = this.attended;
    if (!run || run.phase === "closed") return false;
    if (held) return true;
    // Enter never answers a question: it only leads to it.
    if (run.questions.current || run.awaitsReply) focus(run);
    else if (run.awaitsReview) void run.accept();
    // An early Enter would otherwise wipe out the selection that the skill is working on.
    else return ["running", "placing"].includes(run.phase) && Boolean(run.origin.selected);
    return true;
  }

  /** Once an answer is in the note, Tab may be meant to indent it. */
  private tab(focus: (run: Run) => void): boolean {
    const run = this.attended?.phase === "review" ? this.attended : undefined;
    if (run) focus(run);
    return run !== undefined;
  }

  private escape({ target }: KeyboardEvent): boolean {
    const { attended } = this;
    // In another note, Esc is meant for that note.
    const isNear = (run: Run): boolean =>
      (run.origin.hasKeyboard?.() ?? true) || (run === attended && !(target as HTMLElement).isContentEditable);
    const working = findLast(this.all, (run: Run) => run.phase === "running" && isNear(run));
    if (attended && !["running", "placing", "closed"].includes(attended.phase)) attended.dismiss();
    else if (working) working.stop();
    else return false;
    return true;
  }

  private visit(focus: (run: Run) => void): boolean {
    const run = this.all.find(({ questions }) => questions.current) ?? this.all.at(-1);
    if (run) focus(run);
    return run !== undefined;
  }
}
