// A new skill from the user's words. The model writes only the instructions, since small ones cannot write a whole file.
import type { App } from "../../app";
import { EngineError } from "../../engine/errors";
import type { assist, diag, run } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { confirmInDialog } from "../parts/confirm";
import { type DraftEngine, withDrafts } from "../state/drafts";
import type { Wish } from "../state/studio";
import { sampleInput, sampleNote } from "../state/trial";
import { isBadAnswer, propose, ROUNDS } from "./propose";

export interface Draft {
  command: string;
  text: string;
  /** What it was tried on, and what came of that. */
  input: string;
  answer: string;
  /** The example as a test file, and whether the draft passes it. */
  tests?: string;
  matches?: boolean;
}

/** No scan looks into a hidden folder, so a draft that is tried there joins no library. */
const DRAFT_FILE = ".studio/draft.md";

export function skillText(name: string, description: string, instructions: string): string {
  const scalar = (text: string): string => {
    const line = text.trim().replace(/\s+/g, " ");
    return /^\p{L}[^:：#"'“”{}]*$/u.test(line) && !/^(null|true|false)$/i.test(line) ? line : JSON.stringify(line);
  };
  const frontmatter = [
    `name: ${scalar(name)}`,
    `description: ${scalar(description)}`,
    "version: 1.0.0",
    "temperature: 0",
  ];
  // These words are prose, whatever braces they hold.
  const prose = instructions
    .trim()
    .replace(/\{\{\s*(selection|input|text)\s*\}\}/g, "")
    .replace(/\{[{%#]|<!--/g, '{{ "$&" }}');
  // Without the label, a small model takes the text for a second request.
  return `---\n${frontmatter.join("\n")}\n---\n\n<!-- prompt -->\n${prose.trim()}\n\n${t("Text:", "文字：")}\n{{ selection }}\n<!-- endprompt -->\n`;
}

/** Gives the first draft that passes the example or, failing that, the first that ran: feedback can derail a small model. */
export async function draftSkill(
  app: App,
  wish: Wish,
  signal: AbortSignal,
  report: (step: string) => void,
): Promise<Draft> {
  let best: Draft | undefined;
  let feedback = "";
  for (let round = 1; round <= ROUNDS; round++) {
    const say = (step: string): void =>
      report(round === 1 ? step : t(`${step} (attempt ${round} of ${ROUNDS})`, `${step}（第 ${round}/${ROUNDS} 次）`));
    try {
      say(t("The model is writing the skill...", "模型正在起草..."));
      const proposal = await propose(app, { task: "draft", brief: briefOf(wish) + feedback }, signal);
      say(t("Checking and trying the draft...", "正在检查并试运行草稿..."));
      const draft = await tryOut(app, wish, proposal, signal).catch(withoutDraftFile);
      if (draft.matches !== false) return draft;
      best ??= draft;
      const [tried, wrong] = [proposal.instructions, draft.answer.slice(0, 600)];
      feedback = t(
        `\n\nThese instructions were not enough:\n${tried}\n\nThey gave this wrong answer:\n${wrong}`,
        `\n\n下面的指令还不够好：\n${tried}\n\n它给出了错误的回答：\n${wrong}`,
      );
    } catch (error) {
      if (!isBadAnswer(error) || (round === ROUNDS && !best)) throw error;
    }
  }
  return best as Draft;
}

function briefOf({ description, input, output }: Wish): string {
  const parts = [description.trim() && `${t("The task:", "任务：")}\n${description}`];
  if (output.trim()) {
    parts.push(
      `${t("An example of a text:", "示例文本：")}\n${input}`,
      `${t("The answer wanted for it:", "期望的回答：")}\n${output}`,
    );
  }
  return parts.filter(Boolean).join("\n\n");
}

async function tryOut(
  app: App,
  wish: Wish,
  { name, command, instructions }: assist.Proposal,
  signal: AbortSignal,
): Promise<Draft> {
  const text = skillText(name, wish.description.trim() || instructions, instructions);
  const input = wish.input.trim() || sampleNote();
  const subject = { skill: "draft", location: { source: "user", file: DRAFT_FILE } } as const;
  const request = { ...subject, input: sampleInput(input) };
  const drafts = { [`agents/${DRAFT_FILE}`]: text };
  const engine = withDrafts(app.host.engine, drafts);
  const { diagnostics = [] } = (await engine.call("inspect", subject.location, { signal })).skill;
  if (diagnostics.some(({ severity }) => severity !== "info")) throw new EngineError(diagnostics);
  const draft = { command: command || name, text, input };
  if (!wish.output.trim()) return { ...draft, answer: (await runOnce(app, engine, request, signal)).markdown };

  const tests = await engine.call(
    "addCase",
    { name: t("example", "示例"), request, markdown: wish.output },
    { signal },
  );
  const tester = withDrafts(app.host.engine, { ...drafts, [`agents/${tests.file}`]: tests.text });
  for await (const { outcome } of tester.stream("test", { ...subject, live: true }, { signal })) {
    if (outcome?.checks)
      return { ...draft, answer: outcome.output, tests: tests.text, matches: outcome.status === "passed" };
    if (outcome) throw new EngineError(outcome.diagnostics ?? []);
  }
  throw new EngineError([]);
}

/** Runs a skill to its end, and rejects with its failure. */
async function runOnce(app: App, engine: DraftEngine, request: run.Request, signal: AbortSignal): Promise<run.Result> {
  const options = { signal, answers: confirmInDialog(app) };
  for await (const { learned, result, failure, step } of engine.stream("run", request, options)) {
    if (learned) void app.settings.learn(learned);
    if (failure && !step) throw new EngineError(failure.diagnostics);
    if (result && !step) return result;
  }
  throw new EngineError([]);
}

/** Throws the error again, less its places in a file that the user cannot open and its advice to edit one. */
function withoutDraftFile(error: unknown): never {
  if (!(error instanceof EngineError)) throw error;
  const otherModel = {
    en: "Try again, give the model a larger context, or choose another model.",
    zh: "请重试、调大模型的上下文，或换一个模型。",
  };
  throw new EngineError(
    error.diagnostics.map((problem: diag.Diagnostic) => ({
      ...problem,
      ...(problem.file?.includes(".studio/") && { file: undefined, line: 0, column: 0 }),
      ...(problem.code.startsWith("run.") && problem.fix?.en.includes("skill") && { fix: otherModel }),
    })),
  );
}
