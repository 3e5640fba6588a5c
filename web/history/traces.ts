// What only the lazy bundles do with the history.

import type { FileEntry, Files } from "../host";
import { exclusively } from "../lock";
import { isRecord, readVersioned } from "../storage/versioned";
import { FIGURES, TRACES, WRITES } from "./store";
import type { Trace } from "./trace";

/** Undefined for a run whose text was not kept, or is no longer. */
export async function readTrace(files: Files, id: string): Promise<Trace | undefined> {
  const copies = (await files.list(TRACES)).filter(({ name }: FileEntry) => name.startsWith(`${id}.`));
  // Of a run that was recorded both unfinished and finished, the larger trace is the later.
  const [file] = copies.sort((a, b) => b.name.localeCompare(a.name, "en", { numeric: true }));
  const wellFormed = ({ request, events }: Partial<Trace>): boolean =>
    isRecord(request?.input) && Array.isArray(events) && events.every(isRecord);
  return file && readVersioned<Trace>(files, `${TRACES}/${file.name}`, 1, wellFormed);
}

export function clearHistory(files: Files, what: "text" | "all"): Promise<void> {
  return exclusively("history", async () => {
    await files.remove(TRACES);
    await files.remove(WRITES);
    if (what === "all") await files.remove(FIGURES);
  });
}
