import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Host } from "../host";
import { t } from "../i18n";
import { Button } from "./button";
import { pieces } from "./pieces";

/** A long answer is drawn this many pieces at a time: its end while it streams, its start once it is whole. */
const WINDOW = 10;

export function Answer({ markdown, streaming, host }: { markdown: string; streaming: boolean; host: Host }): VNode {
  const [count, setCount] = useState(WINDOW);
  const all = useMemo(() => pieces(markdown), [markdown]);
  const first = streaming ? Math.max(0, all.length - WINDOW) : 0;
  const inView = streaming ? all.length - 1 : 0;
  return (
    <div class="copilot-answer">
      {all.slice(first, first + count).map((piece: string, index: number) => (
        <Piece key={first + index} markdown={piece} host={host} urgent={first + index === inView} />
      ))}
      {first + count < all.length && (
        <Button onClick={() => setCount(count + WINDOW)}>{t("Show more", "显示更多")}</Button>
      )}
    </div>
  );
}

/** Each piece that is not urgent is drawn in a task of its own, so that none holds up typing. */
function Piece({ markdown, host, urgent }: { markdown: string; host: Host; urgent: boolean }): VNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const draw = (): void => element.current?.replaceChildren(host.draw(markdown));
    if (urgent) return draw();
    const timer = setTimeout(draw);
    return () => clearTimeout(timer);
  }, [markdown, host]);
  return <div ref={element} class="b3-typography" />;
}
