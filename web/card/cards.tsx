import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { findLastIndex } from "../arrays";
import type { Host } from "../host";
import type { StudioOpener } from "../library/studio-opener";
import type { Run } from "../runs/run";
import type { Runs } from "../runs/runs";
import type { SettingsStore } from "../storage/settings";
import { useChanges } from "../ui/hooks";
import { arrange } from "../ui/layout";
import { Card } from "./card";
import { TypedLine } from "./typed-line";

interface CardsProps {
  runs: Runs;
  host: Host;
  settings: SettingsStore;
  openSettings(): void;
  connect(run: Run): void;
  refill(run: Run): void;
  studio: StudioOpener;
}

export function Cards({ runs, ...shared }: CardsProps): VNode {
  useChanges(runs);
  const stack = useRef<HTMLDivElement>(null);
  const [typed] = useState(() => new TypedLine());
  const { all } = runs;
  const lastInserted = findLastIndex(all, ({ phase }: Run) => phase === "inserted");
  useLayoutEffect(() => {
    if (all.length === 0) return;
    // By the cursor, the card of an inserted answer would hide that answer.
    const card = (run: Run, index: number) => ({
      element: stack.current?.children[index] as HTMLElement,
      spot: run.phase === "inserted" ? undefined : run.origin.rect(),
      large: run.offer?.rows !== undefined,
    });
    const place = (): void => {
      const corner = stack.current as HTMLElement;
      // Until the user goes on, the caret is where the run began.
      if (runs.attended) typed.forget();
      arrange(corner, all.map(card).reverse(), runs.attended ? undefined : typed.rect(corner));
    };
    place();
    // Scrolling, typing above and switching tabs all move a spot.
    const listening = new AbortController();
    const moved = ({ target }: Event): void => {
      if (!(target instanceof Node && stack.current?.contains(target)))
        requestAnimationFrame(() => listening.signal.aborted || place());
    };
    for (const type of ["scroll", "resize", "keyup", "click", "selectionchange"]) {
      window.addEventListener(type, moved, { capture: true, passive: true, signal: listening.signal });
    }
    return () => listening.abort();
  });
  return (
    <div ref={stack} class="copilot-previews">
      {all.map((run: Run, index: number) => (
        <Card key={run} run={run} attended={run === runs.attended} superseded={index < lastInserted} {...shared} />
      ))}
    </div>
  );
}

export function focusCard(layer: HTMLElement, index: number): void {
  const card = layer.querySelectorAll<HTMLElement>(".copilot-preview")[index];
  // A table or a question comes first.
  const isPlain = card?.dataset.rows === "false" && !card.querySelector(".copilot-question");
  const field = isPlain ? card.querySelector("textarea") : undefined;
  (field ?? card)?.focus({ preventScroll: true });
}
