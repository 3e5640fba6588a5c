// An editor draws its own undo or redo twice if that also changes a database: from the kernel's answer, and from its news.
import { getAllEditor, type IOperation, type IProtyle, type IWebSocketData, type Plugin } from "siyuan";
import { pause } from "../../web/pause";
import { all, BLOCK, type Block, blockIn, closest, ownBlock } from "./blocks";
import { caretAfter } from "./caret";

const BOTH_DRAWN_MS = 300;

export function followReplays({ eventBus }: Plugin): void {
  eventBus.on("ws-main", async ({ detail }: CustomEvent<IWebSocketData | undefined>) => {
    const operations: IOperation[] = (detail?.cmd === "transactions" && detail.data[0]?.doOperations) || [];
    if (!operations.some(({ avID }: IOperation) => avID)) return;
    await pause(BOTH_DRAWN_MS);
    const inserts = operations.filter(({ action }: IOperation) => action === "insert");
    for (const { protyle } of getAllEditor()) mend(protyle, inserts);
  });
}

/** Leaves one of each inserted block, and gives back the caret if that fell out of the text. */
function mend(editor: IProtyle, inserts: IOperation[]): void {
  const page = editor.wysiwyg?.element;
  let last: Block | undefined;
  for (const { id, previousID, nextID } of inserts) {
    const [block, ...surplus] = all(page ?? editor.element, `[data-node-id="${id}"]`).filter(
      (one) => ownBlock(one) === one,
    );
    for (const copy of surplus) copy.remove();
    if (block && surplus.length > 0)
      blockIn(editor, previousID || nextID || "")?.[previousID ? "after" : "before"](block);
    last = block ?? last;
  }
  const caret = getSelection()?.anchorNode;
  if (last && caret && page?.contains(document.activeElement) && !closest(caret, BLOCK)) caretAfter(editor, [last]);
}
