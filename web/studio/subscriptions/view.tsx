import type { VNode } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { problem } from "../../engine/problems";
import { formatTime } from "../../format";
import { t } from "../../i18n";
import { useTask } from "../../models/task";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { useChanges } from "../../ui/hooks";
import { Progress, Scroller, Tag, useReturns } from "../parts";
import type { Studio } from "../state/studio";
import { shownAddress } from "./address";
import { askAddress, askToUnsubscribe } from "./dialogs";
import { folderOfSubscription, type Taken } from "./records";
import { review } from "./review";
import { type Row, Subscriptions } from "./state";
import { checkOf } from "./upstream";

/** The list, read again whenever the user turns to another section or comes back to the window. */
export function useSubscriptions(studio: Studio): Subscriptions {
  const subscriptions = useMemo(() => new Subscriptions(studio), [studio]);
  useChanges(subscriptions);
  const returns = useReturns();
  useEffect(() => {
    const refresh = (): void => void subscriptions.refresh();
    refresh();
    return studio.app.studio.subscribe(refresh);
  }, [subscriptions, studio.section, returns]);
  return subscriptions;
}

export function SubscriptionsLabel({ subscriptions: { waiting } }: { subscriptions: Subscriptions }): VNode {
  return (
    <>
      {t("Subscriptions", "订阅")} {waiting > 0 && <Tag look="info">{waiting}</Tag>}
    </>
  );
}

export function SubscriptionsView({ subscriptions }: { subscriptions: Subscriptions }): VNode {
  const { rows, problems } = subscriptions;
  const add = (
    <Button look={rows?.length ? "outline" : "primary"} onClick={() => askAddress(subscriptions)}>
      {t("Add a subscription", "添加订阅")}
    </Button>
  );
  return (
    <Scroller kind="copilot-subscriptions copilot-studio__stack" label={t("Subscriptions", "订阅")}>
      <Diagnostics list={problems} />
      {rows?.length === 0 && (
        <div class="copilot-studio__empty copilot-studio__stack">
          <h3>{t("One library for your team", "和团队共用一个技能库")}</h3>
          <p>
            {t(
              "Subscribe to a repository on GitHub, Gitee or GitLab, or to a zip. You choose the skills, and review each update.",
              "订阅 GitHub、Gitee、GitLab 上的仓库，或一个 zip。技能由你挑选，每次更新都先给你过目。",
            )}
          </p>
          <div class="copilot-actions">{add}</div>
        </div>
      )}
      {rows?.length ? (
        <header>
          <p class="copilot-muted">
            {t("Checked once a day. Nothing updates by itself.", "每天检查一次，不会自动更新。")}
          </p>
          {add}
        </header>
      ) : null}
      {rows?.map((row: Row) => (
        <Entry key={row.name} subscriptions={subscriptions} row={row} />
      ))}
    </Scroller>
  );
}

function Entry({ subscriptions, row }: { subscriptions: Subscriptions; row: Row }): VNode {
  const { name, record, check } = row;
  const { upstream, studio } = subscriptions;
  const task = useTask();
  const open = (always: boolean): void =>
    task.start(async (signal: AbortSignal) => {
      const look = await upstream.look(name, signal);
      const found = checkOf(look);
      await upstream.records.keepCheck(name, found);
      await subscriptions.refresh();
      if (signal.aborted) return;
      if (always || found.news) void review(subscriptions, look);
      else studio.set({ notice: { text: t(`${name} is up to date.`, `${name} 已是最新。`) } });
    });
  useChanges(studio.app.library);
  const own = new Set(studio.app.library.all.map(({ source, file }) => source === "user" && file));
  const present = record?.taken.filter(({ file }: Taken) => own.has(`${name}/${file}`));
  const failed = check?.problem && !task.busy ? [problem(check.problem, "warning")] : [];
  const checked = check && formatTime(check.at).slice(0, 16);
  return (
    <article class="copilot-subscription copilot-studio__stack" data-subscription={name} aria-busy={task.busy}>
      <header>
        <h3>{name}</h3>
        {check?.news && <Tag look="info">{t("Update available", "有更新")}</Tag>}
        {checked && <small>{t(`Checked ${checked}`, `检查于 ${checked}`)}</small>}
      </header>
      {record && (
        <p class="copilot-muted">
          {shownAddress(record.address)} → {folderOfSubscription(record)}
        </p>
      )}
      <p class="copilot-subscription__skills">
        {present?.map(({ file, id, version }: Taken) => (
          <code key={file}>
            /{id} {version && <small>v{version}</small>}
          </code>
        ))}
      </p>
      <Diagnostics list={row.problems ?? (task.problems.length > 0 ? task.problems : failed)} />
      {task.busy && (
        <div class="copilot-actions">
          <Progress>{t("Downloading...", "正在下载...")}</Progress>
          <Button onClick={task.stop}>{t("Stop", "停止")}</Button>
        </div>
      )}
      {record && !task.busy && (
        <div class="copilot-actions">
          <Button look={check?.news ? "primary" : "outline"} onClick={() => open(false)}>
            {check?.news ? t("Review update", "查看更新") : t("Check now", "立即检查")}
          </Button>
          <Button onClick={() => open(true)}>{t("Choose skills", "选择技能")}</Button>
          <Button onClick={() => askAddress(subscriptions, record)}>{t("Address and token", "地址与令牌")}</Button>
          <Button onClick={() => askToUnsubscribe(subscriptions, name)}>{t("Unsubscribe", "取消订阅")}</Button>
        </div>
      )}
    </article>
  );
}
