const GAP = 8;
/** On a phone, SiYuan keeps its editing bar above the keyboard. */
const TOOLBAR = 48;
const TITLE_BAR = 40;
/** With less room than `minHeight` under a spot, a card goes above it. */
const USUAL = { maxWidth: 520, minHeight: 220, maxHeight: 440 };
/** For a table. */
const LARGE = { maxWidth: 860, minHeight: 400, maxHeight: 620 };

export type Position = Record<"left" | "top" | "bottom" | "width" | "maxHeight", string>;

/** The styles that put a card under or over a spot, inside the part of the window that no keyboard covers. */
export function beside(spot: DOMRect, large = false): Position {
  const { maxWidth, minHeight, maxHeight } = large ? LARGE : USUAL;
  const height = (visualViewport?.height ?? innerHeight) - (matchMedia("(hover: none)").matches ? TOOLBAR : 0);
  const width = Math.min(maxWidth, innerWidth - 2 * GAP);
  const left = Math.max(GAP, Math.min(spot.left, innerWidth - width - GAP));
  const place = (top: number | undefined, bottom: number | undefined, room: number): Position => ({
    left: `${left}px`,
    top: top === undefined ? "auto" : `${top}px`,
    bottom: bottom === undefined ? "auto" : `${bottom}px`,
    width: `${width}px`,
    maxHeight: `${Math.min(room, maxHeight)}px`,
  });
  const below = height - spot.bottom - 2 * GAP;
  const above = Math.min(spot.top, height) - 2 * GAP;
  if (below >= minHeight) return place(spot.bottom + GAP, undefined, below);
  if (above >= minHeight) return place(undefined, innerHeight - above - GAP, above);
  // A selection that fills the window leaves no free side.
  return place(undefined, innerHeight - height + 4 * GAP, height - 5 * GAP);
}

interface Placed {
  element: HTMLElement;
  spot: DOMRect | undefined;
  large: boolean;
}

/** Puts each card by its spot. One that has none, or would cover an earlier card or the `typed` line, joins the stack in the corner. */
export function arrange(stack: HTMLElement, cards: Placed[], typed?: DOMRect): void {
  const taken = typed ? [typed] : [];
  for (const { element, spot, large } of cards) {
    if (spot) {
      element.classList.add("copilot-preview--anchored");
      Object.assign(element.style, beside(spot, large));
      const box = element.getBoundingClientRect();
      if (!taken.some((other: DOMRect) => overlap(box, other))) {
        taken.push(box);
        continue;
      }
    }
    element.classList.remove("copilot-preview--anchored");
    element.removeAttribute("style");
  }
  stack.removeAttribute("style");
  if (typed) keepClear(stack, typed);
}

/** Moves the stack to the side of a line that has more room, if it would cover that line. */
function keepClear(stack: HTMLElement, line: DOMRect): void {
  const box = stack.getBoundingClientRect();
  if (!overlap(box, line)) return;
  const [above, below] = [line.top - TITLE_BAR, box.bottom - line.bottom];
  if (above > below) Object.assign(stack.style, { top: `${TITLE_BAR}px`, bottom: "auto" });
  stack.style.maxHeight = `${Math.max(above, below)}px`;
}

function overlap(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
