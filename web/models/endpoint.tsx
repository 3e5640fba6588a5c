import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { model } from "../engine/wire.gen";
import { t } from "../i18n";
import type { SettingsStore } from "../storage/settings";
import { Button } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import type { Connection } from "./changes";
import { change, editEndpoint, removeEndpoint, setContextTokens, setListed, setProxied } from "./changes";
import { EndpointForm } from "./endpoint-form";
import { Problems, proxyCost } from "./proxy-offer";
import { RequestFields } from "./request-fields";
import type { Services } from "./servers";
import { useTask } from "./task";
import { readTokens } from "./typed";

interface EndpointProps extends Services {
  view: model.EndpointView;
  canProxy?: boolean;
}

/** One server in the settings. SiYuan's providers are changed in SiYuan's own settings. */
export function Endpoint({ view, canProxy, ...services }: EndpointProps): VNode {
  const { engine, settings } = services;
  const { endpoints, proxied, localOnly } = settings.value.models;
  const stored = endpoints?.find(({ id }) => id === view.id);
  const [editing, setEditing] = useState(false);
  const listing = useTask();
  const list = (): void =>
    listing.start(async (signal: AbortSignal) => {
      const listed = await engine.call("models/list", { endpoint: view.id, model: "" }, { signal });
      await settings.update(({ models }) => setListed(models, view.id, listed));
    });
  // Opening the settings contacts no other machine.
  useEffect(() => void (view.local && list()), []);
  const save = async (connection: Connection): Promise<void> => {
    await settings.update(({ models }) => editEndpoint(models, connection));
    listing.stop();
    setEditing(false);
  };
  const off = localOnly && !view.local;

  return (
    <li aria-label={view.name}>
      <div class="copilot-models__row">
        <strong>{view.name}</strong>
        {view.fromSiYuan && <span class="copilot-tag">{t("from SiYuan", "来自思源")}</span>}
        {view.local && <span class="copilot-tag">{t("local", "本机")}</span>}
        {off && <span class="copilot-tag copilot-tag--warning">{t("not used: not local", "未启用：不在本机")}</span>}
        <span class="copilot-muted copilot-models__wide">{view.address}</span>
        <Button disabled={listing.busy || off} onClick={list}>
          {t("List models", "获取模型")}
        </Button>
        {stored && !editing && <Button onClick={() => setEditing(true)}>{t("Edit", "编辑")}</Button>}
      </div>
      <Problems problems={listing.problems} settings={settings} onRouted={list} />
      {stored && editing ? (
        <EndpointForm {...services} editing={{ stored, address: view.address, origin: view.origin }} save={save}>
          <Button onClick={() => change(settings, (models) => removeEndpoint(models, view.id))}>
            {t("Remove", "删除")}
          </Button>
          <Button onClick={() => setEditing(false)}>{t("Cancel", "取消")}</Button>
        </EndpointForm>
      ) : (
        <>
          <Models view={view} settings={settings} />
          <RequestFields {...services} view={view} />
        </>
      )}
      {canProxy && (
        <label class="copilot-models__switch" title={proxyCost()}>
          <input
            type="checkbox"
            class="b3-switch"
            checked={proxied?.includes(view.origin) ?? false}
            onChange={({ currentTarget: { checked } }) =>
              change(settings, (models) => setProxied(models, view.origin, checked))
            }
          />
          {t("Call through SiYuan", "通过思源转发")}
          <span class="copilot-muted">
            {proxied?.includes(view.origin)
              ? proxyCost()
              : t("For when the browser blocks the call.", "浏览器拦截请求时使用。")}
          </span>
        </label>
      )}
    </li>
  );
}

/** A provider of SiYuan's that cannot be used, and why. */
export function SkippedProvider({ view: { name, address, skipped } }: { view: model.EndpointView }): VNode {
  return (
    <li aria-label={name}>
      <div class="copilot-models__row">
        <strong>{name}</strong>
        <span class="copilot-tag">{t("from SiYuan", "来自思源")}</span>
        <span class="copilot-tag copilot-tag--warning">{t("skipped", "已跳过")}</span>
        <span class="copilot-muted copilot-models__wide">{address}</span>
      </div>
      <Diagnostics list={skipped && [{ ...skipped, severity: "warning" }]} />
    </li>
  );
}

function Models({ view, settings }: { view: model.EndpointView; settings: SettingsStore }): VNode {
  const { id, models = [] } = view;
  const saving = useTask();
  const sizes = settings.value.models.contextTokens?.[id];
  const setSize = (model: string, typed: string): void =>
    saving.start(async () => {
      const tokens = readTokens(typed);
      await settings.update((stored) => setContextTokens(stored.models, { endpoint: id, model }, tokens));
    });
  return (
    <details>
      <summary>{t(`Models and context sizes (${models.length})`, `模型与上下文长度（${models.length}）`)}</summary>
      <p class="copilot-muted">
        {t(
          "A longer note is split to fit. Enter the size that the server runs the model with: this does not change it.",
          "超出上下文的笔记会分段处理。请填写服务端实际使用的长度；此处的数值不会改变服务端的设置。",
        )}
      </p>
      <div class="copilot-models__sizes">
        {models.map(({ name, contextTokens }) => (
          <label key={name} class="copilot-models__row">
            <code class="copilot-models__wide">{name}</code>
            <input
              class="b3-text-field"
              aria-label={t(`Context size of ${name}`, `${name} 的上下文长度`)}
              defaultValue={String(sizes?.[name] ?? "")}
              placeholder={String(contextTokens ?? t("unknown", "未知"))}
              onChange={({ currentTarget }) => setSize(name, currentTarget.value)}
            />
            <span class="copilot-muted">{t("tokens", "token")}</span>
          </label>
        ))}
      </div>
      <Diagnostics list={saving.problems} />
    </details>
  );
}
