// A bundle of its own, which loads while a run waits for its answer. It can import only types from "siyuan".
import type { IProtyle } from "siyuan";
import { findLast } from "../../web/arrays";
import type { note, workspace } from "../../web/engine/wire.gen";
import type { Placement } from "../../web/host";
import { isSafeRewrite, newDrawings, safeBlocks } from "./allow-list";
import {
  type Block,
  childrenOf,
  databaseBlock,
  FOLDED_HEADING,
  idOf,
  inlineMark,
  is,
  isEmptyLine,
  isProse,
  isTextless,
  newId,
  paragraph,
  parentOf,
  superBlock,
  within,
} from "./blocks";
import { type Caret, caretAfter, hasCaret, holdCaret } from "./caret";
import { copy } from "./copy";
import { after, type Edit, inverse, parseEdit, touchedBy, writtenBy } from "./edits";
import { sameContent } from "./lute";
import type { Lookup, Note, Step } from "./note";
import { refusal } from "./refusals";
import { anchorOf, isVacant, type Spot } from "./spot";

export { setLanguage } from "../../web/i18n";
export { reselected } from "./reselect";

/** Undoing separate blocks takes SiYuan quadratic time: a minute for 2,000. */
const MAX_LOOSE_BLOCKS = 200;

const BUILT_IN_DECK = "20230218211946-2kw8jgx";

/** What a user has attached to a block, less what ties its ID to a database or a deck of cards. */
const HERITABLE = /^(custom-(?!avs|riff-|sy-|copilot-)|(name|alias|memo|bookmark)$)/;

/** For a line that one answer took the place of, the last block of that answer. Other runs from that line go after it. */
const successors = new Map<string, string>();

interface Plan {
  edits: Edit[];
  /** The blocks that hold the answer. */
  placed: Block[];
  /** The answer goes elsewhere, so the caret stays on the line where the run started. */
  remote?: boolean;
  /** The edits change the input itself, and the caret keeps its place in the text. */
  rewrites?: boolean;
}

/** Decides where one run's answers go, and puts them there. */
export class Placer {
  /** The answers that are in the note, oldest first, each with the edits that lead there from the note without it. */
  plans: Plan[] = [];
  /** The tags that the note owes to the latest answer that had any. */
  tagged: string[] | undefined;
  /** The blocks of every answer that became flashcards. */
  private readonly cards: string[] = [];

  constructor(
    private readonly note: Note,
    private readonly spot: Spot,
    private readonly caret: Caret,
  ) {}

  get latest(): Plan | undefined {
    return this.plans.at(-1);
  }

  /** Call it in the note's turn, so that it sees what the write before it has done. */
  async place(placement: Placement): Promise<workspace.Prepared> {
    const { rewrite } = placement;
    const table = await this.newTable(placement);
    return rewrite ? this.rewrite(rewrite, placement, table) : this.insert(placement, table);
  }

  /** True when the user has changed the latest answer, so that no other can take its place. */
  async isEdited(): Promise<boolean> {
    const now = await this.note.read(this.ids([]));
    return standing(this.latest, now)?.placed.some((block: Block) => !sameContent(now(idOf(block)), block)) ?? false;
  }

  /** False when the user has undone or deleted the latest answer. */
  async stands(): Promise<boolean> {
    return standing(this.latest, await this.note.read(this.ids([]))) !== undefined;
  }

  /** The ids of the blocks that a further answer may go below, the best last. */
  ends(): string[] {
    let id = idOf(anchorOf(this.spot.block));
    const inserted: string[] = [];
    for (const { rewrites, edits, placed } of this.plans) {
      if (!rewrites) inserted.push(...placed.map(idOf));
      // A rewrite may have put other blocks after the input's last, or in its place.
      for (const { from, to } of rewrites ? edits : []) {
        const last = to.at(-1) ?? placed.at(-1);
        if (last && within(from, `[data-node-id="${id}"]`).length > 0) id = idOf(last);
      }
    }
    return this.plans.some(({ rewrites }: Plan) => rewrites) ? [id, ...inserted] : inserted;
  }

  private rewrite(rewrite: note.Rewrite, placement: Placement, table: Block[]): Promise<workspace.Prepared> {
    const edits = (rewrite.edits ?? []).map(parseEdit);
    const old = edits.flatMap(({ from }: Edit) => from);
    if (!isSafeRewrite([this.spot.page, ...old], writtenBy(edits), this.spot.page)) throw refusal("unsafe");
    return this.write(old.map(idOf), placement, (now: Lookup) => ({
      edits: [...table.map((block: Block) => after(this.anchor(now), [block])), ...edits],
      placed: writtenBy(edits),
      rewrites: true,
    }));
  }

  private async insert(placement: Placement, table: Block[]): Promise<workspace.Prepared> {
    const { note, spot } = this;
    const { markdown, mode, cards } = placement;
    const hasText = markdown.trim() !== "";
    // With nothing to insert, only the typed command goes.
    if (!hasText && table.length === 0)
      return this.write([], placement, () => ({ edits: [], placed: [], remote: true }));
    // What was read may end beyond the blocks that the editor shows.
    const isFolded = anchorOf(spot.block).matches(FOLDED_HEADING);
    const endId =
      mode === "append" || spot.whole
        ? await note.lastBlockId()
        : isFolded
          ? await note.sectionEnd(idOf(spot.block))
          : undefined;
    let answer = hasText ? bundled(safeBlocks(markdown, spot.page)) : [];
    if (hasText && answer.every(isEmptyLine)) throw refusal("empty");
    if (cards) this.cards.push(...asCards(answer));
    if (mode === "child-doc" && hasText) {
      const now = await note.read(this.ids([]));
      if (!this.end(now)) this.anchor(now);
      answer = [await this.childNote(placement, answer)];
    }
    answer.push(...table);
    return this.write(endId ? [endId] : [], placement, (now: Lookup) => {
      // The end of the note or of a fold is below the earlier answers anyway.
      if (mode === "append" || endId) return this.atEnd(endId, answer, now);
      const end = this.end(now);
      return end ? { placed: answer, edits: [after(end, answer)] } : this.atCursor(answer, now);
    });
  }

  /** One undo step: the typed command goes, then the answer that this one stands in for, and then `plan` is made. */
  private async write(ids: string[], placement: Placement, plan: (now: Lookup) => Plan): Promise<workspace.Prepared> {
    const { note, spot } = this;
    const { remember: attrs, tags, rows, adds, rewrite, skill = "" } = placement;
    // A new database is no part of the answer: a later one leaves it where it is.
    const text = (blocks: Block[]): Block[] =>
      blocks.filter((block) => !rows?.new || idOf(block) !== rows.database.block);
    let last: Block | undefined;
    let made: Plan | undefined;
    let staying: Plan[] = [];
    const prepared = await note.write(this.ids(ids), (now: Lookup): Step => {
      const own = plan(now);
      // A rewrite is made of the original blocks, so an earlier one always goes.
      const rival = adds ? this.plans.find(({ rewrites }: Plan) => rewrites && own.rewrites) : this.latest;
      const earlier = text(own.placed).length > 0 || own.rewrites ? standing(rival, now) : undefined;
      staying = this.plans.filter((other: Plan) => other !== earlier && standing(other, now));
      // An insertion takes the place of the one before, wherever that went.
      const swaps = earlier && !earlier.rewrites && !own.rewrites;
      const chosen = swaps ? { placed: own.placed, edits: [{ from: earlier.placed, to: own.placed }] } : own;
      const revisits = earlier && !swaps;
      const first = [...this.erasure(now), ...(revisits ? inverse(earlier.edits) : [])];
      const takesCaret = (): boolean => hasCaret(touchedBy([...first, ...chosen.edits]));
      const { edits, line } = withLineToTypeOn(chosen, takesCaret() && !chosen.remote);
      const ofText = edits.map(({ from, to }: Edit) => ({ from, to: text(to) }));
      made = { ...chosen, placed: text(chosen.placed), edits: swaps ? [...earlier.edits, ...ofText] : ofText };
      last = chosen.placed.at(-1);
      const drawing = (editor: IProtyle): (() => void) => {
        const follows = this.caret.deselect() && !chosen.remote && !isTextless(chosen.placed.at(-1));
        if (!follows && !takesCaret()) return () => {};
        if (chosen.rewrites && !line) return holdCaret(editor);
        return () => caretAfter(editor, chosen.remote ? [spot.block] : line ? [line] : chosen.placed);
      };
      const known = [spot.page, ...chosen.edits.flatMap(({ from }: Edit) => from)];
      const output = { skill, blocks: chosen.rewrites ? [] : made.placed.map(idOf) };
      const saves = {
        attrs,
        rows,
        output,
        cards: this.cards,
        tags,
        formerTags: adds && !rewrite ? undefined : this.tagged,
      };
      return { edits: [...first, ...edits], saves, drawings: newDrawings(chosen.placed, known), revisits, drawing };
    });
    if (made?.placed.length || made?.rewrites) this.plans = [...staying, made];
    if (!adds || rewrite || tags?.length) this.tagged = prepared.tags;
    if (last && !made?.rewrites && isVacant(spot)) successors.set(idOf(spot.block), idOf(last));
    return prepared;
  }

  /** The block of the database that the rows create, if they do. The allow-list lets no answer make one. */
  private async newTable({ rows }: Placement): Promise<Block[]> {
    const { id = "", block = "" } = rows?.database ?? {};
    const creates = rows?.new && rows.rows?.some(({ skip }) => !skip) && !(await this.note.has(block));
    return creates ? [databaseBlock(id, block)] : [];
  }

  /** The blocks that a plan may look at. */
  private ids(others: string[]): string[] {
    const { block } = this.spot;
    const earlier = this.plans.flatMap(({ edits }: Plan) => edits).flatMap(({ from, to }: Edit) => [...from, ...to]);
    const nearby = [block, anchorOf(block), ...(lastItem(block) ?? []), ...earlier].map(idOf);
    return [...new Set([...nearby, successors.get(idOf(block)) ?? [], ...others].flat())];
  }

  /** The last block of the answers that stand. */
  private end(now: Lookup): Block | undefined {
    const any = this.plans.some((plan: Plan) => standing(plan, now));
    return any ? now(findLast(this.ends(), now) ?? "") : undefined;
  }

  /** Creates a note under this one and returns a paragraph that refers to it. */
  private async childNote({ title, skill = "" }: Placement, blocks: Block[]): Promise<Block> {
    const child = await this.note.createChild(newId(), title);
    const blankId = (await child.lastBlockId()) ?? "";
    await child.write([blankId], (now: Lookup) => {
      const blank = now(blankId);
      if (!blank) throw refusal("unsaved");
      const saves = { output: { skill, blocks: blocks.map(idOf) }, cards: this.cards };
      return { edits: [{ from: [blank], to: blocks }], saves, drawings: newDrawings(blocks, [this.spot.page]) };
    });
    return paragraph(inlineMark("block-ref", title, { subtype: "d", id: child.id }));
  }

  private anchor(now: Lookup): Block {
    const { block } = this.spot;
    const anchor = now(idOf(block)) ? now(idOf(anchorOf(block))) : now(successors.get(idOf(block)) ?? "");
    if (!anchor) throw refusal("deleted");
    return anchor;
  }

  /** The caret's block without the typed command, unless the user has changed it since. */
  private line(now: Lookup): Block | undefined {
    const { block, untyped } = this.spot;
    const current = now(idOf(block));
    return sameContent(current, block) ? (untyped ?? current) : undefined;
  }

  /** Takes the typed command out of its block. */
  private erasure(now: Lookup): Edit[] {
    const { block, untyped } = this.spot;
    return untyped && this.line(now) ? [{ from: [copy(block)], to: [untyped] }] : [];
  }

  private atCursor(placed: Block[], now: Lookup): Plan {
    const { block } = this.spot;
    const line = isVacant(this.spot) && anchorOf(block) === block ? this.line(now) : undefined;
    if (!line) return { placed, edits: [after(this.anchor(now), placed)] };

    // Enter at the end of a list makes a new item. A list or table that is asked for there belongs below.
    const [list, previous, item] = isProse(placed[0])
      ? []
      : (lastItem(block) ?? []).map((part: Block) => now(idOf(part)));
    if (
      list &&
      previous &&
      item &&
      childrenOf(item).length === 1 &&
      idOf(childrenOf(list).at(-1) as Block) === idOf(item)
    ) {
      const emptied = copy(item);
      childrenOf(emptied)[0]?.replaceWith(copy(line));
      return { placed, edits: [after(list, placed), { from: [previous, emptied], to: [previous] }] };
    }
    for (const { name, value } of line.attributes) if (HERITABLE.test(name)) placed[0]?.setAttribute(name, value);
    return { placed, edits: [{ from: [line], to: placed }] };
  }

  private atEnd(endId: string | undefined, placed: Block[], now: Lookup): Plan {
    if (endId === idOf(this.spot.block)) return this.atCursor(placed, now);
    const end = now(endId ?? "");
    if (!end) throw refusal("deleted");
    return { placed, edits: [after(end, placed)], remote: true };
  }
}

/** The plan, unless the user has undone or deleted its answer. */
function standing(plan: Plan | undefined, now: Lookup): Plan | undefined {
  const old = new Map(plan?.edits.flatMap(({ from }: Edit) => from.map((block) => [idOf(block), block] as const)));
  const stands = (block: Block): boolean => {
    const [was, current] = [plan?.rewrites ? old.get(idOf(block)) : undefined, now(idOf(block))];
    return current !== undefined && !(was && sameContent(current, was));
  };
  const removed = plan?.rewrites && [...old.keys()].some((id: string) => !now(id));
  return removed || plan?.placed.some(stands) ? plan : undefined;
}

/** What is typed on a rule, formula or diagram is dropped, or goes to the note's first block. */
function withLineToTypeOn({ edits, placed }: Plan, takesCaret: boolean): { edits: Edit[]; line?: Block } {
  const last = placed.at(-1);
  // One that takes the place of another should not leave a line each time.
  if (!takesCaret || !isTextless(last) || isTextless(touchedBy(edits).at(-1))) return { edits };
  const line = paragraph();
  const followed = (blocks: Block[]): Block[] => blocks.flatMap((block) => (block === last ? [block, line] : block));
  return { line, edits: edits.map(({ from, to }: Edit) => ({ from, to: followed(to) })) };
}

/** Shows the outermost list items as flashcards, and lists them for the engine to queue. */
function asCards(blocks: Block[]): string[] {
  const items = within(blocks, ".li:not(.li *)");
  for (const item of items) item.setAttribute("custom-riff-decks", BUILT_IN_DECK);
  return items.map(idOf);
}

function bundled(blocks: Block[]): Block[] {
  return blocks.length > MAX_LOOSE_BLOCKS ? [superBlock(blocks)] : blocks;
}

/** When the block is all that the last of a list's items holds: the list, the item before, and that item. */
function lastItem(block: Block): Block[] | undefined {
  const item = parentOf(block);
  const list = item && is(item, "NodeListItem") && childrenOf(item).length === 1 ? parentOf(item) : undefined;
  const items = list ? childrenOf(list).slice(-2) : [];
  return list && items[1] === item ? [list, ...items] : undefined;
}
