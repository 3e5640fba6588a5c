const GAP = 8;
const WIDTH = 520;
const MAX_HEIGHT = 440;
/** With less room than this under a spot, a card goes above it. */
const MIN_HEIGHT = 220;

export type Position = Record<"left" | "top" | "bottom" | "width" | "maxHeight", string>;

/** The styles that put a card under or over a spot, inside the part of the window that no keyboard covers. */
export function beside(spot: DOMRect): Position {
  const height = visualViewport?.height ?? innerHeight;
  const width = Math.min(WIDTH, innerWidth - 2 * GAP);
  const left = Math.max(GAP, Math.min(spot.left, innerWidth - width - GAP));
  const place = (top: number | undefined, bottom: number | undefined, room: number): Position => ({
    left: `${left}px`,
    top: top === undefined ? "auto" : `${top}px`,
    bottom: bottom === undefined ? "auto" : `${bottom}px`,
    width: `${width}px`,
    maxHeight: `${Math.min(room, MAX_HEIGHT)}px`,
  });
  const below = height - spot.bottom - 2 * GAP;
  const above = Math.min(spot.top, height) - 2 * GAP;
  if (below >= MIN_HEIGHT) return place(spot.bottom + GAP, undefined, below);
  if (above >= MIN_HEIGHT) return place(undefined, innerHeight - above - GAP, above);
  // A selection that fills the window leaves no free side.
  return place(undefined, innerHeight - height + 4 * GAP, height - 5 * GAP);
}

/** Puts each card by its spot. One that has none, or would cover an earlier card, joins the stack in the corner. */
export function arrange(cards: { element: HTMLElement; spot: DOMRect | undefined }[]): void {
  const taken: DOMRect[] = [];
  for (const { element, spot } of cards) {
    if (spot) {
      element.classList.add("copilot-preview--anchored");
      Object.assign(element.style, beside(spot));
      const box = element.getBoundingClientRect();
      if (!taken.some((other: DOMRect) => overlap(box, other))) {
        taken.push(box);
        continue;
      }
    }
    element.classList.remove("copilot-preview--anchored");
    element.removeAttribute("style");
  }
}

function overlap(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
