// Looks at a repository: for the user to review, or for the daily check. It changes no skill.
import type { Files, Host } from "../../host";
import { t } from "../../i18n";
import { exclusively } from "../../lock";
import { eachOf } from "../../storage/each";
import type { Get } from "../files/get";
import { below, type Tree } from "../files/package";
import { isReservedFolder, isWithin, nameOf } from "../files/paths";
import { folderName, parseAddress } from "./address";
import { type Download, digestOf, download, REPOSITORY_LIMITS, type Source, visiblePath } from "./download";
import { Offer, type Shelf, SIGN, SIGN_TEXT } from "./offer";
import { type Check, folderOfSubscription, Records, type Subscription } from "./records";
import { fileOf, type Surveyed, survey } from "./survey";

const DAY_MS = 24 * 60 * 60 * 1000;

/** One download, and what it offers. All that is installed from it comes from these bytes. */
export interface Look {
  name: string;
  source: Source;
  download: Download;
  root: string;
  offer: Offer;
}

export class Upstream {
  readonly records: Records;

  constructor(
    private readonly host: Pick<Host, "engine" | "library" | "storage">,
    device: string,
    private readonly get: Get,
  ) {
    this.records = new Records(host.storage, device);
  }

  /** With a name, the address is that subscription's new one, and its token serves while none is typed. */
  async lookAt(typed: string, typedToken: string | undefined, signal: AbortSignal, name?: string): Promise<Look> {
    const { text: address, token: pasted } = parseAddress(typed);
    const stored = name && typedToken === undefined ? await this.records.token(name, address) : undefined;
    const token = typedToken?.trim() || pasted || stored;
    if (token && !token.includes(":") && !/^[!-~]+$/.test(token))
      throw new Error(t("A token has no spaces, and only ASCII characters.", "令牌不含空格，且只有 ASCII 字符。"));
    await this.refuseTwin(address, name);
    return this.compare(
      { address, token },
      (await download(this.get, { address, token }, signal)) as Download,
      name,
      signal,
    );
  }

  async look(name: string, signal: AbortSignal): Promise<Look> {
    const source = await this.sourceOf(await this.required(name));
    return this.compare(source, (await download(this.get, source, signal)) as Download, name, signal);
  }

  /** The same download, beside the user's files as they are now. If another window has updated them, it may be old. */
  async again({ source, download, name, offer: { installed } }: Look, signal: AbortSignal): Promise<Look> {
    if (installed && installed.at !== (await this.required(name)).at) return this.look(name, signal);
    await this.refuseTwin(source.address, installed?.name);
    return this.compare(source, download, installed?.name, signal);
  }

  /** A failure is part of the result. An unchanged repository costs one request, and no work of the engine. */
  async check(name: string, signal: AbortSignal): Promise<Check> {
    const earlier = (await this.records.checks()).get(name);
    let check: Check = { at: Date.now() };
    try {
      const installed = await this.required(name);
      if (earlier?.against === installed.at) check = { ...earlier, ...check, problem: undefined };
      const source = await this.sourceOf(installed);
      const fetched = await download(this.get, source, signal, check.etag);
      if (fetched && digestOf(fetched.tree) !== check.digest)
        check = checkOf(await this.compare(source, fetched, name, signal));
      else if (fetched) check.etag = fetched.etag;
    } catch (error) {
      if (signal.aborted) throw error;
      check.problem = (error as Error).message;
    }
    await this.records.keepCheck(name, check);
    return check;
  }

  /** Checks each subscription that this device has not checked for a day. Resolves to those with news not yet told. */
  checkDue(signal: AbortSignal): Promise<string[]> {
    return exclusively("subscriptions-check", async () => {
      const [checks, found] = [await this.records.checks(), [] as string[]];
      for (const name of await this.records.names()) {
        const earlier = checks.get(name);
        if (earlier && Math.abs(Date.now() - earlier.at) < DAY_MS) continue;
        const { news } = await this.check(name, signal);
        if (news && news !== earlier?.news) found.push(name);
      }
      return found;
    });
  }

  /** For unsubscribing, which needs no network: a repository that offers nothing. */
  async nothingFor(name: string): Promise<Offer> {
    return new Offer({ tree: new Map(), skills: [] }, await this.shelfOf(name), await this.required(name));
  }

  private async compare(
    source: Source,
    download: Download,
    known: string | undefined,
    signal: AbortSignal,
  ): Promise<Look> {
    const installed = known === undefined ? undefined : await this.required(known);
    const folder = visiblePath(download.folder);
    // The engine takes a folder such as examples/ for no part of a repository's skills. Then it stands for the whole.
    const roots = installed?.address === source.address ? [installed.root] : [...new Set(["", folder])];
    for (const root of roots) {
      const tree = below(root, download.tree);
      // A SKILL.md at the top takes its command from the folder's name.
      const { name: usual, isZip } = parseAddress(source.address);
      const ownName = tree.has("SKILL.md") && (nameOf(root) || (isZip && download.top));
      const name = known ?? (await this.freeName(ownName ? folderName(ownName) : usual));
      const local = await this.shelfOf(name, signal);
      const upstream = spelledAs(local.tree, tree).set(SIGN, SIGN_TEXT);
      const skills = await survey(this.host.engine, name, upstream, signal);
      const asked = root ? "" : folder;
      if (!skills.some((one: Surveyed) => !asked || isWithin(asked, fileOf(one)))) continue;
      return { name, source, download, root, offer: new Offer({ tree: upstream, skills }, local, installed, asked) };
    }
    throw new Error(
      folder
        ? t(`There is no skill in ${folder}.`, `${folder} 中没有技能。`)
        : t("There is no skill in it.", "其中没有技能。"),
    );
  }

  private async refuseTwin(address: string, name: string | undefined): Promise<void> {
    const bare = (text = ""): string => text.replace(/\.git$/, "");
    for (const other of await this.records.names()) {
      const record = other === name ? undefined : await this.records.read(other).catch(() => undefined);
      if (bare(record?.address) === bare(address))
        throw new Error(t(`You already subscribe to it, as ${other}.`, `你已经订阅了它：${other}。`));
    }
  }

  private async shelfOf(name: string, signal?: AbortSignal): Promise<Shelf> {
    const tree = await readFolder(this.host.library, folderOfSubscription({ name }));
    const signed = tree.size > 0 ? new Map([[SIGN, SIGN_TEXT], ...tree]) : tree;
    return { tree, skills: await survey(this.host.engine, name, signed, signal) };
  }

  private async freeName(wanted: string): Promise<string> {
    const inAgents = (await this.host.library.list("agents")).map(({ name }) => name);
    const taken = [...inAgents, ...(await this.records.names())].map((name: string) => name.toLowerCase());
    const stem = isReservedFolder(wanted) ? `${wanted}-skills` : wanted;
    let name = stem;
    for (let number = 2; taken.includes(name.toLowerCase()); number++) name = `${stem}-${number}`;
    return name;
  }

  private async sourceOf({ name, address, archive }: Subscription): Promise<Source> {
    return { address, archive, token: await this.records.token(name, address) };
  }

  private async required(name: string): Promise<Subscription> {
    const installed = await this.records.read(name);
    if (installed) return installed;
    throw new Error(t(`You no longer subscribe to ${name}.`, `已不再订阅 ${name}。`));
  }
}

export function checkOf({ download, offer: { news, installed } }: Look): Check {
  const { etag, tree } = download;
  return {
    at: Date.now(),
    against: installed?.at,
    etag,
    digest: digestOf(tree),
    news: news.size > 0 ? digestOf(news) : undefined,
  };
}

/** All of a folder that a repository could have put there. */
export async function readFolder(library: Files, folder: string): Promise<Tree> {
  const [folders, paths] = [[""], [] as string[]];
  for (const within of folders) {
    for (const { name, isDir } of await library.list(`${folder}/${within}`.slice(0, -1))) {
      if (name.startsWith(".") || name === "node_modules") continue;
      if (isDir) folders.push(`${within}${name}/`);
      else paths.push(within + name);
    }
    if (folders.length + paths.length > REPOSITORY_LIMITS.entries)
      throw new Error(t(`${folder} passes the limit of 10,000 files.`, `${folder} 超过 10,000 个文件的上限。`));
  }
  const tree: Tree = new Map();
  await eachOf(paths, async (path: string) => {
    const bytes = await library.read(`${folder}/${path}`);
    if (bytes) tree.set(path, bytes);
  });
  return new Map([...tree].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Where letter case does not count, removing A.md would remove the new a.md. So a name keeps the case that it has. */
function spelledAs(local: Tree, upstream: Tree): Tree {
  const beginnings = (path: string): string[] =>
    path.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));
  const theirs = new Set([...upstream.keys()].flatMap(beginnings));
  const mine = [...local.keys()].flatMap(beginnings).filter((path: string) => !theirs.has(path));
  const spellings = new Map(mine.map((path: string) => [path.toLowerCase(), nameOf(path)]));
  const spelled = (path: string): string =>
    beginnings(path)
      .map((part: string) => spellings.get(part.toLowerCase()) ?? nameOf(part))
      .join("/");
  return new Map([...upstream].map(([path, bytes]) => [spelled(path), bytes]));
}
