import type { VNode } from "preact";
import type { skill } from "../engine/wire.gen";
import { localText, t } from "../i18n";
import { beside } from "../ui/layout";
import { ModelAdvice, Params } from "./skill-details";

export function Hint({ skill, line }: { skill: skill.Summary; line: DOMRect }): VNode {
  return (
    <aside class="copilot-hint" role="note" style={{ ...beside(line) }}>
      <header>
        <b>{localText(skill.name)}</b>
        <span class="copilot-muted">
          <kbd>Enter</kbd> {t("to run", "运行")}
        </span>
      </header>
      <ModelAdvice skill={skill} />
      {skill.params?.length && !skill.instructed ? (
        <Params params={skill.params} />
      ) : (
        <p class="copilot-muted">{localText(skill.description)}</p>
      )}
    </aside>
  );
}
