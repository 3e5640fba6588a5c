import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { workspace } from "../engine/wire.gen";
import { localText, t } from "../i18n";
import type { StudioOpener } from "../library/studio-opener";
import type { Offer } from "../runs/offers";
import type { Run } from "../runs/run";
import type { Turn } from "../runs/turn";
import { Button, ignoreSecondClick } from "../ui/button";
import { SaveAsSkill } from "./save-as-skill";

interface ActionsProps {
  run: Run;
  /** Enter reaches this run. */
  hasKeys: boolean;
  openSettings(): void;
  refill(run: Run): void;
  studio: StudioOpener;
}

export function Actions({ run, hasKeys, openSettings, refill, studio }: ActionsProps): VNode {
  const { phase, state, offer, other, subject, isBusy } = run;
  const modelFailed = state.failure?.diagnostics.some(({ code }) => code.startsWith("chat."));
  const diagnostics = state.failure?.diagnostics.filter(({ file }) => file === run.skill.file) ?? [];
  const mayRefill =
    phase === "failed" && !modelFailed && !run.answered && Object.keys(run.request.values ?? {}).length > 0;
  const fix = (): void => {
    run.close();
    studio.edit({ ...run.skill, diagnostics });
  };
  // Each keeps its place, whichever of them Enter stands for.
  const choices = offer?.review ? [other, offer] : [offer, other];
  return (
    <footer class="copilot-actions" onClickCapture={ignoreSecondClick}>
      <span class="copilot-muted copilot-keys copilot-keys--reach">
        <kbd>{hasKeys && phase === "review" ? "Tab" : "F6"}</kbd> {t("to focus", "聚焦")}
      </span>
      {phase === "running" && (
        <Button onClick={() => run.stop()} hotkey={hasKeys ? "Esc" : undefined}>
          {t("Stop", "停止")}
        </Button>
      )}
      {!isBusy && (
        <>
          {modelFailed && <Button onClick={openSettings}>{t("Settings", "设置")}</Button>}
          {mayRefill && <Button onClick={() => refill(run)}>{t("Change values", "修改参数")}</Button>}
          {diagnostics.length > 0 && <Button onClick={fix}>{t("Fix in Studio", "在工作室中修复")}</Button>}
          <SaveAsSkill run={run} studio={studio} />
          {run.markdown && <CopyButton key={run.markdown} text={run.markdown} />}
          {subject === run.newest && !subject.stored && (
            <Button onClick={() => run.retry()}>{t("Retry", "重试")}</Button>
          )}
          {phase === "inserted" && run.isConversation && run.markdown && (
            <Button onClick={() => run.take(subject, { mode: "cursor", adds: true })}>
              {t("Insert again", "再次插入")}
            </Button>
          )}
          {choices.map((choice: Offer | undefined) => {
            const first = choice === offer && run.awaitsReview;
            return (
              choice && (
                <Button
                  look={first ? "primary" : "outline"}
                  hotkey={first && hasKeys && !run.draft.trim() ? "Enter" : undefined}
                  onClick={() => (choice === offer ? run.accept() : run.take(subject, choice))}
                >
                  {choice === offer && run.isEcho ? t("OK", "好") : offerLabel(choice, subject, other !== undefined)}
                </Button>
              )
            );
          })}
        </>
      )}
    </footer>
  );
}

export function offerLabel({ mode, review, rows }: Offer, { state: { result } }: Turn, oneOfTwo = false): string {
  if (rows?.database.id) return result ? t("Save", "保存") : t("Save these rows", "保存这些行");
  if (!result) return t("Insert this part", "插入这部分");
  if (review && mode !== "beside") return t("Replace", "替换");
  return oneOfTwo && !review ? t("Insert below", "插入到下方") : t("Insert", "插入");
}

/** `text` is a function where it is too much work to make at each drawing. */
export function CopyButton({
  text,
  label = t("Copy", "复制"),
}: {
  text: string | (() => string);
  label?: string;
}): VNode {
  const [copied, setCopied] = useState<boolean>();
  const outcome = copied ? t("Copied", "已复制") : t("Could not copy", "复制失败");
  return (
    <Button onClick={() => setCopied(copy(typeof text === "string" ? text : text()))}>
      {copied === undefined ? label : outcome}
    </Button>
  );
}

/** `navigator.clipboard` is missing over plain HTTP, which is how SiYuan is reached on a home network. */
function copy(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
    event.clipboardData?.setData("text/plain", text);
  };
  window.addEventListener("copy", fill, true);
  const copied = document.execCommand("copy");
  window.removeEventListener("copy", fill, true);
  return copied;
}

interface WritesProps {
  run: Pick<Run, "journal" | "undoing" | "phase" | "undoWrites">;
  /** List items that say more of a write than its summary does. */
  describe?(entry: workspace.JournalEntry): VNode | undefined;
}

/** What the run changed, with the way back. */
export function Writes({ run, describe }: WritesProps): VNode | null {
  const { journal, undoing, phase } = run;
  if (undoing === "done")
    return <p class="copilot-writes">{t("The run's changes were undone.", "本次运行所做的修改已撤销。")}</p>;
  if (journal.length === 0) return null;
  return (
    <div class="copilot-writes">
      <ul>
        {journal.map(
          (entry: workspace.JournalEntry, index: number) =>
            describe?.(entry) ?? <li key={index}>{localText(entry.summary)}</li>,
        )}
      </ul>
      {phase !== "running" && phase !== "placing" && journal.some(({ undo }) => undo) && (
        <Button look="outline" disabled={undoing === "busy"} onClick={() => run.undoWrites()}>
          {t("Undo this run", "撤销本次运行")}
        </Button>
      )}
    </div>
  );
}
