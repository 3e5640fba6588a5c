// No file has two writers, so windows and synced devices cannot overwrite each other's records:
//
//   history/figures/ID.json     up to 100 runs of one window, named for the time of the first
//   history/traces/ID.KB.json   one run's trace; a listing gives no sizes, so the name does
//   history/writes/ID/          one run's journal; see journal.ts
import type { FileEntry, Files } from "../host";
import { eachOf } from "../storage/each";
import { readVersioned } from "../storage/versioned";
import { DAY_MS, isSummary, newID, type RunSummary } from "./summary";

export const FIGURES = "history/figures";
export const TRACES = "history/traces";
export const WRITES = "history/writes";

export const LIMITS = { days: 30, traces: 500, traceMB: 20, pages: 500, runsPerPage: 100 };

interface Page {
  version: 1;
  runs: RunSummary[];
}

export interface Figures {
  /** The latest first. */
  runs: RunSummary[];
  /** Why some files were passed over. */
  problems: string[];
}

/** Writes one window's records, one at a time. It keeps none of them in memory. */
export class HistoryWriter {
  private page = "";

  constructor(private readonly files: Files) {}

  async add(run: RunSummary, trace: string | undefined): Promise<void> {
    // Read again, so that a history which was cleared stays so.
    const stored = this.page ? await readPage(this.files, this.page).catch(() => undefined) : undefined;
    const open = stored && stored.runs.length < LIMITS.runsPerPage && run.at - timeOf(this.page) < DAY_MS;
    if (!open) this.page = `${newID(new Date(run.at))}.json`;
    const page: Page = { version: 1, runs: [...(open ? stored.runs.filter(({ id }) => id !== run.id) : []), run] };
    // The trace goes first, so that a run which is listed can be opened.
    try {
      if (trace) await this.addTrace(run, new TextEncoder().encode(trace));
    } finally {
      await this.files.write(`${FIGURES}/${this.page}`, JSON.stringify(page));
    }
    await prune(this.files);
  }

  private async addTrace({ id, batch }: RunSummary, bytes: Uint8Array): Promise<void> {
    const name = `${id}.${Math.ceil(bytes.length / 1024)}.json`;
    await this.files.write(`${TRACES}/${name}`, bytes);
    for (const earlier of batch ? await latestFirst(this.files, TRACES) : []) {
      if (earlier !== name && earlier.startsWith(`${id}.`)) await this.files.remove(`${TRACES}/${earlier}`);
    }
  }
}

/** The runs of every window and device since a time. */
export async function readFigures(files: Files, since: number): Promise<Figures> {
  const pages = (await latestFirst(files, FIGURES)).filter((name: string) => timeOf(name) > since - DAY_MS);
  const runs = new Map<string, RunSummary>();
  const problems: string[] = [];
  await eachOf(pages, async (name: string) => {
    try {
      for (const run of (await readPage(files, name))?.runs ?? []) {
        const other = runs.get(run.id);
        if (run.at >= since && (!other || supersedes(run, other))) runs.set(run.id, run);
      }
    } catch (error) {
      problems.push((error as Error).message);
    }
  });
  return { runs: [...runs.values()].sort((a, b) => b.at - a.at), problems };
}

/** A batch may go on in another window, and another browser may take a run for abandoned that then comes to its end. */
function supersedes(run: RunSummary, other: RunSummary): boolean {
  return run.batch && other.batch ? run.batch.asOf > other.batch.asOf : run.outcome !== "stopped";
}

/** Removes what is past a limit, the oldest first. */
export async function prune(files: Files): Promise<void> {
  const oldest = Date.now() - LIMITS.days * DAY_MS;
  const [pages = [], traces = [], journals = []] = await Promise.all(
    [FIGURES, TRACES, WRITES].map((folder: string) => latestFirst(files, folder)),
  );
  let kilobytes = 0;
  const excessTraces = traces.filter((name: string, index: number) => {
    kilobytes += Number(name.split(".")[1]) || 0;
    return index >= LIMITS.traces || kilobytes > LIMITS.traceMB * 1024 || timeOf(name) < oldest;
  });
  const excessPages = pages.filter((name, index) => index >= LIMITS.pages || timeOf(name) < oldest - DAY_MS);
  const excessJournals = journals.filter((name, index) => index >= LIMITS.traces || timeOf(name) < oldest);
  await eachOf(excessJournals, (name: string) => files.remove(`${WRITES}/${name}`));
  await eachOf(excessTraces, (name: string) => files.remove(`${TRACES}/${name}`));
  await eachOf(excessPages, (name: string) => files.remove(`${FIGURES}/${name}`));
}

export async function latestFirst(files: Files, folder: string): Promise<string[]> {
  const names = (await files.list(folder)).map(({ name }: FileEntry) => name);
  return names.filter((name: string) => /^\d+-(\w+|.*\.json)$/.test(name)).sort((a, b) => timeOf(b) - timeOf(a));
}

function readPage(files: Files, name: string): Promise<Page | undefined> {
  return readVersioned<Page>(
    files,
    `${FIGURES}/${name}`,
    1,
    ({ runs }) => Array.isArray(runs) && runs.every(isSummary),
  );
}

function timeOf(name: string): number {
  return Number.parseInt(name, 10);
}
