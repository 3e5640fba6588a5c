import type { VNode } from "preact";
import type { model, skilltest } from "../../engine/wire.gen";
import { formatCount, formatMillis, formatTime } from "../../format";
import { t } from "../../i18n";
import { refLabel } from "../../models/model-select";
import { CloseButton } from "../../ui/button";
import { Icon } from "../../ui/icons";
import type { Column, TestResults } from "../state/test-results";
import { passing, worst } from "./verdict";

export interface Cell {
  name: string;
  column?: Column;
}

interface TableProps {
  results: TestResults;
  endpoints: model.EndpointView[];
  cases: skilltest.CaseView[];
  chosen: Cell;
  onChoose(cell: Cell): void;
}

export function Status({ status }: { status: skilltest.Status }): VNode {
  const [look, icon, wording] = (
    {
      passed: ["success", "check", t("Passed", "通过")],
      failed: ["error", "close", t("Failed", "未通过")],
      broken: ["warning", "alert", t("Not run", "未能运行")],
    } as const
  )[status];
  return (
    <span class={`copilot-tag copilot-tag--${look}`} data-status={status}>
      <Icon name={icon} />
      {wording}
    </span>
  );
}

export function Table({ results, endpoints, cases, chosen, onChoose }: TableProps): VNode {
  const { columns, running } = results;
  const cell = (name: string, column: Column): VNode => {
    const outcome = worst(column.outcomes, name);
    if (!outcome)
      return running?.column === column && running.case === name ? <Icon name="spinner" /> : <small>–</small>;
    return (
      <button
        type="button"
        class="copilot-studio__plain"
        aria-current={chosen.name === name && chosen.column === column}
        onClick={() => onChoose({ name, column })}
      >
        <Status status={outcome.status} /> <small>{formatMillis(outcome.millis)}</small>
      </button>
    );
  };
  return (
    <div class="copilot-cases__table">
      <table aria-busy={Boolean(running)}>
        <thead>
          <tr>
            <th scope="col">{t("Case", "用例")}</th>
            {columns.map((column: Column) => (
              <Heading endpoints={endpoints} key={column} results={results} column={column} />
            ))}
          </tr>
        </thead>
        <tbody>
          {cases.map(({ name }: skilltest.CaseView) => (
            <tr key={name} data-chosen={chosen.name === name}>
              <th scope="row">
                <button
                  type="button"
                  class="copilot-studio__plain"
                  onClick={() => onChoose({ name, column: chosen.column })}
                >
                  {name}
                </button>
              </th>
              {columns.map((column: Column) => (
                <td key={column}>{cell(name, column)}</td>
              ))}
            </tr>
          ))}
        </tbody>
        {columns.length > 0 && (
          <tfoot>
            <tr>
              <th scope="row">{t("Passed", "通过")}</th>
              {columns.map((column: Column) => (
                <Total key={column} outcomes={column.outcomes} count={cases.length} />
              ))}
            </tr>
          </tfoot>
        )}
      </table>
    </div>
  );
}

function Heading({
  results,
  endpoints,
  column,
}: Pick<TableProps, "results" | "endpoints"> & { column: Column }): VNode {
  const model = column.model
    ? refLabel(column.model, endpoints)
    : column.outcomes.find((outcome) => outcome.model)?.model;
  const time = formatTime(column.at).slice(5);
  const version = results.isCurrent(column) ? t("Current version", "当前版本") : t(`As of ${time}`, `${time} 的版本`);
  return (
    <th scope="col">
      <div class="copilot-cases__heading">
        <span>
          {model ?? t("The skill's own model", "技能默认的模型")}
          <small>{column.replay ? `${version} · ${t("recorded", "回放")}` : version}</small>
        </span>
        {results.running?.column !== column && <CloseButton onClick={() => results.remove(column)} />}
      </div>
    </th>
  );
}

function Total({ outcomes, count }: { outcomes: skilltest.Outcome[]; count: number }): VNode {
  const mean = (figure: (outcome: skilltest.Outcome) => number): number =>
    Math.round(outcomes.reduce((sum: number, outcome) => sum + figure(outcome), 0) / outcomes.length);
  const time = formatMillis(mean(({ millis }) => millis));
  const tokens = mean(({ usage }) => usage.promptTokens + usage.completionTokens);
  const facts = [t(`mean ${time}`, `平均 ${time}`), tokens && `${formatCount(tokens)} token${t("s", "")}`];
  return (
    <td>
      <b>
        {passing(outcomes).length} / {count}
      </b>
      {outcomes.length > 0 && <small>{facts.filter(Boolean).join(" · ")}</small>}
    </td>
  );
}
