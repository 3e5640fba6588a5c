import { localMessage } from "../i18n";
import type { diag } from "./wire.gen";

/** A request that the engine refused or could not finish. Its message is ready for the user. */
export class EngineError extends Error {
  constructor(readonly diagnostics: diag.Diagnostic[]) {
    super(diagnostics.map(localMessage).join("\n"));
  }
}

export function crashed(reason: string): EngineError {
  return new EngineError([
    {
      severity: "error",
      code: "engine.crashed",
      message: `the engine stopped unexpectedly (${reason})`,
      messageZh: `引擎意外停止（${reason}）`,
      fix: { en: "Try again.", zh: "请重试。" },
      line: 0,
      column: 0,
    },
  ]);
}
