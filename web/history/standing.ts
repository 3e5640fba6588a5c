// What a record says about its skill. It is read from the error's code, so it holds for earlier records too.
import type { Outcome, RunSummary } from "./summary";

/** What was missing from the way a skill was started. A workflow's step fails under a code of its own. */
const NOT_STARTED = [
  "run.no-input",
  "run.no-selection",
  "run.no-question",
  "run.nothing-in-notes",
  "run.nothing-readable",
  "run.input-too-large",
  "run.many-too-large",
  "run.many-in-place",
  "run.missing-value",
  "run.bad-period",
  "note.no-text",
  "gather.no-choice",
  "gather.no-notes",
  "gather.too-many",
  "gather.no-such-view",
  "search.backwards",
  "attachment.no-such-note",
  "attachment.several-notes",
  "attachment.many-references",
  "fill.which-database",
  "fill.which-column",
  "fill.no-databases",
  "skill.unknown-flag",
  "skill.bad-argument",
  "skill.no-value",
  "skill.repeated-flag",
  "skill.unclosed-quote",
  "skill.two-places",
  "chat.no-model",
  "chat.declined",
];

export type Standing = Outcome | "unstarted";

/** Nobody sees an automation being turned away, so for one that is a failure. */
export function standingOf({ outcome, code = "", automation }: RunSummary): Standing {
  return outcome === "failed" && !automation && NOT_STARTED.includes(code) ? "unstarted" : outcome;
}

/** Whether Health counts the run. Tokens that were spent are always counted. */
export function isCall(run: RunSummary): boolean {
  return !run.played && (standingOf(run) !== "unstarted" || run.promptTokens > 0);
}
