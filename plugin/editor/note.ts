import { getAllEditor, type IProtyle } from "siyuan";
import type { Engine } from "../../web/engine/client";
import type { database, markdown, workspace } from "../../web/engine/wire.gen";
import { noteTurn } from "../../web/lock";
import { pause } from "../../web/pause";
import { type ChildBlock, kernel, savedBlocks } from "../siyuan/kernel";
import {
  all,
  BLOCK,
  type Block,
  blockIn,
  childrenOf,
  FOLDED_HEADING,
  findBlock,
  htmlOf,
  idOf,
  inert,
  parse,
  within,
} from "./blocks";
import { copy } from "./copy";
import { type Edit, printEdit, touchedBy } from "./edits";
import { flushTyping, isLive, isReconnecting, isReloading, socketOf, windowSocket } from "./internals";
import { sameContent } from "./lute";
import { refusal } from "./refusals";
import { PATIENCE_MS, POLL_MS, SAVE_TIMEOUT_MS, Transaction } from "./transaction";

const SETTLE_MS = 150;
/** The kernel loads a note once for each block that it is asked for, so past this many it is asked for the note. */
const FEW_BLOCKS = 10;

/** Blocks by ID, as they are at this moment. */
export type Lookup = (id: string) => Block | undefined;

/** One undo step. */
export interface Step {
  edits: Edit[];
  /** What the change does besides. */
  saves?: Omit<workspace.Change, "note" | "edits">;
  /** The formulas and diagrams that it adds. */
  drawings?: markdown.Drawing[];
  /** Later edits change what earlier ones made. The editor's queue would draw such passing blocks again, and leave them. */
  revisits?: boolean;
  /** Runs just before an editor draws the edits, and what it returns just after. */
  drawing?(editor: IProtyle): () => void;
}

/** True when the editor holds the note's last block: long notes load in parts. */
function showsEnd({ block, wysiwyg, options }: IProtyle): boolean {
  if (block.showAll || options.backlinkData || !wysiwyg) return false;
  return !block.scroll || Boolean(wysiwyg.element.lastElementChild?.matches('[data-eof="2"]'));
}

/**
 * One note, open or not. Typing reaches the kernel late, so while an editor shows the blocks in question
 * it is that editor which is read, and a change waits in its queue behind the typing.
 */
export class Note {
  /** Rows that have been written for a step that was not. */
  private stranded: workspace.JournalEntry | undefined;

  constructor(
    private readonly engine: Engine,
    public id: string,
    private readonly notebook: string | undefined,
    private readonly home?: IProtyle,
  ) {}

  /** The editor that shows most of these blocks, if any does; of several, the one being typed in. */
  editor(ids: string[]): IProtyle | undefined {
    const editors = getAllEditor()
      .map(({ protyle }) => protyle)
      .filter(
        (protyle: IProtyle) =>
          (protyle.block.rootID === this.id || (protyle === this.home && protyle.options.backlinkData)) &&
          isLive(protyle),
      );
    const counts = editors.map((protyle: IProtyle) => ids.filter((id: string) => blockIn(protyle, id)).length);
    const most = Math.max(...counts, Math.min(ids.length, 1));
    const showing = editors.filter((_: IProtyle, index: number) => counts[index] === most);
    const focused = showing.find(({ element }: IProtyle) => element.contains(document.activeElement));
    return focused ?? showing.find((protyle: IProtyle) => protyle === this.home) ?? showing[0];
  }

  has(id: string): Promise<boolean> {
    return kernel<boolean>("block/checkBlockExist", { id });
  }

  /** The last block under a heading. */
  async sectionEnd(id: string): Promise<string | undefined> {
    return (await kernel<ChildBlock[]>("block/getChildBlocks", { id })).at(-1)?.id;
  }

  async lastBlockId(): Promise<string | undefined> {
    const editor = this.editor([]);
    const last = editor?.wysiwyg && showsEnd(editor) ? childrenOf(editor.wysiwyg.element).at(-1) : undefined;
    if (last && !last.matches(FOLDED_HEADING)) return idOf(last);
    return (await kernel<ChildBlock[]>("block/getTailChildBlocks", { id: this.id, n: 1 }))[0]?.id;
  }

  /** The kernel's copy of these blocks, or of the note itself, in an element. */
  async saved(ids: string[]): Promise<HTMLElement> {
    const holder = inert.createElement("div");
    const doms = ids.length > 0 ? await savedBlocks(ids.length > FEW_BLOCKS ? [this.id] : ids, this.notebook) : {};
    holder.append(...parse(Object.values(doms).join("")));
    return holder;
  }

  /** A note beneath this one, which starts empty: given Markdown, the kernel would convert it past the allow-list. */
  async createChild(id: string, title: string): Promise<Note> {
    const { notebook, path } = await kernel<{ notebook: string; path: string }>("filetree/getPathByID", {
      id: this.id,
    });
    await kernel("filetree/createDoc", { notebook, path: path.replace(/\.sy$/, `/${id}.sy`), title, md: "" });
    return new Note(this.engine, id, notebook);
  }

  /** The blocks as they are: the editor's, and the kernel's where that lacks them. Fails if the note is locked. */
  async read(ids: string[]): Promise<Lookup> {
    const began = Date.now();
    let earlier: string | undefined;
    while (Date.now() < began + SAVE_TIMEOUT_MS) {
      flushTyping(this.editor(ids));
      // A missing anchor makes SiYuan reload its window. A block that only the editor has is about to be saved, or removed.
      const [exists] = await Promise.all([
        kernel<Record<string, boolean>>("block/checkBlocksExist", { ids }),
        this.checkWritable(),
      ]);
      if (this.reconnecting()) {
        await pause(SETTLE_MS);
        continue;
      }
      const editor = this.editor(ids);
      const loading = editor && isReloading(editor) && Date.now() < began + PATIENCE_MS;
      if (loading || ids.some((id: string) => !exists[id] && shownIn(editor, id))) {
        await pause(POLL_MS);
        continue;
      }
      const saved = await this.saved(ids.filter((id: string) => exists[id] && !shownIn(editor, id)));
      // A tab that was just closed may still be saving, so the kernel must say the same twice.
      if (editor || saved.innerHTML === earlier) {
        flushTyping(editor);
        const blocks = new Map(ids.map((id: string) => [id, copyOf(shownIn(editor, id) ?? findBlock(saved, id))]));
        return (id: string) => blocks.get(id);
      }
      earlier = saved.innerHTML;
      await pause(SETTLE_MS);
    }
    throw refusal("unsaved");
  }

  /** Runs writes in the turns of the note and of the rows' database. If they fail, no row stays. */
  async inTurn(
    rows: database.Proposal | undefined,
    work: () => Promise<workspace.Prepared>,
  ): Promise<workspace.Prepared> {
    if (!rows) return noteTurn(this.id, work);
    // The engine takes them in this order too.
    const [first, second] = [this.id, rows.database.id].sort() as [string, string];
    try {
      return await noteTurn(first, () => noteTurn(second, work));
    } catch (error) {
      if (this.stranded) await this.engine.call("undo", { journal: [this.stranded] });
      throw error;
    } finally {
      this.stranded = undefined;
    }
  }

  /** For a note that is locked, and so has no undo step, rows alone are written by the engine. */
  async writeRowsIfLocked(rows: database.Proposal): Promise<workspace.Prepared | undefined> {
    return (await this.ownLock()) === "true" ? this.engine.call("apply", { note: this.id, rows }) : undefined;
  }

  /**
   * Has the engine turn the step that `plan` makes of these blocks into a transaction, and resolves when that is saved.
   * It starts again if they were typed in meanwhile. The caller holds the note's turn.
   */
  async write(ids: string[], plan: (now: Lookup) => Step): Promise<workspace.Prepared> {
    for (const deadline = Date.now() + SAVE_TIMEOUT_MS; Date.now() < deadline; ) {
      const now = await this.read(ids);
      const { edits, saves, drawings, revisits, drawing = () => () => {} } = plan(now);
      const blocksOf = (blocks: Block[]): Block[] => [...new Set(blocks.map(idOf))].flatMap((id) => now(id) ?? []);
      const used = blocksOf(edits.flatMap(({ from }: Edit) => from));
      const touched = blocksOf(touchedBy(edits));
      const change = { ...saves, note: this.id, edits: edits.map(printEdit) };
      const shown = used.map(idOf).filter((id: string) => this.editor([id]));
      const prepared = await this.engine.call("prepare", { change, now: await this.outline(used), drawings });
      if (!prepared.do?.length) return prepared;
      this.stranded = prepared.rows;

      // From here until the editor has the change, no keystroke can come between.
      const editor = this.editor(used.map(idOf));
      flushTyping(editor);
      const typedIn = (block: Block): boolean => !sameContent(copyOf(shownIn(editor, idOf(block))) ?? block, block);
      const isGone = (id: string): boolean => !editor || !blockIn(editor, id);
      if (touched.some(typedIn) || shown.some(isGone)) {
        if (prepared.rows) break;
        continue;
      }

      const transaction = new Transaction(prepared.do, prepared.undo ?? [], this.notebook);
      const drawn = editor ? drawing(editor) : () => {};
      if (editor && !revisits && transaction.draw(editor)) {
        drawn();
        await transaction.queue(editor);
      } else {
        if (editor) await this.typingSaved(editor, touched);
        await transaction.post(editor, drawn);
      }
      return prepared;
    }
    throw refusal("edited");
  }

  /** The blocks for the engine to plan on. To tell which folds are in the way, it needs the note around them. */
  private async outline(used: Block[]): Promise<string> {
    const inner = new Set(used.flatMap((block: Block) => all(block, BLOCK).map(idOf)));
    const outermost = used.filter((block: Block) => !inner.has(idOf(block)));
    const hasFolds = this.editor([])?.wysiwyg?.element.querySelector(FOLDED_HEADING);
    const meetsFolds = `${hasFolds ? '[data-type="NodeHeading"]' : FOLDED_HEADING}, [heading-fold]`;
    if (within(used, meetsFolds).length === 0) return htmlOf(outermost);
    const note = await this.saved([this.id]);
    for (const block of outermost) findBlock(note, idOf(block))?.replaceWith(block.cloneNode(true));
    return note.innerHTML;
  }

  private async ownLock(): Promise<string | undefined> {
    return (await kernel<Record<string, string>>("attr/getBlockAttrs", { id: this.id }))["custom-sy-readonly"];
  }

  /** The engine knows a note's own lock, but not the editor's. */
  private async checkWritable(): Promise<void> {
    const own = await this.ownLock();
    const { config } = window.siyuan;
    const locked = this.editor([])?.disabled ?? (own ? own === "true" : config?.editor.readOnly);
    if (locked || config?.readonly) throw refusal("readOnly");
  }

  /** Outside the editor's queue, a change must wait for what was typed in its blocks, or that would land on top of it. */
  private async typingSaved(editor: IProtyle, blocks: Block[]): Promise<void> {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await pause(POLL_MS)) {
      const saved = await this.saved(blocks.map(idOf));
      if (!blocks.every((block) => sameContent(shownIn(editor, idOf(block)) ?? block, block))) throw refusal("edited");
      if (blocks.every((block: Block) => sameContent(findBlock(saved, idOf(block)), block))) return;
    }
    throw refusal("unsaved");
  }

  /** For some seconds after the kernel has restarted, a change would be saved but neither drawn nor confirmed. */
  private reconnecting(): boolean {
    const editors = getAllEditor().filter(({ protyle }) => protyle.block.rootID === this.id);
    return [windowSocket(), ...editors.map(({ protyle }) => socketOf(protyle))].some(isReconnecting);
  }
}

/** The editor leaves out what is under a folded heading, so it does not show all of a block that holds one. */
function shownIn(editor: IProtyle | undefined, id: string): Block | undefined {
  const block = editor && blockIn(editor, id);
  return block?.querySelector(FOLDED_HEADING) ? undefined : block;
}

function copyOf(block: Block | undefined): Block | undefined {
  return block && copy(block);
}
