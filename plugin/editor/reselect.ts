import { diffArrays } from "diff";
import { END, type Page, START } from "./page";

const TOKENS = /<(?:"[^"]*"|[^">])*>|&#?\w+;|./gsu;
/** Past this many changed characters, nothing tells where a selection was. */
const MAX_EDITS = 1000;

/** The fresh page with the selection of the old one; undefined when an end of that is gone. */
export function reselected(old: Page, fresh: Page): Page | undefined {
  const page = new Map(fresh);
  for (const [id, html] of old) {
    if (!html.includes(START) && !html.includes(END)) continue;
    const now = fresh.get(id);
    if (now === undefined) return undefined;
    page.set(id, withMarksOf(html, now));
  }
  return page;
}

function withMarksOf(old: string, fresh: string): string {
  const changes = diffArrays(old.match(TOKENS) ?? [], fresh.match(TOKENS) ?? [], { maxEditLength: MAX_EDITS });
  if (!changes) return (old.includes(START) ? START : "") + fresh + (old.includes(END) ? END : "");
  let html = "";
  let waiting = "";
  for (const { added, removed, value } of changes) {
    if (!removed) {
      html += added ? value.join("") + waiting : waiting + value.join("");
      waiting = "";
      continue;
    }
    const marks = value.filter((token: string) => token === START || token === END);
    // What was typed over the end of the selection belongs to it.
    if (marks.at(-1) === END && value[0] !== END) waiting = marks.pop() as string;
    html += marks.join("");
  }
  return html + waiting;
}
