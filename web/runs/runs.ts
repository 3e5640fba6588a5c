import { findLast } from "../arrays";
import { consume, isErasing, isPlainKey, isTyping } from "../keys";
import { Observable } from "../observable";
import type { Run } from "./run";

const MODIFIERS = ["Shift", "Control", "Alt", "Meta", "CapsLock"];

/** The runs on screen, and which of the keys typed in the note are meant for them. */
export class Runs extends Observable {
  /** Oldest first. */
  all: Run[] = [];
  /** The latest run, until the user types or clicks elsewhere. From then on, Enter belongs to the note again. */
  attended: Run | undefined;

  add(run: Run): void {
    this.all = [...this.all, run];
    this.attended = run;
    run.subscribe(() => {
      if (run.phase === "closed") this.all = this.all.filter((other: Run) => other !== run);
      this.changed();
    });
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
      (isPlainKey(event, "Escape") && (event.repeat ? this.all.length > 0 : this.escape())) ||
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
    if (run.questions.current) focus(run);
    else if (run.awaitsReview) void run.accept();
    // An early Enter would otherwise wipe out the selection that the skill is working on.
    else return ["running", "placing"].includes(run.phase) && Boolean(run.origin.selected);
    return true;
  }

  private escape(): boolean {
    const { attended } = this;
    const working = findLast(this.all, ({ phase }) => phase === "running");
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
