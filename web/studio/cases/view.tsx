import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { findLast } from "../../arrays";
import type { model } from "../../engine/wire.gen";
import { formatTime } from "../../health/format";
import { Choice } from "../../history/parts";
import { t } from "../../i18n";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { useChanges } from "../../ui/hooks";
import { improveSkill } from "../assist/improve-dialog";
import { hotkey, Scroller, useLoaded } from "../parts";
import type { WorkshopProps } from "../workshop/view";
import type { Workspace } from "../workshop/workspace";
import type { Answerer, Column } from "./bench";
import { CaseDetail } from "./detail";
import { type Cell, Table } from "./table";
import { worst } from "./verdict";

/** A skill's cases, with a column of results for each model and version that was tried. */
export function TestsPane({ studio, workspace }: WorkshopProps): VNode {
  const { bench, inspection } = workspace;
  useChanges(bench);
  const [picked, pick] = useState<Cell>();
  const { cases, diagnostics = [], file } = inspection.tests;
  const latest = bench.columns.at(-1);
  const failing = cases.find(({ name }) => (worst(latest?.outcomes ?? [], name)?.status ?? "passed") !== "passed");
  const stands = picked && (picked.column ? bench.columns.includes(picked.column) : !latest);
  const shown = (stands ? cases.find(({ name }) => name === picked.name) : failing) ?? cases[0];
  const column = stands ? picked.column : latest;
  const problems = [...bench.problems, ...(bench.problems.length > 0 ? [] : diagnostics)];
  const source = workspace.docOf(file);
  if (!shown) {
    return (
      <div class="copilot-studio__padded copilot-studio__stack">
        <Diagnostics list={problems} />
        <div class="copilot-studio__empty copilot-studio__stack">
          <h3>{t("No tests yet", "还没有测试")}</h3>
          <p>
            {t(
              "A test is an input and what the answer must hold. Try the skill, and when an answer is right, choose “Save this run as a test”.",
              "测试由一段输入和对结果的要求组成。先试运行，结果满意时点“将本次运行存为测试”。",
            )}
          </p>
          <p class="copilot-actions">
            {source && <Button onClick={() => workspace.show(source)}>{t("Write one by hand", "手动编写")}</Button>}
            <Button look="primary" onClick={() => workspace.show(workspace.main)}>
              {t("Try the skill", "去试运行")}
            </Button>
          </p>
        </div>
      </div>
    );
  }
  return (
    <>
      <Controls studio={studio} workspace={workspace} />
      <Scroller kind="copilot-cases copilot-studio__padded copilot-studio__stack" label={t("Test results", "测试结果")}>
        <Diagnostics list={problems} />
        {latest && !bench.hasCurrentTests(latest) && (
          <small>
            {t(
              "The tests were edited after these results. Run them again.",
              "测试已修改，以下是之前的结果，请重新运行。",
            )}
          </small>
        )}
        <Table bench={bench} cases={cases} chosen={{ name: shown.name, column }} onChoose={pick} />
        {bench.columns.length === 1 && !bench.running && (
          <small>
            {t(
              "To compare, run again with another model or version, or after an edit.",
              "换一个模型或版本，或修改后再运行，即可并排比较。",
            )}
          </small>
        )}
        <CaseDetail workspace={workspace} shown={shown} outcome={column && worst(column.outcomes, shown.name)} />
      </Scroller>
    </>
  );
}

function Controls({ studio, workspace }: WorkshopProps): VNode {
  const { app, bench, main, readOnly } = workspace;
  useChanges(app.settings);
  const overview = useLoaded((signal) => app.host.engine.call("models/overview", {}, { signal }), [app.settings.value]);
  const { value: versions = [] } = useLoaded(
    async () => (readOnly ? [] : workspace.keepsakes.versions(main.path)),
    [main.disk],
  );
  const { answerer, version } = bench;

  const baseline = findLast(
    bench.columns,
    (column: Column) => !column.replay && bench.isCurrent(column) && bench.hasCurrentTests(column),
  );
  const improvable = !readOnly && !bench.running && baseline?.outcomes.some(({ status }) => status === "failed");
  return (
    <div class="copilot-cases__bar">
      <Choice
        label={t("Model", "模型")}
        value={JSON.stringify(answerer)}
        options={answerers(workspace, overview.value)}
        onChange={(key) => bench.choose({ answerer: JSON.parse(key) })}
      />
      {versions.length > 0 && (
        <Choice
          label={t("Version", "版本")}
          value={`${version?.at ?? ""}`}
          options={[
            ["", t("Current version", "当前版本")],
            ...versions.map(({ at }): [string, string] => [`${at}`, formatTime(at)]),
          ]}
          onChange={(key) => bench.choose({ version: versions.find(({ at }) => `${at}` === key) })}
        />
      )}
      {bench.mayRecord && (
        <label
          title={t(
            "Keeps the answers, so that the tests can be replayed with no model.",
            "保存模型的回答，之后无需模型即可回放测试。",
          )}
        >
          <input
            type="checkbox"
            class="b3-switch"
            checked={bench.record}
            onChange={({ currentTarget }) => bench.choose({ record: currentTarget.checked })}
          />
          {t("Record", "录制")}
        </label>
      )}
      <div class="copilot-actions">
        {improvable && baseline && (
          <Button look="outline" onClick={() => improveSkill(studio, workspace, baseline)}>
            {t("Improve", "自动改进")}
          </Button>
        )}
        <Button
          look={bench.running ? "outline" : "primary"}
          hotkey={bench.running ? "Esc" : hotkey("↵")}
          onClick={() => (bench.running ? bench.stop() : bench.run())}
        >
          {bench.running ? t("Stop", "停止") : t("Run tests", "运行测试")}
        </Button>
      </div>
    </div>
  );
}

function answerers({ inspection }: Workspace, overview: model.Overview | undefined): [string, string][] {
  const option = (answerer: Answerer, wording: string): [string, string] => [JSON.stringify(answerer), wording];
  const { endpoints = [] } = overview ?? {};
  const live = endpoints.flatMap(({ id, name, models = [] }) =>
    models.map((model) =>
      option(
        { model: { endpoint: id, model: model.name } },
        endpoints.length > 1 ? `${model.name} · ${name}` : model.name,
      ),
    ),
  );
  const recorded = [...new Set(inspection.tests.cases.flatMap((shown) => shown.recorded ?? []))];
  const replays = recorded.map((model) =>
    option({ model: { endpoint: "", model }, replay: true }, t(`Recording of ${model}`, `回放 ${model} 的录制`)),
  );
  return [option({}, t("The skill's own model", "技能默认的模型")), ...live, ...replays];
}
