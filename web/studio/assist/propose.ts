import type { App } from "../../app";
import { EngineError } from "../../engine/errors";
import type { assist } from "../../engine/wire.gen";
import { confirmInDialog } from "../parts/confirm";

/** How often the model may try before the Studio gives up. */
export const ROUNDS = 3;

/** Has the model do one of the Studio's tasks. */
export async function propose(app: App, request: assist.Request, signal: AbortSignal): Promise<assist.Proposal> {
  const options = { signal, answers: confirmInDialog(app) };
  for await (const { learned, proposal } of app.host.engine.stream("assist", request, options)) {
    if (learned) void app.settings.learn(learned);
    if (proposal) return proposal;
  }
  throw new EngineError([]);
}

/** True when the model answered badly, so that another round may do better. A server's fault will not mend. */
export function isBadAnswer(error: unknown): error is EngineError {
  return error instanceof EngineError && error.diagnostics.some(({ code }) => BAD_ANSWER.test(code));
}

const BAD_ANSWER = /^(output|skill|prompt)\.|^run\.(empty|malformed)|^chat\.(cut-at-limit|repeats)/;
