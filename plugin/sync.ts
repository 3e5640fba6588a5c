// SiYuan takes any file that a sync removes from a plugin's folder for an uninstall, and any that it writes there
// for an upgrade. The user's skills are in that folder, so both are mostly wrong, and would end runs and close tabs.
import { getFrontend, type IWebSocketData, type Plugin } from "siyuan";
import { VERSION } from "../web/engine/assets";
import type { Files } from "../web/host";
import { deliver, windowSocket } from "./editor/internals";
import { kernel } from "./siyuan/kernel";

type Order = "uninstallPlugins" | "reloadPlugins";

/** Holds back the kernel's order to unload the plugin until the folder shows that it was meant. */
export class SyncWatch {
  /** Whether files may be arriving. */
  syncing = false;
  private passingOn = false;

  constructor(
    private readonly plugin: Plugin,
    private readonly folder: Files,
    private readonly lifetime: AbortSignal,
  ) {
    // Plugins are handed each message before SiYuan acts on it.
    plugin.eventBus.on("ws-main", ({ detail }: CustomEvent<IWebSocketData | undefined>) => {
      if (detail?.cmd === "syncing") this.syncing = detail.code === 0;
      if (detail?.cmd !== "reloadPlugin" || this.passingOn) return;
      if (this.withhold(detail.data, "uninstallPlugins")) void this.settle("uninstallPlugins");
      else if (this.syncing && this.withhold(detail.data, "reloadPlugins")) void this.settle("reloadPlugins");
    });
  }

  private withhold(orders: Partial<Record<Order, string[]>> | undefined, order: Order): boolean {
    const names = orders?.[order] ?? [];
    const at = names.indexOf(this.plugin.name);
    if (at >= 0) names.splice(at, 1);
    return at >= 0;
  }

  private async settle(given: Order): Promise<void> {
    const code = await this.installedCode().catch(() => "");
    if (this.lifetime.aborted) return;
    if (code.includes(VERSION)) this.plugin.onDataChanged();
    else this.passOn(code ? "reloadPlugins" : given);
  }

  /** What SiYuan would load now: nothing, if the plugin is gone or disabled. */
  private async installedCode(): Promise<string> {
    const enabled = await kernel<{ name: string; js: string }[]>("petal/loadPetals", { frontend: getFrontend() });
    const code = enabled.find(({ name }) => name === this.plugin.name)?.js;
    return code && (await this.folder.read("plugin.json")) ? code : "";
  }

  private passOn(order: Order): void {
    this.passingOn = true;
    deliver(windowSocket(), "reloadPlugin", { [order]: [this.plugin.name] });
    this.passingOn = false;
  }
}
