import { diffLines } from "diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { t } from "../../i18n";

const CONTEXT = 3;
/** Past this many changed lines the search would hold up the page. */
const MAX_EDITS = 1000;

/** How a file changed, with long unchanged stretches folded away. */
export function LineDiff({ before, after }: { before: string; after: string }): VNode {
  const ended = (text: string): string => text.replace(/([^\n])$/, "$1\n");
  const changes = useMemo(
    () =>
      diffLines(ended(before), ended(after), { maxEditLength: MAX_EDITS }) ?? [
        { removed: true, added: false, value: before },
        { removed: false, added: true, value: after },
      ],
    [before, after],
  );
  return (
    <div class="copilot-lines">
      {changes.map(({ added, removed, value }, index: number) => {
        const lines = value.replace(/\n$/, "").split("\n");
        const Line = added ? "ins" : removed ? "del" : "span";
        const [head, tail] = [index === 0 ? 0 : CONTEXT, index === changes.length - 1 ? 0 : CONTEXT];
        const folded = Line === "span" ? lines.length - head - tail : 0;
        const draw = (some: string[]): VNode[] => some.map((line: string, at: number) => <Line key={at}>{line}</Line>);
        if (folded < 2) return draw(lines);
        const fold = <small key="fold">{t(`${folded} unchanged lines`, `${folded} 行未改动`)}</small>;
        return [draw(lines.slice(0, head)), fold, draw(lines.slice(head + folded))];
      })}
    </div>
  );
}
