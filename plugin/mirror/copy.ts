// SiYuan deletes a plugin's folder before it tells the plugin, so the copy must be made beforehand.
//
// Each installation has a mark: a file in the plugin's folder, named as the folder in storage that
// holds its copy. An upgrade leaves the mark and an uninstall takes it. So a file that is gone while
// the mark stands was deleted by the user, and a copy whose mark is gone is one to restore.
import type { FileEntry, Files } from "../../web/host";
import { eachOf } from "../../web/storage/each";
import { exclusively } from "../../web/storage/lock";
import { decodeText } from "../../web/storage/text";
import { pause } from "../editor/kernel";
import type { KernelFiles } from "../files";
import { Stamps, type Survey, Surveyor, sameBytes } from "./survey";

/** The format's version is part of the name, so that no other version's copy is ever touched. */
export const MARK_PREFIX = "mirror-v1-";
const MARK_TEXT =
  "Copilot Skills keeps a copy of agents/ and tools/ in the folder of this name under data/storage/petal/copilot.\n";
/** Sub-folders that a quick pass lists although they look unchanged. */
const QUICK_TURNS = 10;
/** An uninstall removes files one by one. A folder that holds still for this long is not being uninstalled. */
const STILL_MS = 1000;

/** For each copied file, the time that it had; null while it has to be compared again. */
type Index = Map<string, number | null>;

/** Keeps the copy of one library in step with it. */
export class Mirror {
  /** Of the installation that the last pass found. */
  mark: string | undefined;
  private index: Index = new Map();
  private readonly surveyor: Surveyor;
  private readonly stamps = new Stamps();

  constructor(
    private readonly library: KernelFiles,
    private readonly storage: Files,
  ) {
    this.surveyor = new Surveyor(library);
  }

  /** Resolves to whether the library differed from its copy. With nothing changed, a quick pass is a few listings. */
  sync(depth: "quick" | "full"): Promise<boolean> {
    return exclusively("mirror", async () => {
      const mark = await this.currentMark();
      if (!mark) return false;
      const survey = await this.surveyor.survey(depth === "quick" ? QUICK_TURNS : undefined);
      const differs = mark !== this.mark || this.changed(survey).length + this.missing(survey).length > 0;
      if (differs || depth === "full") await this.update(mark, survey);
      const [failure] = survey.failed.values();
      if (failure) throw failure;
      return differs;
    });
  }

  /** Undefined while the plugin is uninstalled, or may be being so. */
  private async currentMark(): Promise<string | undefined> {
    let top = await this.topFolder();
    if (top.intact) return top.marks[0];
    if (this.mark || top.marks.length > 0) {
      const before = top.names.join("/");
      await pause(STILL_MS);
      top = await this.topFolder();
      if (top.names.join("/") !== before) return undefined;
    }
    // A write would bring the folder of an uninstalled plugin back.
    if (!top.names.includes("plugin.json")) return undefined;
    // The loss of all of agents/ is treated as an uninstall: its copy is offered, not dropped.
    for (const old of top.marks) await this.library.remove(old);
    const mark = MARK_PREFIX + new Date().toISOString().replace(/\D/g, "");
    await this.library.makeDir("agents");
    await this.library.write(mark, MARK_TEXT);
    return mark;
  }

  private async topFolder(): Promise<{ names: string[]; marks: string[]; intact: boolean }> {
    const names = (await this.library.list("")).map(({ name }: FileEntry) => name).sort();
    const marks = names.filter((name: string) => name.startsWith(MARK_PREFIX));
    return { names, marks, intact: marks.length > 0 && names.includes("agents") && names.includes("plugin.json") };
  }

  private async update(mark: string, survey: Survey): Promise<void> {
    // Another window may have been at work.
    const stored = await this.storedIndex(mark);
    this.index = new Map(stored ?? (await this.indexOfCopies(mark)));
    this.mark = mark;
    try {
      // Copying comes first, so that a renamed file is never without a copy.
      await this.copy(survey).finally(() => this.dropDeleted(survey));
    } finally {
      const encoded = encode(this.index);
      if (encoded !== encode(stored ?? new Map())) await this.storage.write(`${mark}/index.json`, encoded);
    }
  }

  /** The index only saves work, so a damaged one is made anew. */
  private async storedIndex(mark: string): Promise<Index | undefined> {
    const bytes = await this.storage.read(`${mark}/index.json`);
    try {
      return bytes && new Map(JSON.parse(decodeText(bytes, "index.json")));
    } catch {
      return undefined;
    }
  }

  private async indexOfCopies(mark: string): Promise<Index> {
    const { files } = await new Surveyor(this.storage, `${mark}/`).survey();
    return new Map([...files.keys()].map((path: string) => [path, null]));
  }

  private changed(survey: Survey): [string, number][] {
    return [...survey.files].filter(([path, updated]) => this.index.get(path) !== updated);
  }

  private missing({ files, failed }: Survey): string[] {
    const unknown = (path: string): boolean => ancestors(path).some((folder: string) => failed.has(folder));
    return [...this.index.keys()].filter((path: string) => !files.has(path) && !unknown(path));
  }

  private copy(survey: Survey): Promise<void> {
    return eachOf(this.changed(survey), async ([path, updated]) => {
      const settled = this.stamps.settled(path, updated);
      const content = await this.library.read(path);
      if (!content) return;
      const copy = `${this.mark}/${path}`;
      // Each write is something for SiYuan to sync.
      const same = this.index.has(path) && sameBytes(content, await this.storage.read(copy));
      if (!same) await this.storage.write(copy, content);
      this.index.set(path, settled ? updated : null);
    });
  }

  private async dropDeleted(first: Survey): Promise<void> {
    const missing = this.missing(first);
    if (missing.length === 0) return;
    await pause(STILL_MS);
    const second = await this.surveyor.survey();
    const top = await this.topFolder();
    if (!top.intact || top.marks[0] !== this.mark || this.missing(second).join("\0") !== missing.join("\0")) return;

    const vanished = missing.map((path) => ancestors(path).find((folder) => !second.folders.has(folder)) ?? path);
    await eachOf(new Set(vanished), (path: string) => this.storage.remove(`${this.mark}/${path}`));
    // A rename keeps a file's time, so it may have replaced an equally old file unseen. And where
    // letter case does not count, the copy just removed was also that of the new name.
    const times = new Set(missing.map((path: string) => this.index.get(path)));
    const names = new Set(missing.map((path: string) => path.toLowerCase()));
    for (const path of missing) this.index.delete(path);
    for (const [path, updated] of this.index) {
      if (times.has(updated) || names.has(path.toLowerCase())) this.index.set(path, null);
    }
    await this.copy(second);
  }
}

function encode(index: Index): string {
  return JSON.stringify([...index]);
}

/** The folders above a path, outermost first. */
function ancestors(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
