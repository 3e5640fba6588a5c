import type { VNode } from "preact";
import type { skilltest } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { Button } from "../../ui/button";
import { Icon } from "../../ui/icons";
import { Trouble } from "../parts";
import { LineDiff } from "../parts/line-diff";
import type { OpenSkill } from "../state/open-skill";
import { Status } from "./table";

/** The assertions whose two sides are texts of one kind. */
const COMPARABLE = /^(equals|i?contains(-all|-any)?|json-path|trajectory:tool-used)$/;

interface DetailProps {
  openSkill: OpenSkill;
  shown: skilltest.CaseView;
  outcome?: skilltest.Outcome;
}

/** One case, and how one attempt at it went. */
export function CaseDetail({ openSkill, shown, outcome }: DetailProps): VNode {
  const doc = openSkill.docOf(shown.file);
  const tryIt = (): void => {
    openSkill.trial.begin(shown);
    openSkill.show(openSkill.main);
  };
  return (
    <article class="copilot-case copilot-studio__stack">
      <header>
        <h3>{shown.name}</h3>
        {outcome && <Status status={outcome.status} />}
        <div class="copilot-actions">
          <Button onClick={tryIt}>{t("Use as sample", "用作示例文本")}</Button>
          {doc && (
            <Button onClick={() => openSkill.show(doc, shown.line)}>
              {openSkill.readOnly ? t("View case", "查看用例") : t("Edit case", "编辑用例")}
            </Button>
          )}
        </div>
      </header>
      <Trouble app={openSkill.app} list={outcome?.diagnostics} retry={() => openSkill.results.run()} />
      {outcome?.checks
        ?.slice()
        .sort((a, b) => +a.passed - +b.passed)
        .map((check: skilltest.Check, index: number) => (
          <Check key={index} check={check} />
        ))}
      <div class="copilot-studio__pair">
        <Labelled label={[t("Input", "输入"), shown.args].filter(Boolean).join(" · ")} text={shown.input} />
        {outcome?.output && <Labelled label={t("Answer", "结果")} text={outcome.output} />}
        {outcome?.saved && <Labelled label={t("To be saved", "将要保存的内容")} text={outcome.saved} />}
      </div>
    </article>
  );
}

export function Labelled({ label, text }: { label: string; text: string }): VNode {
  return (
    <div>
      <small>{label}</small>
      <pre class="copilot-studio__text">{text}</pre>
    </div>
  );
}

/** From what was wanted to what came. */
export function Mismatch({ expected, actual }: { expected: string; actual: string }): VNode {
  return (
    <div class="copilot-mismatch">
      <small>
        <del>− {t("expected", "期望")}</del> <ins>+ {t("answered", "实际")}</ins>
      </small>
      <LineDiff before={expected} after={actual} />
    </div>
  );
}

function Check({ check: { type, path, passed, expected, actual } }: { check: skilltest.Check }): VNode {
  const diffed = !passed && COMPARABLE.test(type);
  // A part that was found stands for its whole line, so that only what is missing differs.
  const inAnswer = (part: string): string => actual.split("\n").find((line: string) => line.includes(part)) ?? part;
  const wanted = type === "contains-all" ? [...new Set(expected.split("\n").map(inAnswer))].join("\n") : expected;
  return (
    <div class="copilot-case__check" data-passed={`${passed}`}>
      <p>
        <i role="img" aria-label={passed ? t("Passed", "通过") : t("Failed", "未通过")}>
          <Icon name={passed ? "check" : "close"} />
        </i>
        <code>{[type, path].filter(Boolean).join(" ")}</code>
        {!diffed && <small class="copilot-case__expected">{expected.replaceAll("\n", " · ")}</small>}
      </p>
      {diffed && <Mismatch expected={wanted} actual={actual} />}
      {!passed && !diffed && actual && <pre class="copilot-studio__text">{actual}</pre>}
    </div>
  );
}
