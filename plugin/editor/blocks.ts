// The shape of SiYuan's block DOM. All that is made here belongs to an inert document, where nothing runs or loads.

import type { IProtyle } from "siyuan";

export type Block = HTMLElement;

export const BLOCK = "[data-node-id]";
export const ZWSP = "\u200b";
const SELECTED = "protyle-wysiwyg--select";
/** From SiYuan 3.8, the block that Esc chose. Marked blocks take its place. */
const CHOSEN = "protyle-wysiwyg--select-mode";
export const FOLDED_HEADING = '[data-type="NodeHeading"][fold="1"]';
/** Dragging over cells selects no text; it only lays this box over them. */
export const DRAGGED_CELLS = ".table__select[style]";
/** These show blocks that live elsewhere: the results of an embed, and the drawing of a mind map. */
export const VIEWS = ".protyle-wysiwyg__embed, .mindmap-view, .list-mindmap";
const CONTAINERS = ["NodeList", "NodeListItem", "NodeBlockquote", "NodeCallout", "NodeSuperBlock"];
const LEAVES =
  /^Node(Paragraph|Heading|Table|ThematicBreak|(Code|Math|HTML)Block|BlockQueryEmbed|AttributeView|IFrame|Widget|Video|Audio)$/;

export const inert = document.createElement("template").content.ownerDocument;

export function parse(html: string): Block[] {
  const holder = inert.createElement("div");
  holder.innerHTML = html;
  return [...holder.children].filter((child: Element): child is Block => child.matches(BLOCK));
}

export function htmlOf(blocks: Block[]): string {
  return blocks.map((block: Block) => block.outerHTML).join("");
}

export function all(root: ParentNode, selector: string): HTMLElement[] {
  return [...root.querySelectorAll<HTMLElement>(selector)];
}

/** Like `all`, but the roots themselves count. */
export function within(roots: Block[], selector: string): HTMLElement[] {
  return roots.flatMap((root: Block) => [...(root.matches(selector) ? [root] : []), ...all(root, selector)]);
}

export function closest(node: Node, selector: string): HTMLElement | undefined {
  return (node instanceof Element ? node : node.parentElement)?.closest<HTMLElement>(selector) ?? undefined;
}

export function idOf(block: Block): string {
  return block.dataset.nodeId ?? "";
}

export function is(block: Block | undefined, ...types: string[]): boolean {
  return types.includes(block?.dataset.type ?? "");
}

/** Of a kind that a later SiYuan added, such as tabs. */
function isUnknown(block: HTMLElement): boolean {
  return block.matches(BLOCK) && !is(block, ...CONTAINERS) && !LEAVES.test(block.dataset.type ?? "");
}

/** True for a part of an unknown container, such as a tab or its title, beside which no other block may stand. */
export function isPinned(block: Block): boolean {
  const parent = parentOf(block);
  return parent !== undefined && isUnknown(parent) && !block.matches(".tab-item-content > *");
}

export function isProse(block: Block | undefined): boolean {
  return is(block, "NodeParagraph", "NodeHeading");
}

/** A rule, formula, diagram, database or the like. */
export function isTextless(block: Block | undefined): boolean {
  return block?.matches(".hr, .render-node, .av") ?? false;
}

export function parentOf(block: Block): Block | undefined {
  return block.parentElement?.closest<Block>(BLOCK) ?? undefined;
}

/** The blocks directly in a container or an editor. */
export function childrenOf(container: HTMLElement): Block[] {
  if (!isUnknown(container)) return all(container, `:scope > ${BLOCK}, :scope > .callout-content > ${BLOCK}`);
  return all(container, BLOCK).filter((block: Block) => parentOf(block) === container && ownBlock(block) === block);
}

/** The blocks that hold no others, in order. */
export function leavesOf(container: HTMLElement): Block[] {
  return childrenOf(container).flatMap((block: Block) => {
    const inner = leavesOf(block);
    return inner.length > 0 ? inner : block;
  });
}

/** What a view shows, or an editor within a cell holds, is no block of this note: the block around it stands in. */
export function ownBlock(block: Block): Block {
  const holder = block.parentElement?.closest(`${VIEWS}, [data-type="NodeTable"], [data-type="NodeAttributeView"]`);
  const owner = holder && closest(holder, BLOCK);
  return owner ? ownBlock(owner) : block;
}

export function findBlock(editor: HTMLElement, id: string): Block | undefined {
  return all(editor, `[data-node-id="${id}"]`).find((block: Block) => ownBlock(block) === block);
}

export function blockIn({ wysiwyg }: IProtyle, id: string): Block | undefined {
  return wysiwyg && findBlock(wysiwyg.element, id);
}

export function selectedBlocks(editor: HTMLElement): Block[] {
  const marked = all(editor, `.${SELECTED}`).filter((block: Block) => !block.parentElement?.closest(`.${SELECTED}`));
  return marked.length > 0 ? marked : all(editor, `.${CHOSEN}`);
}

export function deselectBlocks(root: HTMLElement): void {
  for (const block of within([root], `.${SELECTED}, .${CHOSEN}, [select-start], [select-end]`)) {
    block.classList.remove(SELECTED, CHOSEN);
    for (const name of ["select-start", "select-end"]) block.removeAttribute(name);
  }
  for (const box of all(root, DRAGGED_CELLS)) box.removeAttribute("style");
}

/** The element that holds the text of a paragraph, heading or code block. */
export function textArea(block: Block): HTMLElement {
  return (
    block.querySelector<HTMLElement>(".hljs > [contenteditable], :scope > :is([spellcheck], .callout-title)") ?? block
  );
}

export function plainText(node: Node): string {
  return (node.textContent ?? "").replaceAll(ZWSP, "");
}

export function isBlank(node: ParentNode & Node): boolean {
  return plainText(node).trim() === "" && !node.querySelector("img, [data-content]");
}

export function isEmptyLine(block: Block): boolean {
  return is(block, "NodeParagraph") && isBlank(textArea(block));
}

export function newId(): string {
  const now = new Date();
  const local = new Date(+now - now.getTimezoneOffset() * 60_000).toISOString();
  const random = Array.from({ length: 7 }, () => Math.floor(Math.random() * 36).toString(36));
  return `${local.replace(/\D/g, "").slice(0, 14)}-${random.join("")}`;
}

export function renewIds(blocks: Block[]): Block[] {
  for (const block of within(blocks, BLOCK)) block.dataset.nodeId = newId();
  return blocks;
}

function create(attributes: string, inner: string): Block {
  const badges = `<div class="protyle-attr" contenteditable="false">${ZWSP}</div>`;
  return parse(`<div data-node-id="${newId()}" ${attributes}>${inner}${badges}</div>`)[0] as Block;
}

export function paragraph(...content: (Node | string)[]): Block {
  const block = create('data-type="NodeParagraph" class="p"', '<div contenteditable="true" spellcheck="false"></div>');
  textArea(block).append(...content);
  return block;
}

export function superBlock(children: Block[]): Block {
  const block = create('data-type="NodeSuperBlock" class="sb" data-sb-layout="row"', "");
  block.prepend(...children);
  return block;
}

/** Shows a database that the engine creates, whose one view has its id. */
export function databaseBlock(id: string, blockId: string): Block {
  const block = create(
    'data-type="NodeAttributeView" class="av" data-av-type="table"',
    '<div spellcheck="false"></div>',
  );
  Object.assign(block.dataset, { nodeId: blockId, avId: id });
  block.setAttribute("custom-sy-av-view", id);
  return block;
}

export function inlineMark(type: string, text: string, data: Record<string, string>): HTMLElement {
  const span = inert.createElement("span");
  Object.assign(span.dataset, { type, ...data });
  span.textContent = text;
  return span;
}
