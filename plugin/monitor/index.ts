import type { Plugin } from "siyuan";
import type { App } from "../../web/app";
import { loadBundle } from "../../web/engine/bundles";
import { type HealthHost, type NoteName, WEBHOOK_TIMEOUT_MS } from "../../web/health/host";
import { Monitor } from "../../web/health/monitor";
import type * as Webhook from "../../web/health/webhook";
import { type Keyed, keysOf } from "../../web/history/keys";
import { kernelFiles } from "../siyuan/files";
import { kernel } from "../siyuan/kernel";
import { notify } from "../siyuan/notify";
import { noteWays } from "../thread";
import { stillUnlocked, unlockedSince, watchEncrypted } from "./encrypted";
import type * as TableNote from "./table-note";
import { titles } from "./titles";

interface KeyedConfig {
  api: { token: string };
  ai: { providers?: Keyed[]; embedding?: Keyed; rerank?: Keyed };
}

/** Records the app's runs in SiYuan. */
export function startMonitor(plugin: Plugin, app: App): Monitor {
  const updateTable = async (id: string): Promise<void> => {
    const tableNote = await loadBundle<typeof TableNote>(app.host.engine.base, "table-note");
    await tableNote.updateTable(app.host, id);
  };
  const webhook = (): Promise<typeof Webhook> => loadBundle(app.host.engine.base, "webhook");
  const confidential = watchEncrypted(plugin);
  // SiYuan neither syncs this folder nor clears it. The browser's own storage would not do: the app's port changes.
  const scratch = kernelFiles("/temp/copilot");
  const notes = { search, updateTable };
  const secrecy = { keys, confidential, unlockedSince, stillUnlocked };
  const host: HealthHost = {
    ...secrecy,
    notify,
    post,
    webhook,
    tracer: () => loadBundle(app.host.engine.base, "trace"),
    scratch,
    titles,
    notes,
    ...noteWays(app),
  };
  const monitor = new Monitor(app.host.storage, app.settings, host);
  if (!window.siyuan.config?.readonly && !window.siyuan.isPublish) monitor.history.follow(app);
  return monitor;
}

/** Through the kernel, since webhooks do not allow CORS. */
function post(url: string, payload: object): ReturnType<HealthHost["post"]> {
  const request = { url, payload, timeout: WEBHOOK_TIMEOUT_MS };
  return kernel<{ status: number; body: string }>("network/forwardProxy", request).catch((error: Error) => {
    // The kernel's message quotes the address, and ends with the cause.
    throw new Error(error.message.replace(/^.*": /s, "").replaceAll(url, "…"));
  });
}

function keys(): string[] {
  const { ai, api } = window.siyuan.config as unknown as KeyedConfig;
  return [api.token, ...[...(ai.providers ?? []), ai.embedding ?? {}, ai.rerank ?? {}].flatMap(keysOf)];
}

async function search(words: string): Promise<NoteName[]> {
  const found = await kernel<{ path: string; hPath: string }[]>("filetree/searchDocs", { k: words });
  return found.flatMap(({ path, hPath }) => {
    const id = /([^/]+)\.sy$/.exec(path)?.[1];
    return id ? [{ id, title: hPath }] : [];
  });
}
