import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { App } from "../../web/app";
import type { jobs, run } from "../../web/engine/wire.gen";
import { BatchNotes, routeOf } from "../../web/history/batch-notes";
import { tallyOf } from "../../web/history/batch-tally";
import { localText, t } from "../../web/i18n";
import { QuestionPanel } from "../../web/runs/question-panel";
import { Button, ignoreSecondClick } from "../../web/ui/button";
import { Diagnostics } from "../../web/ui/diagnostics";
import { useChanges } from "../../web/ui/hooks";
import { mountable } from "../../web/ui/lazy";
import type { Batches } from "./batches";
import { BatchForm, type Folder } from "./form";
import { endingOf } from "./news";
import { countOf } from "./record";
import "./batch.css";

export interface BatchViewProps {
  app: App;
  batches: Batches;
  folder?: Folder;
  /** Starts the one run that reads all the notes. */
  onTogether(request: run.Request): void;
}

export default mountable(BatchView);

function BatchView({ app, batches, folder, onTogether }: BatchViewProps): VNode {
  useChanges(batches);
  if (batches.current) return <Progress base={app.host.engine.base} batches={batches} shown={batches.current} />;
  return (
    <BatchForm
      app={app}
      folder={folder}
      onStart={(planned) => (planned.together ? onTogether(planned.request) : void batches.start(planned))}
    >
      <Diagnostics list={batches.problems} />
      {batches.unfinished.map((saved: jobs.Batch) => (
        <div key={saved.id} class="copilot-batch__card">
          <Title shown={saved} />
          <div class="copilot-actions" onClickCapture={ignoreSecondClick}>
            <span class="copilot-muted copilot-batch__tally">{tallyOf(saved.notes)}</span>
            <Button onClick={() => batches.discard(saved)}>{t("Discard", "放弃")}</Button>
            <Button look="outline" onClick={() => batches.resume(saved)}>
              {t("Resume", "继续")}
            </Button>
          </div>
        </div>
      ))}
    </BatchForm>
  );
}

function Progress({ batches, shown, base }: { batches: Batches; shown: jobs.Batch; base: string }): VNode {
  const { running, questions, journal, undoing } = batches;
  const total = shown.notes.length;
  const undone = undoing === "done" && journal.length === 0;
  const root = useRef<HTMLDivElement>(null);
  // The button that was pressed goes away, and SiYuan would then keep Esc from the dialog.
  useEffect(() => {
    if (document.activeElement === document.body) root.current?.focus();
  });
  return (
    <div
      ref={root}
      tabIndex={-1}
      class="copilot-form copilot-batch__progress"
      data-running={running}
      onClickCapture={ignoreSecondClick}
    >
      <div class="copilot-modal__body copilot-batch">
        <Title shown={shown} />
        <progress value={total - countOf(shown, "waiting")} max={total} aria-label={t("Notes done", "已处理的笔记")} />
        <p class="copilot-batch__state" role="status" aria-busy={running}>
          {!running && !undone && <b>{endingOf(shown)}</b>}
          <span class="copilot-batch__tally">
            {undone ? t("The batch was undone.", "批量运行已撤销。") : tallyOf(shown.notes)}
          </span>
        </p>
        {questions.current && <QuestionPanel question={questions.current} mayFocus base={base} />}
        <Diagnostics list={batches.problems} />
        <BatchNotes notes={shown.notes.filter(({ diagnostics }) => diagnostics?.length)} />
      </div>
      <footer class="copilot-actions">
        {running ? (
          <Button look="outline" onClick={() => batches.stop()}>
            {t("Stop", "停止")}
          </Button>
        ) : (
          <>
            {journal.length > 0 && (
              <Button disabled={undoing === "busy"} onClick={() => batches.undo()}>
                {t("Undo this run", "撤销本次运行")}
              </Button>
            )}
            <Button disabled={undoing === "busy"} onClick={() => batches.dismiss()}>
              {t("New batch", "新的批量运行")}
            </Button>
            {!undoing && countOf(shown, "waiting", "failed") > 0 && (
              <Button look="primary" onClick={() => batches.resume(shown)}>
                {countOf(shown, "waiting") > 0 ? t("Resume", "继续") : t("Retry the failed", "重试失败的笔记")}
              </Button>
            )}
          </>
        )}
      </footer>
    </div>
  );
}

function Title({ shown }: { shown: jobs.Batch }): VNode {
  return (
    <p>
      <b>{localText(shown.name)}</b> <span class="copilot-muted">{routeOf(shown)}</span>
    </p>
  );
}
