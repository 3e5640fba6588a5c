import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { model } from "../engine/wire.gen";
import { t } from "../i18n";
import type { SettingsStore } from "../storage/settings";
import { Button } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { useChanges } from "../ui/hooks";
import { Icon } from "../ui/icons";
import { Aliases } from "./aliases";
import type { Connection } from "./changes";
import { change, putEndpoint } from "./changes";
import { Checkup } from "./checkup";
import { Endpoint, SkippedProvider } from "./endpoint";
import { Connect } from "./first-run";
import { ModelSelect, refLabel } from "./model-select";
import type { Services } from "./servers";
import { useTask } from "./task";

/** The models' part of the settings. Each change is saved at once. */
export function ModelSettings(services: Services): VNode {
  const { engine, settings } = services;
  const [overview, setOverview] = useState<model.Overview>();
  const loading = useTask();
  useChanges(settings);
  useEffect(() => {
    loading.start(async (signal: AbortSignal) => setOverview(await engine.call("models/overview", {}, { signal })));
  }, [settings.value]);
  return (
    <div class="copilot-models">
      <Diagnostics list={loading.problems} />
      {!overview && loading.busy && <Icon name="spinner" />}
      {overview && (
        <>
          <DefaultModel settings={settings} overview={overview} />
          <Endpoints {...services} overview={overview} />
          <Aliases settings={settings} overview={overview} />
          <Checkup {...services} model={overview.default} />
        </>
      )}
    </div>
  );
}

function DefaultModel({ settings, overview }: { settings: SettingsStore; overview: model.Overview }): VNode {
  const { default: chosen, localOnly, noSendingAhead, approved = [], quirks = {} } = settings.value.models;
  const automatic = chosen ? undefined : overview.default && refLabel(overview.default, overview.endpoints);
  const set = (values: model.Settings): void => change(settings, (models) => Object.assign(models, values));
  const known = Object.keys(quirks).length;
  return (
    <section>
      <div class="copilot-models__row">
        <h3>{t("Default model", "默认模型")}</h3>
        <ModelSelect
          label={t("Default model", "默认模型")}
          endpoints={overview.endpoints}
          value={chosen}
          none={automatic ? t(`Automatic: ${automatic}`, `自动：${automatic}`) : t("Automatic", "自动")}
          onChange={(ref) => set({ default: ref })}
        />
      </div>
      <label class="copilot-models__switch">
        <input
          type="checkbox"
          class="b3-switch"
          checked={localOnly ?? false}
          onChange={({ currentTarget }) => set({ localOnly: currentTarget.checked })}
        />
        {t("Local models only", "仅使用本地模型")}
        <span class="copilot-muted">
          {t("No text goes to a model on another machine.", "不向其他机器上的模型发送任何文本。")}
        </span>
      </label>
      <label class="copilot-models__switch">
        <input
          type="checkbox"
          class="b3-switch"
          checked={!noSendingAhead}
          onChange={({ currentTarget }) => set({ noSendingAhead: !currentTarget.checked || undefined })}
        />
        {t("Send instructions ahead", "提前发送技能指令")}
        <span class="copilot-muted">
          {t(
            "A model on this machine reads a skill's instructions while you choose it. No note text is sent.",
            "选择技能时，先让本机的模型读入它的指令，不含笔记内容。",
          )}
        </span>
      </label>
      {approved.length + known > 0 && (
        <div class="copilot-models__row">
          <span class="copilot-muted copilot-models__wide">
            {t(
              `Remembered: where skills may send text or attachments (${approved.length}), and which parameters and pictures models take (${known}).`,
              `已记住：允许技能发送文本或附件的去向（${approved.length}），以及模型是否接受某些参数和图片（${known}）。`,
            )}
          </span>
          <Button onClick={() => set({ approved: undefined, quirks: undefined })}>{t("Forget", "清除")}</Button>
        </div>
      )}
    </section>
  );
}

function Endpoints({ overview, ...services }: Services & { overview: model.Overview }): VNode {
  const [adding, setAdding] = useState(false);
  const save = async (connection: Connection): Promise<void> => {
    await services.settings.update(({ models }) => putEndpoint(models, connection));
    setAdding(false);
  };
  return (
    <section>
      <div class="copilot-models__row">
        <h3>{t("Endpoints", "服务")}</h3>
        <span class="copilot-muted copilot-models__wide">
          {overview.endpoints.every(({ skipped }) => skipped) &&
            t("None yet. Skills need one to run.", "暂无。运行技能需要至少一个服务。")}
        </span>
        <Button look="outline" disabled={adding} onClick={() => setAdding(true)}>
          {t("Add an endpoint", "添加服务")}
        </Button>
      </div>
      {adding && (
        <Connect {...services} save={save}>
          <Button onClick={() => setAdding(false)}>{t("Cancel", "取消")}</Button>
        </Connect>
      )}
      <ul class="copilot-models__list">
        {overview.endpoints.map((view: model.EndpointView) =>
          view.skipped ? (
            <SkippedProvider key={view.id} view={view} />
          ) : (
            <Endpoint key={view.id} {...services} view={view} canProxy={overview.canProxy} />
          ),
        )}
      </ul>
    </section>
  );
}
