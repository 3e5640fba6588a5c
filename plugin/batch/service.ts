// A bundle of its own, which loads when a batch is wanted or one is unfinished.
import type { App } from "../../web/app";
import type { Recorder } from "../../web/history/recorder";
import { t } from "../../web/i18n";
import { Batches } from "./batches";
import { announce } from "./news";
import { countOf } from "./record";

export { setLanguage } from "../../web/i18n";

export function startBatches(app: App, history: Recorder, status: HTMLElement, tell: (text: string) => void): Batches {
  const batches = new Batches(app, history);
  batches.subscribe(() => {
    status.textContent = statusLine(batches);
  });
  announce(batches, tell);
  return batches;
}

function statusLine({ running, current, questions, unfinished }: Batches): string {
  if (questions.current) return t("Copilot: the batch is waiting for you", "Copilot：批量运行等待你的确认");
  if (!running || !current)
    return unfinished.length ? t("Copilot: a batch is unfinished", "Copilot：有未完成的批量运行") : "";
  const progress = `${current.notes.length - countOf(current, "waiting")}/${current.notes.length}`;
  return t(`Copilot: batch ${progress}`, `Copilot：批量运行 ${progress}`);
}
