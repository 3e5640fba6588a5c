import type { ComponentProps, VNode } from "preact";
import { useState } from "preact/hooks";
import type { automation, skill } from "../../engine/wire.gen";
import { Choice } from "../../history/parts";
import { localText, t } from "../../i18n";
import { isBroken } from "../../library/library";
import { useTask } from "../../models/task";
import { Params } from "../../picker/skill-details";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { useChanges } from "../../ui/hooks";
import { Field, Footer } from "../parts";
import type { Studio } from "../state/studio";
import { automationOf, type Draft, draftOf, suggestedBy, type Trigger } from "./draft";
import { PlanView, usePlan } from "./plan";
import { destinationKinds } from "./words";

/** Opens the form: empty, with a suggestion, or with the automation of an entry. */
export function editAutomation(studio: Studio, given?: automation.Automation, entry?: automation.Entry): void {
  void studio.dialog({
    kind: "medium",
    title: entry ? t("Automation", "自动化") : t("New automation", "新建自动化"),
    content: (close) => <Form studio={studio} given={given} entry={entry} close={() => close()} />,
  });
}

interface FormProps {
  studio: Studio;
  given?: automation.Automation;
  entry?: automation.Entry;
  close(): void;
}

/** Its one way to turn an automation on is offered only beside the plan of the very words in the form. */
function Form({ studio, given, entry, close }: FormProps): VNode {
  const [draft, setDraft] = useState(() => draftOf(given));
  const [round, setRound] = useState(0);
  const task = useTask();
  const wanted = automationOf(draft);
  const planned = usePlan(studio.app, wanted, round);
  const { plan, fresh } = planned;
  const ready = fresh && plan && !plan.diagnostics?.some(({ severity }) => severity === "error");
  const change = (changed: Partial<Draft>): void => setDraft((old: Draft) => ({ ...old, ...changed }));
  const again = (): void => setRound((count: number) => count + 1);
  const turnOn = (): void =>
    task.start(async () => {
      const automations = await studio.host.automations?.();
      if (!wanted || !plan) return;
      await automations?.save(wanted, plan).catch((error: unknown) => {
        // The skill may have changed since the plan was made.
        again();
        throw error;
      });
      close();
      studio.set({ section: "automations" });
    });
  const moves = entry && !entry.here;
  const keepsOn = entry && !entry.paused;
  return (
    <div class="copilot-automations__form">
      <div class="copilot-modal__body copilot-studio__stack">
        <SkillFields studio={studio} draft={draft} change={change} />
        <TriggerFields draft={draft} change={change} />
        <DestinationFields draft={draft} change={change} />
        <PlanView app={studio.app} planned={planned} retry={again} />
        {moves && (
          <p class="copilot-muted">
            {t(
              `It now runs on ${entry.device}, and stops there once that device has synced.`,
              `它目前在 ${entry.device} 上运行；那台设备同步之后就不再运行。`,
            )}
          </p>
        )}
        <Diagnostics list={task.problems} />
      </div>
      <Footer>
        <Button onClick={close}>{t("Cancel", "取消")}</Button>
        <Button look="primary" disabled={!ready || task.busy} onClick={turnOn}>
          {moves ? t("Run on this device", "改在本设备运行") : keepsOn ? t("Save", "保存") : t("Turn on", "开启")}
        </Button>
      </Footer>
    </div>
  );
}

interface FieldsProps {
  draft: Draft;
  change(changed: Partial<Draft>): void;
}

function SkillFields({ studio: { app }, draft, change }: FieldsProps & { studio: Studio }): VNode {
  useChanges(app.library);
  const skills = app.library.offered.filter((one: skill.Summary) => !isBroken(one));
  const chosen = skills.find((one: skill.Summary) => one === app.library.find(draft.skill));
  const choose = (id: string): void => {
    const next = skills.find((one: skill.Summary) => one.id === id);
    const untouched = !draft.id && !draft.args && !draft[draft.trigger] && !draft.path;
    change(next?.suggests && untouched ? draftOf(suggestedBy(next)) : { skill: id });
  };
  const options = skills.map(({ id, name }: skill.Summary): [string, string] => [id, `${localText(name)}  /${id}`]);
  if (!chosen) options.unshift([draft.skill, draft.skill ? `/${draft.skill}` : t("Choose a skill", "选择技能")]);
  return (
    <>
      <div class="copilot-studio__pair">
        <Select label={t("Skill", "技能")} value={chosen?.id ?? draft.skill} options={options} onChange={choose} />
        <Text
          label={t("Arguments (optional)", "参数（可选）")}
          example={t('--from-daily "this week"', "--from-daily 本周")}
          value={draft.args}
          onInput={(args: string) => change({ args })}
        />
      </div>
      {chosen?.params?.length ? (
        <details>
          <summary class="copilot-muted">{t("Its parameters", "可用参数")}</summary>
          <Params params={chosen.params} />
        </details>
      ) : null}
    </>
  );
}

function TriggerFields({ draft, change }: FieldsProps): VNode {
  const { trigger } = draft;
  const triggers: Record<Trigger, [choice: string, label: string, example: string]> = {
    time: [t("At a time", "定时"), t("Time", "时间"), t("every Friday at 17:00", "每周五 17:00")],
    tag: [t("After a note with a tag is edited", "带某个标签的笔记写完后"), t("Tag", "标签"), t("meeting", "会议")],
    folder: [
      t("After a note in a folder is edited", "某个文件夹下的笔记写完后"),
      t("Folder to watch", "关注的文件夹"),
      t("/Notebook/Meetings", "/笔记本/会议"),
    ],
  };
  const [, label, example] = triggers[trigger];
  const choose = (next: string): void => {
    const usual = draft.path ? draft.kind : next === "time" ? "folder" : "input";
    change({ trigger: next as Trigger, kind: draft.kind === "daily" ? "daily" : usual });
  };
  return (
    <div class="copilot-studio__pair">
      <Select
        label={t("When", "触发")}
        value={trigger}
        options={Object.entries(triggers).map(([value, [choice]]) => [value, choice])}
        onChange={choose}
      />
      <Text label={label} example={example} value={draft[trigger]} onInput={(words) => change({ [trigger]: words })} />
      {trigger === "time" ? (
        <Text
          label={t("Note to read, unless the arguments choose notes", "读取的笔记（参数已选定笔记时留空）")}
          example={t("/Notebook/Inbox", "/笔记本/收集箱")}
          value={draft.input}
          onInput={(input: string) => change({ input })}
        />
      ) : (
        <Text
          label={t("Minutes that it is left alone", "停止编辑多少分钟后")}
          numeric
          value={draft.minutes}
          onInput={(minutes: string) => change({ minutes })}
        />
      )}
    </div>
  );
}

function DestinationFields({ draft: { kind, path }, change }: FieldsProps): VNode {
  const paths: Partial<Record<automation.DestinationKind, [label: string, example: string]>> = {
    folder: [t("Folder", "文件夹"), t("/Notebook/Reports", "/笔记本/周报")],
    note: [t("Note", "笔记"), t("/Notebook/Log", "/笔记本/工作记录")],
    daily: [t("Notebook", "笔记本"), t("The first open one, if left empty", "留空则用第一个打开的笔记本")],
  };
  const [label, example] = paths[kind] ?? [];
  return (
    <div class="copilot-studio__pair">
      <Select
        label={t("Writes to", "写入")}
        value={kind}
        options={Object.entries(destinationKinds())}
        onChange={(next: string) => change({ kind: next as automation.DestinationKind })}
      />
      {label && <Text label={label} example={example} value={path} onInput={(next) => change({ path: next })} />}
    </div>
  );
}

function Select(props: ComponentProps<typeof Choice>): VNode {
  return (
    <Field label={props.label}>
      <Choice {...props} />
    </Field>
  );
}

interface TextProps {
  label: string;
  value: string;
  example?: string;
  numeric?: boolean;
  onInput(value: string): void;
}

function Text({ label, value, example, numeric, onInput }: TextProps): VNode {
  return (
    <Field label={label}>
      <input
        class="b3-text-field"
        inputMode={numeric ? "numeric" : undefined}
        autocomplete="off"
        spellcheck={false}
        placeholder={example}
        value={value}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </Field>
  );
}
