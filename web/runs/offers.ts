// What can be done with an answer, given what the thread has put in the note so far.
import type { note } from "../engine/wire.gen";
import type { Placement } from "../host";
import { isIdle } from "./rows";
import { isVersionOf, renews, type Turn } from "./turn";

/** What accepting an answer would do. */
export interface Offer extends Omit<Placement, "markdown" | "title"> {
  /** What would be overwritten, and by what. It is empty for an echo, and absent when the answer is only added. */
  review?: note.Difference[];
}

/** A placement that was made. It is `partial` if its answer was cut off. */
type Made = Placement & { turn: Turn; partial: boolean };

/** What a thread has in the note. */
export interface Standing {
  last?: Made;
  /** The rewrite that the input has undergone, which later insertions leave as it is. */
  rewritten?: Made;
}

/** First what Enter does, then the other choice. `replaced` is that of the origin. */
export function offersFor(turn: Turn, standing: Standing, replaced: string | undefined): Offer[] {
  const { markdown, rows, remember, state } = turn;
  const { result } = state;
  const adds = markdown.trim() !== "";
  if (!result) {
    // Part of an answer may be added to a note on request, but never overwrites anything.
    return rows || (adds && standing.last?.turn !== turn) ? [{ mode: "cursor", adds, rows }] : [];
  }
  const { insert, cards, tags, dialogue } = result;
  if (!adds && !rows && !tags?.length) return [];
  const mode = insert === "append" || (insert === "child-doc" && renews(turn)) ? insert : "cursor";
  const addition: Offer = { mode, adds };
  const [replacement, first] = replacementFor(turn, standing, replaced) ?? [];
  const offers = !replacement ? [addition] : first && !dialogue ? [replacement, addition] : [addition, replacement];
  return offers.slice(0, rows || !adds ? 1 : 2).map((offer: Offer) => ({ ...offer, remember, rows, cards, tags }));
}

/** The way to overwrite something with the answer, and whether that is what the user most likely wants. */
function replacementFor(turn: Turn, standing: Standing, replaced: string | undefined): [Offer, boolean] | undefined {
  const { markdown } = turn;
  const { insert, rewrite } = turn.state.result ?? {};
  const { last, rewritten } = standing;
  const from = (before: string): note.Difference[] =>
    before.trim() === markdown.trim() ? [] : [{ before, after: markdown }];
  if (last?.markdown.trim() && !last.rewrite && last.mode !== "child-doc") {
    const revises = isVersionOf(turn, last.turn);
    if (!rewrite || (revises && !last.partial)) return [{ mode: last.mode, review: from(last.markdown) }, revises];
  }
  if (!rewrite) {
    const inPlace = insert === "replace" && replaced !== undefined;
    return inPlace ? [{ mode: insert, review: from(replaced) }, true] : undefined;
  }
  // What an earlier answer changed goes back, unless this one changes it too.
  const own = rewrite.review ?? [];
  const reverted = (rewritten?.rewrite?.review ?? [])
    .filter((earlier: note.Difference) => !own.some(({ before }: note.Difference) => before === earlier.before))
    .map(({ before, after }: note.Difference) => ({ before: after, after: before }));
  const mode = insert === "beside" ? insert : "replace";
  // The engine says `replace` only of an answer that is a version of the input.
  const first =
    insert === "replace" || (rewritten && isVersionOf(turn, rewritten.turn)) || (insert === mode && renews(turn));
  // The review does not show an inserted part going, so only the retry that completes it removes it.
  const completes = last?.partial && last.turn === turn && !rewritten;
  return [{ mode, rewrite, review: [...own, ...reverted], adds: !completes }, first];
}

/** Accepting would change nothing. */
export function isEcho({ review, rows, tags }: Offer, markdown: string): boolean {
  const sameText = review ? review.length === 0 : rows !== undefined && markdown.trim() === "";
  return sameText && !tags?.length && (!rows || isIdle(rows));
}
