import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { note } from "../engine/wire.gen";
import type { Host } from "../host";
import { t } from "../i18n";
import { Button } from "./button";
import { Diff } from "./diff";

/** The changes to a long note are compared this many at a time. */
const WINDOW = 50;

/** All that accepting an answer would change, one run of blocks at a time. */
export function Review({ differences }: { differences: note.Difference[]; host?: Pick<Host, "draw"> }): VNode {
  const [count, setCount] = useState(WINDOW);
  const more = differences.length - count;
  if (differences.length === 0) {
    return (
      <p>{t("The answer is the same as the text, so nothing changes.", "结果与原文相同，没有需要改动的内容。")}</p>
    );
  }
  return (
    <>
      {differences.slice(0, count).map(({ before, after }: note.Difference, index: number) => (
        <Diff key={index} before={before} after={after} />
      ))}
      {more > 0 && (
        <Button onClick={() => setCount(count + 4 * WINDOW)}>
          {t(`Show more (${more} changes)`, `显示更多（还有 ${more} 处）`)}
        </Button>
      )}
    </>
  );
}
