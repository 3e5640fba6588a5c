import type { diag, run, workspace } from "../engine/wire.gen";
import { localMessage, localText, t } from "../i18n";
import type { Run } from "./run";
import { isStop } from "./state";
import type { Turn } from "./turn";

/** A run's state in a word or two. */
export function phaseLabel(run: Run): string {
  if (run.questions.current) return t("Waiting for you", "等待你的确认");
  if (run.awaitsReply) return t("Waiting for your reply", "等待你的回复");
  const { rows, tags } = run.offer ?? run.saved.get(run.journal.at(-1) as workspace.JournalEntry) ?? {};
  const saves = rows?.database.id || (tags?.length && !run.markdown.trim());
  if (run.phase === "inserted" && run.saved.size > 0 && run.undoing === "done") return t("Undone", "已撤销");
  return {
    running: t("Running...", "运行中..."),
    paused: t("Waiting for you", "等待你的确认"),
    review: run.isEcho ? t("No changes", "没有改动") : t("Ready", saves ? "待保存" : "已完成"),
    placing: saves ? t("Saving...", "正在保存...") : t("Inserting...", "正在插入..."),
    inserted: saves ? t("Saved", "已保存") : t("Inserted", "已插入"),
    refused: saves ? t("Not saved", "未保存") : t("Not inserted", "未插入"),
    empty: t("Nothing to insert", "没有可插入的内容"),
    done: t("Done", "已完成"),
    failed: t("Error", "出错"),
    stopped: t("Stopped", "已停止"),
    closed: "",
  }[run.phase];
}

/** Why an attempt ended, unless it is only that the user stopped it. */
export function failuresOf({ phase, state }: Pick<Turn, "phase" | "state">): diag.Diagnostic[] {
  return state.failure?.diagnostics.filter((one: diag.Diagnostic) => phase !== "stopped" || !isStop(one)) ?? [];
}

/** The model's name, and its endpoint's where that is needed to tell which. */
export function modelLabel({ model = "", endpoint, namesake }: Partial<run.Start> = {}): string {
  return namesake ? `${model} · ${endpoint}` : model;
}

/** The status bar's line: the runs at work, or else the latest one that is on screen. */
export function statusLine(runs: Run[]): string {
  const working = runs.filter(({ phase }) => phase === "running");
  const run = working.at(-1) ?? runs.at(-1);
  if (!run) return "";
  const cause = run.phase === "failed" ? run.state.failure?.diagnostics[0] : undefined;
  if (cause) return `Copilot: ${phaseLabel(run)}: ${localMessage(cause)}`;
  const subject =
    working.length > 1 ? t(`${working.length} skills`, `${working.length} 个技能`) : localText(run.skill.name);
  return `Copilot: ${phaseLabel(run)} · ${subject}`;
}
