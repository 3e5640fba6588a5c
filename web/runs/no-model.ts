// A skill with rules goes on when no model is set up, and reads only what its text marks.
import type { diag } from "../engine/wire.gen";

export function saysProseUnread({ code }: diag.Diagnostic): boolean {
  return code === "run.without-model";
}

/** Connecting a model is the way out of one of these. */
export function lacksModel(list: diag.Diagnostic[]): boolean {
  return list.some((one: diag.Diagnostic) => one.code === "chat.no-model" || saysProseUnread(one));
}

/** For where a button connects the model. */
export function withoutModelAdvice(list: diag.Diagnostic[]): diag.Diagnostic[] {
  return list.map((one: diag.Diagnostic) => (lacksModel([one]) ? { ...one, fix: undefined } : one));
}
