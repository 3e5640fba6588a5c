// Finished runs and their figures, for the tests of History and Health.
import type { run } from "../engine/wire.gen";
import type { RunSummary } from "../history/summary";
import type { FinishedRun } from "../runs/run";

export const usage = { promptTokens: 30, completionTokens: 7 };

export function succeeded(markdown = "回答"): run.Event[] {
  return [
    { at: 1, start: { skill: undefined, scope: "selection", model: "tiny" } },
    { at: 2, request: { messages: [{ role: "user", content: "总结：私密内容" }], estimatedTokens: 30 } },
    { at: 50, text: markdown },
    { at: 90, reply: { content: markdown, usage } },
    { at: 100, result: { markdown, reply: markdown, insert: "cursor", usage } },
  ];
}

export function failed(code = "chat.unreachable"): run.Event[] {
  const diagnostic = { severity: "error" as const, code, message: "about 私密内容", messageZh: "", line: 0, column: 0 };
  return [{ at: 9, failure: { diagnostics: [diagnostic] } }];
}

export function attempt(events = succeeded(), { skill = "sum", ...rest } = {}): FinishedRun {
  const request = { skill, input: { selection: "私密内容" } };
  return {
    skill: { id: skill } as FinishedRun["skill"],
    request,
    startedAt: new Date(),
    events,
    stopped: false,
    ...rest,
  };
}

let serial = 0;

export function summary(change: Partial<RunSummary> = {}): RunSummary {
  const at = change.at ?? Date.now();
  return { id: `${at}-${serial++}`, at, skill: "sum", model: "tiny", outcome: "ok", millis: 100, ...usage, ...change };
}
