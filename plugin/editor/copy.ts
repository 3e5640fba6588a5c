// The editor adds to a block as it draws it, and leaves out what is off screen. A copy is the block as it is saved.
import { all, BLOCK, type Block, deselectBlocks, inert, VIEWS, within, ZWSP } from "./blocks";

const PASSING_ATTRIBUTES = ["data-editing", "data-render", "parent-heading"];

export function copy(block: Block): Block {
  const clone = inert.importNode(block, true);
  restoreRows(clone);
  removeLineBreaking(clone);
  deselectBlocks(clone);
  for (const passing of all(clone, `wbr, ${VIEWS}`)) passing.remove();
  for (const element of within([clone], `${BLOCK}, [data-render]`)) {
    element.classList.remove("protyle-wysiwyg--hl");
    for (const name of PASSING_ATTRIBUTES) element.removeAttribute(name);
  }
  // Lute takes the text of a locked note for raw HTML.
  for (const area of all(clone, '[spellcheck][contenteditable="false"]')) area.contentEditable = "true";
  for (const handle of all(clone, '.protyle-action[draggable="false"]')) handle.draggable = true;
  return clone;
}

/** The same range in a copy of the element that holds it. */
export function rangeIn(clone: Node, original: Node, range: AbstractRange): Range {
  const twin = (node: Node): Node => {
    const parent = node.parentNode as ParentNode;
    return node === original
      ? clone
      : (twin(parent).childNodes[[...parent.childNodes].indexOf(node as ChildNode)] as Node);
  };
  const mapped = inert.createRange();
  mapped.setStart(twin(range.startContainer), range.startOffset);
  mapped.setEnd(twin(range.endContainer), range.endOffset);
  return mapped;
}

/** SiYuan 3.8 keeps the rows of a long table that are off screen, and its columns, in attributes of stand-ins. */
function restoreRows(block: Block): void {
  for (const name of ["data-sy-table-virtual-rows", "data-sy-table-virtual-columns"]) {
    for (const standIn of all(block, `[${name}]`)) standIn.outerHTML = standIn.getAttribute(name) ?? "";
  }
  for (const table of within([block], "[data-sy-table-virtual-id]")) delete table.dataset.syTableVirtualId;
}

/** SiYuan 3.8 steers where lines break with a word joiner before inline code, and a span around a long word. */
function removeLineBreaking(block: Block): void {
  for (const span of all(block, "[data-inline-boundary], [data-inline-wrap]")) {
    const before = span.previousSibling;
    if (before instanceof Text && "inlineBoundary" in span.dataset) before.data = before.data.replace(/\u2060$/, ZWSP);
    delete span.dataset.inlineBoundary;
    delete span.dataset.inlineWrap;
    if (!span.hasAttributes()) span.replaceWith(...span.childNodes);
  }
}
