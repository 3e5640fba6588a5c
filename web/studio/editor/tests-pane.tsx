import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { findLast } from "../../arrays";
import type { model } from "../../engine/wire.gen";
import { formatTime } from "../../format";
import { Choice } from "../../history/parts";
import { t } from "../../i18n";
import { refLabel } from "../../models/model-select";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { useChanges } from "../../ui/hooks";
import { improveSkill } from "../assist/improve-dialog";
import { CaseDetail } from "../cases/detail";
import { type Cell, Table } from "../cases/table";
import { worst } from "../cases/verdict";
import { hotkey, Scroller, useLoaded } from "../parts";
import type { OpenSkill } from "../state/open-skill";
import type { EditorProps } from "../state/studio";
import type { Answerer, Column, TestResults } from "../state/test-results";

/** A skill's cases, with a column of results for each model and version that was tried. */
export function TestsPane({ studio, openSkill }: EditorProps): VNode {
  const { app, results, inspection } = openSkill;
  useChanges(app.settings);
  const { value: overview } = useLoaded(
    (signal) => app.host.engine.call("models/overview", {}, { signal }),
    [app.settings.value],
  );
  useChanges(results);
  const [picked, pick] = useState<Cell>();
  const { cases, diagnostics = [], file } = inspection.tests;
  const latest = results.columns.at(-1);
  const failing = cases.find(({ name }) => (worst(latest?.outcomes ?? [], name)?.status ?? "passed") !== "passed");
  const stands = picked && (picked.column ? results.columns.includes(picked.column) : !latest);
  const shown = (stands ? cases.find(({ name }) => name === picked.name) : failing) ?? cases[0];
  const column = stands ? picked.column : latest;
  const problems = [...results.problems, ...(results.problems.length > 0 ? [] : diagnostics)];
  const source = openSkill.docOf(file);
  const outdated = whyOutdated(results);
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
            {source && <Button onClick={() => openSkill.show(source)}>{t("Write one by hand", "手动编写")}</Button>}
            <Button look="primary" onClick={() => openSkill.show(openSkill.main)}>
              {t("Try the skill", "去试运行")}
            </Button>
          </p>
        </div>
      </div>
    );
  }
  return (
    <>
      <Controls studio={studio} openSkill={openSkill} overview={overview} />
      <Scroller kind="copilot-cases copilot-studio__padded copilot-studio__stack" label={t("Test results", "测试结果")}>
        <Diagnostics list={problems} />
        {outdated && <small>{outdated}</small>}
        <Table
          results={results}
          endpoints={overview?.endpoints ?? []}
          cases={cases}
          chosen={{ name: shown.name, column }}
          onChoose={pick}
        />
        {results.columns.length === 1 && !results.running && !outdated && (
          <small>
            {t(
              "To compare, run again with another model or version, or after an edit.",
              "换一个模型或版本，或修改后再运行，即可并排比较。",
            )}
          </small>
        )}
        <CaseDetail openSkill={openSkill} shown={shown} outcome={column && worst(column.outcomes, shown.name)} />
      </Scroller>
    </>
  );
}

function whyOutdated(results: TestResults): string | undefined {
  const { columns, version } = results;
  const latest = columns.at(-1);
  if (!latest) return undefined;
  if (!results.hasCurrentTests(latest))
    return t(
      "The tests were edited after these results. Run them again.",
      "测试已修改，以下是之前的结果，请重新运行。",
    );
  if (version || columns.some((column: Column) => results.isCurrent(column))) return undefined;
  return t(
    "These results are of an earlier version. Run the tests to see how the current one does.",
    "以下是旧版本的结果。重新运行即可测试当前版本。",
  );
}

function Controls({ studio, openSkill, overview }: EditorProps & { overview?: model.Overview }): VNode {
  const { results, main, readOnly } = openSkill;
  const { value: versions = [] } = useLoaded(
    async () => (readOnly ? [] : openSkill.recovery.versions(main.path)),
    [main.disk],
  );
  const { answerer, version } = results;

  const baseline = findLast(
    results.columns,
    (column: Column) => !column.replay && results.isCurrent(column) && results.hasCurrentTests(column),
  );
  const improvable = !readOnly && !results.running && baseline?.outcomes.some(({ status }) => status === "failed");
  return (
    <div class="copilot-cases__bar">
      <Choice
        label={t("Model", "模型")}
        value={JSON.stringify(answerer)}
        options={answerers(openSkill, overview)}
        onChange={(key) => results.choose({ answerer: JSON.parse(key) })}
      />
      {versions.length > 0 && (
        <Choice
          label={t("Version", "版本")}
          value={`${version?.at ?? ""}`}
          options={[
            ["", t("Current version", "当前版本")],
            ...versions.map(({ at }): [string, string] => [`${at}`, formatTime(at)]),
          ]}
          onChange={(key) => results.choose({ version: versions.find(({ at }) => `${at}` === key) })}
        />
      )}
      {results.mayRecord && (
        <label
          title={t(
            "Keeps the answers, so that the tests can be replayed with no model.",
            "保存模型的回答，之后无需模型即可回放测试。",
          )}
        >
          <input
            type="checkbox"
            class="b3-switch"
            checked={results.record}
            onChange={({ currentTarget }) => results.choose({ record: currentTarget.checked })}
          />
          {t("Record", "录制")}
        </label>
      )}
      <div class="copilot-actions">
        {improvable && baseline && (
          <Button look="outline" onClick={() => improveSkill(studio, openSkill, baseline)}>
            {t("Improve", "自动改进")}
          </Button>
        )}
        <Button
          look={results.running ? "outline" : "primary"}
          hotkey={results.running ? "Esc" : hotkey("↵")}
          onClick={() => (results.running ? results.stop() : results.run())}
        >
          {results.running ? t("Stop", "停止") : t("Run tests", "运行测试")}
        </Button>
      </div>
    </div>
  );
}

function answerers({ inspection }: OpenSkill, overview: model.Overview | undefined): [string, string][] {
  const option = (answerer: Answerer, wording: string): [string, string] => [JSON.stringify(answerer), wording];
  const { endpoints = [] } = overview ?? {};
  const live = endpoints
    .flatMap(({ id, models = [] }) => models.map(({ name }): model.Ref => ({ endpoint: id, model: name })))
    .map((ref: model.Ref) => option({ model: ref }, refLabel(ref, endpoints)));
  const recorded = [...new Set(inspection.tests.cases.flatMap((shown) => shown.recorded ?? []))];
  const replays = recorded.map((model) =>
    option({ model: { endpoint: "", model }, replay: true }, t(`Recording of ${model}`, `回放 ${model} 的录制`)),
  );
  return [option({}, t("The skill's own model", "技能默认的模型")), ...live, ...replays];
}
