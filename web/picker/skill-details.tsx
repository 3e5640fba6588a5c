import type { VNode } from "preact";
import type { skill } from "../engine/wire.gen";
import { localText, t } from "../i18n";
import { Diagnostics, withCode } from "../ui/diagnostics";
import { needsValue } from "./param-form";

export function sourceLabel(source: skill.Source): string {
  return { user: t("Yours", "我的"), siyuan: t("SiYuan", "思源"), bundled: t("Bundled", "内置") }[source];
}

/** All that a user should know before running a skill. Its problems come first. */
export function SkillDetails({ skill }: { skill: skill.Summary }): VNode {
  const usage = localText(skill.usage)
    .replace(adviceOf(skill), "")
    .replace(/\n{3,}/, "\n\n")
    .trim();
  const facts = [`${sourceLabel(skill.source)} · ${skill.file}`, skill.version && `v${skill.version}`];
  return (
    <>
      <h3>{localText(skill.name)}</h3>
      <p class="copilot-muted">{facts.filter(Boolean).join(" · ")}</p>
      <Diagnostics list={skill.diagnostics} />
      <p>{localText(skill.description)}</p>
      <ModelAdvice skill={skill} />
      <Params params={skill.params} />
      <Fact title={t("Before you start", "前提条件")} text={skill.prerequisites?.join("\n")} />
      <Fact title={t("Usage", "用法")} text={usage} />
      <Fact title={t("Tools", "工具")} text={[...(skill.tools ?? []), ...(skill.hosts ?? [])].join(", ")} />
    </>
  );
}

/** What the skill's usage says of how strong a model it needs. */
export function adviceOf({ modelAdvice }: skill.Summary): string {
  return modelAdvice ? localText(modelAdvice) : "";
}

export function ModelAdvice({ skill }: { skill: skill.Summary }): VNode | null {
  const advice = adviceOf(skill);
  return advice ? <p class="copilot-advice copilot-diagnostic copilot-diagnostic--info">{withCode(advice)}</p> : null;
}

function Fact({ title, text }: { title: string; text: string | undefined }): VNode | null {
  if (!text) return null;
  return (
    <>
      <h4>{title}</h4>
      <p class="copilot-prose">{withCode(text)}</p>
    </>
  );
}

export function Params({ params = [] }: { params?: skill.Param[] }): VNode | null {
  if (params.length === 0) return null;
  return (
    <ul class="copilot-params">
      {params.map((param: skill.Param) => (
        <li key={param.name}>
          <code>
            --{param.name} <i>{valueHint(param)}</i>
          </code>{" "}
          <span class="copilot-muted">
            {[localText(param.description), valueNote(param)].filter(Boolean).join(" · ")}
          </span>
        </li>
      ))}
    </ul>
  );
}

function valueHint({ type, options }: skill.Param): string {
  const kinds = {
    string: t("text", "文本"),
    number: t("number", "数字"),
    date: t("date", "日期"),
    boolean: "",
    enum: "",
  };
  return options?.join("|") ?? kinds[type];
}

function valueNote(param: skill.Param): string {
  if (needsValue(param)) return t("required", "必填");
  if (param.type === "boolean" && param.default === "false") return "";
  // A parameter that was read from the usage text names its default there.
  if (!param.default || localText(param.description).includes(param.default)) return "";
  return t(`default ${param.default}`, `默认 ${param.default}`);
}
