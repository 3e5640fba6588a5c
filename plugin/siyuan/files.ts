import type { FileEntry, Files } from "../../web/host";
import { t } from "../../web/i18n";
import { kernel, kernelBeacon, kernelFile, Refusal } from "./kernel";

const BAD_REQUEST = 400;
const NOT_FOUND = 404;

export interface KernelFiles extends Files {
  makeDir(dir: string): Promise<void>;
}

/** A folder of the workspace, such as `/data/plugins/copilot`. Writing to it reloads no plugin. */
export function kernelFiles(root: string): KernelFiles {
  const inRoot = (path: string): string => {
    if (path.split(/[/\\]/).includes("..")) {
      throw new Error(t(`${path} is outside ${root}.`, `${path} 不在 ${root} 之内。`));
    }
    return path ? `${root}/${path}` : root;
  };
  const at = async <Result>(name: string, work: (path: string) => Promise<Result>): Promise<Result> => {
    const path = inRoot(name);
    return work(path).catch(({ message }: Error) => {
      throw new Error(t(`Cannot access ${path}: ${message}`, `无法访问 ${path}：${message}`));
    });
  };
  return {
    list: (dir: string) => at(dir, list),
    read: (name: string) => at(name, (path: string) => kernelFile(path).catch(unless(NOT_FOUND))),
    write: (name: string, content: Uint8Array | string) =>
      at(name, (path: string) => write(path, new Blob([content as BlobPart]))),
    writeLast: (name: string, content: string) =>
      kernelBeacon("file/putFile", form(inRoot(name), "file", new Blob([content]))),
    makeDir: (dir: string) => at(dir, (path: string) => kernel("file/putFile", form(path, "isDir", "true"))),
    remove: (name: string) => at(name, remove),
  };
}

/** A handler that lets one code of refusal pass. */
function unless(code: number): (error: unknown) => undefined {
  return (error: unknown) => {
    if (!(error instanceof Refusal && error.code === code)) throw error;
  };
}

async function list(path: string): Promise<FileEntry[]> {
  const entries = await kernel<FileEntry[] | null>("file/readDir", { path }).catch(unless(NOT_FOUND));
  // A panic in the kernel gives code 0 and no data, which must not pass for an empty folder.
  if (entries === null) throw new Refusal(0, t("no list of files", "没有返回文件列表"));
  return (entries ?? []).map(({ name, isDir, updated }: FileEntry) => ({ name, isDir, updated }));
}

async function write(path: string, content: Blob): Promise<void> {
  const put = (to: string): Promise<unknown> => kernel("file/putFile", form(to, "file", content));
  if (await put(path).then(() => true, unless(BAD_REQUEST))) return;
  // The kernel creates no file with a name such as "todo (1).md", but it renames to one.
  const temporary = path.replace(/[^/]*$/, `${Math.random().toString(36).slice(2)}.tmp`);
  await put(temporary);
  await kernel("file/renameFile", { path: temporary, newPath: path }).catch(async (error: unknown) => {
    await remove(temporary);
    throw error;
  });
}

async function remove(path: string): Promise<void> {
  await kernel("file/removeFile", { path }).catch(unless(NOT_FOUND));
}

function form(path: string, field: string, value: Blob | string): FormData {
  const fields = new FormData();
  fields.set("path", path);
  fields.set(field, value);
  return fields;
}
