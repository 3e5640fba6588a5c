// An undo step holds no rows, only what to ask of the engine when the kernel replays it.
import { Constants, type IWebSocketData, type Plugin } from "siyuan";
import type { Engine } from "../../web/engine/client";
import { problemsOf } from "../../web/engine/problems";
import type { diag, note } from "../../web/engine/wire.gen";
import { localMessage } from "../../web/i18n";
import { exclusively } from "../../web/lock";
import { notify } from "../siyuan/notify";

type News = IWebSocketData & { app?: string; context?: { isUndoReplay?: boolean } };

export function followRows({ eventBus }: Plugin, engine: Engine): void {
  eventBus.on("ws-main", ({ detail }: CustomEvent<News | undefined>) => {
    // Every window hears of it, and only the one that asked acts.
    if (!detail?.context?.isUndoReplay || detail.app !== Constants.SIYUAN_APPID) return;
    const operations: note.Operation[] = detail.data[0].doOperations;
    const { copilotUndo, copilotApply } =
      operations.find(({ context }) => context?.copilotUndo ?? context?.copilotApply)?.context ?? {};
    if (copilotUndo)
      replay(async () => (await engine.call("undo", { journal: [JSON.parse(copilotUndo)] })).diagnostics);
    if (copilotApply) replay(async () => void (await engine.call("apply", JSON.parse(copilotApply))));
  });
}

/** Keeps the order of the key presses, and tells of a refusal. */
async function replay(work: () => Promise<diag.Diagnostic[] | undefined>): Promise<void> {
  const problems = await exclusively("replay", work).catch(problemsOf);
  for (const problem of problems ?? []) notify(localMessage(problem));
}
