import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Host } from "../host";
import { t } from "../i18n";
import { Button } from "./button";
import { pieces } from "./pieces";

/** A long answer is drawn this many pieces at a time: its end while it streams, its start once it is whole. */
const WINDOW = 4;

export function Answer({ markdown, streaming, host }: { markdown: string; streaming: boolean; host: Host }): VNode {
  const [count, setCount] = useState(WINDOW);
  const all = useMemo(() => pieces(markdown), [markdown]);
  const first = streaming ? Math.max(0, all.length - WINDOW) : 0;
  return (
    <div class="copilot-answer">
      {all.slice(first, first + count).map((piece: string, index: number) => (
        <Piece key={first + index} markdown={piece} host={host} />
      ))}
      {first + count < all.length && (
        <Button onClick={() => setCount(count + WINDOW)}>{t("Show more", "显示更多")}</Button>
      )}
    </div>
  );
}

function Piece({ markdown, host }: { markdown: string; host: Host }): VNode {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => element.current?.replaceChildren(host.draw(markdown)), [markdown, host]);
  return <div ref={element} class="b3-typography" />;
}
