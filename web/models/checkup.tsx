import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { doctor, model } from "../engine/wire.gen";
import { localText, t } from "../i18n";
import { Button } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { Icon, type IconName } from "../ui/icons";
import { Problems } from "./proxy-offer";
import type { Services } from "./servers";
import { useTask } from "./task";

function look(status: doctor.Status): [IconName, string] {
  const looks: Record<doctor.Status, [IconName, string]> = {
    running: ["spinner", t("Checking", "检查中")],
    passed: ["check", t("Works", "正常")],
    limited: ["alert", t("Limited", "受限")],
    failed: ["close", t("Failed", "失败")],
    skipped: ["dash", t("Skipped", "已跳过")],
  };
  return looks[status];
}

/** All that the findings depend on. */
function subjectOf({ endpoints, proxied, localOnly, fields, contextTokens }: model.Settings, ref?: model.Ref): string {
  const id = ref?.endpoint ?? "";
  return JSON.stringify([
    ref,
    endpoints?.find((one) => one.id === id),
    proxied,
    localOnly,
    fields?.[id],
    contextTokens?.[id],
  ]);
}

/** What `siyuan-copilot doctor` prints. */
export function Checkup({ engine, settings, model }: Services & { model?: model.Ref }): VNode {
  const [checks, setChecks] = useState<Record<string, doctor.Check>>({});
  const task = useTask();
  const checked = useRef("");
  // `model` is the engine's answer, which comes a moment after the user's choice and would end a check begun meanwhile.
  const subject = (): string => subjectOf(settings.value.models, settings.value.models.default ?? model);
  useEffect(() => {
    if (checked.current === subject()) return;
    task.stop();
    setChecks({});
  }, [subject()]);
  const run = (): void =>
    task.start(async (signal: AbortSignal) => {
      checked.current = subject();
      setChecks({});
      for await (const check of engine.stream("doctor", {}, { signal })) {
        if (!signal.aborted) setChecks((before) => ({ ...before, [check.name]: check }));
      }
    });
  const shown = Object.values(checks).filter(({ status }) => task.busy || status !== "running");
  const section = useRef<HTMLElement>(null);
  // The findings come in at the foot of a dialog that scrolls.
  useEffect(() => {
    if (Object.keys(checks).length > 0) section.current?.scrollIntoView({ block: "nearest" });
  }, [checks]);
  return (
    <section ref={section}>
      <div class="copilot-models__row">
        <h3>{t("Check", "检查")}</h3>
        <span class="copilot-muted copilot-models__wide">
          {t(
            "Sends the default model a few short requests, with none of your notes.",
            "向默认模型发送几条简短请求，不含你的笔记内容。",
          )}
        </span>
        <Button look="outline" onClick={task.busy ? task.stop : run}>
          {task.busy ? t("Stop", "停止") : t("Run the check", "运行检查")}
        </Button>
      </div>
      <ul class="copilot-checks" aria-live="polite">
        {shown.map(({ name, title, status, findings }) => {
          const [icon, word] = look(status);
          return (
            <li key={name} data-check={name} data-status={status}>
              <span role="img" aria-label={word} title={word}>
                <Icon name={icon} />
              </span>
              <span>{localText(title)}</span>
              <div>
                {findings ? (
                  <Problems problems={findings} settings={settings} onRouted={run} />
                ) : (
                  <span class="copilot-muted">{word}</span>
                )}
              </div>
            </li>
          );
        })}
      </ul>
      <Diagnostics list={task.problems} />
    </section>
  );
}
