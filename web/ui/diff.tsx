import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Change, changes } from "./changes";

/** Two texts exactly as they are written. */
export function Diff({ before, after }: { before: string; after: string }): VNode {
  const list = useMemo(() => changes(before.trimEnd(), after.trimEnd()), [before, after]);
  return (
    <div class="copilot-diff">
      {list.map(({ kind: Kind, text }: Change, index: number) =>
        Kind === "same" ? text : <Kind key={index}>{text}</Kind>,
      )}
    </div>
  );
}
