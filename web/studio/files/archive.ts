// Skills as they travel: a zip, or one Markdown file. All of it is a stranger's, until the user agrees.
import { strToU8, Unzip, type UnzipFile, type UnzipFileInfo, UnzipInflate, unzipSync, zipSync } from "fflate";
import { t } from "../../i18n";
import { decodeText } from "../../storage/text";
import { type Tree, under } from "./package";
import { isReservedFolder } from "./paths";

export const MAX_ARCHIVE = 5 << 20;
const MAX_UNPACKED = 10 << 20;
const MAX_ENTRIES = 1000;
/** Deflate swells data about a thousandfold at most, so no slice can get far past the limit. */
const SLICE = 8192;
const TEXT_FILE = /\.(md|js|ts|ya?ml)$/i;

/** The files of one folder, which is named as the folder should be. */
export interface Archive {
  name: string;
  tree: Tree;
}

export function pack({ name, tree }: Archive): Uint8Array {
  if (tree.size > MAX_ENTRIES) throw tooMany();
  if ([...tree.values()].reduce((sum: number, bytes) => sum + bytes.length, 0) > MAX_UNPACKED) throw swollen();
  const zip = zipSync(Object.fromEntries(under(name, tree)));
  if (zip.length > MAX_ARCHIVE) throw tooLarge();
  return zip;
}

/** @param origin The file's name, or the path of its address. */
export function unpack(bytes: Uint8Array, origin: string): Archive {
  if (bytes.length > MAX_ARCHIVE) throw tooLarge();
  const [file = "", parent] = origin.split("/").reverse();
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b && (bytes[2] ?? 0) < 8;
  if (!isZip && !/\.md$/i.test(file)) {
    throw new Error(
      t(`${file || origin} is neither a zip nor a .md file.`, `${file || origin} 既不是 zip，也不是 .md 文件。`),
    );
  }
  const tree = isZip ? unzip(bytes) : new Map([[safePath(file), bytes]]);
  for (const [path, content] of tree) if (TEXT_FILE.test(path)) decodeText(content, path);

  const tops = new Set([...tree.keys()].map((path: string) => path.slice(0, path.indexOf("/") + 1)));
  const [top = ""] = tops.size === 1 ? tops : [];
  const stem = (/^skills?\.md$/i.test(file) ? parent : file.split(".")[0])?.match(/[\p{L}\p{N}_-]+/gu)?.join("-");
  const name = top.slice(0, -1) || stem || "imported";
  return {
    name: isReservedFolder(name) ? `${name}-skill` : name,
    tree: new Map([...tree].map(([path, content]) => [path.slice(top.length), content])),
  };
}

export function tooLarge(): Error {
  return new Error(t("The file is larger than the limit of 5 MB.", "文件超过 5 MB 的上限。"));
}

function unzip(zip: Uint8Array): Tree {
  const wanted = readDirectory(zip);
  const tree: Tree = new Map();
  const unzipper = new Unzip((entry: UnzipFile) => {
    const { path, size } = wanted.get(entry.name) ?? {};
    if (path === undefined || size === undefined || !wanted.delete(entry.name)) return;
    const content = new Uint8Array(size);
    let filled = 0;
    entry.ondata = (error: Error | null, data: Uint8Array, last: boolean): void => {
      // The sizes that were checked are only what the archive says of itself.
      if (error || filled + data.length > size || (last && filled + data.length < size)) throw damaged();
      content.set(data, filled);
      filled += data.length;
      if (last) tree.set(path, content);
    };
    entry.start();
  });
  const count = wanted.size;
  unzipper.register(UnzipInflate);
  try {
    for (let at = 0; at < zip.length; at += SLICE)
      unzipper.push(zip.subarray(at, at + SLICE), at + SLICE >= zip.length);
  } catch {
    throw damaged();
  }
  if (tree.size < count) throw damaged();
  return tree;
}

/** Checks every entry before any is unpacked. The result is by the entries' own names. */
function readDirectory(zip: Uint8Array): Map<string, { path: string; size: number }> {
  const entries: UnzipFileInfo[] = [];
  const note = (entry: UnzipFileInfo): boolean => {
    if (entries.push(entry) > MAX_ENTRIES) throw tooMany();
    return false;
  };
  try {
    unzipSync(zip, { filter: note });
  } catch (error) {
    throw entries.length > MAX_ENTRIES ? error : damaged();
  }
  if (entries.reduce((sum: number, { originalSize }) => sum + originalSize, 0) > MAX_UNPACKED) throw swollen();
  const wanted = new Map<string, { path: string; size: number }>();
  const seen = new Set<string>();
  for (const { name, originalSize: size } of entries) {
    const path = safePath(readName(name));
    if (/[/\\]$/.test(name) || /(^|\/)(\.|__MACOSX\/)/.test(path)) continue;
    if (seen.has(path.toLowerCase()))
      throw new Error(t(`The archive holds ${path} twice.`, `压缩包中有两个 ${path}。`));
    seen.add(path.toLowerCase());
    wanted.set(name, { path, size });
  }
  return wanted;
}

/** macOS writes UTF-8 names without saying so, and they arrive here as Latin-1. */
function readName(name: string): string {
  if (!/[\x80-\xff]{2}/.test(name) || /[\u0100-\uffff]/.test(name)) return name;
  return decodeText(strToU8(name, true), t("A file name in the archive", "压缩包中的某个文件名"));
}

/** PowerShell writes backslashes. Windows drops a name's last dots and spaces, and reads a colon as a drive. */
function safePath(name: string): string {
  const parts = name.replace(/[/\\]$/, "").split(/[/\\]/);
  const kept = parts.filter((part: string) => part !== ".");
  if (kept.some((part: string) => /^$|[. ]$|[:\p{Cc}]/u.test(part))) {
    throw new Error(
      t(
        `The path ${name} could lead outside the skill's folder, so nothing is imported.`,
        `路径 ${name} 可能指向技能文件夹之外，因此不予导入。`,
      ),
    );
  }
  return kept.join("/");
}

function damaged(): Error {
  return new Error(t("The zip is damaged, or has a password.", "zip 文件已损坏，或设有密码。"));
}

function swollen(): Error {
  return new Error(t("Unpacked, the files pass the limit of 10 MB.", "解压后的文件超过 10 MB 的上限。"));
}

function tooMany(): Error {
  return new Error(t("The archive passes the limit of 1,000 files.", "压缩包超过 1,000 个文件的上限。"));
}
