// What only the Studio does with the history.

import type { toolbox } from "../engine/wire.gen";
import type { FileEntry, Files } from "../host";
import { exclusively } from "../lock";
import { isRecord, readVersioned } from "../storage/versioned";
import type { JournalPage } from "./journal";
import { FIGURES, latestFirst, TRACES, WRITES } from "./store";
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

/** A run's writes, the first first. */
export async function readJournal(files: Files, id: string): Promise<toolbox.JournalEntry[]> {
  const wellFormed = ({ writes }: Partial<JournalPage>): boolean => Array.isArray(writes) && writes.every(isRecord);
  const journal: toolbox.JournalEntry[] = [];
  for (const name of (await latestFirst(files, `${WRITES}/${id}`)).reverse()) {
    journal.push(
      ...((await readVersioned<JournalPage>(files, `${WRITES}/${id}/${name}`, 1, wellFormed))?.writes ?? []),
    );
  }
  return journal;
}

export function clearHistory(files: Files, what: "text" | "all"): Promise<void> {
  return exclusively("history", async () => {
    await files.remove(TRACES);
    await files.remove(WRITES);
    if (what === "all") await files.remove(FIGURES);
  });
}
