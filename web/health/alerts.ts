import type { RunSummary } from "../history/summary";
import { t } from "../i18n";
import type { MonitorSettings } from "../storage/settings";
import { type Tally, tally } from "./figures";
import { formatRate } from "./format";
import type { Outlets } from "./outlets";

export function isAlarming({ ended, failureRate }: Tally, { threshold, minRuns }: MonitorSettings): boolean {
  return ended >= minRuns && failureRate > threshold;
}

/** The alert that a run raises, given the runs of the 24 hours before it. A skill raises one in that time. */
export function alertFor(run: RunSummary, earlier: RunSummary[], settings: MonitorSettings): string | undefined {
  const runs = [run, ...earlier.filter(({ skill }) => skill === run.skill)];
  const figures = tally(runs);
  if (runs.some(({ alerted }) => alerted) || !isAlarming(figures, settings)) return undefined;
  const { failures, ended } = figures;
  const rate = formatRate(figures);
  const code = runs.find((other: RunSummary) => other.code)?.code ?? "?";
  return t(
    `Copilot: /${run.skill} failed ${failures} of ${ended} runs in the last 24 hours (${rate}, above ${settings.threshold}%). Latest error: ${code}`,
    `Copilot：/${run.skill} 在过去 24 小时的 ${ended} 次运行中失败 ${failures} 次（${rate}，超过 ${settings.threshold}%）。最近的错误：${code}`,
  );
}

/** Posts a message as Slack's incoming webhooks take it. A rejection never names the address, which is a secret. */
export async function sendToWebhook(outlets: Outlets, address: string, message: string): Promise<void> {
  const failed = (cause: string): Error => new Error(t(`The webhook failed: ${cause}`, `Webhook 发送失败：${cause}`));
  if (!isWebAddress(address)) throw failed(t("its address is not an http(s) URL", "地址不是 http(s) 网址"));
  // Otherwise a skill named <!channel> would call everyone.
  const text = message.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const { status, body } = await outlets.post(address, { text }).catch((error: Error) => {
    throw failed(error.message);
  });
  if (status >= 200 && status < 300) return;
  // Slack answers with a word such as no_service. A whole error page may quote the address.
  throw failed(`HTTP ${status}${/^[\w ]{1,60}$/.test(body) ? ` (${body})` : ""}`);
}

export function isWebAddress(address: string): boolean {
  try {
    return ["http:", "https:"].includes(new URL(address).protocol);
  } catch {
    return false;
  }
}
