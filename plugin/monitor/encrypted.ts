import type { Plugin } from "siyuan";
import type { run } from "../../web/engine/wire.gen";
import { kernel } from "../siyuan/kernel";

interface Notebook {
  encrypted?: boolean;
  unlocked?: boolean;
  closed: boolean;
}

const readable = ({ encrypted, unlocked, closed }: Notebook): boolean => Boolean(encrypted && (unlocked || !closed));

const listed = (): Notebook[] => window.siyuan.notebooks ?? [];

/** When one was last seen open. */
let openedAt = 0;

/** True when the workspace has an encrypted notebook, locked or not. */
export function hasEncrypted(): boolean {
  if (listed().some(readable)) openedAt = Date.now();
  return openedAt > 0 || listed().some(({ encrypted }) => encrypted);
}

export const unlockedSince = (since: Date): boolean => hasEncrypted() && openedAt >= +since;

/** Tells whether a run may hold text of an encrypted notebook. A tool can read any open one, not only the run's own. */
export function watchEncrypted({ eventBus }: Plugin): (since: Date, input: run.Input) => Promise<boolean> {
  // One may be unlocked and locked again between two looks.
  eventBus.on("ws-main", ({ detail }) => {
    if (detail?.data?.box?.encrypted) openedAt = Date.now();
  });
  return async (since: Date, { docId, blockId }: run.Input) => {
    if (!hasEncrypted()) return false;
    if (unlockedSince(since)) return true;
    // Only a window with a file tree keeps its own list fresh.
    const { notebooks } = await kernel<{ notebooks: Notebook[] }>("notebook/lsNotebooks", {});
    if (notebooks.some(readable)) return true;
    // The text was taken from the editor earlier, and its notebook may have locked since.
    const id = docId ?? blockId;
    return id !== undefined && !(await kernel<boolean>("block/checkBlockExist", { id }));
  };
}
