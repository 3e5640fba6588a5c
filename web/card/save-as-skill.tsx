import type { VNode } from "preact";
import { t } from "../i18n";
import type { StudioOpener } from "../library/studio-opener";
import type { Run } from "../runs/run";
import { Button } from "../ui/button";

/** Offered once a typed instruction has an answer. */
export function SaveAsSkill({ run, studio }: { run: Run; studio: StudioOpener }): VNode | null {
  const { args, argv, values } = run.request;
  if (!run.state.result || !run.skill.instructed || !(args || argv || values?.instruction)) return null;
  return <Button onClick={() => studio.keep?.(run.request)}>{t("Save as a skill", "存为技能")}</Button>;
}
