// A window can go away in the middle of a run, so each run at work is copied to a folder that is not synced.
import type { FileEntry, Files } from "../host";
import { exclusively, isHeld } from "../lock";
import type { Watch } from "../runs/run";
import { writeOnLeaving } from "../storage/leaving";
import { readVersioned } from "../storage/versioned";
import { isSummary, type RunSummary } from "./summary";

const FOLDER = "running";
const EVERY_MS = 1000;

/** A run as it would be recorded if it were stopped now. */
export interface Checkpoint {
  run: RunSummary;
  trace?: string;
}

export interface RunAtWork {
  /** It grows as the run goes on. */
  progress(): number;
  /** Finds out what `checkpoint` may store, which cannot wait when the window closes. It never rejects. */
  prepare(): Promise<void>;
  checkpoint(): Checkpoint;
}

/** Keeps a copy of the run until the watch is ended. */
export function keepCheckpoints(scratch: Files, id: string, run: RunAtWork): Watch {
  const path = `${FOLDER}/${id}.json`;
  const over = new AbortController();
  const encode = (): string => JSON.stringify({ version: 1, ...run.checkpoint() });
  // A copy that cannot be written is no reason to disturb the run, which is recorded when it ends.
  const write = (): Promise<void> => scratch.write(path, encode()).catch(() => {});
  let saved = 0;
  const last = (): string | undefined => {
    saved = run.progress();
    return saved > 0 ? encode() : undefined;
  };
  writeOnLeaving(scratch, path, last, over.signal);

  const ready = run.prepare();
  let wake = (): void => {};
  void exclusively(path, async () => {
    await ready;
    while (!over.signal.aborted) {
      await new Promise<void>((resolve) => {
        wake = resolve;
        setTimeout(resolve, EVERY_MS);
      });
      if (over.signal.aborted || run.progress() === saved) continue;
      await run.prepare();
      saved = run.progress();
      await write();
    }
    if (saved > 0) await scratch.remove(path).catch(() => {});
  });
  const end = (): void => {
    over.abort();
    wake();
  };
  return { ready, end };
}

/** Hands over, and then removes, the copies whose window is gone. */
export async function takeAbandoned(scratch: Files, take: (left: Checkpoint) => Promise<void>): Promise<void> {
  const wellFormed = ({ run }: Partial<Checkpoint>): boolean => isSummary(run);
  for (const path of (await scratch.list(FOLDER)).map(({ name }: FileEntry) => `${FOLDER}/${name}`)) {
    if (await isHeld(path)) continue;
    const left = await readVersioned<Checkpoint & { version: 1 }>(scratch, path, 1, wellFormed).catch(() => undefined);
    if (!left) continue;
    await take(left);
    await scratch.remove(path);
  }
}
