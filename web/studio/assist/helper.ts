import type { App } from "../../app";
import { EngineError } from "../../engine/errors";
import type { diag, run } from "../../engine/wire.gen";
import { confirmInDialog } from "../parts/confirm";
import { type DraftEngine, withDrafts } from "../state/drafts";
import { sampleInput } from "../state/trial";

/** How often the model may try before the Studio gives up. */
export const ROUNDS = 3;

/** No scan looks into a hidden folder, so what is laid over it joins no library. */
export const BACKSTAGE = ".studio";

/** Runs a skill to its end, and rejects with its failure. */
export async function runOnce(
  app: App,
  engine: DraftEngine,
  request: run.Request,
  signal: AbortSignal,
): Promise<run.Result> {
  const options = { signal, answers: confirmInDialog(app) };
  for await (const { learned, result, failure, step } of engine.stream("run", request, options)) {
    if (learned) void app.settings.learn(learned);
    if (failure && !step) throw new EngineError(failure.diagnostics);
    if (result && !step) return result;
  }
  throw new EngineError([]);
}

/** Runs one of the Studio's own skills, and gives its JSON answer. */
export async function consult<Answer>(
  app: App,
  source: string,
  brief: string,
  signal: AbortSignal,
  model?: string,
): Promise<Answer> {
  const file = `${BACKSTAGE}/studio.md`;
  const request: run.Request = {
    skill: "studio",
    location: { source: "user", file },
    input: sampleInput(brief),
    model,
  };
  const engine = withDrafts(app.host.engine, { [`agents/${file}`]: source });
  const { data } = await runOnce(app, engine, request, signal).catch(withoutBackstage);
  return data as Answer;
}

/** Throws the error again, less its places in a file that the user cannot open and its advice to edit one. */
export function withoutBackstage(error: unknown): never {
  if (!(error instanceof EngineError)) throw error;
  const otherModel = {
    en: "Try again, give the model a larger context, or choose another model.",
    zh: "请重试、调大模型的上下文，或换一个模型。",
  };
  throw new EngineError(
    error.diagnostics.map((problem: diag.Diagnostic) => ({
      ...problem,
      ...(problem.file?.includes(BACKSTAGE) && { file: undefined, line: 0, column: 0 }),
      ...(problem.code.startsWith("run.") && problem.fix?.en.includes("skill") && { fix: otherModel }),
    })),
  );
}

/** True when the model answered badly, so that another round may do better. A server's fault will not mend. */
export function isBadAnswer(error: unknown): error is EngineError {
  return error instanceof EngineError && error.diagnostics.some(({ code }) => BAD_ANSWER.test(code));
}

const BAD_ANSWER = /^(output|skill|prompt)\.|^run\.(empty|malformed)|^chat\.(cut-at-limit|repeats)/;
