import { localMessage, t } from "../i18n";
import { causeText } from "./causes";
import { problem } from "./problems";
import type { diag } from "./wire.gen";

/** A request that the engine refused or could not finish. Its message is ready for the user. */
export class EngineError extends Error {
  constructor(readonly diagnostics: diag.Diagnostic[]) {
    super(diagnostics.map(localMessage).join("\n"));
  }
}

export function crashed(reason: string): EngineError {
  const message = t(
    `the engine stopped unexpectedly (${reason}). Try again.`,
    `引擎意外停止（${causeText(reason)}），请重试。`,
  );
  return new EngineError([{ ...problem(message), code: "engine.crashed" }]);
}
