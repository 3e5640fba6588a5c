import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { note } from "../engine/wire.gen";
import type { Host } from "../host";
import { t } from "../i18n";
import { Button } from "./button";
import { Diff } from "./diff";
import { useDrawer } from "./drawer";

/** The changes to a long note are compared this many at a time. */
const WINDOW = 50;

/** Drawing pauses after this long, so that it does not hold up typing. The first go fills the card. */
const SLICE_MS = 40;

interface ReviewProps {
  differences: note.Difference[];
  /** The address of the build's folder. */
  base: string;
  /** Without it the exact source is shown, as consent to a tool's write needs. */
  host?: Pick<Host, "draw">;
}

/** All that accepting an answer would change, one run of blocks at a time. */
export function Review({ differences, base, host }: ReviewProps): VNode {
  const [count, setCount] = useState(WINDOW);
  const drawer = useDrawer(base);
  const more = differences.length - count;
  const shown = differences.slice(0, count);
  if (differences.length === 0) {
    return (
      <p>{t("The answer is the same as the text, so nothing changes.", "结果与原文相同，没有需要改动的内容。")}</p>
    );
  }
  return (
    <>
      {shown.map(({ before, after }: note.Difference, at: number) =>
        host && drawer ? (
          at % WINDOW === 0 && <Drawn key={at} differences={shown.slice(at, at + WINDOW)} base={base} host={host} />
        ) : (
          <Diff key={at} before={before} after={after} base={base} />
        ),
      )}
      {more > 0 && (
        <Button onClick={() => setCount(count + 4 * WINDOW)}>
          {t(`Show more (${more} changes)`, `显示更多（还有 ${more} 处）`)}
        </Button>
      )}
    </>
  );
}

function Drawn({ differences, base, host }: Required<ReviewProps>): VNode {
  const drawer = useDrawer(base);
  const slot = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const into = slot.current as HTMLElement;
    into.replaceChildren();
    const steps = drawer?.drawReview(into, differences, host);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const work = (): void => {
      const until = performance.now() + SLICE_MS;
      while (steps?.next().done === false) {
        if (performance.now() < until) continue;
        timer = setTimeout(work);
        return;
      }
    };
    work();
    return () => clearTimeout(timer);
  }, [JSON.stringify(differences), host]);
  return (
    <div class="copilot-answer copilot-review">
      <div ref={slot} class="b3-typography" />
    </div>
  );
}
