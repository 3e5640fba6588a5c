import type { note } from "../../web/engine/wire.gen";
import { type Block, htmlOf, parse } from "./blocks";

/** A run of neighbouring blocks, and what it becomes. A block that is the same on both sides is only an anchor. */
export interface Edit {
  from: Block[];
  to: Block[];
}

export function parseEdit({ from, to }: note.Edit): Edit {
  return { from: parse(from), to: parse(to) };
}

export function printEdit({ from, to }: Edit): note.Edit {
  return { from: htmlOf(from), to: htmlOf(to) };
}

export function after(anchor: Block, blocks: Block[]): Edit {
  return { from: [anchor], to: [anchor, ...blocks] };
}

export function inverse(edits: Edit[]): Edit[] {
  return edits.map(({ from, to }: Edit) => ({ from: to, to: from })).reverse();
}

/** The blocks that the edits remove or redraw. */
export function touchedBy(edits: Edit[]): Block[] {
  return edits.flatMap(({ from, to }: Edit) => missing(from, to));
}

/** The blocks that the edits add or redraw. */
export function writtenBy(edits: Edit[]): Block[] {
  return edits.flatMap(({ from, to }: Edit) => missing(to, from));
}

function missing(blocks: Block[], others: Block[]): Block[] {
  const present = new Set(others.map((block: Block) => block.outerHTML));
  return blocks.filter((block: Block) => !present.has(block.outerHTML));
}
