// The one client of SiYuan's kernel. SiYuan's own helper would show a failure as a toast and keep it from us.
import { t } from "../../web/i18n";

/** The kernel answered, with a code other than 0. */
export class Refusal extends Error {
  constructor(
    readonly code: number,
    reason: string,
  ) {
    super(t(`SiYuan refused: ${reason}`, `思源拒绝了此操作：${reason}`));
  }
}

/** Posts JSON or a form to `/api/ENDPOINT`, and resolves to the reply's data. */
export async function kernel<Data>(endpoint: string, body: object): Promise<Data> {
  return dataOf(await post(endpoint, body));
}

/** Reads a file of the workspace. */
export async function kernelFile(path: string): Promise<Uint8Array> {
  const response = await post("file/getFile", { path });
  // Failures come as 202, which `response.ok` would pass for the file's content.
  return response.status === 200 ? new Uint8Array(await response.arrayBuffer()) : dataOf(response);
}

/** A request that goes on after the window has closed. False if the form is too large for it. */
export function kernelBeacon(endpoint: string, form: FormData): boolean {
  return navigator.sendBeacon(`/api/${endpoint}`, form);
}

/** Fetches through the kernel's proxy, which is not bound by CORS. */
export function relay(address: string, signal: AbortSignal): Promise<Response> {
  const encoded = btoa(new URL(address).href).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return fetch(`/api/network/proxy?u=${encoded}`, { signal });
}

function post(endpoint: string, body: object): Promise<Response> {
  const request = { method: "POST", body: body instanceof FormData ? body : JSON.stringify(body) };
  return fetch(`/api/${endpoint}`, request).catch(() => {
    throw new Error(t("SiYuan's kernel does not answer.", "思源内核没有响应。"));
  });
}

async function dataOf<Data>(response: Response): Promise<Data> {
  const reply: { code: number; msg: string; data: Data } = await response.json().catch(() => {
    throw new Refusal(-1, `HTTP ${response.status}`);
  });
  if (reply.code !== 0) throw new Refusal(reply.code, reply.msg);
  return reply.data;
}

/** The kernel's copy of each block, as HTML by ID. */
export function savedBlocks(ids: string[], notebook: string | undefined): Promise<Record<string, string>> {
  return kernel("block/getBlockDOMs", { ids, notebook });
}

export interface ChildBlock {
  id: string;
  type: string;
  markdown?: string;
}
