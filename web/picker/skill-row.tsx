import type { VNode } from "preact";
import type { skill } from "../engine/wire.gen";
import { localText, t } from "../i18n";
import { isBroken } from "../library/library";
import { Icon } from "../ui/icons";
import { sourceLabel } from "./skill-details";

/** The content of a `copilot-row`. */
export function SkillRow({ skill, title }: { skill: skill.Summary; title?: string }): VNode {
  const warned = skill.diagnostics?.some(({ severity }) => severity === "warning");
  return (
    <>
      <span class="copilot-row__name">{title ?? localText(skill.name)}</span>
      {isBroken(skill) ? (
        <span class="copilot-tag copilot-tag--error">{t("Broken", "有错误")}</span>
      ) : (
        <span class={warned ? "copilot-tag copilot-tag--warning" : "copilot-tag"}>
          {warned && <Icon name="alert" />}
          {sourceLabel(skill.source)}
        </span>
      )}
      <span class="copilot-row__about copilot-muted">
        <code>/{skill.id}</code> {localText(skill.description)}
      </span>
    </>
  );
}
