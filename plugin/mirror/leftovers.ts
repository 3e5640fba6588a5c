import type { FileEntry, Files } from "../../web/host";
import { eachOf } from "../../web/storage/each";
import { exclusively } from "../../web/storage/lock";
import { MARK_PREFIX, type Mirror } from "./copy";
import { Surveyor, sameBytes } from "./survey";

/** A file of an earlier installation that this one lacks. */
export interface Leftover {
  mark: string;
  path: string;
}

/** The copies that earlier installations left. One goes only once it is safe in the present copy, or is discarded. */
export class Leftovers {
  constructor(
    private readonly mirror: Mirror,
    private readonly library: Files,
    private readonly storage: Files,
  ) {}

  /** The newest installation's come first. */
  find(): Promise<Leftover[]> {
    return exclusively("mirror", async () => {
      const present = this.mirror.mark;
      if (!present) return [];
      const marks = (await this.storage.list(""))
        .filter(({ name, isDir }: FileEntry) => isDir && name.startsWith(MARK_PREFIX) && name !== present)
        .map(({ name }: FileEntry) => name);
      // Another window may have begun a newer installation's copy.
      const standing = new Set((await this.library.list("")).map(({ name }: FileEntry) => name));
      const found: Leftover[] = [];
      for (const mark of standing.has(present) ? marks.sort().reverse() : []) {
        found.push(...(await this.sift(mark, present)));
      }
      return found;
    });
  }

  /** Overwrites nothing. Returns the names given to files whose own name was taken. */
  async restore(leftovers: Leftover[]): Promise<string[]> {
    const renamed: string[] = [];
    const placed: Leftover[] = [];
    const placeOne = async (leftover: Leftover): Promise<void> => {
      const content = await this.storage.read(`${leftover.mark}/${leftover.path}`);
      const path = content && (await this.place(leftover.path, content));
      if (path && path !== leftover.path) renamed.push(path);
      placed.push(leftover);
    };
    try {
      await exclusively("mirror", async () => {
        for (const mark of new Set(leftovers.map((leftover: Leftover) => leftover.mark))) {
          await eachOf(
            leftovers.filter((leftover: Leftover) => leftover.mark === mark),
            placeOne,
          );
        }
      });
    } finally {
      // An old copy goes only if this installation still stands, with its own copy made.
      const mark = this.mirror.mark;
      await this.mirror.sync("full");
      if (await this.library.read(`${mark}`)) await this.discard(placed);
    }
    return renamed;
  }

  async discard(leftovers: Leftover[]): Promise<void> {
    await eachOf(leftovers, ({ mark, path }: Leftover) => this.storage.remove(`${mark}/${path}`));
    await this.find(); // Removes the folders that are now empty.
  }

  /** Drops what the user has put back by hand, so that it stays deleted if they delete it later. */
  private async sift(mark: string, present: string): Promise<Leftover[]> {
    const { files, failed } = await new Surveyor(this.storage, `${mark}/`).survey();
    const left: string[] = [];
    await eachOf(files.keys(), async (path: string) => {
      const current = await this.storage.read(`${present}/${path}`).catch(() => undefined);
      if (current && sameBytes(current, await this.storage.read(`${mark}/${path}`))) {
        await this.storage.remove(`${mark}/${path}`);
      } else {
        left.push(path);
      }
    });
    if (left.length === 0 && failed.size === 0) await this.storage.remove(mark);
    return left.sort().map((path: string) => ({ mark, path }));
  }

  /** The ending keeps an earlier version from being loaded as a second skill. */
  private async place(path: string, content: Uint8Array): Promise<string> {
    for (let attempt = 0; ; attempt++) {
      const candidate = attempt === 0 ? path : `${path}.restored${attempt > 1 ? `-${attempt}` : ""}`;
      const existing = await this.library.read(candidate);
      if (!existing) await this.library.write(candidate, content);
      if (!existing || sameBytes(content, existing)) return candidate;
    }
  }
}
