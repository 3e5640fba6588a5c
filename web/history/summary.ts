import { findLast } from "../arrays";
import type { run } from "../engine/wire.gen";
import type { FinishedRun } from "../runs/run";
import { modelLabel } from "../runs/status";
import { hasTypesOf } from "../storage/versioned";

export type Outcome = "ok" | "failed" | "stopped";

/** What a record is made from. An automation's run knows its skill only by the command. */
export type Attempt = Omit<FinishedRun, "skill"> & { skill: { id: string } };

/** The figures of one run. It holds nothing that the user or the model wrote. */
export interface RunSummary {
  /** Unique across windows and devices. It sorts by time. */
  id: string;
  /** When the run began, in milliseconds since 1970. */
  at: number;
  skill: string;
  model: string;
  outcome: Outcome;
  millis: number;
  promptTokens: number;
  completionTokens: number;
  /** The same for the runs of one card. */
  thread?: string;
  followsUp?: boolean;
  /** Of a batch: how many notes it has, and when these figures were taken. It is recorded each time that it stops. */
  batch?: { notes: number; asOf: number };
  /** The id of the automation whose run it is. */
  automation?: string;
  /** Of an automation's run that left changes for review: its time and its note's id, which those name too. */
  held?: string;
  /** True of a recorded answer, which the standalone page plays when it has no model. */
  played?: boolean;
  /** The code of the error that ended it. */
  code?: string;
  /** True on the run that raised an alert, so that no window or device raises it again. */
  alerted?: boolean;
}

export const DAY_MS = 86_400_000;
const MAX_NAME_LENGTH = 200;

export function summarize(attempt: Attempt, id = newID(attempt.startedAt)): RunSummary {
  const { skill, request, thread, startedAt, events, stopped } = attempt;
  const own = events.filter(({ step }: run.Event) => !step);
  const failure = findLast(own, (event: run.Event) => event.failure)?.failure;
  const usages = events.flatMap(({ reply }: run.Event) => reply?.usage ?? []);
  const outcome = stopped ? "stopped" : own.some((event: run.Event) => event.result) ? "ok" : "failed";
  return {
    id,
    at: +startedAt,
    skill: skill.id.slice(0, MAX_NAME_LENGTH),
    model: modelLabel(events.find(({ start }: run.Event) => start?.model)?.start).slice(0, MAX_NAME_LENGTH),
    thread,
    followsUp: request.refinements?.length ? true : undefined,
    played: events.some(({ start }: run.Event) => start?.endpoint === "recording") || undefined,
    outcome,
    // A stopped run has no last event.
    millis: stopped ? Date.now() - +startedAt : (events.at(-1)?.at ?? 0),
    promptTokens: usages.reduce((sum: number, usage) => sum + usage.promptTokens, 0),
    completionTokens: usages.reduce((sum: number, usage) => sum + usage.completionTokens, 0),
    code: outcome === "failed" ? failure?.diagnostics.find(({ severity }) => severity === "error")?.code : undefined,
  };
}

export function isSummary(value: unknown): boolean {
  const example = { id: "", at: 0, skill: "", model: "", outcome: "", millis: 0, promptTokens: 0, completionTokens: 0 };
  return hasTypesOf(example, value);
}

export function newID(at: Date): string {
  const [random = 0] = crypto.getRandomValues(new Uint32Array(1));
  return `${+at}-${random.toString(36)}`;
}
