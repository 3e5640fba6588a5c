import type { VNode } from "preact";
import { t } from "../i18n";
import { isInstructed } from "../library/instructions";
import type { StudioOpener } from "../library/studio-opener";
import type { Run } from "../runs/run";
import { Button } from "../ui/button";

/** Offered once a typed instruction has an answer. */
export function SaveAsSkill({ run, studio }: { run: Run; studio: StudioOpener }): VNode | null {
  if (!run.state.result || !isInstructed(run.skill, run.request)) return null;
  return <Button onClick={() => studio.keep?.(run.request)}>{t("Save as a skill", "存为技能")}</Button>;
}
