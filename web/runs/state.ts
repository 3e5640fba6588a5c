import type { database, diag, run, tool } from "../engine/wire.gen";
import { type Awaited, awaitedAfter } from "./awaited";
import { recheckOf } from "./steps";

/** The call that stands for a skill's `search`. Its result is all the passages that the thread has sent. */
export const SEARCH_TOOL = "searchPassages";

/** What the events of one attempt add up to. */
export interface RunState {
  start?: run.Start;
  /** The answer so far, unfiltered. */
  text: string;
  reasoning: string;
  /** Characters streamed by steps and by the parts of a long note, which are no part of `text`. */
  nestedChars: number;
  /** The further requests about single passages that have been made. */
  rechecks: number;
  awaited: Awaited;
  progress?: run.Progress;
  /** The rows that a fill has finished. */
  filled?: database.Proposal;
  steps: Record<string, run.StepStatus | "waiting">;
  tools: tool.Trace[];
  /** The same calls, as a follow-up hands them back. */
  uses: run.ToolUse[];
  notices: diag.Diagnostic[];
  attached: run.Attachment[];
  result?: run.Result;
  failure?: run.Failure;
}

export const initialState: RunState = {
  text: "",
  reasoning: "",
  nestedChars: 0,
  rechecks: 0,
  awaited: {},
  steps: {},
  tools: [],
  uses: [],
  notices: [],
  attached: [],
};

export function reduce(before: RunState, event: run.Event): RunState {
  const awaited = awaitedAfter(before.awaited, event);
  const state = awaited === before.awaited ? before : { ...before, awaited };
  if (event.filled) {
    const rows = [...(state.filled?.rows ?? []), ...(event.filled.rows ?? [])];
    return { ...state, filled: { ...event.filled, rows } };
  }
  if (event.tool) return withCall(state, event.tool, event.step);
  if (event.notice) return withNotice(state, event.notice);
  if (event.attached) return withAttached(state, event.attached);
  if (event.progress) return { ...state, progress: event.progress };
  if (event.state) return withStep(state, event.state, event.step);
  if (event.request && recheckOf(event.step)) return { ...state, rechecks: recheckOf(event.step) };
  if (event.step) return { ...state, nestedChars: state.nestedChars + (event.text ?? event.reasoning ?? "").length };

  if (event.start) {
    const steps = Object.fromEntries((event.start.steps ?? []).map((id: string) => [id, "waiting" as const]));
    return { ...state, start: event.start, steps };
  }
  if (event.request || event.restart) return { ...state, text: "" };
  if (event.text) return { ...state, text: state.text + event.text };
  if (event.reasoning) return { ...state, reasoning: state.reasoning + event.reasoning };
  if (event.result) return { ...state, result: event.result };
  if (event.failure) return { ...state, failure: event.failure };
  return state;
}

function withCall(state: RunState, call: tool.Trace, step: string | undefined): RunState {
  const use = { step, name: call.name, arguments: call.arguments, result: call.result, ok: call.ok, data: call.data };
  return { ...state, tools: [...state.tools, call], uses: [...state.uses, use] };
}

function withNotice(state: RunState, notice: diag.Diagnostic): RunState {
  const repeated = state.notices.some(({ message }) => message === notice.message);
  return repeated ? state : { ...state, notices: [...state.notices, notice] };
}

function withAttached(state: RunState, later: run.Attachment[]): RunState {
  const byAddress = new Map([...state.attached, ...later].map((one: run.Attachment) => [one.kind + one.address, one]));
  return { ...state, attached: [...byAddress.values()] };
}

function withStep(state: RunState, { id, status }: run.StepState, within: string | undefined): RunState {
  return { ...state, steps: { ...state.steps, [within && within !== id ? `${within}/${id}` : id]: status } };
}

/** The user's own Stop, which is no fault to report. */
export function isStop({ code }: diag.Diagnostic): boolean {
  return code === "run.stopped";
}

/** True when something in it should be read even though the answer is in the note. */
export function hasWarnings({ notices, tools, attached }: RunState): boolean {
  return (
    attached.some(({ read }) => !read) ||
    notices.some(({ severity }) => severity !== "info") ||
    tools.some((call) => !call.ok || call.diagnostics?.length)
  );
}
