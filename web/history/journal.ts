import type { toolbox } from "../engine/wire.gen";
import type { Files } from "../host";
import { isRecord, readVersioned } from "../storage/versioned";
import { keyHider } from "./keys";
import { mapTexts } from "./map-texts";
import { latestFirst, WRITES } from "./store";
import { newID } from "./summary";

/** A page is written anew with each entry, so a long journal has many. */
const PAGE_CHARACTERS = 64_000;

interface JournalPage {
  version: 1;
  writes: toolbox.JournalEntry[];
}

/** Stores one run's writes as they come. Await each call before the next. */
export class JournalWriter {
  private writes: toolbox.JournalEntry[] = [];
  private name = "";
  private openedAt = 0;

  constructor(
    private readonly files: Files,
    private readonly id: string,
  ) {}

  async add(entry: toolbox.JournalEntry, keys: string[]): Promise<void> {
    const hidden = mapTexts(entry, keyHider(keys));
    // An undo that had a key taken out would write changed text.
    if (JSON.stringify(hidden.undo) !== JSON.stringify(entry.undo)) delete hidden.undo;
    if (this.writes.length === 0) {
      this.openedAt = Math.max(Date.now(), this.openedAt + 1);
      this.name = newID(new Date(this.openedAt));
    }
    this.writes.push(hidden);
    const page = JSON.stringify({ version: 1, writes: this.writes } satisfies JournalPage);
    await this.files.write(`${WRITES}/${this.id}/${this.name}.json`, page);
    if (page.length > PAGE_CHARACTERS) this.writes = [];
  }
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
