// What the engine is given of an editor: its blocks, with comments around what is selected.
import { BLOCK, type Block, findBlock, idOf, inert } from "./blocks";
import { copy, rangeIn } from "./copy";
import type { Spot } from "./spot";

export const START = "<!--start-->";
export const END = "<!--end-->";

/** The HTML of each top-level block by its ID, with the marks that are in it or next to it. */
export type Page = Map<string, string>;

export function markedPage({ page, block, selection = [], untyped }: Omit<Spot, "whole">): Page {
  const marked = page.cloneNode(true) as HTMLElement;
  for (const range of selection.map((one: Range) => rangeIn(marked, page, one)).reverse()) {
    const end = range.cloneRange();
    end.collapse(false);
    end.insertNode(inert.createComment("end"));
    range.insertNode(inert.createComment("start"));
  }
  if (untyped) findBlock(marked, idOf(block))?.replaceWith(copy(untyped));
  const markAt = (node: Node | null, mark: string): string =>
    node instanceof Comment && mark.includes(node.data) ? mark : "";
  const blocks = [...copy(marked).children].filter((child: Element): child is Block => child.matches(BLOCK));
  return new Map(
    blocks.map((top: Block) => [
      idOf(top),
      markAt(top.previousSibling, START) + top.outerHTML + markAt(top.nextSibling, END),
    ]),
  );
}
