import type { IProtyle } from "siyuan";
import type { run, skill } from "../../web/engine/wire.gen";
import type { Origin, Placement } from "../../web/host";
import { kernel } from "../siyuan/kernel";
import { type Block, blockIn, childrenOf, idOf, isEmptyLine, ownBlock } from "./blocks";
import { Caret, caretAfter } from "./caret";
import { copy } from "./copy";
import { readInput } from "./input";
import { toMarkdown } from "./lute";
import { Note, showsEdge } from "./note";
import { Placer } from "./placer";
import { blocksAbove, isVacant, type Spot } from "./spot";
import { areNeighbours, type Target, wholeBlocks } from "./targets";

/** A spot in one of SiYuan's notes. It holds block IDs and copies, so it outlives its editor. */
export class EditorOrigin implements Origin {
  readonly input: run.Input;
  readonly ready: Promise<unknown>;
  private readonly note: Note;
  private readonly placer: Placer;
  private readonly caret: Caret;
  private readonly shows: { start: boolean; end: boolean };

  constructor(
    protyle: IProtyle,
    private readonly spot: Spot,
  ) {
    this.input = { blockId: idOf(spot.block), docId: protyle.block.rootID };
    this.note = new Note(protyle.block.rootID ?? "", protyle.notebookId, protyle);
    this.caret = new Caret(protyle, spot.untyped !== undefined);
    this.placer = new Placer(this.note, spot, this.caret);
    this.shows = { start: showsEdge(protyle, "start"), end: showsEdge(protyle, "end") };
    // The backlink panel's editors show blocks of other notes.
    const located = protyle.options.backlinkData ? this.locate() : undefined;
    this.ready = Promise.all([located, readInput(this.input, spot, this.shows.start || located !== undefined)]);
    // A run reports the failure, but the picker may be closed without one.
    this.ready.catch(() => {});
  }

  rect(): DOMRect | undefined {
    const [editor, block] = this.shown() ?? [];
    const frame = editor?.contentElement?.getBoundingClientRect();
    const box = block?.getBoundingClientRect();
    if (!frame || !box?.height || box.bottom < frame.top || box.top > frame.bottom) return undefined;
    const top = Math.max(box.top, frame.top);
    return new DOMRect(box.x, top, box.width, Math.min(box.bottom, frame.bottom) - top);
  }

  replaced(scope: skill.InputScope): string | undefined {
    const target = this.target(scope);
    if (!target) return undefined;
    return scope === "selection" || scope === "block" || scope === "above"
      ? this.input[scope]
      : toMarkdown(target.content);
  }

  async place(placement: Placement): Promise<void> {
    // A later answer takes the place of the earlier one, and so of all that it remembered.
    const remember = { ...this.input.attrs, ...placement.remember };
    const target = placement.mode === "replace" ? this.target(placement.scope) : undefined;
    await this.placer.place({ ...placement, remember }, target);
    // Retry and Refine start from the note as this run found it.
    if (placement.remember) this.input.attrs = { ...this.note.held(remember), ...this.input.attrs };
  }

  focus(): void {
    const [editor, block] = this.shown() ?? [];
    if (!editor || !block?.offsetParent) return;
    if (this.placer.placed.length > 0 || !this.caret.restore()) caretAfter(editor, [block]);
  }

  deselect(): boolean {
    return this.caret.deselect();
  }

  /** The block that stands for the run on screen: where it started, or else the end of its answer. */
  private shown(): [IProtyle, Block] | undefined {
    for (const id of [this.placer.placed.at(-1), this.spot.block].map((block?: Block) => block && idOf(block))) {
      const editor = id ? this.note.editor([id]) : undefined;
      const block = id && editor && blockIn(editor, id);
      if (block) return [editor, block];
    }
    return undefined;
  }

  private async locate(): Promise<void> {
    this.note.id = (await kernel<{ rootID: string }>("block/getBlockInfo", { id: this.input.blockId })).rootID;
    this.input.docId = this.note.id;
  }

  private target(scope: skill.InputScope): Target | undefined {
    const target = this.candidate(scope);
    const own = target?.blocks.every((block: Block) => ownBlock(block) === block);
    return target && own && areNeighbours(target.blocks) ? target : undefined;
  }

  private candidate(scope: skill.InputScope): Target | undefined {
    const { page, block, selection, untyped } = this.spot;
    const vacant = isVacant(this.spot);
    if (scope === "selection") return selection;
    if (scope === "block") return vacant ? undefined : wholeBlocks([block]);
    if (scope === "above") {
      const { blocks, bounded } = blocksAbove(block);
      return bounded || this.shows.start ? wholeBlocks(blocks) : undefined;
    }
    if (scope !== "document" || !this.shows.start || !this.shows.end) return undefined;
    const blocks = childrenOf(page);
    const content = blocks.map((other: Block) => (other === block && untyped ? copy(untyped) : other));
    return { ...wholeBlocks(blocks), content: content.filter((other: Block) => !isEmptyLine(other)) };
  }
}
