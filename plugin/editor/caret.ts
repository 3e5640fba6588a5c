// Where the next key lands. Text or blocks that stay selected would be erased by it.
import type { IProtyle } from "siyuan";
import {
  all,
  BLOCK,
  type Block,
  blockIn,
  closest,
  DRAGGED_CELLS,
  deselectBlocks,
  idOf,
  leavesOf,
  ownBlock,
  plainText,
  selectedBlocks,
  ZWSP,
} from "./blocks";
import { liveRange } from "./spot";

const EDITABLE = '[contenteditable="true"]';

/** The caret or selection that a run began with. */
export class Caret {
  private readonly range: Range | undefined;
  /** A range outlives its text by sliding up to a parent. */
  private readonly node: Node | undefined;
  private readonly block: Block | undefined;
  private readonly tail: number;
  private marks: string | undefined;

  constructor(
    private readonly editor: IProtyle,
    afterCommand: boolean,
  ) {
    this.range = liveRange(editor)?.cloneRange();
    if (afterCommand) this.range?.collapse(false);
    this.node = this.range?.startContainer;
    this.block = this.range && closest(this.range.endContainer, BLOCK);
    this.tail = this.block && this.range ? tailOf(this.block, this.range).length : 0;
    this.marks = marksIn(editor);
  }

  /** Puts it back. False when its text was redrawn meanwhile. */
  restore(): boolean {
    const { range, node, editor } = this;
    if (!range || node === editor.wysiwyg?.element || !editor.element.contains(node ?? null)) return false;
    closest(range.startContainer, EDITABLE)?.focus({ preventScroll: true });
    getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
    return true;
  }

  /** Lets go of the run's selection, if the keyboard is still on it. After that, what is selected is the user's own. */
  deselect(): boolean {
    const { editor, range, marks } = this;
    const selection = getSelection();
    if (!editor.wysiwyg?.element.contains(document.activeElement) || !selection?.rangeCount) return false;
    this.followRedraw(selection);
    this.marks = undefined;
    if (marks !== marksIn(editor)) return false;
    if (marks) {
      const last = selectedBlocks(editor.wysiwyg.element).at(-1);
      deselectBlocks(editor.wysiwyg.element);
      if (last) caretAfter(editor, [last]);
      return true;
    }
    if (!range || range.collapsed || !sameRange(range, selection.getRangeAt(0))) return false;
    selection.collapseToEnd();
    editor.toolbar?.element.classList.add("fn__none");
    return true;
  }

  /** When a tool rewrites the caret's block, the caret falls out of it, to before its start. */
  private followRedraw({ anchorNode }: Selection): void {
    const { editor, block, tail } = this;
    const redrawn = block && !block.isConnected && blockIn(editor, idOf(block));
    if (redrawn && anchorNode === redrawn.parentElement) caretAfter(editor, [redrawn], tail);
  }
}

/** Selected blocks and cells, which the browser's selection does not show. */
function marksIn({ wysiwyg }: IProtyle): string {
  const boxes = wysiwyg ? all(wysiwyg.element, DRAGGED_CELLS).map(({ style }: HTMLElement) => style.cssText) : [];
  return [...(wysiwyg ? selectedBlocks(wysiwyg.element).map(idOf) : []), ...boxes].join("");
}

function sameRange(one: Range, other: Range): boolean {
  return [Range.START_TO_START, Range.END_TO_END].every((end: number) => one.compareBoundaryPoints(end, other) === 0);
}

/** True when the keyboard is in one of these blocks. */
export function hasCaret(blocks: Block[]): boolean {
  const node = document.activeElement?.closest(".protyle-wysiwyg") && getSelection()?.anchorNode;
  return blocks.some((block: Block) => node && closest(node, `[data-node-id="${idOf(block)}"]`));
}

/** The block's text after the range. */
function tailOf(block: Block, end: Range): string {
  const following = (text: Text): string =>
    text === end.endContainer ? text.data.slice(end.endOffset) : end.comparePoint(text, 0) > 0 ? text.data : "";
  return textsOf(block).map(following).join("").replaceAll(ZWSP, "");
}

/**
 * Notes the text on either side of the caret. Once a rewrite is drawn, the returned function puts the caret by
 * the side that is still there, or else after what took the place of its block.
 */
export function holdCaret(editor: IProtyle): () => void {
  const range = liveRange(editor);
  const holder = range && closest(range.endContainer, BLOCK);
  const page = editor.wysiwyg?.element;
  if (!range || !holder || !page) return () => {};
  const block = ownBlock(holder);
  const [text, tail] = [wordsOf(block), tailOf(block, range)];
  const head = text.slice(0, text.length - tail.length);
  const before = leavesOf(page);
  const later = new Set(before.slice(before.indexOf(block) + 1).map(idOf));
  return () => {
    const leaves = leavesOf(page);
    const next = leaves.findIndex((leaf: Block) => later.has(idOf(leaf)));
    const ends = leaves.slice(0, next > 0 ? next : undefined).slice(-2);
    const same = blockIn(editor, idOf(block));
    // Code may gain or lose its last line break.
    const [ending, rest] = [ends.map(wordsOf).join(""), tail.trimEnd()];
    const isKept = rest !== "" && ending.trimEnd().endsWith(rest);
    if (same && rest && !head) editor.getInstance?.().focusBlock(same);
    else if (isKept) caretAfter(editor, ends, ending.length - ending.lastIndexOf(rest));
    else if (same && rest && wordsOf(same).startsWith(head))
      caretAfter(editor, [same], wordsOf(same).length - head.length);
    else caretAfter(editor, ends);
  };
}

function wordsOf(block: Block): string {
  return textsOf(block).map(plainText).join("");
}

/** Puts the caret `tail` characters before the end of the blocks. */
export function caretAfter(editor: IProtyle, blocks: Block[], tail = 0): void {
  const shown = (tail > 0 ? blocks : blocks.slice(-1)).flatMap((block: Block) => blockIn(editor, idOf(block)) ?? []);
  const last = shown.at(-1);
  if (!last) return;
  closest(last, EDITABLE)?.focus({ preventScroll: true });
  const point = tail > 0 && pointBefore(shown.flatMap(textsOf), tail);
  if (point) getSelection()?.collapse(...point);
  else editor.getInstance?.().focusBlock(last, false);
  // Code is about to be highlighted, which keeps the caret only where this mark stands.
  const range = liveRange(editor);
  if (range && closest(range.startContainer, '.hljs:not([data-render="true"])')) {
    range.cloneRange().insertNode(document.createElement("wbr"));
  }
}

/** At a border between two texts it is in the earlier, and so in the answer's own cell or item. */
function pointBefore(texts: Text[], tail: number): [Text, number] | undefined {
  let left = tail;
  for (const text of texts.reverse()) {
    let offset = text.length;
    while (left > 0 && offset > 0) if (text.data[--offset] !== ZWSP) left--;
    if (offset > 0) return [text, offset];
  }
  return undefined;
}

/** What can be typed in: not a list's numbers, or a block's badges. */
function textsOf(block: Block): Text[] {
  return all(block, "[spellcheck]").flatMap((area: HTMLElement) => {
    const walker = document.createTreeWalker(area, NodeFilter.SHOW_TEXT);
    const texts: Text[] = [];
    while (walker.nextNode()) texts.push(walker.currentNode as Text);
    return texts;
  });
}
