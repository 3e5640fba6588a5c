import { getActiveEditor, type IProtyle } from "siyuan";
import { loadBundle } from "../../web/engine/bundles";
import type { Engine } from "../../web/engine/client";
import type { run, workspace } from "../../web/engine/wire.gen";
import type { Origin, Placement } from "../../web/host";
import { kernel } from "../siyuan/kernel";
import { type Block, blockIn, findBlock, idOf, inert, plainText } from "./blocks";
import { Caret, caretAfter } from "./caret";
import { inverse, printEdit } from "./edits";
import { sameContent } from "./lute";
import { Note } from "./note";
import { markedPage, type Page } from "./page";
import type * as Placing from "./placer";
import { isVacant, type Spot } from "./spot";

/** Loads what places and records a run while its skill is being chosen. Each tries again, and reports a failure. */
export function preloadRun(engine: Engine): void {
  for (const name of ["placer", "trace"]) loadBundle(engine.base, name).catch(() => {});
}

/** A spot in one of SiYuan's notes. It holds block IDs and copies, so it outlives its editor. */
export class EditorOrigin implements Origin {
  readonly input: run.Input;
  readonly selected: boolean;
  readonly ready: Promise<void> | undefined;
  end: string | undefined;
  private readonly note: Note;
  private placer: Placing.Placer | undefined;
  private readonly caret: Caret;
  private page: Page | undefined;

  constructor(
    private readonly engine: Engine,
    protyle: IProtyle,
    private readonly spot: Spot,
  ) {
    this.input = { blockId: idOf(spot.block), docId: protyle.block.rootID, whole: spot.whole, selection: spot.excerpt };
    this.selected = Boolean(spot.selection ?? spot.excerpt);
    if (!spot.excerpt) this.take(markedPage(spot));
    this.note = new Note(engine, protyle.block.rootID ?? "", protyle.notebookId, protyle);
    this.caret = new Caret(protyle, spot.untyped !== undefined);
    preloadRun(engine);
    // Placing tries again, and reports the failure.
    this.loadPlacer().catch(() => {});
    // The backlink panel's editors show blocks of other notes.
    this.ready = protyle.options.backlinkData ? this.locate() : undefined;
    // A run reports the failure, but the picker may be closed without one.
    this.ready?.catch(() => {});
  }

  rect(): DOMRect | undefined {
    const [editor, block] = this.shown() ?? [];
    const frame = editor?.contentElement?.getBoundingClientRect();
    const box = block?.getBoundingClientRect();
    if (!frame || !box?.height || box.bottom < frame.top || box.top > frame.bottom) return undefined;
    const top = Math.max(box.top, frame.top);
    return new DOMRect(box.x, top, box.width, Math.min(box.bottom, frame.bottom) - top);
  }

  async reread(): Promise<boolean> {
    const { note, spot } = this;
    const [placer, { reselected }] = await Promise.all([this.loadPlacer(), this.loadPlacing()]);
    // A rewrite that was refused is read again as it stands; an insertion waits to be replaced.
    if (!this.page || (placer.latest && !placer.latest.rewrites && !(await placer.isEdited()))) return false;
    placer.plans = [];
    this.input.undone = undefined;
    const shown = note.editor([...this.page.keys()])?.wysiwyg?.element;
    const page = shown ? inert.importNode(shown, true) : await note.saved([note.id]);
    const line = findBlock(page, idOf(spot.block));
    const isCommand = line && isVacant(spot) && /^[/、／]/.test(plainText(line));
    const untyped = isCommand || sameContent(line, spot.block) ? spot.untyped : undefined;
    const fresh = reselected(this.page, markedPage({ page, block: spot.block, untyped }));
    if (fresh && line) this.take(fresh);
    return true;
  }

  async place(placement: Placement): Promise<workspace.JournalEntry | undefined> {
    // An answer that takes the place of an earlier one does so with all that it remembered.
    const remember = { ...(placement.adds && !placement.rewrite ? {} : this.input.attrs), ...placement.remember };
    const placer = await this.loadPlacer();
    const { rows, markdown, tags } = placement;
    const isRowsAlone = rows && !rows.new && !markdown.trim() && !tags?.length && !this.spot.untyped;
    const { held, entry } =
      (isRowsAlone && (await this.note.writeRowsIfLocked(rows))) ||
      (await this.note.inTurn(rows, () => placer.place({ ...placement, remember })));
    // Retries and follow-ups start from the note as this run found it.
    this.input.undone = inverse(placer.plans.flatMap(({ edits }) => edits)).map(printEdit);
    this.input.tagged = placer.tagged;
    this.end = placer.ends().at(-1);
    if (placement.remember) this.input.attrs = { ...held, ...this.input.attrs };
    return entry;
  }

  async stands(): Promise<boolean> {
    return (await this.loadPlacer()).stands();
  }

  hasKeyboard(): boolean {
    const focused = document.activeElement;
    const editor = this.note.editor([]);
    if (!editor) return false;
    // A click on a note's margin or on a database leaves the focus nowhere.
    return focused === document.body ? editor === getActiveEditor(false)?.protyle : editor.element.contains(focused);
  }

  focus(): void {
    const [editor, block] = this.shown() ?? [];
    if (!editor || !block?.offsetParent) return;
    if (this.placer?.latest || !this.caret.restore()) caretAfter(editor, [block]);
  }

  deselect(): boolean {
    return this.caret.deselect();
  }

  private loadPlacing(): Promise<typeof Placing> {
    return loadBundle(this.engine.base, "placer");
  }

  private async loadPlacer(): Promise<Placing.Placer> {
    const { Placer } = await this.loadPlacing();
    this.placer ??= new Placer(this.note, this.spot, this.caret);
    return this.placer;
  }

  private take(page: Page): void {
    this.page = page;
    this.input.page = [...page.values()].join("");
  }

  /** The block that stands for the run on screen: where it started, or else the end of its answer. */
  private shown(): [IProtyle, Block] | undefined {
    for (const id of [this.placer?.latest?.placed.at(-1), this.spot.block].map(
      (block?: Block) => block && idOf(block),
    )) {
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
}
