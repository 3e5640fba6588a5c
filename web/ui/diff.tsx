import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Change } from "./changes";
import { useDrawer } from "./drawer";

/** Two texts exactly as they are written. Until they can be compared, all of one goes and all of the other comes. */
export function Diff({ before, after, base }: { before: string; after: string; base: string }): VNode {
  const drawer = useDrawer(base);
  const list = useMemo(
    (): Change[] =>
      drawer?.changes(before.trimEnd(), after.trimEnd()) ?? [
        { kind: "del", text: before },
        { kind: "ins", text: after },
      ],
    [before, after, drawer],
  );
  return (
    <div class="copilot-diff">
      {list.map(({ kind: Kind, text }: Change, index: number) =>
        Kind === "same" ? text : <Kind key={index}>{text}</Kind>,
      )}
    </div>
  );
}
