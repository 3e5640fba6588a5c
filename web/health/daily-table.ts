import { formatDay } from "../format";
import type { RunSummary } from "../history/summary";
import { t } from "../i18n";
import { columns } from "./columns";
import { bySkill, groupBy } from "./figures";

export const TABLE_DAYS = 7;
/** The date and the skill, which the figures follow. */
export const LABEL_COLUMNS = 2;

/** The cells of a head, and of a row for each day and skill. The runs come latest first, and so do the days. */
export function dailyTable(runs: RunSummary[]): string[][] {
  const head = [t("Date", "日期"), t("Skill", "技能"), ...columns().map(({ title }) => title)];
  const rows = [...groupBy(runs, ({ at }) => formatDay(at))].flatMap(([day, ofDay]) =>
    [...bySkill(ofDay)].map(([skill, tally]) => [
      day,
      skill.replace(/\s+/g, " "),
      ...columns().map(({ show }) => show(tally)),
    ]),
  );
  return [head, ...rows];
}
