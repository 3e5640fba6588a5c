// One request to the engine, from its first event to its last.
import type { Engine } from "../engine/client";
import { problemsOf } from "../engine/problems";
import type { run } from "../engine/wire.gen";
import type { Questions } from "./questions";
import type { FinishedRun } from "./turn";

export type RunEngine = Pick<Engine, "call" | "stream">;

interface Listener {
  signal: AbortSignal;
  questions: Questions;
  /** Resolves to the request, once that can be sent. */
  ready(): Promise<run.Request>;
  take(event: run.Event): void;
}

/** Fills the attempt's events. It never rejects: what goes wrong is a failure among them. */
export async function stream(engine: RunEngine, attempt: FinishedRun, listener: Listener): Promise<void> {
  const { signal, questions } = listener;
  const take = (event: run.Event): void => {
    attempt.events.push(event);
    listener.take(event);
  };
  try {
    const request = await listener.ready();
    for await (const event of engine.stream("run", request, { signal, answers: questions.answers })) take(event);
  } catch (error) {
    if (!signal.aborted) take({ at: Date.now() - +attempt.startedAt, failure: { diagnostics: problemsOf(error) } });
  }
  questions.clear();
  attempt.stopped = signal.aborted;
}
