import { all, type Block, childrenOf, plainText, textArea } from "./blocks";
import { sourceOf, toBlocks, toMarkdown } from "./lute";
import { opening } from "./preview-link";

const MARK_TAGS = ["strong", "em", "u", "s", "mark", "sup", "sub", "kbd", "code"];
const LINK_MARKS = ["a", "block-ref", "file-annotation-ref", "tag"];

/** Draws any Markdown as new elements that take only text from it: no address, style or handler is carried over. */
export function drawMarkdown(markdown: string): Node {
  const fragment = document.createDocumentFragment();
  fragment.append(...toBlocks(markdown).map(drawBlock));
  return fragment;
}

function element(tag: string, content: (Node | string)[] = []): HTMLElement {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

function drawBlock(block: Block): HTMLElement {
  const children = (): HTMLElement[] => childrenOf(block).map(drawBlock);
  switch (block.dataset.type) {
    case "NodeParagraph":
      return element("p", drawInline(textArea(block)));
    case "NodeHeading":
      return element(/^h[1-6]$/.exec(block.dataset.subtype ?? "")?.[0] ?? "p", drawInline(textArea(block)));
    case "NodeList":
      return element(block.dataset.subtype === "o" ? "ol" : "ul", children());
    case "NodeListItem":
      return drawItem(block, children());
    case "NodeBlockquote":
      return element("blockquote", children());
    case "NodeCallout":
      return element("blockquote", [element("strong", [plainText(block.firstElementChild ?? block)]), ...children()]);
    case "NodeSuperBlock":
      return element("div", children());
    case "NodeThematicBreak":
      return element("hr");
    case "NodeTable":
      return element("table", all(block, "tr").map(drawRow));
    case "NodeCodeBlock":
    case "NodeMathBlock":
      return drawCode(sourceOf(block) || plainText(textArea(block)));
    default:
      return drawCode(toMarkdown(block));
  }
}

function drawItem({ dataset: { marker = "", task } }: Block, content: HTMLElement[]): HTMLElement {
  const item = element("li", content);
  if (task !== undefined) item.style.listStyleType = task === " " ? '"☐ "' : '"☑ "';
  else if (/^\d/.test(marker)) item.setAttribute("value", `${Number.parseInt(marker, 10)}`);
  return item;
}

function drawRow(row: HTMLElement): HTMLElement {
  return element(
    "tr",
    all(row, "th, td").map((cell: HTMLElement) => element(cell.localName, drawInline(cell))),
  );
}

function drawCode(code: string): HTMLElement {
  const pre = element("pre", [element("code", [code.trimEnd()])]);
  pre.style.whiteSpace = "pre-wrap";
  return pre;
}

function drawInline(parent: HTMLElement): (Node | string)[] {
  return [...parent.childNodes].flatMap((node: Node): (Node | string)[] => {
    if (node instanceof HTMLElement) return [drawMark(node)];
    return plainText(node)
      .split(/(\n)/)
      .map((part: string) => (part === "\n" ? element("br") : part));
  });
}

function drawMark(span: HTMLElement): HTMLElement {
  if (span.localName === "br") return element("br");
  const marks = span.dataset.type?.split(" ") ?? [];
  if (marks.includes("inline-math")) return element("code", [sourceOf(span)]);
  const image = span.querySelector("img");
  if (image) return element("a", [`🖼 ${image.alt || image.dataset.src}`]);
  const tags = marks.flatMap((mark: string) =>
    LINK_MARKS.includes(mark) ? "a" : MARK_TAGS.includes(mark) ? mark : [],
  );
  const id = marks.includes("block-ref") ? span.dataset.id : undefined;
  const wrap = (inner: HTMLElement, tag: string): HTMLElement =>
    opening(element(tag, [inner]), tag === "a" ? id : undefined);
  return tags.reduce(wrap, element("span", drawInline(span)));
}
