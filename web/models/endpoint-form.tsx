import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { problem } from "../engine/problems";
import type { model } from "../engine/wire.gen";
import { t } from "../i18n";
import { Button } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { focusOnMount } from "../ui/hooks";
import { Icon } from "../ui/icons";
import { type Connection, mainModel } from "./changes";
import { Problems } from "./proxy-offer";
import { modelsOf, type Services, sameHost, test } from "./servers";
import { useTask } from "./task";
import { readHeaders } from "./typed";

interface EndpointFormProps extends Services {
  /** The endpoint to change, and its address without secrets, which is all that the form shows of the URL. */
  editing?: { stored: model.Endpoint; address: string; origin: string };
  save(connection: Connection): Promise<void>;
  /** Further buttons. */
  children?: ComponentChildren;
}

/** Takes a URL and a key, and saves them once a model has answered. A stored secret is never put in the page. */
export function EndpointForm({ editing, save, children, ...services }: EndpointFormProps): VNode {
  const form = useRef<HTMLFormElement>(null);
  const [choices, setChoices] = useState<model.Model[]>([]);
  const [moved, setMoved] = useState(false);
  const task = useTask();
  const stored = editing?.stored;

  const read = async (signal: AbortSignal): Promise<Connection> => {
    const data = new FormData(form.current ?? undefined);
    const field = (name: string): string => String(data.get(name) ?? "").trim();
    const asSaved = field("url") === editing?.address;
    const stays = stored && (asSaved || (await sameHost(services.engine, stored.baseURL, field("url"), signal)));
    const kept = stays && !field("forget") ? stored : undefined;
    const endpoint = {
      id: stored?.id ?? Math.random().toString(36).slice(2),
      name: field("name"),
      baseURL: kept && asSaved ? kept.baseURL : field("url"),
      apiKey: field("key") || kept?.apiKey,
      headers: field("headers") ? readHeaders(field("headers")) : kept?.headers,
    };
    return { endpoint, model: field("model"), listed: [] };
  };
  const connect = async (signal: AbortSignal): Promise<void> => {
    let { endpoint, model } = await read(signal);
    if (!model) {
      const listed = await modelsOf(services, endpoint, signal);
      if (listed.length > 1) return setChoices(listed);
      if (!listed[0]) throw new Error(noModels());
      model = listed[0].name;
    }
    await save({ endpoint, model, listed: await test(services, endpoint, model, signal) });
  };
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    task.start(connect);
  };
  const failed = task.problems.some(({ code }) => code.startsWith("chat.") && code !== "chat.bad-address");
  const named = Boolean(form.current && new FormData(form.current).get("model"));
  const mayLackList = !named && task.problems.some(({ code }) => code === "chat.wrong-address");
  const unchanged = moved
    ? t("For another host, type it again.", "换了主机，请重新填写。")
    : t("Saved. Leave empty to keep.", "已保存，留空则不变。");
  const retype = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    setChoices([]);
    setMoved(!`${currentTarget.value.trim()}/`.startsWith(`${editing?.origin}/`));
  };

  return (
    <form ref={form} class="copilot-endpoint-form" onSubmit={submit}>
      <Field label={t("Base URL", "基础地址")}>
        <input
          {...TEXT}
          name="url"
          required
          defaultValue={editing?.address}
          placeholder="https://api.deepseek.com"
          onInput={retype}
          ref={focusOnMount}
        />
      </Field>
      <Field label={t("API key", "API 密钥")}>
        <input
          {...SECRET}
          name="key"
          placeholder={stored?.apiKey ? unchanged : t("If the server needs one", "服务端需要时填写")}
        />
      </Field>
      {moved && editing && (stored?.apiKey || stored?.headers) && <KeyStays origin={editing.origin} />}
      <Field label={t("Model", "模型")}>
        {choices.length > 0 ? (
          <select class="b3-select" name="model" required ref={focusOnMount}>
            <option value="">{t(`Choose one of ${choices.length}`, `从 ${choices.length} 个模型中选择`)}</option>
            {choices.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        ) : (
          <input
            {...TEXT}
            name="model"
            defaultValue={stored && mainModel(services.settings.value.models, stored)}
            placeholder={t("Leave empty to ask the server", "留空则向服务端查询")}
          />
        )}
      </Field>
      <details>
        <summary>{t("More", "更多")}</summary>
        <Field label={t("Name", "名称")}>
          <input {...TEXT} name="name" defaultValue={stored?.name} />
        </Field>
        <Field label={t("Extra headers", "额外请求头")}>
          <input {...SECRET} name="headers" placeholder={stored?.headers ? unchanged : "Name: value; Other: value"} />
        </Field>
        {stored && (
          <label class="copilot-models__switch">
            <input type="checkbox" class="b3-switch" name="forget" />
            {t("Forget the saved key and headers", "清除已保存的密钥和请求头")}
          </label>
        )}
      </details>
      <Problems problems={task.problems} settings={services.settings} onRouted={() => task.start(connect)} />
      {mayLackList && (
        <Diagnostics
          list={[
            problem(
              t(
                "If the server has no list of models, enter the model's name.",
                "如果服务端不提供模型列表，请填写模型名称。",
              ),
              "info",
            ),
          ]}
        />
      )}
      <footer class="copilot-actions">
        {task.busy && <Testing />}
        {children}
        {failed && named && (
          <Button onClick={() => task.start(async (signal: AbortSignal) => save(await read(signal)))}>
            {t("Save anyway", "仍然保存")}
          </Button>
        )}
        <button type="submit" class="b3-button">
          {t("Test and save", "测试并保存")}
        </button>
      </footer>
    </form>
  );
}

const TEXT = { class: "b3-text-field", autocomplete: "off", spellcheck: false };
const SECRET = { ...TEXT, type: "password", autocomplete: "new-password" } as const;

function Field({ label, children }: { label: string; children: VNode }): VNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the child is the control
    <label class="copilot-models__field">
      <span>{label}</span>
      {children}
    </label>
  );
}

function KeyStays({ origin }: { origin: string }): VNode {
  const text = t(
    `The saved key and headers are sent only to ${origin}. For another host, type them again: the saved ones are dropped.`,
    `已保存的密钥和请求头只会发送给 ${origin}。换用其他主机时须重新填写，原有的将被清除。`,
  );
  return <Diagnostics list={[problem(text, "warning")]} />;
}

export function noModels(): string {
  return t(
    "The server is running, but has no chat model. Install one (Ollama: `ollama pull qwen2.5`).",
    "服务正在运行，但没有对话模型。请先安装一个（Ollama：`ollama pull qwen2.5`）。",
  );
}

export function Testing(): VNode {
  return (
    <span class="copilot-muted copilot-models__testing" role="status">
      <Icon name="spinner" /> {t("Testing. Loading a model can take a minute.", "正在测试，加载模型可能需要一分钟。")}
    </span>
  );
}
