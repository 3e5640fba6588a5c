import { diffArrays } from "diff";

/** Past this many edits the texts have little in common, and the search would hold up the page. */
export const MAX_EDITS = 400;

/** Chinese and Japanese have no spaces, so each character counts as a word. */
export const WORDS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{sc=Latin}\p{sc=Cyrillic}\p{N}]+|\s+|./gsu;

export interface Change {
  kind: "same" | "del" | "ins";
  text: string;
}

export function changes(before: string, after: string): Change[] {
  const by = (units: RegExp) =>
    diffArrays(before.match(units) ?? [], after.match(units) ?? [], { maxEditLength: MAX_EDITS });
  const found = by(WORDS) ?? by(/[^\n]*\n|[^\n]+/g);
  const whole: Change[] = [
    { kind: "del", text: before },
    { kind: "ins", text: after },
  ];
  return (
    found?.map(({ added, removed, value }) => ({
      kind: added ? "ins" : removed ? "del" : "same",
      text: value.join(""),
    })) ?? whole
  );
}
