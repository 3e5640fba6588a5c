// Draws a rewrite's differences as they will look.
import type { note } from "../engine/wire.gen";
import type { Host } from "../host";
import { t } from "../i18n";
import { changes } from "./changes";
import { align, blocksIn, element, marked } from "./drawn-marks";
import { abridged, inItem, unseen } from "./drawn-source";
import { pieces } from "./pieces";

export { setLanguage } from "../i18n";
export { changes };

/** Longer Markdown takes too long to draw and compare in one go. */
const LONG = 16_000;

/** Fills the element. It yields wherever the work may pause. */
export function* drawReview(into: Element, differences: note.Difference[], host: Pick<Host, "draw">): Generator<void> {
  // Neighbouring replacements share one fold, which follows the last of them.
  let fold: Element | undefined;
  const replaces = (...old: Node[]): void => {
    fold ??= element("details", element("summary", t("Replaces", "被替换的原文")));
    fold.className = "copilot-review__replaced";
    fold.append(...old);
    into.append(fold);
  };
  const remark = (...content: (Node | string)[]): void => {
    into.appendChild(element("p", ...content)).className = "copilot-review__unseen";
  };
  const size = (texts: string[]): number => texts.join("").length;

  for (const { before, after, marker } of differences) {
    const [was, now] = size([before, after]) > LONG ? abridged(before, after) : [before, after];
    let shows = true;
    if (size([was, now]) > LONG) {
      for (const piece of pieces(after)) yield into.append(host.draw(piece));
      for (const piece of pieces(before)) yield replaces(host.draw(piece));
    } else {
      const draw = (markdown: string): Element[] => (markdown ? blocksIn(host.draw(inItem(markdown, marker))) : []);
      shows = false;
      for (const step of align(draw(was), draw(now))) {
        const isReplacement = !step.paired && step.old.length > 0 && step.fresh.length > 0;
        const blocks = isReplacement ? step.fresh : marked(step);
        into.append(...blocks);
        if (isReplacement) replaces(...step.old);
        else fold = undefined;
        shows ||= !step.paired || blocks.some((block: Element) => block.querySelector("ins, del, [data-change]"));
      }
    }
    for (const { label, gone, come } of unseen(before, after)) {
      remark(label, ...gone.map((text) => element("del", text)), ...come.map((text) => element("ins", text)));
      shows = true;
    }
    if (!shows) {
      const edits = changes(before, after).filter(({ kind }) => kind !== "same");
      remark(t("Formatting", "格式"), ...edits.map(({ kind, text }) => element(kind, text)));
    }
    yield;
  }
}
