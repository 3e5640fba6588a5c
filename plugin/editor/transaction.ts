import { Constants, type IOperation, type IProtyle } from "siyuan";
import type { note } from "../../web/engine/wire.gen";
import { pause } from "../../web/pause";
import { kernel, savedBlocks } from "../siyuan/kernel";
import { blockIn, newId, parse } from "./blocks";
import { deliver, socketOf, takesChanges, windowSocket } from "./internals";
import { sameContent } from "./lute";
import { refusal } from "./refusals";

export const POLL_MS = 40;
/** For an editor to load, save or draw, where nothing tells that it will. */
export const PATIENCE_MS = 3000;
export const SAVE_TIMEOUT_MS = 60_000;
const ASK_EVERY_MS = 1000;

type Operation = note.Operation;

/** One undo step on its way to the kernel: through an editor's queue, or else by the public route. */
export class Transaction {
  private readonly receipt = newId();
  /** An operation whose effect shows in a block, and so stands for all. */
  private readonly witness: Operation | undefined;
  /** Without those on a block that only holds a place, as while a paragraph moves into a new list. */
  private readonly lasting: Operation[];

  constructor(
    private readonly doOperations: Operation[],
    private readonly undoOperations: Operation[],
    private readonly notebook: string | undefined,
  ) {
    const inserted = new Set<string>();
    const passing = new Set<string>();
    for (const { action, id } of doOperations) {
      if (action === "insert") inserted.add(id);
      if (action === "delete" && inserted.has(id)) passing.add(id);
    }
    this.lasting = doOperations.filter(({ id }: Operation) => !passing.has(id));
    const first = (wanted: string): Operation | undefined => this.lasting.find(({ action }) => action === wanted);
    this.witness = first("insert") ?? first("delete") ?? first("update");
    for (const operation of doOperations.slice(0, 1))
      operation.context = { ...operation.context, copilot: this.receipt };
  }

  /**
   * The kernel takes 50 to 100 ms to tell the other editors of a transaction, and never tells its sender.
   * Handing the sender that same message at once has SiYuan's own code draw the change. False if it did not.
   */
  draw(editor: IProtyle): boolean {
    // Only the kernel has what a fold hides.
    const unfolds = this.doOperations.some(({ action }) => action === "unfoldHeading");
    // The editor's queue would draw a passing block again, and leave it.
    if (!takesChanges(editor) || unfolds || this.lasting.length < this.doOperations.length) return false;
    const isDrawn = this.watch(editor);
    deliver(socketOf(editor), "transactions", [{ doOperations: this.doOperations }]);
    return isDrawn();
  }

  queue(editor: IProtyle): Promise<void> {
    const saved = this.whenSaved();
    editor.getInstance().transaction(this.doOperations as IOperation[], this.undoOperations as IOperation[]);
    return saved;
  }

  /** The sender is no editor, so the kernel has each open one draw the change. */
  async post(editor: IProtyle | undefined, drawn: () => void): Promise<void> {
    const transactions = [{ doOperations: this.doOperations, undoOperations: this.undoOperations }];
    await Promise.all([
      this.whenSaved(),
      editor && this.whenDrawn(editor).then((shown: boolean) => shown && drawn()),
      kernel("transactions", { reqId: Date.now(), app: Constants.SIYUAN_APPID, session: "copilot", transactions }),
    ]);
  }

  /** Returns a test for whether the editor has drawn the change since. */
  private watch(editor: IProtyle): () => boolean {
    const isShown = (id: string | undefined): unknown => id && blockIn(editor, id);
    const id = this.lasting.find(({ action, id, previousID, nextID }: Operation) =>
      action === "insert" ? isShown(nextID ?? previousID) : /^(update|delete)$/.test(action) && isShown(id),
    )?.id;
    const before = id && blockIn(editor, id);
    return () => !id || blockIn(editor, id) !== before;
  }

  private async whenDrawn(editor: IProtyle): Promise<boolean> {
    const isDrawn = this.watch(editor);
    for (const deadline = Date.now() + PATIENCE_MS; !isDrawn() && Date.now() < deadline; ) await pause(POLL_MS);
    return isDrawn();
  }

  /**
   * A transaction that fails is answered with code 0 all the same. One that was written is announced as `savedoc`;
   * without that word, the kernel's copy of the note decides.
   */
  private async whenSaved(): Promise<void> {
    const listening = new AbortController();
    const { signal } = listening;
    const saved = await new Promise<boolean>((resolve) => {
      const listen = ({ data }: MessageEvent<string>): void => {
        if (data.includes(this.receipt)) resolve(JSON.parse(data).cmd === "savedoc" || this.tookEffect());
      };
      windowSocket()?.addEventListener("message", listen, { signal });
      windowSocket()?.addEventListener("close", () => resolve(false), { signal });
      const asking = setInterval(async () => (await this.tookEffect()) && resolve(true), ASK_EVERY_MS);
      const timer = setTimeout(resolve, SAVE_TIMEOUT_MS, false);
      signal.onabort = () => {
        clearInterval(asking);
        clearTimeout(timer);
      };
    });
    listening.abort();
    if (!saved) throw refusal("unsaved");
  }

  private async tookEffect(): Promise<boolean> {
    if (!this.witness) return true;
    const { action, id, data = "" } = this.witness;
    const saved = await savedBlocks([id], this.notebook).catch(() => undefined);
    const [now, wanted] = [parse(saved?.[id] ?? "")[0], parse(data as string)[0]];
    if (!saved || !now || !wanted) return saved !== undefined && !now && !wanted;
    return action === "insert" || sameContent(now, wanted);
  }
}
