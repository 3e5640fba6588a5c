import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { CopyButton, Writes } from "../../card/actions";
import { Parts, Reasoning, Steps, ToolCalls, Working } from "../../card/activity";
import { RowsTable } from "../../card/rows/table";
import { AlsoSaved } from "../../card/saved";
import type { model, run } from "../../engine/wire.gen";
import { formatCount, formatMillis } from "../../format";
import { t } from "../../i18n";
import { isPlainKey } from "../../keys";
import { isBroken } from "../../library/library";
import { ProxyOffer } from "../../models/proxy-offer";
import { QuestionPanel } from "../../runs/question-panel";
import type { Run } from "../../runs/run";
import { failuresOf, modelLabel, phaseLabel } from "../../runs/status";
import { Answer } from "../../ui/answer";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { useChanges } from "../../ui/hooks";
import { saveTrialAsTest } from "../cases/from-run";
import { Field, hotkey, Scroller, Tabs, Trouble, useLoaded } from "../parts";
import type { EditorProps } from "../state/studio";
import type { Trial } from "../state/trial";

const TYPING_PAUSE_MS = 250;

/** Sample text, the request that the skill makes of it, and the model's answer. */
export function TrialPane({ studio, openSkill }: EditorProps): VNode {
  const { trial, skill, inspection } = openSkill;
  useChanges(trial);
  const broken = isBroken(skill);
  const rendered = useLoaded(
    async (signal: AbortSignal) => (broken ? undefined : openSkill.engine().call("render", trial.request, { signal })),
    [inspection, trial.sample, trial.args, trial.pictures],
    TYPING_PAUSE_MS,
  );
  // Half-typed templates are errors, and the request should not flash away with each.
  const last = useRef<run.ModelRequest | undefined>(undefined);
  if (rendered.value || rendered.problems) last.current = rendered.value;
  const running = trial.run?.phase === "running";
  const tokens = last.current && formatCount(last.current.estimatedTokens);
  const views: [Trial["shows"], string][] = [
    ["request", t("Request", "请求")],
    ["result", t("Result", "结果")],
  ];
  return (
    <div class="copilot-trial">
      <div class="copilot-trial__form">
        <Field label={t("Sample text", "示例文本")}>
          <textarea
            class="b3-text-field"
            rows={5}
            spellcheck={false}
            value={trial.sample}
            onInput={({ currentTarget }) => trial.set({ sample: currentTarget.value })}
          />
        </Field>
        <div class="copilot-trial__command">
          <input
            class="b3-text-field"
            aria-label={t("Arguments", "参数")}
            placeholder={
              skill.params?.map(({ name }) => `--${name}`).join(" ") || t("Arguments, if any", "参数（可不填）")
            }
            autocomplete="off"
            spellcheck={false}
            value={trial.args}
            onInput={({ currentTarget }) => trial.set({ args: currentTarget.value })}
            onKeyDown={(event) => isPlainKey(event, "Enter") && trial.start()}
          />
          <Button
            look={running ? "outline" : "primary"}
            hotkey={running ? "Esc" : hotkey("↵")}
            onClick={() => (running ? trial.run?.stop() : trial.start())}
          >
            {running ? t("Stop", "停止") : t("Try", "试运行")}
          </Button>
        </div>
      </div>
      <div class="copilot-source__files">
        <Tabs
          look="line"
          label={t("Trial", "试运行")}
          value={trial.shows}
          options={views}
          onChange={(shows) => trial.set({ shows })}
        />
        {tokens && <small class="copilot-trial__tokens">{t(`about ${tokens} tokens`, `约 ${tokens} token`)}</small>}
      </div>
      {trial.shows === "request" ? (
        <Scroller
          kind="copilot-trial__request copilot-studio__padded copilot-studio__stack"
          label={t("Request", "请求")}
        >
          {broken && (
            <small>
              {last.current
                ? t("As it was before the errors.", "以下是出错之前的请求。")
                : t("The request shows once the errors are fixed.", "修复错误后，这里会显示请求。")}
            </small>
          )}
          <Diagnostics list={broken ? [] : rendered.problems} />
          {last.current && <Request request={last.current} />}
        </Scroller>
      ) : (
        <Scroller kind="copilot-trial__result copilot-studio__padded copilot-studio__stack" label={t("Result", "结果")}>
          {trial.run ? (
            <Result studio={studio} openSkill={openSkill} run={trial.run} />
          ) : (
            <p class="copilot-studio__empty">
              {t(
                "Try the skill to see its answer here. It goes into no note.",
                "试运行后，结果显示在这里，不会写入笔记。",
              )}
            </p>
          )}
        </Scroller>
      )}
    </div>
  );
}

function Request({
  request: { messages, tools = [], schema, temperature, topP, maxTokens },
}: {
  request: run.ModelRequest;
}): VNode {
  const options = Object.entries({ temperature, top_p: topP, max_tokens: maxTokens }).filter(
    ([, value]) => value !== undefined,
  );
  const fold = (title: string, content: unknown): VNode => (
    <details key={title}>
      <summary>{title}</summary>
      <pre class="copilot-studio__text">{JSON.stringify(content, null, 2)}</pre>
    </details>
  );
  return (
    <>
      {messages.map(({ role, content, images = [] }: model.FlatMessage, index: number) => (
        <div key={index}>
          <small>{role}</small>
          <pre class="copilot-studio__text">{content}</pre>
          {images.length > 0 && (
            <small>
              {t("Pictures: ", "图片：")}
              {images.map(({ name }: model.FlatImage) => name).join(", ")}
            </small>
          )}
        </div>
      ))}
      {tools.map((tool: run.OfferedTool) => fold(t(`Tool ${tool.name}`, `工具 ${tool.name}`), tool))}
      {schema !== undefined && fold("JSON Schema", schema)}
      {options.length > 0 && <small>{options.map((option) => option.join(" ")).join(" · ")}</small>}
    </>
  );
}

function Result({ studio, openSkill, run }: EditorProps & { run: Run }): VNode {
  const { app, trial } = openSkill;
  const { state, phase, markdown } = run;
  const { finished } = trial;
  const question = run.questions.current;
  const running = phase === "running";
  const streamed = running && !state.start?.json && state.text.trim();
  const used = state.result?.usage.completionTokens;
  const facts = [
    phaseLabel(run),
    modelLabel(state.start),
    finished && formatMillis(finished.millis),
    used && t(`${used} tokens out`, `输出 ${used} token`),
  ];
  return (
    <>
      <small role="status" data-phase={phase}>
        {facts.filter(Boolean).join(" · ")}
      </small>
      <Trouble app={app} list={[...run.problems, ...failuresOf(run), ...state.notices]} retry={() => trial.start()} />
      <ProxyOffer problems={state.failure?.diagnostics} settings={app.settings} onRouted={() => trial.start()} />
      <Steps steps={state.steps} stopped={run.phase === "stopped"} />
      <ToolCalls calls={state.tools} />
      <Writes run={run} />
      <Reasoning text={state.reasoning} />
      {question && <QuestionPanel key={question} question={question} mayFocus base={studio.app.host.engine.base} />}
      {(markdown || streamed) && <Answer markdown={markdown || state.text} streaming={running} host={app.host} />}
      {run.offer?.rows && <RowsTable key={run.offer} proposal={run.offer.rows} />}
      {run.offer && <AlsoSaved cards={run.offer.cards} tags={run.offer.tags} />}
      {running && <Parts {...state} />}
      {running && !streamed && !question && <Working state={state} />}
      {finished && state.result && (
        <div class="copilot-actions">
          {markdown && <CopyButton key={markdown} text={markdown} />}
          <Button
            look="outline"
            disabled={studio.busy}
            onClick={() => studio.attempt(() => saveTrialAsTest(studio, finished))}
          >
            {t("Save this run as a test", "将本次运行存为测试")}
          </Button>
        </div>
      )}
    </>
  );
}
