import type { VNode } from "preact";
import type { Automations } from "../../automations/automations";
import type { automation, skill } from "../../engine/wire.gen";
import { localText, t } from "../../i18n";
import { isBroken } from "../../library/library";
import { Button } from "../../ui/button";
import type { Studio } from "../state/studio";
import { suggestedBy } from "./draft";
import { editAutomation } from "./form";
import { useAutomations } from "./use-automations";

/** What the skills suggest that have no automation yet. */
export function Suggestions({ studio, automations }: { studio: Studio; automations: Automations }): VNode | null {
  const skills = studio.app.library.offered.filter((one) => one.suggests && !isBroken(one) && !automations.uses(one));
  if (skills.length === 0) return null;
  return (
    <>
      <h3 class="copilot-automations__heading">{t("Suggested by your skills", "技能建议的自动化")}</h3>
      {skills.map((one: skill.Summary) => (
        <Suggestion key={one.id} studio={studio} skill={one} />
      ))}
    </>
  );
}

/** For a skill's own page. It is empty where there are no automations. */
export function SkillAutomation({ studio, skill }: { studio: Studio; skill: skill.Summary }): VNode | null {
  const automations = useAutomations(studio).value;
  if (!automations?.listing || skill.shadowed || isBroken(skill)) return null;
  const used = automations.uses(skill);
  const off = studio.userSkills.switches.isOff(skill);
  if (!used && (off || !skill.suggests)) return null;
  return (
    <>
      <h3>{t("Automation", "自动化")}</h3>
      {used ? (
        <div class="copilot-suggestion">
          <p>
            {off
              ? t("Its automation cannot run while the skill is off.", "技能停用期间，它的自动化无法运行。")
              : t("An automation runs this skill.", "已有自动化使用这个技能。")}
          </p>
          <Button look="outline" onClick={() => studio.set({ section: "automations" })}>
            {t("Show", "查看")}
          </Button>
        </div>
      ) : (
        <Suggestion studio={studio} skill={skill} />
      )}
    </>
  );
}

function Suggestion({ studio, skill }: { studio: Studio; skill: skill.Summary }): VNode {
  const suggested = suggestedBy(skill);
  return (
    <div class="copilot-suggestion" data-skill={skill.id}>
      <p>
        <b>{localText(skill.name)}</b>
        <small>{triggerOf(suggested)}</small>
      </p>
      <Button look="outline" onClick={() => editAutomation(studio, suggested)}>
        {t("Set up...", "设置...")}
      </Button>
    </div>
  );
}

function triggerOf({ when = "", watch }: automation.Automation): string {
  if (!watch) return when;
  const { tag, folder, minutes } = watch;
  const note = tag ? t(`a note tagged ${tag}`, `带“${tag}”标签的笔记`) : t(`a note in ${folder}`, `${folder} 下的笔记`);
  return t(`When ${note} has been left alone for ${minutes} min`, `${note}停止编辑 ${minutes} 分钟后`);
}
