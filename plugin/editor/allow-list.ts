// Lute writes attribute lists, link titles and fence languages into its HTML unescaped, and SiYuan's kernel does so
// again whenever the note is opened. So every element, attribute and value that may enter a note is listed here.
import type { markdown } from "../../web/engine/wire.gen";
import { all, BLOCK, type Block, inlineMark, plainText, renewIds, within, ZWSP } from "./blocks";
import { copy } from "./copy";
import { codeBlock, sourceOf, toBlocks, toMarkdown } from "./lute";

const TAGS = /^(div|span|br|img|svg|use|table|colgroup|col|thead|tbody|tr|th|td)$/;
const PLAIN_BLOCKS =
  /^Node(Paragraph|Heading|List|ListItem|Blockquote|Callout|SuperBlock|Table|ThematicBreak|CodeBlock)$/;
const MARKS =
  /^((strong|em|u|s|mark|sup|sub|kbd|code|tag|text|a|img|backslash|block-ref|file-annotation-ref|inline-math|inline-memo)( |$))+$/;
const CLASSES =
  /^(p|h[1-6]|list|li|bq|sb|hr|img|svg|hljs|code-block|render-node|ariaLabel|fn__flex-1|(table|callout|protyle-(action|attr|icons?|task))([_-][\w-]+)?)$/;
const STYLE =
  /^(color|background(-color)?|font-\w+|text-\w+|-webkit-(text|background)-[\w-]+|width|flex)\s*:[\p{L}\d\s#%.,'()-]*$/u;
const DRAWN_LANGUAGES = /^(abc|echarts|flowchart|graphviz|infographic|mermaid|mindmap|plantuml|math)$/i;
/** The kinds that an answer may have drawn. The engine judges their sources. */
const DRAWABLE = /^(math|mermaid|echarts)$/;
/** The kernel reads the text of these as Markdown once more. */
const READ_AGAIN = ".protyle-action__language, .callout-title, .callout-icon, .protyle-action__title";
const MARKUP = /["<>]|&(?=#?\w+;)/g;

const ATTRIBUTES: Record<string, RegExp> = {
  "data-node-id": /^/,
  updated: /^\d{14}$/,
  contenteditable: /^(true|false)$/,
  spellcheck: /^(true|false)$/,
  draggable: /^true$/,
  loading: /^lazy$/,
  spin: /^1$/,
  colspan: /^\d+$/,
  rowspan: /^\d+$/,
  align: /^(left|center|right)$/,
  "xlink:href": /^#icon\w+$/,
  "data-position": /^\w+$/,
  // Heading levels, kinds of list and reference, callouts. The lower-case names of renderers are not among them.
  "data-subtype": /^(h[1-6]|[uotsd]|[A-Z][\w-]*)$/,
  "data-marker": /^([*+-]|\d+[.)])$/,
  "data-task": /^[^"<>&]$/,
  "data-sb-layout": /^(row|col)$/,
  "data-id": /^(assets\/[^"<>&]+\/)?\d{14}-\w{7}$/,
};
const TEXT_ATTRIBUTES = ["alt", "title", "data-title", "data-inline-memo-content"];

/** Turns an answer into blocks in which nothing runs or loads, other than what `note` holds already. */
export function safeBlocks(markdown: string, note: HTMLElement): Block[] {
  return renewIds(
    toBlocks(markdown)
      .map((block: Block) => filter(block, note))
      .filter(isBlock),
  );
}

/**
 * The fence for blocks that the engine has rewritten: what `old` did not have already must be on the list.
 * Taking anything out would change what the review showed, so the answer is only yes or no.
 */
export function isSafeRewrite(old: Block[], rewritten: Block[], note: HTMLElement): boolean {
  const traits = (element: HTMLElement): string[] =>
    [...element.attributes].map(({ name, value }: Attr) => `${name}=${value}`);
  const own = new Set(within(old, "*").flatMap((element: HTMLElement) => [element.localName, ...traits(element)]));
  for (const element of within(old, READ_AGAIN)) own.add(element.outerHTML);
  for (const element of within(rewritten, READ_AGAIN)) if (!own.has(element.outerHTML)) filterContent(element, note);
  return within(rewritten, "*").every((element: HTMLElement) => {
    const isDrawn = DRAWABLE.test(element.dataset.subtype ?? "");
    const allows = ({ name, value }: Attr): boolean => {
      if (own.has(`${name}=${value}`) || (isDrawn && /^data-(subtype|content)$/.test(name))) return true;
      if (name === "data-type") return value === "NodeMathBlock" || PLAIN_BLOCKS.test(value) || MARKS.test(value);
      return allowedValue(name, value, note) === value;
    };
    return (TAGS.test(element.localName) || own.has(element.localName)) && [...element.attributes].every(allows);
  });
}

/**
 * The formulas and diagrams in the blocks that `known` does not hold. The engine has filtered an answer's already, but by
 * another Markdown parser than Lute, and the two may disagree on where a fence begins.
 */
export function newDrawings(blocks: Block[], known: Block[]): markdown.Drawing[] {
  const drawings = (roots: Block[]): markdown.Drawing[] =>
    within(roots, "[data-subtype][data-content]").map((element: HTMLElement) => ({
      kind: element.dataset.subtype ?? "",
      source: sourceOf(element),
    }));
  const own = new Set(drawings(known).map(({ kind, source }) => `${kind} ${source}`));
  return drawings(blocks).filter(({ kind, source }) => !own.has(`${kind} ${source}`));
}

function isBlock(node: Node | string): node is Block {
  return node instanceof HTMLElement && node.matches(BLOCK);
}

/** Returns the element, cleaned, or what takes its place. */
function filter(element: HTMLElement, note: HTMLElement): Node | string {
  const { type = "", subtype = "", content } = element.dataset;
  if (!TAGS.test(element.localName)) return plainText(element);
  if (element.matches(`div${BLOCK}`)) {
    if (content !== undefined && /^Node(Math|Code)Block$/.test(type)) return drawnBlock(element, subtype, note);
    if (!PLAIN_BLOCKS.test(type)) return held(element, note) ?? codeBlock(toMarkdown(element));
  } else {
    element.removeAttribute("data-node-id");
    if (type.includes("inline-math")) return inlineFormula(sourceOf(element));
    if (type === "img" || element.localName === "img") {
      const replacement = otherImage(element, note);
      if (replacement) return replacement;
    }
    if (!MARKS.test(type)) element.removeAttribute("data-type");
  }
  for (const { name, value } of [...element.attributes]) {
    const allowed = allowedValue(name, value, note);
    if (allowed === undefined) element.removeAttribute(name);
    else if (allowed !== value) element.setAttribute(name, allowed);
  }
  if (/\ba\b/.test(type) && element.dataset.href === undefined) return plainText(element);
  filterContent(element, note);
  return element;
}

function filterContent(element: HTMLElement, note: HTMLElement): void {
  const has = (name: string): boolean => element.classList.contains(name);
  if (has("protyle-attr")) element.textContent = ZWSP;
  else if (has("protyle-action__language")) {
    const language = plainText(element);
    element.textContent = /^[\w+#.-]*$/.test(language) && !DRAWN_LANGUAGES.test(language) ? language : "";
  } else if (has("callout-title")) {
    element.replaceChildren(...calloutTitle(element, note));
    return;
  } else if (has("callout-icon") || has("protyle-action__title")) {
    // The kernel reads these as Markdown once more.
    const text = plainText(element)
      .replace(MARKUP, "")
      .replace(/!(?=\[)|\$|\{(?=:)/g, "");
    (has("protyle-action__title") ? (element.firstElementChild ?? element) : element).textContent = text;
  }
  for (const child of [...element.children] as HTMLElement[]) {
    const filtered = filter(child, note);
    if (filtered !== child) child.replaceWith(filtered);
  }
}

/** The kernel keeps a callout's title as Markdown: it reads it once more, and exports it as HTML unescaped. */
function calloutTitle(title: HTMLElement, note: HTMLElement): (Node | string)[] {
  const whole = plainText(title) + (title.querySelector("[data-content]") ? "$" : "");
  const mayBeMark = (sign: string): boolean => "\\[{&(".includes(sign) || whole.indexOf(sign) < whole.lastIndexOf(sign);
  const asText = (text: string): (Node | string)[] =>
    text
      .replace(/<(?![ =\d])/g, "＜")
      .split(/([\\`*_~^=#$[{]|&(?=#?\w+;)|\((?=\())/)
      .map((piece: string, i: number) => (i % 2 && mayBeMark(piece) ? inlineMark("backslash", piece, {}) : piece));
  return [...title.childNodes].flatMap((child: Node) => {
    if (!(child instanceof HTMLElement)) return asText(plainText(child));
    const isFormula = child.matches('[data-type~="inline-math"]');
    const text = isFormula ? sourceOf(child) : plainText(child);
    const isInert = isFormula ? !/["<>&$`]|\{:/.test(text) : !/["<>&$`\\[{(]/.test(text);
    const isMark = child.matches("span:not([data-type=backslash])") && child.childElementCount === 0;
    return isInert && isMark ? filter(child, note) : asText(text);
  });
}

function allowedValue(name: string, value: string, note: HTMLElement): string | undefined {
  if (TEXT_ATTRIBUTES.includes(name)) return value.replace(MARKUP, "");
  switch (name) {
    case "data-type":
      return value;
    case "class":
      return value
        .split(" ")
        .filter((token: string) => CLASSES.test(token))
        .join(" ");
    case "style":
      return value.split(";").every(isPlainStyle) ? value : undefined;
    case "src":
    case "data-src":
      return isAsset(value) ? value : undefined;
    case "data-href":
      return holding(note, "data-href", value) ? value : linkAddress(value);
    default:
      return Object.hasOwn(ATTRIBUTES, name) && ATTRIBUTES[name]?.test(value) ? value : undefined;
  }
}

function isPlainStyle(declaration: string): boolean {
  return declaration.trim() === "" || (STYLE.test(declaration.trim()) && !/url|image|src/i.test(declaration));
}

function isAsset(address: string): boolean {
  return /^assets\/[^"<>&?\\]+$/.test(address) && new URL(address, location.origin).pathname.startsWith("/assets/");
}

function linkAddress(address: string): string | undefined {
  const known = /^(https?:\/\/|mailto:|tel:|siyuan:\/\/blocks\/)/i.test(address);
  const relative = /^[^\s/\\:][^:]*$/.test(address) && !/&#?\w+;/.test(address);
  return known || relative ? address.replace(MARKUP, encodeURIComponent) : undefined;
}

function holding(note: HTMLElement, attribute: string, value: string): HTMLElement | undefined {
  return all(note, `[${attribute}]`).find((element: HTMLElement) => element.getAttribute(attribute) === value);
}

/** The note's own copy of an embed, frame, HTML block, database or diagram that the answer repeats. */
function held(block: Block, note: HTMLElement): Block | undefined {
  const identity = (element: HTMLElement): string | undefined => {
    const carrier = [element, ...all(element, "protyle-html, iframe, video, audio")].find((part: HTMLElement) =>
      part.matches("[data-av-id], [data-content], [src]"),
    );
    const source = carrier && (carrier.dataset.avId ?? carrier.getAttribute("src")?.split("?")[0] ?? sourceOf(carrier));
    return source && `${element.dataset.subtype} ${source.trim()}`;
  };
  const wanted = identity(block);
  const twins = all(note, `[data-type="${CSS.escape(block.dataset.type ?? "")}"]`).filter(
    (other: Block) => identity(other) === wanted,
  );
  const twin = twins.length > 1 ? twins.find((other: Block) => toMarkdown(other) === toMarkdown(block)) : twins[0];
  return wanted && twin ? copy(twin) : undefined;
}

function drawnBlock(block: Block, kind: string, note: HTMLElement): Block {
  const source = sourceOf(block);
  if (!DRAWABLE.test(kind)) return held(block, note) ?? codeBlock(source);
  const clean = toBlocks(kind === "math" ? "$$\nx\n$$" : `\`\`\`${kind}\nx\n\`\`\``)[0] as Block;
  clean.dataset.content = window.Lute.EscapeHTMLStr(source);
  return clean;
}

function inlineFormula(source: string): HTMLElement {
  const formula = inlineMark("inline-math", "", { subtype: "math", content: window.Lute.EscapeHTMLStr(source) });
  formula.className = "render-node";
  formula.contentEditable = "false";
  return formula;
}

/** What stands for an image: the note's own, with its size; a link; or undefined for one of the workspace's assets. */
function otherImage(element: HTMLElement, note: HTMLElement): Node | string | undefined {
  const image = element.querySelector("img") ?? element;
  const address = image.dataset.src ?? image.getAttribute("src") ?? "";
  const own = holding(note, "data-src", address)?.closest<HTMLElement>('[data-type="img"]');
  if (own && element !== image) return copy(own);
  if (isAsset(address)) return undefined;
  const text = image.getAttribute("alt") || address;
  const href = linkAddress(address);
  return href ? inlineMark("a", text, { href }) : text;
}
