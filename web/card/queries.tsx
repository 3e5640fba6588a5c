import type { VNode } from "preact";
import type { run } from "../engine/wire.gen";
import type { RunState } from "../runs/state";
import { CopyButton } from "./actions";

/** Empty for a call that is no query. */
export function sqlOf(call: { arguments: string }): string {
  try {
    const { sql }: { sql?: unknown } = JSON.parse(call.arguments);
    return typeof sql === "string" ? sql : "";
  } catch {
    return "";
  }
}

/** The SQL that the model wrote and that ran. A step's is its author's, and needs no checking. */
export function queriesOf({ uses }: Pick<RunState, "uses">): string[] {
  return [...new Set(uses.filter(({ ok, step }: run.ToolUse) => ok && !step).map(sqlOf))].filter(Boolean);
}

export function Queries(state: Pick<RunState, "uses">): VNode {
  return (
    <>
      {queriesOf(state).map((sql: string) => (
        <div key={sql} class="copilot-query">
          <pre>{sql}</pre>
          <CopyButton text={sql} />
        </div>
      ))}
    </>
  );
}
