import type { VNode } from "preact";
import type { skill } from "../engine/wire.gen";
import { t } from "../i18n";

/** The first of the examples that end an unsearched list. A recent one stands with the recent skills. */
export function firstExample(skills: skill.Summary[], recent: string[]): skill.Summary | undefined {
  return skills.find(({ id, showcase }: skill.Summary) => showcase && !recent.includes(id));
}

export function ExamplesHeading(): VNode {
  return (
    <div class="copilot-examples copilot-muted" aria-hidden="true">
      {t("Examples", "示例")}
    </div>
  );
}
