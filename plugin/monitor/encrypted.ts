import type { Plugin } from "siyuan";
import type { run } from "../../web/engine/wire.gen";
import { kernel } from "../siyuan/kernel";

interface Notebook {
  id: string;
  encrypted?: boolean;
  unlocked?: boolean;
  closed: boolean;
}

const readable = ({ encrypted, unlocked, closed }: Notebook): boolean => Boolean(encrypted && (unlocked || !closed));

const listed = (): Notebook[] => window.siyuan.notebooks ?? [];

/** When one was last seen open. */
let openedAt = 0;
/** Those that this window has seen open. */
const opened = new Set<string>();

function anyReadable(notebooks: Notebook[]): boolean {
  for (const { id } of notebooks.filter(readable)) opened.add(id);
  return notebooks.some(readable);
}

/** True when the workspace has an encrypted notebook, locked or not. */
export function hasEncrypted(): boolean {
  if (anyReadable(listed())) openedAt = Date.now();
  return openedAt > 0 || listed().some(({ encrypted }) => encrypted);
}

export const unlockedSince = (since: Date): boolean => hasEncrypted() && openedAt >= +since;

/** False if a notebook that a run may have read is locked now. Of several, nothing tells which its tools have read. */
export async function stillUnlocked(): Promise<boolean> {
  const { notebooks } = await kernel<{ notebooks: Notebook[] }>("notebook/lsNotebooks", {});
  return (
    anyReadable(notebooks) && notebooks.every((notebook: Notebook) => !opened.has(notebook.id) || readable(notebook))
  );
}

/** Tells whether a run may hold text of an encrypted notebook. A tool can read any open one, not only the run's own. */
export function watchEncrypted({ eventBus }: Plugin): (since: Date, input: run.Input) => Promise<boolean> {
  // One may be unlocked and locked again between two looks.
  eventBus.on("ws-main", ({ detail }) => {
    if (!detail?.data?.box?.encrypted) return;
    openedAt = Date.now();
    opened.add(detail.data.box.id);
  });
  return async (since: Date, { docId, blockId }: run.Input) => {
    if (!hasEncrypted()) return false;
    if (unlockedSince(since)) return true;
    // Only a window with a file tree keeps its own list fresh.
    const { notebooks } = await kernel<{ notebooks: Notebook[] }>("notebook/lsNotebooks", {});
    if (anyReadable(notebooks)) return true;
    // The text was taken from the editor earlier, and its notebook may have locked since.
    const id = docId ?? blockId;
    return id !== undefined && !(await kernel<boolean>("block/checkBlockExist", { id }));
  };
}
