import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatCount, formatDay, formatMillis, startOfDay } from "../format";
import { Choice, Empty, Problems, SkillChoice, skillName } from "../history/parts";
import { isCall } from "../history/standing";
import { LIMITS } from "../history/store";
import type { RunSummary } from "../history/summary";
import { useRuns } from "../history/use-runs";
import { t } from "../i18n";
import { useChanges } from "../ui/hooks";
import { Icon } from "../ui/icons";
import { isAlarming } from "./alerts";
import { Chart } from "./chart";
import { columns } from "./columns";
import { bySkill, groupBy, type Tally, tally } from "./figures";
import { AlertSettings, type HealthProps, TableSettings } from "./settings";
import "./view.css";

export function HealthView({ app, monitor }: HealthProps): VNode {
  useChanges(app.settings);
  useChanges(app.library);
  const [days, setDays] = useState(7);
  const [wantedSkill, setSkill] = useState("");
  const { runs: records, problems, loaded } = useRuns(monitor.history, days);
  const runs = records.filter(isCall);
  const uncounted = records.length - runs.length;
  const skills = bySkill(runs);
  const skill = skills.has(wantedSkill) ? wantedSkill : "";
  const periods = [1, 7, LIMITS.days].map((count): [string, string] => [
    `${count}`,
    count === 1 ? t("Today", "今天") : t(`Last ${count} days`, `最近 ${count} 天`),
  ]);
  return (
    <div class="copilot-monitor">
      <div class="copilot-monitor__bar">
        <SkillChoice app={app} skills={[...skills.keys()]} value={skill} onChange={setSkill} />
        <Choice
          label={t("Period", "时间范围")}
          value={`${days}`}
          options={periods}
          onChange={(value) => setDays(+value)}
        />
      </div>
      <Problems messages={[app.settings.problem, monitor.history.problem, ...problems]} />
      <div class="copilot-health">
        {loaded && runs.length === 0 && (
          <Empty>{t("No skill ran in this period.", "这段时间内没有运行过技能。")}</Empty>
        )}
        {runs.length > 0 && (
          <>
            <Overview runs={runs.filter((run: RunSummary) => !skill || run.skill === skill)} days={days} />
            <SkillTable app={app} skills={skills} chosen={skill} choose={setSkill} />
          </>
        )}
        {uncounted > 0 && (
          <p class="copilot-muted">
            {t(
              `Runs not counted: ${uncounted}. They had no input or could not start, or played a recorded answer.`,
              `有 ${uncounted} 次运行未计入：它们没有输入、未能开始，或只是播放了录制的回答。`,
            )}
          </p>
        )}
        <AlertSettings app={app} monitor={monitor} />
        <TableSettings app={app} monitor={monitor} />
      </div>
    </div>
  );
}

function Overview({ runs, days }: { runs: RunSummary[]; days: number }): VNode {
  const total = tally(runs);
  const hourLabel = (hour: number): string => `${hour}:00`;
  const dayLabel = (time: number): string => formatDay(time).slice(5);
  const labels =
    days === 1
      ? Array.from({ length: 24 }, (_, hour) => hourLabel(hour))
      : Array.from({ length: days }, (_, index) => dayLabel(startOfDay(Date.now(), days - 1 - index)));
  const groups = groupBy(runs, ({ at }) => (days === 1 ? new Date(at).getHours() : startOfDay(at)));
  const byLabel = new Map([...groups].map(([key, group]) => [days === 1 ? hourLabel(key) : dayLabel(key), group]));
  const bars = labels.map((label: string) => tally(byLabel.get(label) ?? []));
  const count = (value = 0): string => formatCount(value);
  return (
    <>
      <dl class="copilot-health__totals">
        {columns().map(({ title, show }) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd>{show(total)}</dd>
          </div>
        ))}
      </dl>
      <div class="copilot-health__charts">
        <Chart
          title={t("Calls", "调用次数")}
          labels={labels}
          format={count}
          series={[
            { name: t("all", "全部"), tone: "main", values: bars.map(({ calls }) => calls) },
            { name: t("failed", "失败"), tone: "bad", values: bars.map(({ failures }) => failures) },
          ]}
        />
        <Chart
          title={t("Latency", "耗时")}
          labels={labels}
          format={formatMillis}
          series={[
            { name: "p95", tone: "light", values: bars.map(({ p95 }) => p95) },
            { name: "p50", tone: "main", values: bars.map(({ p50 }) => p50) },
          ]}
        />
        <Chart
          title={t("Tokens", "Token 用量")}
          labels={labels}
          format={count}
          series={[
            {
              name: t("all", "全部"),
              tone: "light",
              values: bars.map((bar) => bar.promptTokens + bar.completionTokens),
            },
            { name: t("out", "输出"), tone: "main", values: bars.map(({ completionTokens }) => completionTokens) },
          ]}
        />
      </div>
    </>
  );
}

interface SkillTableProps extends Pick<HealthProps, "app"> {
  skills: Map<string, Tally>;
  chosen: string;
  choose(skill: string): void;
}

function SkillTable({ app, skills, chosen, choose }: SkillTableProps): VNode {
  return (
    <div class="copilot-health__table">
      <table aria-label={t("Figures by skill", "各技能的统计")}>
        <thead>
          <tr>
            <th scope="col">{t("Skill", "技能")}</th>
            {columns().map(({ title }) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...skills].map(([id, figures]) => (
            <tr key={id} data-chosen={id === chosen}>
              <th scope="row">
                <button type="button" aria-pressed={id === chosen} onClick={() => choose(id === chosen ? "" : id)}>
                  {skillName(app, id)} <small>/{id}</small>
                </button>
                {isAlarming(figures, app.settings.value.monitor) && (
                  <span class="copilot-tag copilot-tag--error">
                    <Icon name="alert" /> {t("Above the threshold", "超过阈值")}
                  </span>
                )}
              </th>
              {columns().map(({ title, show }) => (
                <td key={title}>{show(figures)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
