import { formatCount, formatMillis, formatRate } from "../format";
import { t } from "../i18n";
import type { Tally } from "./figures";

export interface Column {
  title: string;
  show(tally: Tally): string;
}

/** The figures as every table shows them. */
export function columns(): Column[] {
  return [
    { title: t("Calls", "调用次数"), show: ({ calls }) => formatCount(calls) },
    { title: t("Failure rate", "失败率"), show: formatRate },
    { title: t("p50 latency", "p50 耗时"), show: ({ p50 }) => formatMillis(p50) },
    { title: t("p95 latency", "p95 耗时"), show: ({ p95 }) => formatMillis(p95) },
    { title: t("Tokens in", "输入 token"), show: ({ promptTokens }) => formatCount(promptTokens) },
    { title: t("Tokens out", "输出 token"), show: ({ completionTokens }) => formatCount(completionTokens) },
  ];
}
