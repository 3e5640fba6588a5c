// What a review needs of the Markdown itself.
import { diffArrays } from "diff";
import { t } from "../i18n";
import { MAX_EDITS } from "./changes";

/** A change that the drawn text does not show. */
export interface Unseen {
  label: string;
  gone: string[];
  come: string[];
}

export function unseen(before: string, after: string): Unseen[] {
  // Where the last is true, the drawing shows one that comes or goes, but not one that changes.
  const kinds: [string, RegExp, boolean?][] = [
    [t("Address", "链接地址"), /\]\(((?:<[^>\n]*>|[^()\n]|\([^()\n]*\)){1,2000})\)/g],
    [t("Reference", "引用的块"), /\(\((\d{14}-\w{7})/g],
    [t("Code language", "代码语言"), /^[ >]*(?:[-*] |\d+\. )?(?:`{3,}|~{3,})([^`~\s]+)/gm],
    [t("Heading level", "标题级别"), /^[ >]*(#{1,6}) /gm, true],
    [t("Alignment", "对齐方式"), /^[ >]*(\|[-:| ]*:[-:| ]*)$/gm],
  ];
  return kinds.flatMap(([label, pattern, onlySwaps]): Unseen[] => {
    const all = (text: string): string[] => [...text.matchAll(pattern)].map((match) => match[1] ?? "");
    const [was, now] = [all(before), all(after)];
    const found = diffArrays(was, now, { maxEditLength: MAX_EDITS });
    const gone = found?.flatMap(({ removed, value }) => (removed ? value : [])) ?? was;
    const come = found?.flatMap(({ added, value }) => (added ? value : [])) ?? now;
    const shown = onlySwaps ? gone.length * come.length : gone.length + come.length;
    return shown ? [{ label, gone, come }] : [];
  });
}

/** Both texts without the middle of each long stretch that they share. The ends hold a table's head or a fence. */
export function abridged(before: string, after: string): [string, string] {
  const found = diffArrays(before.split("\n"), after.split("\n"), { maxEditLength: MAX_EDITS });
  const side = (other: "added" | "removed"): string | undefined =>
    found
      ?.filter((change) => !change[other])
      .flatMap(({ added, removed, value }) => {
        if (added || removed || value.length < 8) return value;
        const gap = value[2]?.startsWith("|") ? "| … |" : "…";
        return [...value.slice(0, 3), gap, ...value.slice(-3)];
      })
      .join("\n");
  return [side("added") ?? before, side("removed") ?? after];
}

export function inItem(markdown: string, marker = ""): string {
  return marker + markdown.replaceAll("\n", `\n${" ".repeat(marker.indexOf(" ") + 1)}`);
}
