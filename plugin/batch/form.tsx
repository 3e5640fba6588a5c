import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { App } from "../../web/app";
import { problemsOf } from "../../web/engine/problems";
import type { diag, jobs, skill } from "../../web/engine/wire.gen";
import { localText, t } from "../../web/i18n";
import { isBroken } from "../../web/library/library";
import { Button, ignoreSecondClick } from "../../web/ui/button";
import { Diagnostics } from "../../web/ui/diagnostics";
import { useChanges } from "../../web/ui/hooks";

/** What was chosen in the document tree. Another folder may have the same path. */
export interface Folder {
  id?: string;
  path: string;
}

type Place = "append" | "collect" | "replace" | "beside" | "together";

function withSwitch(args: string, place: Place): string {
  const flag = place === "replace" ? "--in-place" : place === "beside" ? "--beside" : "";
  return !flag || args.split(/\s+/).includes(flag) ? args : `${flag} ${args}`.trim();
}

interface BatchFormProps {
  app: App;
  folder?: Folder;
  onStart(planned: jobs.Batch): void;
  children: ComponentChildren;
}

/** Start is offered only beside the count and the estimate of the very order in the form. */
export function BatchForm({ app, folder, onStart, children }: BatchFormProps): VNode {
  useChanges(app.library);
  const [kind, setKind] = useState<jobs.SourceKind>("folder");
  const [place, setPlace] = useState<Place>("append");
  const [planned, setPlanned] = useState<jobs.Batch>();
  const [problems, setProblems] = useState<diag.Diagnostic[]>();
  const edits = useRef(0);
  const edited = (): void => {
    edits.current++;
    setPlanned(undefined);
    setProblems(undefined);
  };
  const count = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    const field = (name: string): string => `${form.get(name) ?? ""}`.trim();
    const request = { skill: field("skill"), args: withSwitch(field("args"), place), input: {} };
    const source = field("source");
    const folderId = source === folder?.path.trim() ? folder.id : undefined;
    const order = { request, kind, source, folderId, collect: field("collect"), together: place === "together" };
    const asked = edits.current;
    try {
      const reply = await app.host.engine.call("batch/plan", order);
      if (asked !== edits.current) return;
      setPlanned(reply);
      // The arguments may have said it.
      if (!reply.together) setPlace(reply.collect ? "collect" : ((reply.insert ?? "append") as Place));
    } catch (error) {
      setProblems(problemsOf(error));
    }
  };
  const sources: Record<jobs.SourceKind, [string, string]> = {
    folder: [t("Folder", "文件夹"), t("/Notebook/Meetings", "/笔记本/会议")],
    daily: [t("Daily notes", "日记"), t("this week, last month", "本周、上个月、最近7天")],
    tag: [t("Tag", "标签"), t("weekly", "周会")],
    search: [t("Search", "搜索"), t("Words that each note holds", "每篇笔记都包含的词")],
    sql: ["SQL", "SELECT id FROM blocks WHERE …"],
    view: [t("Database", "数据库"), t("Projects, or Projects/Its view", "项目，或：项目/视图名")],
  };
  const skills = app.library.search(app.library.offered, "", app.settings.value.recent).filter((one) => !isBroken(one));

  return (
    <form class="copilot-form" onSubmit={count} onInput={edited}>
      <div class="copilot-modal__body copilot-batch">
        {children}
        <Row label={t("Skill", "技能")}>
          <select class="b3-select" name="skill" aria-label={t("Skill", "技能")}>
            {skills.map(({ id, name }: skill.Summary) => (
              <option key={id} value={id}>
                {localText(name)}
              </option>
            ))}
          </select>
          <TextField name="args" label={t("Arguments", "参数")} example="--priority high" optional />
        </Row>
        <Row label={t("Notes", "笔记")}>
          <select
            class="b3-select"
            aria-label={t("Find notes by", "查找方式")}
            onChange={({ currentTarget }) => setKind(currentTarget.value as jobs.SourceKind)}
          >
            {Object.entries(sources).map(([value, [label]]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
          <TextField name="source" label={sources[kind][0]} example={sources[kind][1]} initial={folder?.path} />
        </Row>
        <Row label={t("Results", "结果")}>
          <select
            class="b3-select"
            aria-label={t("Results", "结果")}
            value={place}
            onInput={({ currentTarget }) => setPlace(currentTarget.value as Place)}
          >
            <option value="append">{t("At the end of each note", "追加到每篇笔记末尾")}</option>
            <option value="collect">{t("In one new note", "汇总到一篇新笔记")}</option>
            <option value="replace">{t("In place of each note's text", "原地改写每篇笔记")}</option>
            <option value="beside">{t("Below each block", "写在每个块的下方")}</option>
            <option value="together">{t("One answer from all", "汇总成一个回答")}</option>
          </select>
          {place === "collect" && (
            <TextField name="collect" label={t("Its path", "笔记路径")} example={t("/Reports/June", "/报告/六月")} />
          )}
        </Row>
        <Diagnostics list={problems} />
        {planned && <Estimate planned={planned} />}
      </div>
      <footer class="copilot-actions" onClickCapture={ignoreSecondClick}>
        <button type="submit" class={planned ? "b3-button b3-button--outline" : "b3-button"}>
          {t("Count the notes", "统计笔记")}
        </button>
        <Button look={planned ? "primary" : "outline"} disabled={!planned} onClick={() => planned && onStart(planned)}>
          {t("Start", "开始")}
        </Button>
      </footer>
    </form>
  );
}

function Row({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <div class="copilot-batch__row">
      <span>{label}</span>
      {children}
    </div>
  );
}

function TextField(props: {
  name: string;
  label: string;
  example: string;
  initial?: string;
  optional?: boolean;
}): VNode {
  return (
    <input
      class="b3-text-field"
      autocomplete="off"
      name={props.name}
      aria-label={props.label}
      placeholder={props.example}
      defaultValue={props.initial}
      required={!props.optional}
    />
  );
}

function Estimate({ planned }: { planned: jobs.Batch }): VNode {
  const { notes, estimatedTokens, unbound } = planned;
  const SHOWN_PATHS = 3;
  const tokens = estimatedTokens.toLocaleString();
  const paths = notes.slice(0, SHOWN_PATHS).map(({ path }) => path);
  return (
    <div class="copilot-batch__card" role="status">
      <b>
        {t(
          `Notes: ${notes.length} · about ${tokens} prompt tokens`,
          `${notes.length} 篇笔记 · 提示词约 ${tokens} 个 token`,
        )}
      </b>
      <span class="copilot-muted">{[...paths, ...(notes.length > SHOWN_PATHS ? ["…"] : [])].join(" · ")}</span>
      {unbound && (
        <span class="copilot-muted">
          {t(`Left out: ${unbound} rows that are bound to no note.`, `有 ${unbound} 行没有绑定笔记，不会处理。`)}
        </span>
      )}
      <span class="copilot-muted">
        {destination(planned)}{" "}
        {!planned.together &&
          t(
            "“Undo this run” takes the batch back; Ctrl+Z does not.",
            "可用“撤销本次运行”撤销，Ctrl+Z 无法撤销批量运行。",
          )}
      </span>
    </div>
  );
}

function destination({ collect, insert, database, together }: jobs.Batch): string {
  if (together)
    return t(
      "They are read as one text. You see the answer on a card, and choose whether to insert it.",
      "这些笔记会作为一份材料读取。回答显示在卡片中，由你决定是否插入。",
    );
  if (database)
    return t(
      `The notes feed the database “${database}”, the earliest first and with no review. Cells that you edited are kept.`,
      `笔记按日期先后写入数据库“${database}”，不经预览；你改过的单元格保持不变。`,
    );
  if (collect) return t(`The results go in the new note ${collect}.`, `结果将写入新笔记 ${collect}。`);
  if (insert === "replace")
    return t("Each note is rewritten in place, with no review.", "每篇笔记都将被原地改写，不经预览。");
  if (insert === "beside") return t("Each block gets its result below it.", "每个块的结果都写在它的下方。");
  return t(
    "Each result is added below the skill's name. Nothing is overwritten.",
    "每个结果都追加在技能名称之下，不会覆盖原有内容。",
  );
}
