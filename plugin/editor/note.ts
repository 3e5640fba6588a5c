import { getAllEditor, type IProtyle } from "siyuan";
import { type ChildBlock, kernel, pause, savedBlocks } from "../siyuan/kernel";
import { type Block, blockIn, childrenOf, idOf, paragraph, parse } from "./blocks";
import { copy } from "./copy";
import { flushTyping, isLive, isReconnecting, isReloading, socketOf, windowSocket } from "./internals";
import { type Operation, operations, pastShortcut } from "./operations";
import { sameContent } from "./preserve";
import { refusal } from "./refusals";
import { PATIENCE_MS, POLL_MS, SAVE_TIMEOUT_MS, Transaction } from "./transaction";

const SETTLE_MS = 150;

type Attributes = Record<string, string>;

/** A run of neighbouring blocks, and what it becomes. */
export interface Edit {
  from: Block[];
  to: Block[];
}

/** Blocks by ID, as they are at this moment. */
export type Lookup = (id: string) => Block | undefined;

/** True when the editor holds the note's first block, or its last: long notes load in parts. */
export function showsEdge({ block, wysiwyg, options }: IProtyle, edge: "start" | "end"): boolean {
  if (block.showAll || options.backlinkData || !wysiwyg) return false;
  const { firstElementChild: first, lastElementChild: last } = wysiwyg.element;
  if (!block.scroll) return true;
  return Boolean(
    edge === "start" ? first?.matches('[data-eof="1"], [data-node-index="0"]') : last?.matches('[data-eof="2"]'),
  );
}

/**
 * One note, open or not. Typing reaches the kernel late, so while an editor shows the blocks in question
 * it is that editor which is read, and a change waits in its queue behind the typing.
 */
export class Note {
  private attributes: Attributes = {};

  constructor(
    public id: string,
    private readonly notebook: string | undefined,
    private readonly home?: IProtyle,
  ) {}

  /** The editor that shows all these blocks; of several, the one being typed in. */
  editor(ids: string[]): IProtyle | undefined {
    const showing = getAllEditor()
      .map(({ protyle }) => protyle)
      .filter(
        (protyle: IProtyle) =>
          (protyle.block.rootID === this.id || (protyle === this.home && protyle.options.backlinkData)) &&
          isLive(protyle) &&
          ids.every((id: string) => blockIn(protyle, id)),
      );
    const focused = showing.find(({ element }: IProtyle) => element.contains(document.activeElement));
    return focused ?? showing.find((protyle: IProtyle) => protyle === this.home) ?? showing[0];
  }

  async lastBlockId(): Promise<string | undefined> {
    const editor = this.editor([]);
    const last = editor?.wysiwyg && showsEdge(editor, "end") ? childrenOf(editor.wysiwyg.element).at(-1) : undefined;
    if (last && !last.matches('[data-type="NodeHeading"][fold="1"]')) return idOf(last);
    return (await kernel<ChildBlock[]>("block/getTailChildBlocks", { id: this.id, n: 1 }))[0]?.id;
  }

  private async checkWritable(): Promise<void> {
    this.attributes = await kernel<Attributes>("attr/getBlockAttrs", { id: this.id });
    const own = this.attributes["custom-sy-readonly"];
    const { config } = window.siyuan;
    const locked = this.editor([])?.disabled ?? (own ? own === "true" : config?.editor.readOnly);
    if (locked || config?.readonly) throw refusal("readOnly");
  }

  /** Calls `use` with the blocks as they are, in the same task as it reads them, so that no keystroke comes between. */
  async read<Result>(ids: string[], use: (lookup: Lookup) => Result): Promise<Result> {
    const began = Date.now();
    let earlier = "";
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
      const present = ids.filter((id: string) => exists[id] || this.editor([id]));
      const editor = this.editor(present);
      const loaded = editor && (!isReloading(editor) || Date.now() > began + PATIENCE_MS);
      if (loaded && present.every((id: string) => exists[id])) {
        flushTyping(editor);
        return use((id: string) => copyOf(blockIn(editor, id)));
      }
      if (!editor) {
        // A tab that was just closed may still be saving, so the kernel must say the same twice.
        const doms = await savedBlocks(ids, this.notebook);
        const now = JSON.stringify(doms);
        if (now === earlier) return use((id: string) => copyOf(parse(doms[id] ?? "")[0]));
        earlier = now;
      }
      await pause(editor ? POLL_MS : SETTLE_MS);
    }
    throw refusal("unsaved");
  }

  /**
   * Makes the edits and sets attributes of the note as one undo step, and resolves when that is saved.
   * `drawn` runs once an editor shows the edits.
   */
  async write(edits: Edit[], attrs: Attributes = {}, drawn: (editor: IProtyle) => void = () => {}): Promise<void> {
    const written = (blocks: Block[]) => blocks.map((block: Block) => ({ id: idOf(block), html: block.outerHTML }));
    const steps = edits.map(({ from, to }: Edit) => [written(from), written(to)] as const);
    const setting = (values: Attributes): Operation[] =>
      Object.keys(values).length > 0 ? [{ action: "setAttrs", id: this.id, data: JSON.stringify(values) }] : [];
    const forth = [...steps.flatMap(([from, to]) => operations(from, to)), ...setting(attrs)];
    const back = [...setting(this.held(attrs)), ...steps.reverse().flatMap(([from, to]) => operations(to, from))];
    if (forth.length === 0) return;

    const editor = this.editor(edits.flatMap(({ from }: Edit) => from.map(idOf)));
    const transaction = new Transaction(pastShortcut(forth), pastShortcut(back), this.notebook);
    if (editor && transaction.draw(editor)) {
      drawn(editor);
      return transaction.queue(editor);
    }
    if (editor) await this.typingSaved(editor, touchedBy(edits));
    return transaction.post(editor, drawn);
  }

  /** What these attributes held when the note was last read; empty for one that was not set. */
  held(attrs: Attributes): Attributes {
    return Object.fromEntries(Object.keys(attrs).map((name: string) => [name, this.attributes[name] ?? ""]));
  }

  /** Outside the editor's queue, a change must wait for what was typed in its blocks, or that would land on top of it. */
  private async typingSaved(editor: IProtyle, blocks: Block[]): Promise<void> {
    const shownBy = (lookup: Lookup): boolean =>
      blocks.every((block: Block) => sameContent(lookup(idOf(block)) ?? paragraph(), block));
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await pause(POLL_MS)) {
      const saved = await savedBlocks(blocks.map(idOf), this.notebook);
      if (!shownBy((id: string) => blockIn(editor, id))) throw refusal("edited");
      if (shownBy((id: string) => parse(saved[id] ?? "")[0])) return;
    }
    throw refusal("unsaved");
  }

  /** For some seconds after the kernel has restarted, a change would be saved but neither drawn nor confirmed. */
  private reconnecting(): boolean {
    const editors = getAllEditor().filter(({ protyle }) => protyle.block.rootID === this.id);
    return [windowSocket(), ...editors.map(({ protyle }) => socketOf(protyle))].some(isReconnecting);
  }
}

/** The blocks that the edits remove or redraw. */
export function touchedBy(edits: Edit[]): Block[] {
  return edits.flatMap(({ from, to }: Edit) =>
    from.filter((block: Block) => !to.some((other: Block) => other.isEqualNode(block))),
  );
}

function copyOf(block: Block | undefined): Block | undefined {
  return block && copy(block);
}
