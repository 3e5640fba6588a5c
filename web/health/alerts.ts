import { formatRate } from "../format";
import { standingOf } from "../history/standing";
import type { RunSummary } from "../history/summary";
import { t } from "../i18n";
import type { MonitorSettings } from "../storage/settings";
import { isFailure, type Tally, tally } from "./figures";

export function isAlarming({ ended, failureRate }: Tally, { threshold, minRuns }: MonitorSettings): boolean {
  return ended >= minRuns && failureRate > threshold;
}

/** The alert that a run raises, given the runs of the 24 hours before it. A skill raises one in that time. */
export function alertFor(run: RunSummary, earlier: RunSummary[], settings: MonitorSettings): string | undefined {
  if (run.played || standingOf(run) === "unstarted") return undefined;
  const runs = [run, ...earlier.filter(({ id, skill }) => skill === run.skill && id !== run.id)];
  const figures = tally(runs);
  if (runs.some(({ alerted }) => alerted) || !isAlarming(figures, settings)) return undefined;
  const { failures, ended } = figures;
  const rate = formatRate(figures);
  const code = runs.find((other: RunSummary) => isFailure(other) && other.code)?.code ?? "?";
  return t(
    `Copilot: /${run.skill} failed ${failures} of ${ended} runs in the last 24 hours (${rate}, above ${settings.threshold}%). Latest error: ${code}`,
    `Copilot：/${run.skill} 在过去 24 小时的 ${ended} 次运行中失败 ${failures} 次（${rate}，超过 ${settings.threshold}%）。最近的错误：${code}`,
  );
}
