import { formatDay } from "../format";
import type { RunSummary } from "../history/summary";
import { t } from "../i18n";
import { columns } from "./columns";
import { bySkill, groupBy } from "./figures";

export const TABLE_DAYS = 7;

/** A Markdown table with a row for each day and skill. The runs come latest first, and so do the days. */
export function dailyTable(runs: RunSummary[]): string {
  const head = [t("Date", "日期"), t("Skill", "技能"), ...columns().map(({ title }) => title)];
  const rows = [...groupBy(runs, ({ at }) => formatDay(at))].flatMap(([day, ofDay]) =>
    [...bySkill(ofDay)].map(([skill, tally]) => [day, skill, ...columns().map(({ show }) => show(tally))]),
  );
  const rule = head.map((_, index: number) => (index < 2 ? "---" : "---:"));
  const lines = [head, rule, ...rows.map((row: string[]) => row.map(asText))];
  return lines.map((cells: string[]) => `| ${cells.join(" | ")} |`).join("\n");
}

function asText(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[!-$&(-+:-@[-`{-~]/g, "\\$&");
}
