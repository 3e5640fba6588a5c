import { findLastIndex } from "../../web/arrays";
import type { run } from "../../web/engine/wire.gen";
import { type ChildBlock, kernel, pause } from "../siyuan/kernel";
import {
  type Block,
  childrenOf,
  foldedHeadings,
  idOf,
  inert,
  isContainer,
  isEmptyLine,
  parentOf,
  parse,
} from "./blocks";
import { inLists, toMarkdown } from "./lute";
import { blocksAbove, isVacant, type Spot } from "./spot";

/** Lute converts about this many blocks within a frame or two. */
const BATCH = 20;

/** Fills in the input. What is long, folded away or not loaded is there once the returned promise resolves. */
export function readInput(input: run.Input, spot: Spot, showsStart: boolean): Promise<unknown> {
  const read = async (field: "selection" | "block" | "above", blocks: Block[]): Promise<void> => {
    const filled = blocks.filter((block: Block) => !isEmptyLine(block));
    const quick = filled.length <= BATCH && foldedHeadings(filled).length === 0;
    if (filled.length > 0) input[field] = quick ? toMarkdown(filled) : await inBatches(filled);
  };
  const { selection, block, untyped } = spot;
  if (!isVacant(spot)) {
    markEnds(input, selection?.blocks ?? [block]);
    const reading = read("selection", selection?.content ?? []);
    const same = selection?.content.length === 1 && selection.content[0] === block;
    if (!same) return Promise.all([reading, read("block", [untyped ?? block])]);
    return reading.then(() => Object.assign(input, { block: input.selection }));
  }
  const { blocks, bounded } = blocksAbove(block);
  markEnds(input, blocks);
  return read("above", blocks).then(async () => {
    if (bounded || showsStart) return;
    const unloaded = await sectionBefore(input.docId ?? "", outermost(blocks[0] ?? block));
    input.above = [...unloaded, input.above ?? ""].join("\n\n").trim();
  });
}

/** Lets the engine find the text in its note, and so the heading above it. */
function markEnds(input: run.Input, blocks: Block[]): void {
  const leaves = (block: Block): Block[] => (isContainer(block) ? childrenOf(block).flatMap(leaves) : [block]);
  const ids = blocks.flatMap(leaves).flatMap((leaf: Block) => (isEmptyLine(leaf) ? [] : idOf(leaf)));
  Object.assign(input, { firstId: ids[0], lastId: ids.at(-1) });
}

async function inBatches(blocks: Block[]): Promise<string> {
  const unfolded = inLists(blocks);
  const holder = inert.createElement("div");
  holder.append(...unfolded);
  for (const heading of foldedHeadings(unfolded)) {
    const section = parse(await kernel<string>("block/getHeadingChildrenDOM", { id: idOf(heading) }));
    if (section.length > 0) heading.replaceWith(...section);
  }
  const whole = childrenOf(holder);
  const parts: string[] = [];
  for (let start = 0; start < whole.length; start += BATCH) {
    await pause(0);
    parts.push(toMarkdown(whole.slice(start, start + BATCH)));
  }
  return parts.join("\n\n");
}

function outermost(block: Block): Block {
  const parent = parentOf(block);
  return parent ? outermost(parent) : block;
}

/** The note's blocks between the nearest heading and this one, from the kernel. */
async function sectionBefore(docId: string, block: Block): Promise<string[]> {
  const children = await kernel<ChildBlock[]>("block/getChildBlocks", { id: docId });
  const before = children.slice(
    0,
    Math.max(
      0,
      children.findIndex(({ id }: ChildBlock) => id === idOf(block)),
    ),
  );
  const heading = findLastIndex(before, ({ type }: ChildBlock) => type === "h");
  return before.slice(heading + 1).flatMap(({ markdown }: ChildBlock) => markdown || []);
}
