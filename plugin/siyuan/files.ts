import type { FileEntry, Files } from "../../web/host";
import { t } from "../../web/i18n";

const BAD_REQUEST = 400;
const NOT_FOUND = 404;

interface KernelReply {
  code: number;
  msg: string;
  data: unknown;
}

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
  return {
    list: async (dir: string) => list(inRoot(dir)),
    read: async (path: string) => read(inRoot(path)),
    write: async (path: string, content: Uint8Array | string) => write(inRoot(path), new Blob([content as BlobPart])),
    writeLast: (path: string, content: string) =>
      navigator.sendBeacon("/api/file/putFile", form(inRoot(path), "file", new Blob([content]))),
    makeDir: async (dir: string) => check(await put(inRoot(dir), "isDir", "true"), inRoot(dir)),
    remove: async (path: string) => remove(inRoot(path)),
  };
}

async function list(path: string): Promise<FileEntry[]> {
  const reply = await call("readDir", path);
  if (reply.code === NOT_FOUND) return [];
  if (reply.code !== 0 || !Array.isArray(reply.data)) throw failure(path, reply.msg);
  return reply.data.map(({ name, isDir, updated }: FileEntry) => ({ name, isDir, updated }));
}

async function read(path: string): Promise<Uint8Array | undefined> {
  const response = await post("getFile", path);
  // Failures come as 202, which `response.ok` would pass for the file's content.
  if (response.status === 200) return new Uint8Array(await response.arrayBuffer());
  const reply = await replyOf(response, path);
  if (reply.code !== NOT_FOUND) throw failure(path, reply.msg);
  return undefined;
}

async function write(path: string, content: Blob): Promise<void> {
  const reply = await put(path, "file", content);
  if (reply.code !== BAD_REQUEST) return check(reply, path);
  // The kernel creates no file with a name such as "todo (1).md", but it renames to one.
  const temporary = path.replace(/[^/]*$/, `${Math.random().toString(36).slice(2)}.tmp`);
  check(await put(temporary, "file", content), path);
  const renamed = await call("renameFile", path, JSON.stringify({ path: temporary, newPath: path }));
  if (renamed.code !== 0) await remove(temporary);
  check(renamed, path);
}

function put(path: string, field: string, value: Blob | string): Promise<KernelReply> {
  return call("putFile", path, form(path, field, value));
}

function form(path: string, field: string, value: Blob | string): FormData {
  const fields = new FormData();
  fields.set("path", path);
  fields.set(field, value);
  return fields;
}

async function remove(path: string): Promise<void> {
  const reply = await call("removeFile", path);
  if (reply.code !== NOT_FOUND) check(reply, path);
}

async function call(endpoint: string, path: string, body?: BodyInit): Promise<KernelReply> {
  return replyOf(await post(endpoint, path, body), path);
}

function check(reply: KernelReply, path: string): void {
  if (reply.code !== 0) throw failure(path, reply.msg);
}

async function post(endpoint: string, path: string, body: BodyInit = JSON.stringify({ path })): Promise<Response> {
  try {
    return await fetch(`/api/file/${endpoint}`, { method: "POST", body });
  } catch {
    throw failure(path, t("SiYuan's kernel does not answer", "思源内核没有响应"));
  }
}

async function replyOf(response: Response, path: string): Promise<KernelReply> {
  try {
    return await response.json();
  } catch {
    throw failure(path, `HTTP ${response.status}`);
  }
}

function failure(path: string, cause: string): Error {
  return new Error(t(`Cannot access ${path}: ${cause}`, `无法访问 ${path}：${cause}`));
}
