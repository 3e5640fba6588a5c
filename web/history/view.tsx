import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatDay, formatMillis, formatTime } from "../format";
import { t } from "../i18n";
import { Button } from "../ui/button";
import { useChanges } from "../ui/hooks";
import { type Excerpt, match, wordsOf } from "./catalog";
import { Detail, type HistoryProps, notesLabel, OutcomeIcon, outcomeLabels } from "./detail";
import { Choice, changeSettings, Empty, Problems, SkillChoice, skillName } from "./parts";
import type { Recorder } from "./recorder";
import { standingOf } from "./standing";
import { LIMITS } from "./store";
import type { RunSummary } from "./summary";
import { entriesOf } from "./threads";
import { clearHistory } from "./traces";
import { useCatalog, useReading } from "./use-catalog";
import { useRuns } from "./use-runs";
import "./view.css";

const ROWS_AT_A_TIME = 100;

export function HistoryView({ app, history, onSaveAsTest }: HistoryProps): VNode {
  useChanges(app.settings);
  useChanges(app.library);
  const { runs, problems, loaded } = useRuns(history, LIMITS.days);
  const [wantedSkill, setSkill] = useState("");
  const [outcome, setOutcome] = useState("");
  const [query, setQuery] = useState("");
  const [chosenID, choose] = useState("");
  const [count, setCount] = useState(ROWS_AT_A_TIME);
  const [clearings, setClearings] = useState(0);
  const skills = [...new Set(runs.map((run: RunSummary) => run.skill))].sort();
  const skill = skills.includes(wantedSkill) ? wantedSkill : "";
  const matches = (run: RunSummary): boolean =>
    (!skill || run.skill === skill) && (!outcome || standingOf(run) === outcome);
  const candidates = entriesOf(runs).filter((entry: RunSummary[]) => entry.some(matches));
  const words = wordsOf(query);
  const catalog = useCatalog(history);
  const reading = useReading(catalog, runs, candidates.slice(0, words.length > 0 ? undefined : count).flat());
  const excerpts = new Map<RunSummary[], Excerpt | undefined>();
  const listed = candidates.filter((entry: RunSummary[]) => {
    if (words.length === 0) return true;
    const names = entry.flatMap((run: RunSummary) => [skillName(app, run.skill), `/${run.skill}`, catalog.nameOf(run)]);
    const texts = entry.flatMap((run: RunSummary) => [
      catalog.textOf(run),
      run.model,
      run.code ?? "",
      formatDay(run.at),
    ]);
    const found = match(words, names, texts);
    excerpts.set(entry, found?.excerpt);
    return found;
  });
  const searching = reading && words.length > 0;
  const chosen = listed.find((entry: RunSummary[]) => entry.some(({ id }) => id === chosenID)) ?? listed[0];
  const search = (event: Event): void => {
    if (!(event as InputEvent).isComposing) setQuery((event.target as HTMLInputElement).value);
  };
  const cleared = (): void => {
    app.runs.closed = [];
    setClearings(clearings + 1);
    history.refresh();
  };
  return (
    <div class="copilot-monitor copilot-history">
      <div class="copilot-monitor__bar">
        <input
          type="search"
          class="b3-text-field copilot-history__search"
          aria-label={t("Search the runs", "搜索运行记录")}
          placeholder={t("Search notes, inputs and answers", "搜索笔记、输入和结果")}
          onInput={search}
          // Preact would listen for "CompositionEnd".
          {...{ oncompositionend: search }}
        />
        <SkillChoice app={app} skills={skills} value={skill} onChange={setSkill} />
        <Choice
          label={t("Outcome", "结果")}
          value={outcome}
          options={[["", t("All outcomes", "全部结果")], ...Object.entries(outcomeLabels())]}
          onChange={setOutcome}
        />
        <label class="copilot-monitor__end">
          <input
            type="checkbox"
            class="b3-switch"
            checked={app.settings.value.monitor.keepText}
            onChange={(event) => changeSettings(app, { keepText: event.currentTarget.checked })}
          />
          {t("Keep the text of new runs", "保存新运行的文本")}
        </label>
        <Clear history={history} onCleared={cleared} />
      </div>
      <Problems messages={[app.settings.problem, history.problem, catalog.problem, ...problems]} />
      {loaded && !chosen && (
        <Empty>
          {searching
            ? t("Searching...", "正在搜索...")
            : runs.length > 0
              ? t("No run matches.", "没有符合条件的运行记录。")
              : t(
                  "Each run of a skill will be listed here, with its answer.",
                  "每次运行技能后，记录和结果都会列在这里。",
                )}
        </Empty>
      )}
      {chosen && (
        <div class="copilot-history__panes">
          <nav class="copilot-history__list" aria-label={t("Runs", "运行记录")} aria-busy={searching}>
            {listed.slice(0, count).map((entry: RunSummary[], index: number) => {
              const run = entry.at(-1) as RunSummary;
              return (
                <Row
                  key={entry[0]?.id}
                  run={run}
                  name={[skillName(app, run.skill), sizeLabel(entry)].filter(Boolean).join(" · ")}
                  note={entry.map((one: RunSummary) => catalog.nameOf(one)).find(Boolean)}
                  excerpt={excerpts.get(entry)}
                  opensDay={formatDay(run.at) !== formatDay(listed[index - 1]?.at(-1)?.at ?? 0)}
                  current={entry === chosen}
                  onClick={() => choose(run.id)}
                />
              );
            })}
            {count < listed.length && (
              <Button onClick={() => setCount(count + ROWS_AT_A_TIME)}>{t("Show more", "显示更多")}</Button>
            )}
          </nav>
          <Detail
            key={`${chosen[0]?.id} ${clearings}`}
            app={app}
            history={history}
            entry={chosen}
            note={catalog.linkOf(chosen[0] as RunSummary)}
            onSaveAsTest={onSaveAsTest}
          />
        </div>
      )}
    </div>
  );
}

function sizeLabel([first, ...later]: RunSummary[]): string {
  if (first?.automation) return t("Automation", "自动化");
  if (first?.batch) return notesLabel(first.batch.notes);
  return later.length > 0 ? t(`${later.length + 1} turns`, `${later.length + 1} 轮`) : "";
}

interface RowProps {
  run: RunSummary;
  name: string;
  note: string | undefined;
  excerpt: Excerpt | undefined;
  opensDay: boolean;
  current: boolean;
  onClick(): void;
}

function Row({ run, name, note, excerpt, opensDay, current, onClick }: RowProps): VNode {
  return (
    <>
      {opensDay && <div class="copilot-history__day">{formatDay(run.at)}</div>}
      <button
        type="button"
        class="copilot-history__run"
        aria-current={current}
        data-outcome={run.outcome}
        onClick={onClick}
      >
        <OutcomeIcon outcome={standingOf(run)} />
        <span>{name}</span>
        <small>{formatMillis(run.millis)}</small>
        <small>{formatTime(run.at).slice(11, 16)}</small>
        {note && (
          <small class="copilot-history__note" title={note}>
            {note}
          </small>
        )}
        {excerpt && (
          <small class="copilot-history__excerpt">
            {excerpt[0]}
            <mark>{excerpt[1]}</mark>
            {excerpt[2]}
          </small>
        )}
      </button>
    </>
  );
}

function Clear({ history, onCleared }: { history: Recorder; onCleared(): void }): VNode {
  const [asking, setAsking] = useState(false);
  const [failure, setFailure] = useState<string>();
  const clear = async (what: "text" | "all"): Promise<void> => {
    try {
      await clearHistory(history.storage, what);
      setFailure(undefined);
      setAsking(false);
    } catch (error) {
      setFailure((error as Error).message);
    }
    onCleared();
  };
  return (
    <>
      <Button look="outline" onClick={() => setAsking(!asking)}>
        {t("Clear...", "清除...")}
      </Button>
      {asking && (
        <div class="copilot-history__clear">
          <span>
            {failure ??
              t(
                "This clears the records of all your devices, and cannot be undone.",
                "将清除所有设备的记录，且无法撤销。",
              )}
          </span>
          <Button onClick={() => setAsking(false)}>{t("Cancel", "取消")}</Button>
          <Button look="outline" onClick={() => clear("text")}>
            {t("Clear text, keep figures", "清除文本，保留统计")}
          </Button>
          <Button look="primary" onClick={() => clear("all")}>
            {t("Clear everything", "全部清除")}
          </Button>
        </div>
      )}
    </>
  );
}
