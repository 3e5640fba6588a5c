// The shape of SiYuan's block DOM. All that is made here belongs to an inert document, where nothing runs or loads.

export type Block = HTMLElement;

export const BLOCK = "[data-node-id]";
export const ZWSP = "\u200b";
const SELECTED = "protyle-wysiwyg--select";
const EMBEDDED = ".protyle-wysiwyg__embed";
const CONTAINERS = ["NodeList", "NodeListItem", "NodeBlockquote", "NodeCallout", "NodeSuperBlock"];

export const inert = document.createElement("template").content.ownerDocument;

export function parse(html: string): Block[] {
  const holder = inert.createElement("div");
  holder.innerHTML = html;
  return [...holder.children].filter((child: Element): child is Block => child.matches(BLOCK));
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

export function isContainer(block: Block): boolean {
  return is(block, ...CONTAINERS);
}

export function isProse(block: Block | undefined): boolean {
  return is(block, "NodeParagraph", "NodeHeading");
}

export function parentOf(block: Block): Block | undefined {
  return block.parentElement?.closest<Block>(BLOCK) ?? undefined;
}

/** The blocks directly in a container or an editor. */
export function childrenOf(container: HTMLElement): Block[] {
  return all(container, `:scope > ${BLOCK}, :scope > .callout-content > ${BLOCK}`);
}

export function siblingsOf(block: Block): Block[] {
  return block.parentElement ? childrenOf(block.parentElement) : [block];
}

/** An embed shows blocks that live elsewhere, so it stands in for them. */
export function ownBlock(block: Block): Block {
  const embed = block.parentElement?.closest<Block>('[data-type="NodeBlockQueryEmbed"]');
  return embed ? ownBlock(embed) : block;
}

export function findBlock(editor: HTMLElement, id: string): Block | undefined {
  return all(editor, `[data-node-id="${id}"]`).find((block: Block) => ownBlock(block) === block);
}

export function selectedBlocks(editor: HTMLElement): Block[] {
  return all(editor, `.${SELECTED}`).filter((block: Block) => !block.parentElement?.closest(`.${SELECTED}`));
}

/** The element that holds the text of a paragraph, heading or code block. */
export function textArea(block: Block): HTMLElement {
  return block.querySelector<HTMLElement>(".hljs > [contenteditable], :scope > [spellcheck]") ?? block;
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

export function foldedHeadings(blocks: Block[]): Block[] {
  return within(blocks, '[data-type="NodeHeading"][fold="1"]');
}

/** A copy without what the editor has added for the moment: selection marks, embedded results, flags, the lock. */
export function copy(block: Block): Block {
  const clone = inert.importNode(block, true);
  for (const passing of all(clone, `wbr, ${EMBEDDED}`)) passing.remove();
  for (const element of within([clone], `${BLOCK}, [data-render]`)) {
    element.classList.remove(SELECTED, "protyle-wysiwyg--hl");
    for (const name of ["select-start", "select-end", "data-editing", "data-render", "parent-heading"]) {
      element.removeAttribute(name);
    }
  }
  // Lute takes the text of a locked note for raw HTML.
  for (const area of all(clone, '[spellcheck][contenteditable="false"]')) area.contentEditable = "true";
  for (const handle of all(clone, '.protyle-action[draggable="false"]')) handle.draggable = true;
  return clone;
}

/** What a user has attached to a block: name, alias, memo, bookmark, style and custom attributes. */
export function userAttributes(block: Block): Attr[] {
  return [...block.attributes].filter(({ name }: Attr) =>
    /^(custom-|(name|alias|memo|bookmark|style|fold)$)/.test(name),
  );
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
  return refill(create('data-type="NodeSuperBlock" class="sb" data-sb-layout="row"', ""), children);
}

/** A container like this one, around other blocks. */
export function refill(container: Block, children: Block[]): Block {
  const shell = inert.importNode(container, false);
  for (const part of container.children)
    if (part.matches(".protyle-action, .protyle-attr")) shell.append(part.cloneNode(true));
  shell.lastElementChild?.before(...children);
  return shell;
}

export function inlineMark(type: string, text: string, data: Record<string, string>): HTMLElement {
  const span = inert.createElement("span");
  Object.assign(span.dataset, { type, ...data });
  span.textContent = text;
  return span;
}
