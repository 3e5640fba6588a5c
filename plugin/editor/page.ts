// What the engine is given of an editor: its blocks, with comments around what is selected.
import { diffArrays } from "diff";
import { BLOCK, type Block, findBlock, idOf, inert } from "./blocks";
import { copy, rangeIn } from "./copy";
import type { Spot } from "./spot";

const START = "<!--start-->";
const END = "<!--end-->";
const TOKENS = /<(?:"[^"]*"|[^">])*>|&#?\w+;|./gsu;
/** Past this many changed characters, nothing tells where a selection was. */
const MAX_EDITS = 1000;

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

/** The fresh page with the selection of the old one; undefined when an end of that is gone. */
export function reselected(old: Page, fresh: Page): Page | undefined {
  const page = new Map(fresh);
  for (const [id, html] of old) {
    if (!html.includes(START) && !html.includes(END)) continue;
    const now = fresh.get(id);
    if (now === undefined) return undefined;
    page.set(id, withMarksOf(html, now));
  }
  return page;
}

function withMarksOf(old: string, fresh: string): string {
  const changes = diffArrays(old.match(TOKENS) ?? [], fresh.match(TOKENS) ?? [], { maxEditLength: MAX_EDITS });
  if (!changes) return (old.includes(START) ? START : "") + fresh + (old.includes(END) ? END : "");
  let html = "";
  let waiting = "";
  for (const { added, removed, value } of changes) {
    if (!removed) {
      html += added ? value.join("") + waiting : waiting + value.join("");
      waiting = "";
      continue;
    }
    const marks = value.filter((token: string) => token === START || token === END);
    // What was typed over the end of the selection belongs to it.
    if (marks.at(-1) === END && value[0] !== END) waiting = marks.pop() as string;
    html += marks.join("");
  }
  return html + waiting;
}
