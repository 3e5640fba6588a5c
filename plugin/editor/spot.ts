// Reads what is selected. Everything here points into a copy of the editor, so later typing changes none of it.

import type { IProtyle } from "siyuan";
import {
  all,
  BLOCK,
  type Block,
  childrenOf,
  closest,
  DRAGGED_CELLS,
  findBlock,
  idOf,
  inert,
  is,
  isBlank,
  isEmptyLine,
  isPinned,
  isProse,
  leavesOf,
  ownBlock,
  parentOf,
  plainText,
  selectedBlocks,
  textArea,
  VIEWS,
} from "./blocks";
import { copy, rangeIn } from "./copy";

/** How the user asked for a skill, when it was not by a key or the command panel. */
export interface Gesture {
  /** The blocks whose menu was used. */
  blocks?: HTMLElement[];
  /** The block to go on from, wherever the caret is. */
  at?: HTMLElement;
  /** The paragraph that holds a typed command. */
  command?: HTMLElement;
  /** The slash menu was used; what was typed to open it is still in the note. */
  slash?: boolean;
}

export interface Spot {
  /** The editor's blocks at the start of the run. */
  page: HTMLElement;
  /** The caret's block, or the last that is selected. */
  block: Block;
  /** Each thing that is selected: whole blocks, text, or from one cell to another. */
  selection?: Range[];
  /** The selection is all of the note, loaded or not. */
  whole?: boolean;
  /** Selected text that an embed or a database only shows, and that is so no part of the page. */
  excerpt?: string;
  /** When `block` holds a typed command: that block without it. */
  untyped?: Block;
}

type Selected = Omit<Spot, "page">;

export function liveRange({ wysiwyg, toolbar, title }: IProtyle): Range | undefined {
  if (title?.editElement?.contains(document.activeElement)) return undefined;
  const selection = getSelection();
  // The command panel and the phone's menus take the selection away; the editor keeps the last one.
  const candidates = [selection?.rangeCount ? selection.getRangeAt(0) : undefined, toolbar?.range];
  return candidates.find((range?: Range) => range && wysiwyg?.element.contains(range.commonAncestorContainer));
}

export function readSpot(protyle: IProtyle, editor: HTMLElement, gesture: Gesture): Spot | undefined {
  const page = inert.importNode(editor, true);
  const twin = (block: Block): Block => findBlock(page, idOf(ownBlock(block))) ?? block;
  if (gesture.at) return { page, block: twin(gesture.at) };
  if (gesture.command) {
    const block = twin(gesture.command);
    return { page, block, untyped: without(block, spanning(textArea(block))) };
  }

  const live = gesture.slash ? protyle.toolbar?.range : liveRange(protyle);
  const range = live && editor.contains(live.commonAncestorContainer) ? rangeIn(page, editor, live) : undefined;
  const caret = range && closest(range.startContainer, BLOCK);
  if (range && caret && gesture.slash && ownBlock(caret) === caret) {
    return { page, block: caret, untyped: without(caret, range) };
  }
  const selected = gesture.slash
    ? undefined
    : (wholeBlocks(page, gesture.blocks?.map(twin) ?? selectedBlocks(page)) ??
      draggedCells(editor, twin) ??
      clickedImage(page) ??
      (range && selectedText(page, range)));
  const showsPart = protyle.block.showAll || protyle.options.backlinkData;
  if (selected) return { page, ...selected, whole: selected.whole && !showsPart };
  // With the caret in the title, or nowhere, a run starts at the end of what the editor shows.
  const block = caret ?? childrenOf(page).at(-1);
  return block && { page, block: ownBlock(block) };
}

/** A copy of the block without what is in the range. */
function without(block: Block, range: Range): Block {
  const clone = block.cloneNode(true) as Block;
  rangeIn(clone, block, range).deleteContents();
  for (const span of all(clone, "span[data-type]:not([data-content])"))
    if (!plainText(span) && isBlank(span)) span.remove();
  return copy(clone);
}

function spanning(first: HTMLElement, last: HTMLElement = first): Range {
  const range = inert.createRange();
  range.setStart(first, 0);
  range.setEnd(last, last.childNodes.length);
  return range;
}

function wholeBlocks(page: HTMLElement, blocks: Block[]): Selected | undefined {
  const last = blocks.at(-1);
  if (!last) return undefined;
  if (ownBlock(last) !== last) return { block: ownBlock(last), excerpt: blocks.map(plainText).join("\n\n") };
  const selection: Range[] = [];
  for (const [index, block] of blocks.entries()) {
    const previous = blocks[index - 1];
    // Between the columns of a super block stands a handle.
    const between = block.previousElementSibling;
    const neighbour = between?.matches(BLOCK) ? between : between?.previousElementSibling;
    if (!previous || neighbour !== previous) {
      selection.push(inert.createRange());
      selection.at(-1)?.setStartBefore(block);
    }
    selection.at(-1)?.setEndAfter(block);
  }
  return { block: last, selection, whole: childrenOf(page).every((block: Block, i: number) => block === blocks[i]) };
}

function draggedCells(editor: HTMLElement, twin: (block: Block) => Block): Selected | undefined {
  const boxes = all(editor, DRAGGED_CELLS);
  // The box glides to its size, and until then covers fewer cells than were chosen.
  for (const glide of boxes.flatMap((box: HTMLElement) => box.getAnimations())) glide.finish();
  const box = boxes.find(({ clientWidth }: HTMLElement) => clientWidth > 0);
  const table = box && closest(box, BLOCK);
  if (!box || !table || ownBlock(table) !== table) return undefined;
  const area = box.getBoundingClientRect();
  const twins = all(twin(table), "th, td");
  const covered = all(table, "th, td").flatMap((cell: HTMLElement, index: number) => {
    const { x, y, width, height } = cell.getBoundingClientRect();
    const [across, down] = [x + width / 2, y + height / 2];
    return across > area.left && across < area.right && down > area.top && down < area.bottom
      ? (twins[index] ?? [])
      : [];
  });
  return covered[0] && { block: twin(table), selection: [spanning(covered[0], covered.at(-1))] };
}

/** A click marks a picture, and leaves only a caret beside it. */
function clickedImage(page: HTMLElement): Selected | undefined {
  const image = all(page, ".img--select")[0];
  const block = image && closest(image, BLOCK);
  if (!image || !block || ownBlock(block) !== block) return undefined;
  const range = inert.createRange();
  range.selectNode(image);
  return { block, selection: [range] };
}

function selectedText(page: HTMLElement, range: Range): Selected | undefined {
  if (range.collapsed || isBlank(range.cloneContents())) return undefined;
  const holder = closest(range.commonAncestorContainer, BLOCK) ?? page;
  if (closest(range.commonAncestorContainer, `${VIEWS}, [data-type="NodeAttributeView"]`)) {
    return { block: ownBlock(holder), excerpt: plainText(range.cloneContents()) };
  }
  const leaves = leavesOf(page);
  // A triple click ends at the very start of the next block.
  const reached = leaves.filter(
    (leaf: Block) => range.intersectsNode(leaf) && !isBlank(clamped(range, leaf).cloneContents()),
  );
  const [first, last] = [reached[0], reached.at(-1)];
  if (!first || !last) return holder === page ? undefined : wholeBlocks(page, [holder]);

  const [from, to] = [first, last].map((leaf: Block) => partOf(leaf, range, first === last)) as [Range, Range];
  from.setEnd(to.endContainer, to.endOffset);
  let block = last;
  while (first !== last && parentOf(block)?.contains(first) === false) block = parentOf(block) as Block;
  // A phone's "Select all" is a range over all the text.
  const text = (part: Range): string => plainText(part.cloneContents()).trim();
  const isAll = (leaf: Block): boolean =>
    text(partOf(leaf, range, false)) === text(partOf(leaf, spanning(page), false));
  const filled = leaves.filter((leaf: Block) => !isBlank(leaf));
  const whole = first !== last && reached.length === filled.length && isAll(first) && isAll(last);
  return { block, selection: [from], whole };
}

/** What the range takes of a block. A table counts whole, unless the range holds nothing else. */
function partOf(leaf: Block, range: Range, alone: boolean): Range {
  if (isProse(leaf) || leaf.matches(".code-block")) return clamped(range, textArea(leaf));
  const cells = alone && is(leaf, "NodeTable") ? all(leaf, "th, td").filter((cell) => range.intersectsNode(cell)) : [];
  if (cells[0]) return cells[1] ? spanning(cells[0], cells.at(-1)) : clamped(range, cells[0]);
  const whole = inert.createRange();
  whole.selectNode(leaf);
  return whole;
}

function clamped(range: Range, element: HTMLElement): Range {
  const inside = spanning(element);
  if (element.contains(range.startContainer)) inside.setStart(range.startContainer, range.startOffset);
  if (element.contains(range.endContainer)) inside.setEnd(range.endContainer, range.endOffset);
  return inside;
}

/** True when the caret's line holds nothing, or only the command, so that the answer takes its place. */
export function isVacant({ block, untyped, selection }: Spot): boolean {
  return !selection && isEmptyLine(untyped ?? block);
}

/** The block that new ones go after. They cannot stand between list items or tabs, and should not become new columns. */
export function anchorOf(block: Block): Block {
  const parent = parentOf(block);
  const closed = parent && (is(parent, "NodeList") || parent.dataset.sbLayout === "col" || isPinned(block));
  return closed ? anchorOf(parent) : block;
}
