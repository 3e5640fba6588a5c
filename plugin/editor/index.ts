// All contact with SiYuan's editor goes through this folder.
import { getActiveEditor, type IProtyle } from "siyuan";
import type { Engine } from "../../web/engine/client";
import type { Origin } from "../../web/host";
import { BLOCK, closest, is, ownBlock } from "./blocks";
import { toMarkdown } from "./lute";
import { EditorOrigin } from "./origin";
import { type Gesture, liveRange, readSpot } from "./spot";

export { preloadRun } from "./origin";
export { drawMarkdown } from "./preview";
export { followRows } from "./rows";
export { followTags } from "./tags";

/** The editor that the user is in, or was in last. */
export function activeProtyle(): IProtyle | undefined {
  const protyle = getActiveEditor(false)?.protyle;
  return protyle?.wysiwyg?.element.querySelector(BLOCK) ? protyle : undefined;
}

/** A click on a database's cell opens its editor. Left open, that would keep the keyboard, and later write its old text back. */
export function closeCellEditor(): void {
  document.querySelector(".av__panel")?.remove();
  const mask = document.querySelector<HTMLElement>(".av__mask");
  mask?.querySelector<HTMLElement>(".b3-text-field")?.blur();
  mask?.click();
}

/** Undefined while the editor shows no block. */
export function captureOrigin(engine: Engine, protyle: IProtyle, gesture: Gesture = {}): Origin | undefined {
  const spot = protyle.wysiwyg && readSpot(protyle, protyle.wysiwyg.element, gesture);
  return spot && new EditorOrigin(engine, protyle, spot);
}

export { toMarkdown as commandText };

/** The caret's paragraph as it was typed: the editor has already turned `**` and the like into formatting. */
export function commandLine(protyle: IProtyle): { text: string; block: HTMLElement } | undefined {
  const range = liveRange(protyle);
  const block = range && closest(range.startContainer, BLOCK);
  if (!block || !is(block, "NodeParagraph") || ownBlock(block) !== block) return undefined;
  return { text: toMarkdown(block), block };
}
