// Skills as they travel: a zip, or one Markdown file. All of it is a stranger's, until the user agrees.
import { zipSync } from "fflate";
import { t } from "../../i18n";
import { decodeText } from "../../storage/text";
import { below, type Tree, topFolderOf, under } from "./package";
import { isReservedFolder } from "./paths";
import { checkSize, escaping, isZip, type Limits, partsOf, tooLarge, twice, unzip } from "./zip";

export const IMPORT_LIMITS: Limits = { packed: 5 << 20, unpacked: 10 << 20, entries: 1000 };
const TEXT_FILE = /\.(md|js|ts|ya?ml)$/i;

/** The files of one folder, which is named as the folder should be. */
export interface Archive {
  name: string;
  tree: Tree;
}

export function pack({ name, tree }: Archive): Uint8Array {
  checkSize(
    [...tree.values()].map(({ length }: Uint8Array) => length),
    IMPORT_LIMITS,
  );
  const zip = zipSync(Object.fromEntries(under(name, tree)));
  if (zip.length > IMPORT_LIMITS.packed) throw tooLarge(IMPORT_LIMITS);
  return zip;
}

/** @param origin The file's name, or the path of its address. */
export function unpack(bytes: Uint8Array, origin: string): Archive {
  if (bytes.length > IMPORT_LIMITS.packed) throw tooLarge(IMPORT_LIMITS);
  const [file = "", parent] = origin.split("/").reverse();
  if (!isZip(bytes) && !/\.md$/i.test(file)) {
    throw new Error(
      t(`${file || origin} is neither a zip nor a .md file.`, `${file || origin} 既不是 zip，也不是 .md 文件。`),
    );
  }
  const tree = isZip(bytes) ? unzip(bytes, IMPORT_LIMITS, placeInImport).tree : new Map([[safePath(file), bytes]]);
  checkPaths(tree);
  for (const [path, content] of tree) if (TEXT_FILE.test(path)) decodeText(content, path);

  const top = topFolderOf(tree);
  const stem = (/^skills?\.md$/i.test(file) ? parent : file.split(".")[0])?.match(/[\p{L}\p{N}_-]+/gu)?.join("-");
  const name = top || stem || "imported";
  return {
    name: isReservedFolder(name) ? `${name}-skill` : name,
    tree: below(top, tree),
  };
}

/** Hidden files are left out. */
function placeInImport(name: string): string | undefined {
  const path = safePath(name);
  return /(^|\/)(\.|__MACOSX\/)/.test(path) ? undefined : path;
}

/** Refuses what some system could not hold: a name that Windows changes, or two that differ only in letter case. */
export function checkPaths(tree: Tree): void {
  const seen = new Set<string>();
  for (const path of tree.keys()) {
    if (seen.has(safePath(path).toLowerCase())) throw twice(path);
    seen.add(path.toLowerCase());
  }
}

/** Windows drops a name's last dots and spaces, and reads a colon as a drive. */
function safePath(name: string): string {
  const parts = partsOf(name);
  if (parts.some((part: string) => /^$|[. ]$|[:\p{Cc}]/u.test(part))) throw escaping(name);
  return parts.join("/");
}
