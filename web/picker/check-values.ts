import type { Engine } from "../engine/client";
import type { diag, skill } from "../engine/wire.gen";

export type Values = Record<string, string>;
/** By the parameter's name. */
export type Refusals = Record<string, diag.Diagnostic[]>;

/** Asks the engine about the values that a field cannot check itself. Undefined when there are none, so nothing waits. */
export function checkValues(engine: Engine, skill: skill.Summary, values: Values): Promise<Refusals> | undefined {
  const { id, source, file, params = [] } = skill;
  if (!params.some(({ name, type }) => values[name] && (type === "number" || type === "date"))) return undefined;
  // The run reports whatever keeps the engine from answering.
  return engine.call("values", { skill: id, location: { source, file }, values, input: {} }).catch(() => ({}));
}
