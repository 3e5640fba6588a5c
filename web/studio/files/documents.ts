import type { api, skill } from "../../engine/wire.gen";
import type { Files } from "../../host";
import { exclusively } from "../../lock";
import { decodeText } from "../../storage/text";
import { WRITING } from "./journal";
import { readFile } from "./package";
import type { Edit, Recovery } from "./recovery";

/** A file in the editor. Its text has \n line ends, whatever the disk has. */
export interface Doc extends Edit {
  /** Why it cannot be shown. */
  problem?: string;
}

/** A file that someone else changed after it was read. */
export interface Conflict {
  doc: Doc;
  /** Undefined when it was deleted. */
  disk: string | undefined;
}

/** The files that the editor opens, and keeps versions of. */
export const EDITABLE: api.FileRole[] = ["skill", "tests", "script", "document"];

export const normalized = (text = ""): string => text.replace(/\r\n?/g, "\n");
export const isDirty = ({ disk, text }: Doc): boolean => text !== normalized(disk);
/** An edit as it is saved: a file keeps its CRLF line ends. */
export const withLineEnds = ({ disk, text }: Edit): string =>
  disk?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;

/** The open files of one skill, and how they get to the disk. */
export class Documents {
  all: Doc[] = [];

  constructor(
    private readonly library: Files,
    private readonly recovery: Recovery,
    private readonly source: skill.Source,
  ) {}

  get dirty(): Doc[] {
    return this.all.filter(isDirty);
  }

  get edits(): Edit[] {
    return this.dirty.map(({ path, role, disk, text }: Doc) => ({ path, role, disk, text }));
  }

  find(path: string): Doc | undefined {
    return this.all.find((doc: Doc) => doc.path === path);
  }

  /** A file that does not exist opens empty. */
  async open(file: api.SkillFile): Promise<Doc> {
    const doc: Doc = this.find(file.path) ?? { path: file.path, role: file.role, text: "" };
    if (!this.all.includes(doc)) await this.load(doc, file);
    if (!this.find(doc.path)) this.all = [...this.all, doc];
    return this.find(doc.path) ?? doc;
  }

  close(doc: Doc): void {
    this.all = this.all.filter((other: Doc) => other !== doc);
  }

  /** Takes in what others wrote to the files that have no unsaved edits. */
  async reload(): Promise<void> {
    if (this.source !== "user") return;
    await exclusively(WRITING, () => Promise.all(this.all.map((doc: Doc) => this.load(doc, doc))));
  }

  /** Writes nothing at all if it finds a conflict. What a file held before is kept as a version. */
  save(docs: Doc[] = this.all): Promise<Conflict | undefined> {
    return exclusively(WRITING, async () => {
      const dirty = docs.filter(isDirty);
      for (const doc of dirty) {
        const disk = await this.read(doc);
        if (disk !== undefined && normalized(disk) === doc.text) doc.disk = disk;
        if (disk !== doc.disk) return { doc, disk };
      }
      for (const doc of dirty.filter(isDirty)) {
        const content = withLineEnds(doc);
        if (doc.disk) await this.recovery.keepVersion(doc.path, normalized(doc.disk));
        await this.library.write(doc.path, content);
        doc.disk = content;
      }
      return undefined;
    });
  }

  /** Whichever side loses is kept as a version: the disk's by the next save, and the user's here. */
  async settle({ doc, disk }: Conflict, winner: "mine" | "disk"): Promise<void> {
    if (winner === "disk") {
      await this.recovery.keepVersion(doc.path, doc.text);
      doc.text = normalized(disk);
    }
    doc.disk = disk;
  }

  private async load(doc: Doc, file: api.SkillFile): Promise<void> {
    try {
      const disk = await this.read(file);
      if (!isDirty(doc)) Object.assign(doc, { disk, text: normalized(disk), problem: undefined });
    } catch (error) {
      if (!isDirty(doc)) doc.problem = (error as Error).message;
    }
  }

  private async read(file: api.SkillFile): Promise<string | undefined> {
    const bytes = await readFile(this.library, this.source, file);
    return bytes && decodeText(bytes, file.path);
  }
}
