import type { Config, IWebSocketData, Plugin } from "siyuan";
import { problem } from "../web/engine/problems";
import { t } from "../web/i18n";
import type { Library } from "../web/library/library";
import { notify } from "./siyuan/notify";

/** From this version, readers get no file of a plugin that is disabled for them. */
const GUARDED_SINCE = "3.8.5";

/** SiYuan's publish port serves every plugin's folder, and a plugin cannot stop it. Says so while that port is open. */
export function warnOfPublishing(plugin: Plugin, library: Library): void {
  const { config } = window.siyuan;
  if (!config || config.system.kernelVersion.localeCompare(GUARDED_SINCE, "en", { numeric: true }) >= 0) return;
  const warning = t(
    "Publishing is on, so SiYuan lets its readers download your skills, scripts and tests. Keep nothing private in them.",
    "发布服务已开启：思源会让访问者下载你的技能、脚本和测试文件，请勿在其中存放私密内容。",
  );
  const show = (publish: Config.IPublish): void =>
    library.setHostNotices(publish.enable ? [problem(warning, "warning")] : []);
  if (config.publish.enable) show(config.publish);
  plugin.eventBus.on("ws-main", ({ detail }: CustomEvent<IWebSocketData | undefined>) => {
    if (detail?.cmd !== "setPublish") return;
    show(detail.data);
    if (detail.data.enable) notify(`Copilot: ${warning}`);
  });
}
