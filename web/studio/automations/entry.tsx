import type { VNode } from "preact";
import type { Automations } from "../../automations/automations";
import { problem } from "../../engine/problems";
import type { automation } from "../../engine/wire.gen";
import { localText, t } from "../../i18n";
import { useTask } from "../../models/task";
import { BlockLink } from "../../ui/block-link";
import { Button, ignoreSecondClick } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { Progress, Tag } from "../parts";
import { askDialog } from "../parts/ask";
import type { Studio } from "../state/studio";
import { Fact } from "./fact";
import { editAutomation } from "./form";
import { HeldChange } from "./held";
import { destinationKinds, formatMoment, statusLabels } from "./words";

interface EntryProps {
  studio: Studio;
  automations: Automations;
  entry: automation.Entry;
}

/** One automation: what it does, how it stands, and the changes that it left waiting. */
export function EntryCard(props: EntryProps): VNode {
  const { automations, entry } = props;
  const { name, when, device, here, paused, why = [], next, last, waiting = [] } = entry;
  const { id = "", skill, args, input, watch, destination } = entry.automation;
  const upcoming = watch ? t("After the next edit", "下次编辑之后") : "–";
  const ofLast = last?.diagnostics?.filter(({ message }) => !why.some((cause) => cause.message === message));
  const { library } = props.studio.app;
  const lacksSkill = library.loaded && !library.find(skill) && why.length === 0;
  const lack = t(
    `/${skill} is switched off or gone, so this cannot run.`,
    `/${skill} 已停用或已不存在，因此无法运行。`,
  );
  return (
    <article class="copilot-automation copilot-studio__stack" aria-label={localText(name)}>
      <header>
        <h3>{localText(name)}</h3>
        <Tag look={why.length > 0 ? "error" : paused ? "plain" : "success"}>
          {paused ? t("Paused", "已暂停") : t("On", "已开启")}
        </Tag>
        <code>{`/${skill} ${args ?? ""}`.trim()}</code>
      </header>
      <Diagnostics list={lacksSkill ? [problem(lack, "warning")] : why} />
      <dl class="copilot-automation__facts">
        <Fact label={t("When", "触发")}>{localText(when)}</Fact>
        {input && <Fact label={t("Reads", "读取")}>{input}</Fact>}
        <Fact label={t("Writes to", "写入")}>
          {[destinationKinds()[destination.kind], destination.path].filter(Boolean).join(" · ")}
        </Fact>
        <Fact label={t("Device", "设备")}>{here ? t("This device", "本设备") : device}</Fact>
        <Fact label={t("Next run", "下次运行")}>{paused ? "–" : next ? formatMoment(next) : upcoming}</Fact>
        <Fact label={t("Last run", "上次运行")}>
          {last ? (
            <>
              {formatMoment(last.at)} · <BlockLink id={last.block}>{statusLabels()[last.status]}</BlockLink>
            </>
          ) : (
            t("Not yet", "尚未运行")
          )}
        </Fact>
      </dl>
      <Diagnostics list={ofLast} />
      {automations.running.has(id) && <Progress>{t("Running…", "正在运行…")}</Progress>}
      <Actions {...props} />
      {waiting.length > 0 && <h4>{t(`Waiting for review (${waiting.length})`, `等待审阅（${waiting.length}）`)}</h4>}
      {waiting.map((held: automation.Held, index: number) => (
        <HeldChange
          key={held.id}
          studio={props.studio}
          automations={automations}
          id={id}
          held={held}
          first={index === 0}
        />
      ))}
    </article>
  );
}

function Actions({ studio, automations, entry }: EntryProps): VNode {
  const task = useTask();
  const { automation, here, paused, why } = entry;
  const { id = "" } = automation;
  const running = automations.running.get(id);
  const busy = task.busy && !running;
  const command = (action: automation.Action): void => task.start(() => automations.command(id, action));
  const remove = async (): Promise<void> => {
    if (await confirmDeletion(studio, entry)) command("delete");
  };
  const needsConsent = why?.some(({ code }) => code === "automation.rights-changed");
  const resume = (): void => (needsConsent ? editAutomation(studio, automation, entry) : command("resume"));
  return (
    <>
      <Diagnostics list={task.problems} />
      <div class="copilot-actions copilot-automation__actions" onClickCapture={ignoreSecondClick}>
        {running?.byHand ? (
          <Button look="outline" onClick={() => running.stopper.abort()}>
            {t("Stop", "停止")}
          </Button>
        ) : (
          <Button
            look="outline"
            disabled={busy || running !== undefined}
            onClick={() => (here ? command("run") : editAutomation(studio, automation, entry))}
          >
            {here ? t("Run now", "立即运行") : t("Run on this device", "改在本设备运行")}
          </Button>
        )}
        <Button disabled={busy} onClick={() => (paused ? resume() : command("pause"))}>
          {paused ? t("Resume", "恢复") : t("Pause", "暂停")}
        </Button>
        <Button disabled={busy} onClick={() => editAutomation(studio, automation, entry)}>
          {t("Edit", "编辑")}
        </Button>
        <Button disabled={busy} onClick={remove}>
          {t("Delete", "删除")}
        </Button>
      </div>
    </>
  );
}

function confirmDeletion(studio: Studio, { name, waiting = [] }: automation.Entry): Promise<boolean | undefined> {
  const title = t(`Delete the automation “${localText(name)}”?`, `删除自动化“${localText(name)}”？`);
  const text =
    t("The skill and what it has written stay.", "技能和它已写入的内容都会保留。") +
    (waiting.length > 0 ? t(" The changes that wait for review are dropped.", "等待审阅的改动将被丢弃。") : "");
  return studio.dialog(askDialog(title, text, [[true, t("Delete", "删除")]]));
}
