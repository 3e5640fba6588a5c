import { t } from "../i18n";

const AGAIN = /#again(\d+)$/;

/** The number of a further request that a skill's rules make about one passage, or 0 for any other step. */
export function recheckOf(step = ""): number {
  return Number(AGAIN.exec(step)?.[1] ?? 0);
}

export function stepLabel(step: string): string {
  return step.replace(AGAIN, t("second look $1", "复查 $1"));
}
