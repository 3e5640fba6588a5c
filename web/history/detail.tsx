import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { App } from "../app";
import { findLast } from "../arrays";
import { CopyButton } from "../card/actions";
import { RowsTable } from "../card/rows/table";
import { AlsoSaved } from "../card/saved";
import { problemsOf } from "../engine/problems";
import type { diag } from "../engine/wire.gen";
import { formatCount, formatMillis, formatTime } from "../format";
import { t } from "../i18n";
import { saysProseUnread, withoutModelAdvice } from "../runs/no-model";
import { Answer } from "../ui/answer";
import { Attached } from "../ui/attached";
import { BlockLink } from "../ui/block-link";
import { Button } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { Icon } from "../ui/icons";
import { Sources } from "../ui/sources";
import { BatchNotes, routeOf } from "./batch-notes";
import { tallyOf } from "./batch-tally";
import { continueEntry } from "./continue";
import { Empty, skillName } from "./parts";
import type { Recorder } from "./recorder";
import { type Standing, standingOf } from "./standing";
import type { RunSummary } from "./summary";
import { hasAnswer } from "./threads";
import { Timeline } from "./timeline";
import type { Trace } from "./trace";
import { readTrace } from "./traces";
import { PastWrites } from "./undo";

export interface HistoryProps {
  app: App;
  history: Recorder;
  /** Offered for a run that has a whole answer and its text. */
  onSaveAsTest?(trace: Trace, run: RunSummary): void;
}

export function notesLabel(count: number): string {
  return t(count === 1 ? "1 note" : `${count} notes`, `${count} 篇笔记`);
}

export function outcomeLabels(): Record<Standing, string> {
  return {
    ok: t("Succeeded", "成功"),
    failed: t("Failed", "失败"),
    stopped: t("Stopped", "已停止"),
    unstarted: t("Not started", "未能开始"),
  };
}

export function OutcomeIcon({ outcome }: { outcome: Standing }): VNode {
  return (
    <i role="img" aria-label={outcomeLabels()[outcome]}>
      <Icon name={outcome === "ok" ? "check" : outcome === "failed" ? "alert" : "dash"} />
    </i>
  );
}

interface DetailProps extends HistoryProps {
  entry: RunSummary[];
  /** Where it began, if that note is still there. */
  note?: { id: string; title: string };
}

/** One entry: a run, a batch, or the runs of a conversation. */
export function Detail({ entry, note, ...props }: DetailProps): VNode {
  const { app, history } = props;
  const last = entry.at(-1) as RunSummary;
  const outcome = standingOf(last);
  const [busy, setBusy] = useState(false);
  const [problems, setProblems] = useState<diag.Diagnostic[]>([]);
  const goOn = async (): Promise<void> => {
    setBusy(true);
    setProblems(await continueEntry(app, history, entry).then(() => [], problemsOf));
    setBusy(false);
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="copilot-history__detail" aria-label={t("The chosen run", "所选的运行")} tabIndex={0}>
      <header>
        <h2>{skillName(app, last.skill)}</h2>
        <span class={`copilot-tag copilot-history__outcome--${outcome}`}>{outcomeLabels()[outcome]}</span>
        {hasAnswer(entry) && (
          <Button look="primary" disabled={busy} onClick={goOn}>
            {t("Continue", "继续对话")}
          </Button>
        )}
      </header>
      {note && (
        <p class="copilot-history__source copilot-muted">
          {t("Note: ", "笔记：")}
          <BlockLink id={note.id}>{note.title}</BlockLink>
        </p>
      )}
      <Diagnostics list={problems} />
      {entry.map((run: RunSummary) => (
        <PastRun key={run.id} run={run} {...props} />
      ))}
    </section>
  );
}

/** One run: its figures, its answer and its trace. */
function PastRun({ run, ...props }: HistoryProps & { run: RunSummary }): VNode {
  const [opened, setOpened] = useState<{ trace?: Trace; problems?: diag.Diagnostic[] }>();
  const { storage } = props.history;
  // A batch that goes on has a newer trace under the same ID.
  useEffect(() => {
    readTrace(storage, run.id).then(
      (trace: Trace | undefined) => setOpened({ trace }),
      (error: unknown) => setOpened({ problems: problemsOf(error) }),
    );
  }, [storage, run.id, run.batch?.asOf]);
  const { request, turn } = opened?.trace ?? {};
  const unread = opened?.trace?.events.find(({ notice }) => notice && saysProseUnread(notice))?.notice;
  const asked = request?.refinements?.at(-1)?.instruction ?? (!run.batch && request?.args);
  const [sent, received] = [formatCount(run.promptTokens), formatCount(run.completionTokens)];
  const facts = [
    `/${run.skill}`,
    formatTime(run.at),
    run.automation && t("run by an automation", "由自动化运行"),
    run.batch && notesLabel(run.batch.notes),
    unread ? t("no model", "未使用模型") : run.model,
    run.played && t("recorded answer", "录制的回答"),
    formatMillis(run.millis),
    // Some servers report no usage.
    run.promptTokens > 0 && t(`${sent} tokens in, ${received} out`, `输入 ${sent} token，输出 ${received}`),
    run.code,
  ];
  return (
    <div class="copilot-history__turn">
      {asked && <p class="copilot-asked">{asked}</p>}
      <p class="copilot-muted">{facts.filter(Boolean).join(" · ")}</p>
      <Diagnostics list={opened?.problems} />
      {opened?.trace && (
        <>
          <Diagnostics
            list={findLast(opened.trace.events, ({ failure, step }) => failure && !step)?.failure?.diagnostics}
          />
          <Diagnostics list={unread && withoutModelAdvice([unread])} />
          <Attached list={turn?.attached ?? []} />
          <Recovered trace={opened.trace} run={run} {...props} />
          <PastWrites engine={props.app.host.engine} history={props.history} run={run} trace={opened.trace} />
          {opened.trace.batch ? (
            <BatchOutcome batch={opened.trace.batch} args={opened.trace.request.args} />
          ) : (
            <Timeline trace={opened.trace} />
          )}
        </>
      )}
      {opened && !opened.trace && !opened.problems && (
        <Empty>{t("Only the figures of this run are kept.", "这次运行只保留了统计数据。")}</Empty>
      )}
    </div>
  );
}

function BatchOutcome({ batch, args }: { batch: NonNullable<Trace["batch"]>; args?: string }): VNode {
  return (
    <div class="copilot-history__notes">
      <h3 class="copilot-history__heading">{tallyOf(batch.notes)}</h3>
      <p class="copilot-muted">{[routeOf(batch), args].filter(Boolean).join(" · ")}</p>
      <BatchNotes notes={batch.notes} />
    </div>
  );
}

function Recovered({
  app,
  history,
  trace,
  run,
  onSaveAsTest,
}: HistoryProps & { trace: Trace; run: RunSummary }): VNode {
  const { result, unfinished, request } = trace;
  const { addToNote, notify } = history.host;
  const [markdown, setMarkdown] = useState(result?.markdown ?? "");
  const [problems, setProblems] = useState<diag.Diagnostic[]>([]);
  const [inserting, setInserting] = useState(false);
  useEffect(() => {
    if (!unfinished?.trim()) return;
    app.host.engine.call("markdown", { markdown: unfinished }).then(
      (reply) => setMarkdown(reply.markdown),
      (error: unknown) => setProblems(problemsOf(error)),
    );
  }, [app, unfinished]);
  const insert = async (): Promise<void> => {
    setInserting(true);
    setProblems([]);
    try {
      await addToNote?.(markdown, request.input);
      notify(t("The answer was added at the end of the note.", "结果已追加到笔记末尾。"));
    } catch (error) {
      setProblems(problemsOf(error));
      // By now the note's tab may hide this one.
      notify((error as Error).message);
    }
    setInserting(false);
  };
  return (
    <>
      {(result || markdown) && (
        <div class="copilot-history__answer">
          <div class="copilot-actions">
            <h3 class="copilot-history__heading">
              {result ? t("Answer", "结果") : t("Unfinished answer", "未完成的结果")}
            </h3>
            {result && onSaveAsTest && (
              <Button onClick={() => onSaveAsTest(trace, run)}>
                {t("Save this run as a test", "将本次运行存为测试")}
              </Button>
            )}
            {markdown && <CopyButton text={markdown} />}
            {markdown && addToNote && request.input.docId && (
              <Button look="outline" disabled={inserting} onClick={insert}>
                {t("Add to its note", "追加到原笔记")}
              </Button>
            )}
          </div>
          {markdown && <Answer markdown={markdown} streaming={false} host={app.host} />}
          <Sources list={trace.turn?.sources ?? []} />
          {result?.rows && <RowsTable key={trace} proposal={result.rows} />}
          <AlsoSaved tags={result?.tags} />
          {!markdown && !result?.rows && !result?.tags && (
            <p class="copilot-muted">{t("The skill found nothing.", "技能没有找到任何内容。")}</p>
          )}
        </div>
      )}
      <Diagnostics list={problems} />
    </>
  );
}
