import { t } from "../../web/i18n";

/** Posts to `/api/ENDPOINT`. SiYuan's own helper would show a failure as a toast and keep it from us. */
export async function kernel<Data>(endpoint: string, body: object): Promise<Data> {
  let reply: { code: number; msg: string; data: Data };
  try {
    reply = await (await fetch(`/api/${endpoint}`, { method: "POST", body: JSON.stringify(body) })).json();
  } catch {
    throw new Error(t("SiYuan's kernel does not answer.", "思源内核没有响应。"));
  }
  if (reply.code !== 0) throw new Error(t(`SiYuan refused: ${reply.msg}`, `思源拒绝了此操作：${reply.msg}`));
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

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
