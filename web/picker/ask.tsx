import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Engine } from "../engine/client";
import { problemsOf } from "../engine/problems";
import type { ask, diag, skill } from "../engine/wire.gen";
import { localText, t } from "../i18n";
import type { Library } from "../library/library";
import type { SettingsStore } from "../storage/settings";
import { Button } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { Icon } from "../ui/icons";
import { ParamForm } from "./param-form";

/** A skill to run, or else what the user needs first. */
export type AskAnswer = { skill: skill.Summary; values?: Record<string, string> } | "pick" | "connect";

interface AskProps {
  text: string;
  engine: Engine;
  library: Library;
  settings: SettingsStore;
  onClose(answer?: AskAnswer): void;
}

/** Shows the model's choice for a free-form request. That runs once the user agrees; with none, /do runs at once. */
export function Ask(props: AskProps): VNode {
  const { text, library, onClose } = props;
  const [choice, setChoice] = useState<ask.Choice>();
  const [problems, setProblems] = useState<diag.Diagnostic[]>();
  useEffect(() => {
    const open = new AbortController();
    const show = (made: ask.Choice): void => {
      const doer = made.skill && library.find(made.skill) ? undefined : library.doer;
      if (doer) onClose({ skill: doer });
      else setChoice(made);
    };
    choose(props, open.signal).then(show, (error: unknown) => {
      const found = problemsOf(error);
      if (found.some(({ code }) => code === "chat.no-model")) onClose("connect");
      else setProblems(found);
    });
    return () => open.abort();
  }, []);

  const chosen = choice?.skill ? library.find(choice.skill) : undefined;
  const request = <p class="copilot-ask__request copilot-prose">{text}</p>;
  const pickAnother = <Button onClick={() => onClose("pick")}>{t("Choose myself", "自己选择")}</Button>;
  if (chosen) {
    return (
      <ParamForm
        engine={props.engine}
        skill={chosen}
        values={choice?.values}
        actions={pickAnother}
        onRun={(values) => onClose({ skill: chosen, values })}
        onCancel={() => onClose()}
      >
        {request}
        <p class="copilot-ask__choice" data-skill={chosen.id}>
          <b>{localText(chosen.name)}</b> <code class="copilot-muted">/{chosen.id}</code>
          <span class="copilot-muted">{localText(chosen.description)}</span>
        </p>
      </ParamForm>
    );
  }
  return (
    <div class="copilot-form">
      <div class="copilot-modal__body" role="status">
        {request}
        <Diagnostics list={problems} />
        {choice &&
          t(
            "This request needs /do, which is switched off. Switch it on in the Studio.",
            "这个请求需要 /do，但它已被停用。请在工作室中启用。",
          )}
        {!choice && !problems && (
          <p>
            <Icon name="spinner" /> {t("Choosing a skill...", "正在选择技能...")}
          </p>
        )}
      </div>
      <footer class="copilot-actions">
        {pickAnother}
        <Button onClick={() => onClose()} hotkey="Esc">
          {t("Close", "关闭")}
        </Button>
      </footer>
    </div>
  );
}

async function choose({ text, engine, library, settings }: AskProps, signal: AbortSignal): Promise<ask.Choice> {
  // A command that is pasted and sent at once has started no scan.
  await (library.refreshing ?? library.refresh());
  for await (const { learned, choice } of engine.stream("route", { text, skills: library.offered }, { signal })) {
    if (learned) void settings.learn(learned);
    if (choice) return choice;
  }
  return {};
}
