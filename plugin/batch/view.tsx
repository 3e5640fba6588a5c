import type { VNode } from "preact";
import type { App } from "../../web/app";
import type { jobs } from "../../web/engine/wire.gen";
import { localText, t } from "../../web/i18n";
import { QuestionPanel } from "../../web/runs/question-panel";
import { Button } from "../../web/ui/button";
import { Diagnostics } from "../../web/ui/diagnostics";
import { useChanges } from "../../web/ui/hooks";
import { mountable } from "../../web/ui/lazy";
import { type Batches, countOf } from "./batches";
import { BatchForm, type Folder } from "./form";
import "./batch.css";

export interface BatchViewProps {
  app: App;
  batches: Batches;
  folder?: Folder;
}

export default mountable(BatchView);

function BatchView({ app, batches, folder }: BatchViewProps): VNode {
  useChanges(batches);
  if (batches.current) return <Progress batches={batches} shown={batches.current} />;
  return (
    <BatchForm app={app} folder={folder} onStart={(planned) => void batches.start(planned)}>
      <Diagnostics list={batches.problems} />
      {batches.unfinished.map((saved: jobs.Batch) => (
        <div key={saved.id} class="copilot-batch__card">
          <Title shown={saved} />
          <div class="copilot-actions">
            <span class="copilot-muted copilot-batch__tally">{tally(saved)}</span>
            <Button onClick={() => batches.discard(saved)}>{t("Discard", "放弃")}</Button>
            <Button look="outline" onClick={() => batches.start(saved)}>
              {t("Resume", "继续")}
            </Button>
          </div>
        </div>
      ))}
    </BatchForm>
  );
}

function Progress({ batches, shown }: { batches: Batches; shown: jobs.Batch }): VNode {
  const { running, questions, journal } = batches;
  const total = shown.notes.length;
  return (
    <div class="copilot-form" data-running={running}>
      <div class="copilot-modal__body copilot-batch">
        <Title shown={shown} />
        <progress value={total - countOf(shown, "waiting")} max={total} aria-label={t("Notes done", "已处理的笔记")} />
        <p class="copilot-batch__tally">{tally(shown)}</p>
        {questions.current && <QuestionPanel question={questions.current} mayFocus />}
        <Diagnostics list={batches.problems} />
        {shown.notes
          .filter(({ diagnostics }) => diagnostics?.length)
          .map(({ id, path, diagnostics }: jobs.Note) => (
            <div key={id} class="copilot-batch__note">
              <a href={`siyuan://blocks/${id}`} onClick={openNote}>
                {path}
              </a>
              <Diagnostics list={diagnostics} />
            </div>
          ))}
      </div>
      <footer class="copilot-actions">
        {running ? (
          <Button look="outline" onClick={() => batches.stop()}>
            {t("Stop", "停止")}
          </Button>
        ) : (
          <>
            {journal.length > 0 && (
              <Button onClick={() => batches.undoToolWrites()}>{t("Undo the tools' writes", "撤销工具的写入")}</Button>
            )}
            <Button onClick={() => batches.dismiss()}>{t("New batch", "新的批量运行")}</Button>
            {countOf(shown, "waiting", "failed") > 0 && (
              <Button look="primary" onClick={() => batches.start(shown)}>
                {countOf(shown, "waiting") > 0 ? t("Resume", "继续") : t("Retry the failed", "重试失败的笔记")}
              </Button>
            )}
          </>
        )}
      </footer>
    </div>
  );
}

function openNote(event: MouseEvent): void {
  event.preventDefault();
  const link = event.currentTarget as HTMLAnchorElement;
  link.closest("dialog")?.close();
  window.openFileByURL(link.href);
}

function Title({ shown: { name, source, collect } }: { shown: jobs.Batch }): VNode {
  return (
    <p>
      <b>{localText(name)}</b>{" "}
      <span class="copilot-muted">{source && collect ? `${source} → ${collect}` : source}</span>
    </p>
  );
}

function tally(shown: jobs.Batch): string {
  const labels: [jobs.Status, string][] = [
    ["written", t("written", "篇已写入")],
    ["empty", t("with nothing to write", "篇没有可写的内容")],
    ["failed", t("failed", "篇失败")],
    ["waiting", t("to go", "篇待处理")],
  ];
  const counted = labels.filter(([status]) => countOf(shown, status) > 0);
  return counted.map(([status, label]) => `${countOf(shown, status)} ${label}`).join(" · ");
}
