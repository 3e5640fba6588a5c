// An editor draws its own undo or redo twice if that also changes a database: once from the answer, and once as news.
import { getAllEditor, type IOperation, type IWebSocketData, type Plugin } from "siyuan";
import { pause } from "../../web/pause";
import { all, ownBlock } from "./blocks";

const BOTH_DRAWN_MS = 300;

export function followReplays({ eventBus }: Plugin): void {
  eventBus.on("ws-main", async ({ detail }: CustomEvent<IWebSocketData | undefined>) => {
    const operations: IOperation[] = (detail?.cmd === "transactions" && detail.data[0]?.doOperations) || [];
    const inserted = operations.filter(({ action }: IOperation) => action === "insert");
    if (inserted.length === 0 || !operations.some(({ avID }: IOperation) => avID)) return;
    await pause(BOTH_DRAWN_MS);
    for (const editor of getAllEditor()) {
      const isTwice = ({ id }: IOperation): boolean =>
        all(editor.protyle.element, `.protyle-wysiwyg [data-node-id="${id}"]`).filter(
          (block) => ownBlock(block) === block,
        ).length > 1;
      if (inserted.some(isTwice)) editor.reload(false);
    }
  });
}
