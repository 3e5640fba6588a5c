// Changes of many files that happen whole or not at all.
import type { FileEntry, Files, Host } from "../../host";
import { t } from "../../i18n";
import { exclusively } from "../../lock";
import { eachOf } from "../../storage/each";
import { hasTypesOf, readVersioned } from "../../storage/versioned";
import { fromBase64, recordName, shortName, toBase64 } from "./bytes";
import { folderOf, PENDING } from "./paths";

/** Held while the Studio writes to the library. */
export const WRITING = "studio-save";

export type Place = "library" | "storage";

/** What one file holds before and after, in Base64; absent where there is no file. */
export interface Step {
  place: Place;
  path: string;
  before?: string;
  after?: string;
}

interface Entry {
  version: 1;
  steps: Step[];
  /** These steps take back a change that failed. */
  undoing?: boolean;
}

/**
 * A change is stored before its first step, and a step may be taken twice. So whoever finds one can finish it, even
 * beside the window that began it. Another device's is left alone: its files arrive by sync, and may be ahead of it.
 */
export class Journal {
  private readonly prefix: string;

  constructor(
    private readonly host: Pick<Host, Place>,
    device: string,
  ) {
    this.prefix = `${shortName(device)}-`;
  }

  /** When it rejects, the files are as they were, unless the message says otherwise. */
  carryOut(steps: Step[]): Promise<void> {
    return exclusively(WRITING, async () => {
      await eachOf(steps, async (step: Step) => {
        if ((await this.read(step)) === step.before) return;
        throw new Error(
          t(`${step.path} changed meanwhile, so nothing was done.`, `${step.path} 刚刚被改动，因此没有执行任何操作。`),
        );
      });
      const file = `${PENDING}/${this.prefix}${recordName(Date.now())}`;
      const entry: Entry = { version: 1, steps: steps.filter(({ before, after }) => before !== after) };
      await this.host.storage.write(file, JSON.stringify(entry));
      await this.follow(file, entry);
    });
  }

  /** Finishes what a reload or a crash cut short on this device. Resolves to whether there was any such thing. */
  finish(): Promise<boolean> {
    const { storage } = this.host;
    const wellFormed = ({ steps }: Partial<Entry>): boolean =>
      Array.isArray(steps) && steps.every((step: Step) => hasTypesOf({ place: "", path: "" }, step));
    return exclusively(WRITING, async () => {
      const own = (await storage.list(PENDING)).filter(({ name }: FileEntry) => name.startsWith(this.prefix));
      for (const { name } of own) {
        const entry = await readVersioned<Entry>(storage, `${PENDING}/${name}`, 1, wellFormed);
        if (entry) await this.follow(`${PENDING}/${name}`, entry);
      }
      return own.length > 0;
    });
  }

  private async follow(file: string, { steps, undoing }: Entry): Promise<void> {
    try {
      await this.apply(file, steps);
    } catch (error) {
      if (undoing) throw error;
      const back = steps.map((step: Step) => ({ ...step, before: step.after, after: step.before }));
      const outcome = await this.host.storage
        .write(file, JSON.stringify({ version: 1, steps: back, undoing: true } satisfies Entry))
        .then(() => this.apply(file, back))
        .then(
          () => t("Nothing was changed.", "没有作任何改动。"),
          () =>
            t(
              "The change will be finished or taken back when the plugin next starts.",
              "插件下次启动时，会完成或撤回这次改动。",
            ),
        );
      throw new Error(`${(error as Error).message}\n${outcome}`);
    }
  }

  /** The library's old text is in storage before it is overwritten, and nothing is removed until all is written. */
  private async apply(file: string, steps: Step[]): Promise<void> {
    const { library, storage } = this.host;
    let blocked = false;
    const take = async (step: Step): Promise<void> => {
      const { place, path, before, after } = step;
      const now = await this.read(step);
      if (now === after) return;
      // Someone else's text stays, and then so does all that this file was to stand in for.
      if (now !== before) blocked ||= after !== undefined;
      else if (after === undefined) await this.host[place].remove(path);
      else await this.host[place].write(path, fromBase64(after));
    };
    const writes = (place: Place): Step[] => steps.filter((step) => step.place === place && step.after !== undefined);
    const removals = (place: Place): Step[] => steps.filter((step) => step.place === place && step.after === undefined);
    await eachOf(writes("storage"), take);
    await eachOf(writes("library"), take);
    // A window that has finished this change may have gone on to another.
    if (!blocked && (await storage.read(file))) {
      await eachOf(removals("library"), take);
      await removeEmptyFolders(library, removals("library"));
      await eachOf(removals("storage"), take);
    }
    await storage.remove(file);
  }

  private async read({ place, path }: Step): Promise<string | undefined> {
    const bytes = await this.host[place].read(path);
    return bytes && toBase64(bytes);
  }
}

async function removeEmptyFolders(library: Files, removals: Step[]): Promise<void> {
  const folders = new Set<string>();
  for (const { path } of removals) {
    for (let folder = folderOf(path); folder.includes("/"); folder = folderOf(folder)) folders.add(folder);
  }
  for (const folder of [...folders].sort((a, b) => b.length - a.length)) {
    if ((await library.list(folder)).length === 0) await library.remove(folder);
  }
}
