import type { workspace } from "../engine/wire.gen";
import type { Files } from "../host";
import type { Write } from "../runs/turn";
import { isRecord, readVersioned } from "../storage/versioned";
import { keyHider } from "./keys";
import { mapTexts } from "./map-texts";
import { latestFirst, WRITES } from "./store";
import { newID } from "./summary";

/** A page is written anew with each entry, so a long journal has many. */
const PAGE_CHARACTERS = 64_000;

interface JournalPage {
  version: 1;
  writes: workspace.JournalEntry[];
}

/** Stores one run's writes as they come. Await each call before the next. */
export class JournalWriter {
  private writes: workspace.JournalEntry[] = [];
  private readonly unconfirmed = new Map<string, workspace.JournalEntry>();
  private name = newID(new Date());

  constructor(
    private readonly files: Files,
    private readonly id: string,
  ) {}

  /** An unconfirmed entry is kept until the same writer's next call, which may bring none. */
  async add(entry: workspace.JournalEntry | undefined, writer: string): Promise<void> {
    this.unconfirmed.delete(writer);
    if (entry?.unconfirmed) this.unconfirmed.set(writer, entry);
    else if (entry) this.writes.push(entry);
    if (JSON.stringify(this.writes).length > PAGE_CHARACTERS) {
      await this.writePage(this.writes);
      this.writes = [];
      this.name = newID(new Date(Math.max(Date.now(), Number.parseInt(this.name, 10) + 1)));
    }
    await this.writePage([...this.writes, ...this.unconfirmed.values()]);
  }

  private writePage(writes: workspace.JournalEntry[]): Promise<void> {
    const page: JournalPage = { version: 1, writes };
    return this.files.write(`${WRITES}/${this.id}/${this.name}.json`, JSON.stringify(page));
  }
}

export function withoutKeys(entry: workspace.JournalEntry, keys: string[]): workspace.JournalEntry {
  const hidden = mapTexts(entry, keyHider(keys));
  // An undo that had a key taken out would write changed text.
  if (JSON.stringify(hidden.undo) !== JSON.stringify(entry.undo)) delete hidden.undo;
  return hidden;
}

/** A run's writes, the first first. */
export async function readJournal(files: Files, id: string): Promise<Write[]> {
  const wellFormed = ({ writes }: Partial<JournalPage>): boolean => Array.isArray(writes) && writes.every(isRecord);
  const journal: workspace.JournalEntry[] = [];
  for (const name of (await latestFirst(files, `${WRITES}/${id}`)).reverse()) {
    journal.push(
      ...((await readVersioned<JournalPage>(files, `${WRITES}/${id}/${name}`, 1, wellFormed))?.writes ?? []),
    );
  }
  return journal;
}
