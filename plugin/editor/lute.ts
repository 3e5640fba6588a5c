import type { Lute } from "siyuan";
import { type Block, parse, textArea, ZWSP } from "./blocks";
import { copy } from "./copy";

const ON = `ProtyleWYSIWYG Spin Sanitize KramdownIAL TextMark HTMLTag2TextMark BlockRef FileAnnotationRef SuperBlock Callout
  Tag Mark InlineMath InlineMathAllowDigitAfterOpenMarker InlineAsterisk InlineUnderscore GFMStrikethrough ImgPathAllowSpace
  ParagraphBeginningSpace DataTask ArbitraryTaskListItemMarker ExportNormalizeTaskListMarker EnsureListItemParagraph`;
// The first four would turn plain prose, such as "3~5 or 6~8" and "10:100:3", into something else.
const OFF = "Sub Sup GFMStrikethrough1 Emoji HeadingID YamlFrontMatter ToC IndentCodeBlock Setext Footnotes LinkRef";

let instance: Lute | undefined;

/** Our own Lute: the editor's follows the user's typing preferences, which may switch off `**bold**`. */
function lute(): Lute {
  if (instance) return instance;
  instance = window.Lute.New();
  const setters = instance as unknown as Record<string, (value: boolean | string) => void>;
  for (const option of ON.split(/\s+/)) setters[`Set${option}`]?.(true);
  for (const option of OFF.split(" ")) setters[`Set${option}`]?.(false);
  setters.SetUnorderedListMarker?.("-");
  return instance;
}

/** Unfiltered. */
export function toBlocks(markdown: string): Block[] {
  return parse(lute().Md2BlockDOM(markdown));
}

export function toMarkdown(block: Block): string {
  return lute().BlockDOM2StdMd(copy(block).outerHTML).replaceAll(ZWSP, "").trim();
}

/** The editor's DOM and the kernel's differ even where the note does not. */
export function sameContent(one: Block | undefined, other: Block): boolean {
  return one !== undefined && (one.outerHTML === other.outerHTML || toMarkdown(one) === toMarkdown(other));
}

export function codeBlock(code: string): Block {
  const block = toBlocks("```\n```")[0] as Block;
  textArea(block).textContent = `${code}\n`;
  return block;
}

/** The source of a formula, diagram or embed, as SiYuan's renderers read it. */
export function sourceOf(element: HTMLElement): string {
  return window.Lute.UnEscapeHTMLStr(element.dataset.content ?? "");
}
