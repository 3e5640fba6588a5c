import type { VNode } from "preact";
import type { api, skill } from "../../engine/wire.gen";
import { formatCount, formatMillis, formatRate } from "../../format";
import type { Tally } from "../../health/figures";
import { localText, t } from "../../i18n";
import { isBroken } from "../../library/library";
import { Params } from "../../picker/skill-details";
import { decodeText } from "../../storage/text";
import { Answer } from "../../ui/answer";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { SkillAutomation } from "../automations/suggestions";
import { readFile } from "../files/package";
import { nameOf } from "../files/paths";
import { Origin, Scroller, useLoaded } from "../parts";
import type { Studio } from "../state/studio";
import { type Action, actionsOn } from "./actions";

interface SkillProps {
  studio: Studio;
  skill: skill.Summary;
}

/** All about one skill of the library, and what can be done with it. */
export function Overview({ studio, skill, health }: SkillProps & { health?: Tally }): VNode {
  const { host } = studio.app;
  const { value, problems } = useLoaded((signal) => readAbout(studio, skill, signal), [skill]);
  const usage = localText(skill.usage);
  const figures = [
    [t("Runs in 7 days", "7 天内运行"), formatCount(health?.calls ?? 0)],
    [t("Failure rate", "失败率"), health ? formatRate(health) : "–"],
    [t("Typical time", "通常耗时"), formatMillis(health?.p50)],
    [t("Tests", "测试用例"), value?.cases ?? "–"],
  ];
  return (
    <Scroller kind="copilot-overview" label={t("The chosen skill", "所选的技能")}>
      <header>
        <h2>{localText(skill.name)}</h2>
        <Origin skill={skill} />
        {!skill.shadowed && <Enabled studio={studio} skill={skill} />}
      </header>
      <p class="copilot-muted">
        <code>{[skill.id, ...(skill.aliases ?? [])].map((command: string) => `/${command}`).join("  ")}</code> ·{" "}
        {skill.file}
      </p>
      <p>{localText(skill.description)}</p>
      <div class="copilot-actions copilot-overview__actions">
        {actionsOn(studio, skill).map(({ label, look, disabled, run }: Action) => (
          <Button key={label} look={look} disabled={disabled} onClick={run}>
            {label}
          </Button>
        ))}
      </div>
      <Diagnostics list={[...(skill.diagnostics ?? []), ...(problems ?? [])]} />
      <dl class="copilot-overview__figures">
        {figures.map(([label, figure]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{figure}</dd>
          </div>
        ))}
      </dl>
      <SkillAutomation studio={studio} skill={skill} />
      {usage && <h3>{t("Usage", "用法")}</h3>}
      {usage && <Answer markdown={usage} streaming={false} host={host} />}
      {skill.params?.length ? <h3>{t("Parameters", "参数")}</h3> : null}
      <Params params={skill.params} />
      {skill.prerequisites?.length ? <h3>{t("Before you start", "前提条件")}</h3> : null}
      {skill.prerequisites?.length ? <p class="copilot-prose">{skill.prerequisites.join("\n")}</p> : null}
      <h3>{t("What it may use", "可使用的权限")}</h3>
      <Rights skill={skill} />
      {value?.documents.map(([name, text]) => (
        <article key={name}>
          <h3>{name}</h3>
          <Answer markdown={text} streaming={false} host={host} />
        </article>
      ))}
    </Scroller>
  );
}

async function readAbout(
  studio: Studio,
  skill: skill.Summary,
  signal: AbortSignal,
): Promise<{ cases: number; documents: [string, string][] }> {
  const { files, tests } = await studio.userSkills.inspect(skill, signal);
  const read = async (file: api.SkillFile): Promise<[string, string]> => {
    const bytes = await readFile(studio.app.host.library, skill.source, file);
    return [nameOf(file.path), decodeText(bytes ?? new Uint8Array(), file.path)];
  };
  const documents = await Promise.all(files.filter(({ role }) => role === "document").map(read));
  // README before CHANGELOG.
  return { cases: tests.cases.length, documents: documents.reverse() };
}

/** The tools, hosts and other skills that a skill asks for. */
export function Rights({ skill }: { skill: skill.Summary }): VNode {
  const others = [...new Set(skill.calls?.map((call: skill.Call) => `/${call.skill}`))];
  const kinds: [string, string[]][] = [
    [t("Tools", "工具"), skill.tools ?? []],
    [t("Hosts", "主机"), skill.hosts ?? []],
    [t("Model", "模型"), skill.model ? [skill.model] : []],
    [t("Other skills", "其他技能"), others],
  ];
  const asked = kinds.filter(([, names]) => names.length > 0);
  if (isBroken(skill)) {
    return (
      <p class="copilot-muted">
        {t(
          "Its tools and hosts are not known until its errors are fixed. Its file names them.",
          "修复错误之前无法确定它使用的工具和主机，请查看其文件。",
        )}
      </p>
    );
  }
  if (asked.length === 0)
    return <p class="copilot-muted">{t("No tools and no hosts.", "不使用任何工具，也不访问任何主机。")}</p>;
  return (
    <dl class="copilot-rights">
      {asked.map(([kind, names]) => (
        <div key={kind}>
          <dt>{kind}</dt>
          <dd>
            {names.map((name: string) => (
              <code key={name}>{name}</code>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Enabled({ studio, skill }: SkillProps): VNode {
  const { switches } = studio.userSkills;
  return (
    <label class="copilot-overview__switch">
      {t("Enabled", "启用")}
      <input
        type="checkbox"
        class="b3-switch"
        checked={!switches.isOff(skill)}
        onChange={({ currentTarget: { checked } }) =>
          studio.attempt(() => switches.set(new Map([[skill.id, !checked]])))
        }
      />
    </label>
  );
}
