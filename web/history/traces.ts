// What only the lazy bundles do with the history.

import type { FileEntry, Files } from "../host";
import { exclusively } from "../lock";
import { isRecord, readVersioned } from "../storage/versioned";
import { FIGURES, TRACES, WRITES } from "./store";
import type { Trace } from "./trace";

/** The name of each run's trace, by the run's ID. */
export async function listTraces(files: Files): Promise<Map<string, string>> {
  const names = (await files.list(TRACES)).map(({ name }: FileEntry) => name);
  // Of a run that was recorded both unfinished and finished, the larger trace is the later.
  const size = (name: string): number => Number(name.split(".")[1]) || 0;
  return new Map(names.sort((a, b) => size(a) - size(b)).map((name: string) => [name.replace(/\..*/, ""), name]));
}

export function readTraceFile(files: Files, name: string): Promise<Trace | undefined> {
  const wellFormed = ({ request, events }: Partial<Trace>): boolean =>
    isRecord(request?.input) && Array.isArray(events) && events.every(isRecord);
  return readVersioned<Trace>(files, `${TRACES}/${name}`, 1, wellFormed);
}

/** Undefined for a run whose text was not kept, or is no longer. */
export async function readTrace(files: Files, id: string): Promise<Trace | undefined> {
  const name = (await listTraces(files)).get(id);
  return name ? readTraceFile(files, name) : undefined;
}

export function clearHistory(files: Files, what: "text" | "all"): Promise<void> {
  return exclusively("history", async () => {
    await files.remove(TRACES);
    await files.remove(WRITES);
    if (what === "all") await files.remove(FIGURES);
  });
}
