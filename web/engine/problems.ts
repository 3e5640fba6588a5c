import { causeText } from "./causes";
import type { diag } from "./wire.gen";

/** Words that are in the user's language already, in the shape in which the UI shows every problem. */
export function problem(message: string, severity: diag.Severity = "error"): diag.Diagnostic {
  return { severity, code: "host.message", message, messageZh: message, line: 0, column: 0 };
}

export function problemsOf(error: unknown): diag.Diagnostic[] {
  if (!(error instanceof Error)) return [problem(causeText(String(error)))];
  return "diagnostics" in error ? (error.diagnostics as diag.Diagnostic[]) : [problem(causeText(error.message))];
}
