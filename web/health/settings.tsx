import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { App } from "../app";
import { changeSettings, Problems } from "../history/parts";
import { t } from "../i18n";
import { Button } from "../ui/button";
import { useChanges } from "../ui/hooks";
import { TABLE_DAYS } from "./daily-table";
import type { NoteName, Notes } from "./host";
import type { Monitor } from "./monitor";
import { serviceAt } from "./webhook";

const NOTES_SHOWN = 8;

export interface HealthProps {
  app: App;
  monitor: Monitor;
}

export function AlertSettings({ app, monitor }: HealthProps): VNode {
  useChanges(monitor);
  const { alerts, threshold, minRuns, webhook, signingSecret = "" } = app.settings.value.monitor;
  const service = serviceAt(webhook);
  const [sent, setSent] = useState(false);
  const test = async (): Promise<void> => {
    setSent(false);
    // This waits for the save of an address that has just been typed.
    await app.settings.load();
    setSent(await monitor.callWebhook(t("Copilot: this is a test of the alert.", "Copilot：这是一条测试告警。")));
  };
  return (
    <section class="copilot-health__settings">
      <h2>{t("Alerts", "告警")}</h2>
      <Setting
        name={t("Alert me when a skill fails too often", "技能失败过多时提醒我")}
        hint={t(
          "It counts the last 24 hours, and alerts once in that time for each skill.",
          "按最近 24 小时统计，每个技能在此期间只提醒一次。",
        )}
      >
        {(name) => (
          <input
            type="checkbox"
            class="b3-switch"
            aria-label={name}
            checked={alerts}
            onChange={(event) => changeSettings(app, { alerts: event.currentTarget.checked })}
          />
        )}
      </Setting>
      <Field
        name={t("Failure rate above (%)", "失败率阈值（%）")}
        hint={t("Runs that you stop do not count.", "手动停止的运行不计入。")}
        value={`${threshold}`}
        rule={t("Enter a number from 0 to 99.", "请输入 0 到 99 之间的数字。")}
        accepts={(text) => /^\d{1,2}(\.\d+)?$/.test(text)}
        save={(text) => changeSettings(app, { threshold: +text })}
      />
      <Field
        name={t("Fewest runs", "最少运行次数")}
        hint={t("A skill with fewer runs raises no alert.", "运行次数少于此数的技能不会告警。")}
        value={`${minRuns}`}
        rule={t("Enter a whole number from 1 up.", "请输入不小于 1 的整数。")}
        accepts={(text) => /^[1-9]\d{0,5}$/.test(text)}
        save={(text) => changeSettings(app, { minRuns: +text })}
      />
      <Field
        name={t("Feishu, DingTalk, WeCom or Slack-compatible webhook", "飞书、钉钉、企业微信或兼容 Slack 的 Webhook")}
        hint={t(
          "Optional. It gets the skill's command and figures, and no note text.",
          "可选。只发送技能命令和统计数据，不含笔记内容。",
        )}
        value={webhook}
        secret
        rule={t("Enter an address that starts with https:// or http://.", "请输入以 https:// 或 http:// 开头的地址。")}
        accepts={(text) => text === "" || serviceAt(text) !== undefined}
        save={(text) => changeSettings(app, text === webhook ? {} : { webhook: text, signingSecret: undefined })}
      >
        <button type="button" class="b3-button b3-button--outline" onClick={test}>
          {t("Send a test", "发送测试")}
        </button>
      </Field>
      {(service === "feishu" || service === "dingtalk") && (
        <Field
          name={t("Signing secret", "签名密钥")}
          hint={t(
            'Only if the bot checks signatures. If it checks keywords, make "Copilot" one of them.',
            "机器人开启了“签名校验”或“加签”时填写。若使用自定义关键词，请加上“Copilot”。",
          )}
          value={signingSecret}
          secret
          rule={t("Enter the secret alone, with no spaces.", "请只输入密钥本身，不要包含空格。")}
          accepts={(text) => !/\s/.test(text)}
          save={(text) => changeSettings(app, { signingSecret: text || undefined })}
        />
      )}
      <p class="copilot-muted" role="status">
        {sent && t("The webhook took the test message.", "Webhook 已收到测试消息。")}
      </p>
      <Problems messages={[monitor.problems.webhook]} />
    </section>
  );
}

export function TableSettings({ app, monitor }: HealthProps): VNode | null {
  useChanges(monitor);
  const { notes } = monitor.host;
  const { note } = app.settings.value.monitor;
  if (!notes) return null;
  const choose = async (chosen: NoteName | undefined): Promise<void> => {
    await changeSettings(app, { note: chosen });
    await monitor.updateTable();
  };
  return (
    <section class="copilot-health__settings">
      <h2>{t("Daily table", "每日统计表")}</h2>
      <Setting
        name={t("Note for the daily table", "存放统计表的笔记")}
        hint={t(
          `One table of the last ${TABLE_DAYS} days, updated in place after your runs.`,
          `一张最近 ${TABLE_DAYS} 天的表格，每次运行后原地更新。`,
        )}
      >
        {(name) =>
          note ? (
            <>
              <span>{note.title}</span>
              <Button look="outline" onClick={() => monitor.updateTable()}>
                {t("Update now", "立即更新")}
              </Button>
              <Button onClick={() => choose(undefined)}>{t("Stop updating", "停止更新")}</Button>
            </>
          ) : (
            <NoteSearch label={name} notes={notes} choose={choose} />
          )
        }
      </Setting>
      <Problems messages={[monitor.problems.table]} />
    </section>
  );
}

function NoteSearch({ label, notes, choose }: { label: string; notes: Notes; choose(note: NoteName): void }): VNode {
  const [words, setWords] = useState("");
  const [reply, setReply] = useState<{ found?: NoteName[]; failure?: string }>({});
  useEffect(() => {
    let current = true;
    if (words.trim() === "") setReply({});
    else {
      notes.search(words).then(
        (found: NoteName[]) => current && setReply({ found }),
        (error: Error) => current && setReply({ failure: error.message }),
      );
    }
    return () => {
      current = false;
    };
  }, [notes, words]);
  return (
    <div class="copilot-health__search">
      <input
        type="search"
        class="b3-text-field"
        aria-label={label}
        placeholder={t("Search by title", "按标题搜索")}
        onInput={(event) => setWords(event.currentTarget.value)}
      />
      {reply.found?.slice(0, NOTES_SHOWN).map((note: NoteName) => (
        <button key={note.id} type="button" onClick={() => choose(note)}>
          {note.title}
        </button>
      ))}
      {reply.found?.length === 0 && <small>{t("No note has that title.", "没有找到这个标题的笔记。")}</small>}
      <Problems messages={[reply.failure]} />
    </div>
  );
}

interface SettingProps {
  name: string;
  hint: string;
  /** Stands in for the hint. */
  error?: string;
  children(name: string): ComponentChildren;
}

function Setting({ name, hint, error, children }: SettingProps): VNode {
  return (
    <div class="copilot-health__setting">
      <div>
        {name}
        {error ? <small role="alert">{error}</small> : <small>{hint}</small>}
      </div>
      {children(name)}
    </div>
  );
}

interface FieldProps extends Pick<SettingProps, "name" | "hint"> {
  value: string;
  secret?: boolean;
  /** Shown when the text is not accepted. */
  rule: string;
  accepts(text: string): boolean;
  save(text: string): Promise<void>;
  children?: ComponentChildren;
}

/** Saves when the user leaves it or presses Enter. */
function Field({ name, hint, value, secret, rule, accepts, save, children }: FieldProps): VNode {
  const [draft, setDraft] = useState<string>();
  const [refused, setRefused] = useState(false);
  const commit = async (typed: string): Promise<void> => {
    // A Chinese keyboard may give full-width digits.
    const text = typed.normalize("NFKC").trim();
    setRefused(!accepts(text));
    if (!accepts(text)) return;
    await save(text);
    setDraft((latest) => (latest === typed ? undefined : latest));
  };
  return (
    <Setting name={name} hint={hint} error={refused ? rule : undefined}>
      {() => (
        <>
          <input
            {...(secret ? { type: "password" as const } : { type: "text" as const, inputMode: "decimal" })}
            autocomplete="off"
            class="b3-text-field"
            aria-label={name}
            aria-invalid={refused}
            value={draft ?? value}
            onInput={(event) => setDraft(event.currentTarget.value)}
            onChange={(event) => commit(event.currentTarget.value)}
          />
          {children}
        </>
      )}
    </Setting>
  );
}
