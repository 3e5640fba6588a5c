import type { VNode } from "preact";
import type { App } from "../app";
import { t } from "../i18n";
import { Button } from "../ui/button";
import { useChanges } from "../ui/hooks";
import type { Connection } from "./connection";
import type { Desk } from "./desk";
import { Workbench } from "./workbench";

interface PageProps {
  app: App;
  desk: Desk;
  connection: Connection;
  /** The search for a local model is under way. */
  looking: boolean;
  pick(): void;
}

export function Page({ app, desk, connection, looking, pick }: PageProps): VNode {
  useChanges(app.settings);
  const { recorded, models } = connection;
  return (
    <div class="page">
      <header class="page__header">
        <img src="icon.png" alt="" width={32} height={32} />
        <h1>{t("Copilot Skills", "Copilot 技能")}</h1>
        <p class="copilot-muted">
          {t("The SiYuan plugin's engine, running in this page", "思源插件的引擎，直接在本页运行")}
        </p>
        <nav>
          {!recorded && (
            <span class="copilot-tag page__model">{models.default?.model ?? models.endpoints?.[0]?.name}</span>
          )}
          <a href={t("?lang=zh", "?lang=en")}>{t("中文", "English")}</a>
          <Button onClick={() => app.dialogs.settings()}>{t("Settings", "设置")}</Button>
        </nav>
      </header>
      {recorded && <RecordedNotice looking={looking} connect={() => app.dialogs.firstRun()} />}
      <Workbench app={app} desk={desk} recorded={recorded} pick={pick} />
    </div>
  );
}

function RecordedNotice({ looking, connect }: { looking: boolean; connect(): void }): VNode {
  return (
    <section class="page__notice" aria-busy={looking} aria-label={t("Recorded answers", "录制的回答")}>
      <p>
        <b>
          {looking
            ? t("Looking for a local model... ", "正在查找本地模型... ")
            : t("No model is connected. ", "尚未连接模型。")}
          {t("Skills play recorded answers for the sample note.", "技能会回放针对示例笔记录制的回答。")}
        </b>
        <br />
        {t(
          "To run them on your own text, start Ollama or LM Studio, or give the address of any OpenAI-compatible server.",
          "要处理自己的文本，请启动 Ollama 或 LM Studio，或填写任意 OpenAI 兼容服务的地址。",
        )}
      </p>
      <Button look="primary" onClick={connect}>
        {t("Connect a model", "连接模型")}
      </Button>
    </section>
  );
}
