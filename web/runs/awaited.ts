import type { run } from "../engine/wire.gen";

/** What each part of a run waits for, by its step's path: the model, or the tools that the model has called. */
export type Awaited = Record<string, "model" | string[]>;

export function awaitedAfter(before: Awaited, { step = "", request, reply, tool }: run.Event): Awaited {
  if (request) return { ...before, [step]: "model" };
  if (!reply && !tool) return before;
  const { [step]: own, ...others } = before;
  // Calls are reported in the order in which they were made.
  const tools = reply ? reply.toolCalls?.map(({ name }) => name) : Array.isArray(own) ? own.slice(1) : undefined;
  return tools?.length ? { ...others, [step]: tools } : others;
}

/** The tool that a run waits for. One that runs a skill is waiting for the model, while that writes. */
export function awaitedTool(awaited: Awaited): string | undefined {
  const all = Object.values(awaited);
  return all.includes("model") ? undefined : all.at(-1)?.[0];
}
