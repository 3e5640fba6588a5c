import type { jobs } from "../../web/engine/wire.gen";
import { tallyOf } from "../../web/history/batch-tally";
import { localText, t } from "../../web/i18n";
import type { Batches } from "./batches";
import { countOf } from "./record";

/** How a batch that is no longer at work came to its end. */
export function endingOf(batch: jobs.Batch): string {
  if (countOf(batch, "waiting") > 0) return t("Stopped", "已停止");
  return countOf(batch, "failed") > 0 ? t("Finished, with failures", "已结束，部分失败") : t("Finished", "已完成");
}

type Watched = Pick<Batches, "running" | "current" | "questions" | "problems" | "subscribe">;

/** Tells of a batch's end and of its questions, since a phone has no status bar and few look at the desktop's. */
export function announce(batches: Watched, tell: (text: string) => void): void {
  let wasRunning = false;
  let asked: unknown;
  batches.subscribe(() => {
    const { running, current, questions, problems } = batches;
    const name = current ? ` · ${localText(current.name)}` : "";
    const say = (text = ""): void => tell(t(`Copilot batch${name}: ${text}`, `Copilot 批量运行${name}：${text}`));
    if (questions.current && !asked) {
      say(t("It has a question. Open “Run a skill on many notes”.", "需要你确认，请打开“对多篇笔记运行技能”。"));
    }
    if (wasRunning && !running) {
      const cause = problems.slice(-1).map(({ message, messageZh }) => t(message, messageZh || message));
      say([...(current ? [endingOf(current), tallyOf(current.notes)] : []), ...cause].join(" · "));
    }
    wasRunning = running;
    asked = questions.current;
  });
}
