import { expect, test, vi } from "vitest";
import { arrange } from "./layout";

vi.stubGlobal("visualViewport", undefined);
vi.stubGlobal("innerWidth", 1000);
vi.stubGlobal("innerHeight", 800);
vi.stubGlobal("matchMedia", () => ({ matches: false }));

const band = (top: number, bottom: number) => ({ left: 100, right: 900, top, bottom }) as DOMRect;

function element(box: DOMRect) {
  const made = {
    style: {},
    classList: { add() {}, remove() {} },
    getBoundingClientRect: () => box,
    removeAttribute: () => Object.assign(made, { style: {} }),
  };
  return made as unknown as HTMLElement;
}

function placed(typed: DOMRect | undefined, corner = band(600, 770)) {
  const [card, stack] = [element(band(128, 300)), element(corner)];
  arrange(stack, [{ element: card, spot: band(100, 120), large: false }], typed);
  return { card: card.style.top, stack: stack.style };
}

test("no card covers the line that is typed in", () => {
  expect(placed(undefined)).toEqual({ card: "128px", stack: {} });
  expect(placed(band(400, 420))).toEqual({ card: "128px", stack: {} });
  expect(placed(band(130, 150))).toEqual({ card: undefined, stack: {} });
  expect(placed(band(700, 720)).stack).toEqual({ top: "40px", bottom: "auto", maxHeight: "660px" });
  expect(placed(band(130, 150), band(80, 770)).stack).toEqual({ maxHeight: "620px" });
});
