import type { jobs } from "../engine/wire.gen";
import { t } from "../i18n";

export function tallyOf(notes: jobs.Note[]): string {
  const labels: Record<jobs.Status, string> = {
    written: t("written", "篇已写入"),
    empty: t("with nothing to write", "篇没有可写的内容"),
    failed: t("failed", "篇失败"),
    waiting: t("to go", "篇待处理"),
  };
  const counts = Object.entries(labels).flatMap(([wanted, label]) => {
    const count = notes.filter(({ status }) => status === wanted).length;
    return count > 0 ? `${count} ${label}` : [];
  });
  return counts.join(" · ");
}
