import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { localText, t } from "../../i18n";
import { isPlainKey } from "../../keys";
import { Button } from "../../ui/button";
import { useChanges } from "../../ui/hooks";
import { hotkey, isHotkey, Origin, Tabs } from "../parts";
import type { OpenSkill } from "../state/open-skill";
import type { EditorProps } from "../state/studio";
import { SourcePane } from "./source";
import { TestsPane } from "./tests-pane";
import { TrialPane } from "./trial-pane";

/** One skill, open for work. */
export function SkillEditor({ studio, openSkill }: EditorProps): VNode {
  useChanges(openSkill);
  const root = useRef<HTMLDivElement>(null);
  const { skill, pane, trial, results, readOnly } = openSkill;
  // When the focused control goes, the keys must still reach this view.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) root.current?.focus();
  }, [pane]);
  const dirty = openSkill.docs.dirty.length > 0;
  const save = (): void => void studio.attempt(() => studio.save(openSkill));
  const keydown = (event: KeyboardEvent): void => {
    if (event.defaultPrevented) return;
    const typing = (event.target as Element).closest(".cm-editor, input, textarea, select");
    if (isHotkey(event, "s")) save();
    else if (isHotkey(event, "Enter") && pane === "edit") trial.start();
    else if (isHotkey(event, "Enter")) void results.run();
    else if (isPlainKey(event, "Escape") && trial.run?.phase === "running") trial.run.stop();
    else if (isPlainKey(event, "Escape") && results.running) results.stop();
    else if (isPlainKey(event, "Escape") && !typing) studio.set({ openSkill: undefined });
    else return;
    event.preventDefault();
  };
  const count = openSkill.inspection.tests.cases.length;
  const panes: [OpenSkill["pane"], string][] = [
    ["edit", readOnly ? t("Source", "源文件") : t("Edit", "编辑")],
    ["tests", count ? t(`Tests (${count})`, `测试（${count}）`) : t("Tests", "测试")],
  ];
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: shortcuts for buttons within it
    <div ref={root} class="copilot-workshop" tabIndex={-1} onKeyDown={keydown}>
      <div class="copilot-workshop__bar">
        <Button onClick={() => studio.set({ openSkill: undefined })}>‹ {t("Library", "技能库")}</Button>
        <div class="copilot-workshop__title">
          <h2>{localText(skill.name)}</h2>
          <code>/{skill.id}</code>
          <Origin skill={skill} />
        </div>
        <Tabs
          look="pill"
          label={t("View", "视图")}
          value={pane}
          options={panes}
          onChange={(next) => openSkill.showPane(next)}
        />
        {!readOnly && (
          <Button
            look={dirty ? "primary" : "cancel"}
            disabled={!dirty}
            hotkey={dirty ? hotkey("S") : undefined}
            onClick={save}
          >
            {dirty ? t("Save", "保存") : t("Saved", "已保存")}
          </Button>
        )}
        {readOnly && !studio.userSkills.namesakes(skill).some(({ source }) => source === "user") && (
          <Button look="primary" disabled={studio.busy} onClick={() => studio.attempt(() => studio.customise(skill))}>
            {t("Customise to edit", "定制后编辑")}
          </Button>
        )}
      </div>
      {pane === "tests" ? (
        <TestsPane studio={studio} openSkill={openSkill} />
      ) : (
        <div class="copilot-workshop__panes">
          <SourcePane studio={studio} openSkill={openSkill} />
          <TrialPane studio={studio} openSkill={openSkill} />
        </div>
      )}
    </div>
  );
}
