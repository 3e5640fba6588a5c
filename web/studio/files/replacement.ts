// Plans one action on the library: which skills go to Recently deleted, and where those that come find room.
import type { api, skill } from "../../engine/wire.gen";
import type { FileEntry, Host } from "../../host";
import { eachOf } from "../../storage/each";
import { sameBytes } from "../../storage/same-bytes";
import { recordName, toBase64 } from "./bytes";
import type { Place, Step } from "./journal";
import { type PackedFile, readPackage, type Tree, under } from "./package";
import { folderOf, isNamedByFolder, isWithin, pathOf } from "./paths";
import {
  DELETED,
  type Deleted,
  type Edit,
  editsFile,
  editsRecord,
  type Kept,
  type Move,
  type Recovery,
  treeOf,
} from "./recovery";
import { Steps } from "./steps";

export const sameCommand = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** Take skills out first, and then put others in. Nothing is written. */
export class Replacement {
  readonly steps: Steps;
  private readonly going = new Set<string>();
  readonly coming: Tree = new Map();
  /** By command, whether a skill that comes was switched off where it came from. */
  readonly off = new Map<string, boolean>();
  private readonly records: Kept<Deleted>[] = [];

  /** @param staying The user's skills. */
  constructor(
    private readonly host: Pick<Host, Place>,
    private readonly recovery: Recovery,
    private staying: skill.Summary[],
    private readonly wasOff: (location: skill.Location) => boolean | undefined,
  ) {
    this.steps = new Steps(host);
  }

  get move(): Move {
    return { came: [...this.coming.keys()], went: this.records.map(({ id, file }) => ({ id, file })) };
  }

  /** Each skill's record has all that it needs from agents/, so that it can be restored alone. */
  async takeOut(skills: api.Inspection[]): Promise<void> {
    this.leave(skills.map(({ skill }: api.Inspection) => skill));
    const at = Date.now();
    for (const { skill, files } of skills) {
      const path = pathOf(skill);
      const inAgents = files.filter((file: api.SkillFile) => isWithin("agents", file.path));
      const packed = await readPackage(this.host.library, "user", inAgents);
      const vacated = this.isVacated(folderOf(path));
      this.take(packed.filter(({ shared }: PackedFile) => vacated || !shared));
      this.records.push({
        version: 1,
        at,
        id: skill.id,
        files: Object.fromEntries(packed.map((file: PackedFile) => [file.path, toBase64(file.bytes)])),
        edits: await this.recovery.edits(path),
        beside: this.staying.filter((other: skill.Summary) => sameCommand(other.id, skill.id)).map(pathOf),
        off: this.wasOff(skill),
        file: `${DELETED}/${recordName(at)}`,
      });
      this.steps.store(editsFile(path));
    }
  }

  /** Files of no skill, such as a LICENSE, go in the record of a skill that has left their folder. */
  async takeAlong(folder: string, paths: string[]): Promise<void> {
    const record = this.records.find(({ files }: Deleted) => isWithin(folder, Object.keys(files)[0] ?? ""));
    if (!record || !this.isVacated(folder)) return;
    await eachOf(paths, async (path: string) => {
      const bytes = !this.going.has(path) && (await this.host.library.read(path));
      if (!bytes) return;
      record.files[path] = toBase64(bytes);
      this.take([{ path, bytes }]);
    });
  }

  /** Notes that these skills do not stay where they are. */
  leave(skills: skill.Summary[]): void {
    this.staying = this.staying.filter(({ file }) => !skills.some((skill: skill.Summary) => skill.file === file));
  }

  /** Takes files with no record, so the caller must put them somewhere. */
  take(files: { path: string; bytes: Uint8Array }[]): void {
    for (const { path, bytes } of files) {
      this.going.add(path);
      this.steps.take(path, bytes);
    }
  }

  /** Puts files in, if that overwrites nothing that stays. */
  async tryPut(tree: Tree): Promise<boolean> {
    const spellings = new Map([...this.going, ...this.coming.keys()].map((path) => [path.toLowerCase(), path]));
    const present: Tree = new Map();
    let fits = true;
    await eachOf(tree, async ([path, bytes]) => {
      // Where letter case does not count, removing A.md would remove the new a.md.
      if ((spellings.get(path.toLowerCase()) ?? path) !== path) fits = false;
      const there = this.coming.get(path) ?? (this.going.has(path) ? undefined : await this.host.library.read(path));
      if (there) present.set(path, there);
      if (there && !sameBytes(there, bytes)) fits = false;
    });
    if (fits) this.put(new Map([...tree].filter(([path]) => !present.has(path))));
    return fits;
  }

  /** Puts files in the first of PARENT/NAME, agents/more/NAME, agents/more-2/NAME... that is free, and returns that. */
  async putInNewFolder(name: string, tree: Tree, parent = "agents"): Promise<string> {
    for (let number = 0; ; number++) {
      const above = number === 0 ? parent : number === 1 ? "agents/more" : `agents/more-${number}`;
      const folder = `${above}/${name}`;
      const listed = (await this.host.library.list(above)).map((entry: FileEntry) => `${above}/${entry.name}/`);
      const inUse = (path: string): boolean => isWithin(folder.toLowerCase(), path.toLowerCase());
      if ([...listed, ...this.coming.keys()].some(inUse)) continue;
      this.put(under(folder, tree));
      return folder;
    }
  }

  /** An archive gets a folder to itself, so that its scripts can never stand in for another skill's tools. */
  async putArchive(name: string, tree: Tree): Promise<string> {
    const folder = `agents/${name}`;
    const placed = under(folder, tree);
    const takesOver = this.isVacated(folder) && [...this.going].some((path: string) => isWithin(folder, path));
    if (takesOver) await this.takeAlong(folder, [...placed.keys()]);
    return takesOver && (await this.tryPut(placed)) ? folder : this.putInNewFolder(name, tree);
  }

  /** A skill whose place has been taken comes back in a folder of its own. */
  async bringBack(deleted: Kept<Deleted>): Promise<void> {
    const tree = treeOf(deleted);
    const [main = ""] = tree.keys();
    // A repository's tools/ may lie above the skill, and must stay where the skill finds it.
    const isApart = (path: string): boolean => isWithin("agents", path) && !isWithin(home, path);
    let home = folderOf(main);
    while (home.includes("/") && [...tree.keys()].some(isApart)) home = folderOf(home);
    const within = (path: string): string => (isWithin(home, path) ? path.slice(home.length + 1) : path);
    const inPlace = !this.wouldHide(main) && (await this.tryPut(tree));
    const alone = new Map([...tree].map(([path, bytes]) => [within(path), bytes]));
    const folder = inPlace ? home : await this.putInNewFolder(deleted.id, alone);
    const moved = (path: string): string => (isWithin(home, path) ? `${folder}/${within(path)}` : path);
    await this.putEdits(
      moved(main),
      (deleted.edits ?? []).map((edit: Edit) => ({ ...edit, path: moved(edit.path) })),
    );
    this.steps.store(deleted.file);
    if (deleted.off !== undefined) this.off.set(deleted.id, deleted.off);
  }

  async putEdits(skillPath: string, edits: Edit[]): Promise<void> {
    if (edits.length === 0) return;
    if (!this.going.has(skillPath)) await this.recovery.rescueEdits(skillPath, edits);
    this.steps.store(editsFile(skillPath), editsRecord(skillPath, edits));
  }

  /** True for a folder below agents/ in which no skill stays. */
  isVacated(folder: string): boolean {
    return folder !== "agents" && !this.staying.some((skill: skill.Summary) => isWithin(folder, pathOf(skill)));
  }

  list(): Promise<Step[]> {
    for (const { file, ...record } of this.records) this.steps.store(file, record);
    return this.steps.list();
  }

  private put(tree: Tree): void {
    for (const [path, bytes] of tree) {
      this.coming.set(path, bytes);
      this.steps.put(path, bytes);
    }
  }

  /** The folder of a SKILL.md loads no other skill. */
  private wouldHide(path: string): boolean {
    const hides = (a: string, b: string): boolean =>
      isNamedByFolder(a) && folderOf(a) !== "agents" && isWithin(folderOf(a), b);
    return this.staying.map(pathOf).some((other: string) => hides(other, path) || hides(path, other));
  }
}
