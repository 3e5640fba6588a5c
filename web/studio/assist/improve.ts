// A better prompt from failing tests. Only the prompt is rewritten, so a revision can gain no tool and no host.
import { EngineError } from "../../engine/errors";
import type { diag, skilltest } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { compare } from "../cases/verdict";
import type { OpenSkill } from "../state/open-skill";
import type { Column } from "../state/test-results";
import { sampleInput } from "../state/trial";
import { isBadAnswer, propose, ROUNDS } from "./propose";

/** A small model's context holds about this much. */
const MOST_FAILURES = 3;
const MOST_CHARACTERS = 600;

export interface Revision {
  column: Column;
  reason: string;
  gained: string[];
}

export interface Reporter {
  step(text: string): void;
  /** Says why an attempt was thrown away. */
  rejected(why: string): void;
}

/** Resolves to the first revision with which more cases pass and none stops passing, if there is one. */
export async function improve(
  openSkill: OpenSkill,
  baseline: Column,
  signal: AbortSignal,
  report: Reporter,
): Promise<Revision | undefined> {
  const { app, results, main, subject } = openSkill;
  const inspect = (text: string) =>
    openSkill.engine({ [main.path]: text }).call("inspect", subject.location, { signal });
  const { prompt, tests, skill } = await inspect(baseline.text);
  const at = baseline.text.lastIndexOf(prompt);
  if (!prompt.trim() || at < 0)
    throw new Error(t("This skill has no prompt to improve.", "此技能没有可改进的提示词。"));
  if (
    tests.cases.some(
      ({ name }) => !baseline.outcomes.some((outcome) => outcome.case === name && outcome.status !== "broken"),
    )
  ) {
    throw new Error(
      t(
        "Some cases were not run, so there is nothing to compare with. Run the tests again.",
        "有用例未能运行，无法比较。请重新运行测试。",
      ),
    );
  }
  const brief = (await systemOf(openSkill, tests.cases[0], signal)) + briefOf(prompt, tests.cases, baseline.outcomes);
  const tried = new Set([baseline.text]);
  const isNew = (problem: diag.Diagnostic): boolean =>
    problem.severity !== "info" && !skill.diagnostics?.some(({ message }) => message === problem.message);

  const attempt = async (): Promise<Revision | string> => {
    report.step(t("The model is revising the prompt...", "模型正在修改提示词..."));
    const proposal = await propose(app, { task: "improve", brief, model: baseline.model?.model }, signal);
    const text =
      baseline.text.slice(0, at) +
      prompt.replace(prompt.trim(), () => proposal.prompt.trim()) +
      baseline.text.slice(at + prompt.length);
    if (tried.has(text)) return t("nothing new was proposed", "没有提出新的修改");
    tried.add(text);
    const revised = await inspect(text);
    const problems = revised.skill.diagnostics?.filter(isNew) ?? [];
    if (problems.length > 0) throw new EngineError(problems);
    if (revised.prompt.trim() !== proposal.prompt.trim())
      return t("it changed more than the prompt", "改动超出了提示词的范围");

    const column = results.newColumn(baseline, text);
    await results.fill(column, signal, (name: string) =>
      report.step(t(`Testing the revision: ${name}`, `正在测试修改稿：${name}`)),
    );
    const broken = column.outcomes.find(({ status }) => status === "broken");
    if (broken) throw new EngineError(broken.diagnostics ?? []);
    const { gained, lost } = compare(baseline.outcomes, column.outcomes);
    if (lost.length > 0) return t(`it broke ${lost.join(", ")}`, `使 ${lost.join("、")} 不再通过`);
    return gained.length > 0
      ? { column, reason: proposal.reason, gained }
      : t("no more cases passed", "通过的用例没有增加");
  };
  for (let round = 1; round <= ROUNDS; round++) {
    const result = await attempt().catch((error: unknown) =>
      isBadAnswer(error) ? error.message : Promise.reject(error),
    );
    if (typeof result !== "string") return result;
    report.rejected(t(`Attempt ${round} was thrown away: ${result}`, `第 ${round} 次尝试未采用：${result}`));
  }
  return undefined;
}

/** Many skills keep their instructions there, and the prompt makes no sense without them. */
async function systemOf(
  openSkill: OpenSkill,
  shown: skilltest.CaseView | undefined,
  signal: AbortSignal,
): Promise<string> {
  const request = { ...openSkill.subject, args: shown?.args, input: sampleInput(shown?.input ?? "") };
  // A case may need more than its input to render. The revision is tested all the same.
  const rendered = await openSkill
    .engine()
    .call("render", request, { signal })
    .catch(() => undefined);
  const [first] = rendered?.messages ?? [];
  const apart = first?.role === "system" && !first.content.includes(openSkill.inspection.prompt.trim());
  return apart
    ? `The prompt follows this system message, which stays:\n${first.content.slice(0, 2 * MOST_CHARACTERS)}\n\n`
    : "";
}

function briefOf(prompt: string, cases: skilltest.CaseView[], outcomes: skilltest.Outcome[]): string {
  const clip = (text = ""): string => text.slice(0, MOST_CHARACTERS);
  const describe = ({ case: name, output, checks = [], diagnostics = [] }: skilltest.Outcome): string => {
    const unmet = checks
      .filter(({ passed }) => !passed)
      .map(({ type, path, expected }) => `${[type, path].join(" ").trim()}: ${clip(expected)}`);
    const input = cases.find((other) => other.name === name)?.input;
    const faults = unmet.length > 0 ? unmet : diagnostics.map(({ message }) => message);
    return `<test>\nInput:\n${clip(input)}\n\nWrong answer:\n${clip(output)}\n\nThe answer failed these checks:\n${faults.join("\n")}\n</test>`;
  };
  const failures = outcomes.filter(({ status }) => status === "failed").slice(0, MOST_FAILURES);
  return [`<prompt>\n${prompt.trim()}\n</prompt>`, ...failures.map(describe)].join("\n\n");
}
