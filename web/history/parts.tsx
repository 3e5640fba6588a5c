// What the History and Health views share.
import type { ComponentChildren, VNode } from "preact";
import type { App } from "../app";
import { problem } from "../engine/problems";
import { localText, t } from "../i18n";
import type { MonitorSettings, Settings } from "../storage/settings";
import { Diagnostics } from "../ui/diagnostics";
import "./parts.css";

/** A skill that is gone from the library goes by its command. */
export function skillName(app: App, id: string): string {
  const skill = app.library.all.find((other) => other.id === id && !other.shadowed);
  return skill ? localText(skill.name) : id;
}

/** It never rejects: a failure shows as `settings.problem`. */
export function changeSettings(app: App, change: Partial<MonitorSettings>): Promise<void> {
  return app.settings.update(({ monitor }: Settings) => Object.assign(monitor, change)).catch(() => {});
}

export function Problems({ messages }: { messages: (string | undefined)[] }): VNode {
  return <Diagnostics list={messages.flatMap((message) => (message ? [problem(message)] : []))} />;
}

interface ChoiceProps {
  label: string;
  value: string;
  /** Each value with its wording. */
  options: [string, string][];
  onChange(value: string): void;
}

export function Choice({ label, value, options, onChange }: ChoiceProps): VNode {
  return (
    <select
      class="b3-select"
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {options.map(([option, wording]) => (
        <option key={option} value={option}>
          {wording}
        </option>
      ))}
    </select>
  );
}

interface SkillChoiceProps {
  app: App;
  skills: string[];
  /** Empty for all skills. */
  value: string;
  onChange(skill: string): void;
}

export function SkillChoice({ app, skills, value, onChange }: SkillChoiceProps): VNode {
  const options: [string, string][] = [
    ["", t("All skills", "全部技能")],
    ...skills.map((id): [string, string] => [id, skillName(app, id)]),
  ];
  return <Choice label={t("Skill", "技能")} value={value} options={options} onChange={onChange} />;
}

export function Empty({ children }: { children: ComponentChildren }): VNode {
  return <p class="copilot-monitor__empty">{children}</p>;
}
