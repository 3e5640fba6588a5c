import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { App } from "../app";
import type { Monitor } from "../health/monitor";
import { t } from "../i18n";
import { offerDownload } from "../studio/files/download";
import type { StudioProps } from "../studio/state/studio";
import { Button } from "../ui/button";
import { useChanges } from "../ui/hooks";
import { Lazy } from "../ui/lazy";
import type { Connection } from "./connection";
import { Panes } from "./panes";
import type { ScratchNote } from "./scratch-note";

/** A browser's storage syncs with no other. */
export const DEVICE = "page";

interface PageProps {
  app: App;
  monitor: Monitor;
  scratch: ScratchNote;
  connection: Connection;
  /** The search for a local model is under way. */
  looking: boolean;
  pick(): void;
}

export function Page({ app, monitor, scratch, connection, looking, pick }: PageProps): VNode {
  useChanges(app.settings);
  const { recorded, models } = connection;
  const { shown, loaded } = useStudio(app);
  return (
    <div class="page">
      <header class="page__header">
        <img src="icon.png" alt="" width={32} height={32} />
        <h1>{t("Copilot Skills", "Copilot 技能")}</h1>
        <p class="copilot-muted">
          {t("The SiYuan plugin's engine, running in this page", "思源插件的引擎，直接在本页运行")}
        </p>
        <nav>
          <a href="#try" aria-current={!shown}>
            {t("Try skills", "试用技能")}
          </a>
          <a href="#studio" aria-current={shown}>
            {t("Skill Studio", "技能工作室")}
          </a>
          {!recorded && (
            <span class="copilot-tag page__model">{models.default?.model ?? models.endpoints?.[0]?.name}</span>
          )}
          <a href={t("?lang=zh", "?lang=en")}>{t("中文", "English")}</a>
          <Button onClick={() => app.dialogs.settings()}>{t("Settings", "设置")}</Button>
        </nav>
      </header>
      {recorded && !shown && (
        <RecordedNotice
          looking={looking}
          model={connection.sampleModels.join(t(" and ", " 和 "))}
          connect={() => app.dialogs.firstRun()}
        />
      )}
      {!shown && <Panes app={app} scratch={scratch} recorded={recorded} pick={pick} />}
      {loaded && (
        <main class="page__studio" hidden={!shown}>
          <Lazy<StudioProps>
            base={app.host.engine.base}
            name="studio"
            props={{ app, monitor, device: DEVICE, saveFile: offerDownload }}
          />
        </main>
      )}
    </div>
  );
}

/** The address says whether the Studio shows. Once loaded it stays, with all that is open in it. */
function useStudio(app: App): { shown: boolean; loaded: boolean } {
  const wanted = (): boolean => location.hash === "#studio";
  const [state, setState] = useState({ shown: wanted(), loaded: wanted() });
  useLayoutEffect(() => {
    window.addEventListener("hashchange", () =>
      setState(({ loaded }) => ({ shown: wanted(), loaded: loaded || wanted() })),
    );
    app.studio.subscribe(() => location.assign("#studio"));
  }, [app]);
  return state;
}

function RecordedNotice({ looking, model, connect }: { looking: boolean; model: string; connect(): void }): VNode {
  return (
    <section class="page__notice" aria-busy={looking} aria-label={t("With no model", "没有模型时")}>
      <p>
        <b>
          {looking
            ? t("Looking for a local model... ", "正在查找本地模型... ")
            : t("No model is connected. ", "尚未连接模型。")}
          {t(
            "Paste your own meeting notes below and press Extract todos: those that are marked are listed without one.",
            "把你的会议记录粘贴到下方，点击“提取待办”，带标记的待办不用模型也能列出。",
          )}
        </b>
        <br />
        {t(
          `The other skills play answers to a sample, recorded from ${model}. To read prose too, and run them on your text, connect Ollama, LM Studio or any OpenAI-compatible server.`,
          `其他技能只回放 ${model} 针对示例录制的回答。要读取正文叙述，或用它们处理自己的文本，请连接 Ollama、LM Studio 或任意 OpenAI 兼容服务。`,
        )}
      </p>
      <Button look="primary" onClick={connect}>
        {t("Connect a model", "连接模型")}
      </Button>
    </section>
  );
}
