// Carries out what the user agreed to, as one change of the Studio's journal.
import type { App } from "../../app";
import type { skill } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { eachOf } from "../../storage/each";
import { sameBytes } from "../../storage/same-bytes";
import { checkPaths } from "../files/archive";
import { recordName, toBase64 } from "../files/bytes";
import { EDITABLE } from "../files/documents";
import type { Step } from "../files/journal";
import { type Tree, under } from "../files/package";
import { isWithin, nameOf, pathOf } from "../files/paths";
import { DELETED, type Deleted, type Edit, editsFile, editsRecord } from "../files/recovery";
import { Steps } from "../files/steps";
import type { UserSkills } from "../state/user-skills";
import { digestOf } from "./download";
import { isSame, textOf } from "./merge";
import { type FileChange, type Offer, type Plan, pathsOf, pick, SIGN } from "./offer";
import { folderOfSubscription, type Records, recordFile, type Subscription } from "./records";
import { fileOf, type Surveyed } from "./survey";
import { type Look, readFolder } from "./upstream";

/** The folder or the record is no longer what the plan was made from. Nothing was changed. */
export class Outdated extends Error {
  constructor() {
    super(t("Your files changed meanwhile, so nothing was done.", "你的文件刚刚被改动，因此没有执行任何操作。"));
  }
}

export class Installer {
  constructor(
    private readonly app: App,
    private readonly userSkills: UserSkills,
    private readonly records: Records,
  ) {}

  async install({ name, source, download, root, offer }: Look, plan: Plan): Promise<void> {
    checkPaths(plan.theirs);
    const isChosen = new Set(plan.chosen.map(fileOf));
    const record: Subscription = {
      version: 1,
      name,
      address: source.address,
      archive: download.archive,
      root,
      at: Math.max(Date.now(), (offer.installed?.at ?? 0) + 1),
      dated: download.dated,
      taken: plan.chosen.map(({ skill: { file, id, version } }: Surveyed) => ({ file, id, version })),
      offered: offer.offered.map(fileOf).filter((file: string) => !isChosen.has(file)),
      dropped: [...offer.dropped].filter((file: string) => !isChosen.has(file)),
      base: inBase64(plan.base),
    };
    await this.change(name, offer, plan, record);
    await this.records.keepToken(name, source.address, source.token);
    const check = { at: Date.now(), against: record.at, etag: download.etag, digest: digestOf(download.tree) };
    await this.records.keepCheck(name, check);
  }

  /** With an offer of nothing, its skills go to Recently deleted. Without, they stay as the user's own. */
  async unsubscribe(name: string, nothing?: Offer): Promise<void> {
    if (nothing) await this.change(name, nothing, nothing.plan({ wanted: [], kept: [], sides: {} }));
    else await this.app.host.storage.remove(recordFile(name));
    await this.records.keepToken(name, "", undefined);
    await this.records.keepCheck(name, undefined);
  }

  private change(name: string, offer: Offer, plan: Plan, record?: Subscription): Promise<void> {
    const { host } = this.app;
    const folder = folderOfSubscription({ name });
    const { tree: local, skills } = offer.local;
    const changed = new Set(plan.changes.map(({ path, from }: FileChange) => from ?? path));
    const touched = skills.filter(({ files }: Surveyed) => files.some(({ path }) => changed.has(path)));
    const locations = touched.map((one): skill.Location => ({ source: "user", file: `${name}/${fileOf(one)}` }));
    return this.userSkills.carryOut(locations, async (): Promise<Step[]> => {
      const [now, stored] = await Promise.all([readFolder(host.library, folder), this.records.read(name)]);
      if (digestOf(now) !== digestOf(local) || stored?.at !== offer.installed?.at) throw new Outdated();
      const steps = new Steps(host);
      for (const path of new Set([...local.keys(), ...plan.result.keys()])) {
        const [before, after] = [local.get(path), plan.result.get(path)];
        if (before && sameBytes(before, after)) continue;
        if (before) steps.take(`${folder}/${path}`, before);
        if (after) steps.put(`${folder}/${path}`, after);
      }
      await this.keepVersions(folder, plan);
      await this.keepDeleted(steps, folder, offer, plan);
      await this.moveEdits(steps, folder, plan);
      steps.store(recordFile(name), record);
      return steps.list();
    });
  }

  /** Unsaved edits follow a skill that moves. */
  private async moveEdits(steps: Steps, folder: string, { changes, chosen }: Plan): Promise<void> {
    const moves = new Map(
      changes.flatMap(({ from, path }) => (from ? [[`${folder}/${from}`, `${folder}/${path}`]] : [])),
    );
    const mains = new Set(chosen.map((one: Surveyed) => `${folder}/${fileOf(one)}`));
    for (const [from, to] of moves) {
      if (!mains.has(to)) continue;
      const edits = await this.userSkills.recovery.edits(from);
      const moved = edits.map((edit: Edit) => ({ ...edit, path: moves.get(edit.path) ?? edit.path }));
      await this.userSkills.recovery.rescueEdits(to, moved);
      steps.store(editsFile(from));
      steps.store(editsFile(to), editsRecord(to, moved));
    }
  }

  /** The text that a file had, and upstream's where the user's won. */
  private async keepVersions(folder: string, { changes, conflicts, theirs, result, chosen }: Plan): Promise<void> {
    const keep = async (path: string, content: Uint8Array | undefined): Promise<void> => {
      const text = textOf(content);
      if (text === undefined || isSame(content, result.get(path))) return;
      await this.userSkills.recovery.keepVersion(`${folder}/${path}`, text);
    };
    const versioned = versionedIn(chosen);
    const overwritten = changes.filter(({ path, after }: FileChange) => after && versioned.has(path));
    await eachOf(conflicts, ({ path }) => keep(path, theirs.get(path)));
    await eachOf(overwritten, ({ path, before }: FileChange) => keep(path, before));
  }

  /** Recently deleted gets each skill that leaves, and each that loses an edit which no version can hold. */
  private async keepDeleted(steps: Steps, folder: string, { local }: Offer, plan: Plan): Promise<void> {
    const [versioned, going, at] = [versionedIn(plan.chosen), pathsOf(plan.leaving), Date.now()];
    const store = (record: Omit<Deleted, "version" | "at" | "files">, paths: string[]): void => {
      const files = inBase64(under(folder, pick(local.tree, paths)));
      steps.store(`${DELETED}/${recordName(at)}`, { version: 1, at, ...record, files } satisfies Deleted);
    };
    const losers = new Set<Surveyed>();
    for (const { path, from = path, before, after, edited } of plan.changes) {
      const isKept = after
        ? isSame(before, after) || (versioned.has(path) && textOf(before) !== undefined)
        : going.has(path);
      if (!edited || isKept) continue;
      const owner = local.skills.find((one: Surveyed) => pathsOf([one]).has(from));
      if (owner) losers.add(owner);
      else store({ id: nameOf(from) }, [from]);
    }
    for (const one of new Set([...plan.leaving, ...losers])) {
      const main = `${folder}/${fileOf(one)}`;
      const beside = this.userSkills
        .replacedBy([one.skill])
        .map(pathOf)
        .filter((path: string) => !isWithin(folder, path));
      const leaves = plan.leaving.includes(one);
      const edits = leaves ? await this.userSkills.recovery.edits(main) : [];
      const off = this.userSkills.isOff({ file: main.slice("agents/".length) });
      store({ id: one.skill.id, edits, beside, off }, [...pathsOf([one]), SIGN]);
      if (leaves) steps.store(editsFile(main));
    }
  }
}

function versionedIn(skills: Surveyed[]): Set<string> {
  return new Set(
    skills.flatMap(({ files }) => files.flatMap(({ path, role }) => (EDITABLE.includes(role) ? [path] : []))),
  );
}

function inBase64(tree: Tree): Record<string, string> {
  return Object.fromEntries([...tree].map(([path, bytes]) => [path, toBase64(bytes)]));
}
