import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { model } from "../engine/wire.gen";
import { t } from "../i18n";
import { Diagnostics } from "../ui/diagnostics";
import { setFields } from "./changes";
import type { Services } from "./servers";
import { useTask } from "./task";
import { fieldsText } from "./typed";

const EXAMPLE = 'temperature = 0.6\nreasoning_effort = low\nchat_template_kwargs = {"enable_thinking": false}';

/** What the user adds to every request to a model of this endpoint. */
export function RequestFields({ view, ...services }: Services & { view: model.EndpointView }): VNode | null {
  const { default: preferred, fields } = services.settings.value.models;
  const set = fields?.[view.id] ?? {};
  const usual = preferred?.endpoint === view.id ? [preferred.model] : [];
  // A model that the server no longer lists stays, so that its fields can be removed.
  const names = [...new Set([...usual, ...Object.keys(set), ...(view.models ?? []).map(({ name }) => name)])];
  const [chosen, setChosen] = useState<string>();
  const model = chosen && names.includes(chosen) ? chosen : names[0];
  if (!model) return null;
  const tuned = Object.keys(set).length;
  return (
    <details>
      <summary>
        {t("Request fields", "请求字段")}
        {tuned > 0 && t(` (models: ${tuned})`, `（${tuned} 个模型）`)}
      </summary>
      <div class="copilot-models__fields">
        <p class="copilot-muted">
          {t(
            "Sent with each request to the model, over a skill's own values. Write one on each line, or paste a JSON object. The value null leaves a field out.",
            "每次请求该模型时都会发送，并优先于技能中的设置。每行写一个，也可粘贴 JSON 对象；值为 null 表示不发送该字段。",
          )}
        </p>
        <select
          class="b3-select"
          aria-label={t("Model to set fields for", "要设置字段的模型")}
          value={model}
          onChange={({ currentTarget }) => setChosen(currentTarget.value)}
        >
          {names.map((name: string) => (
            <option key={name} value={name}>
              {set[name] ? `${name} · ${Object.keys(set[name]).join(", ")}` : name}
            </option>
          ))}
        </select>
        <FieldsOf key={model} {...services} model={{ endpoint: view.id, model }} onEdit={() => setChosen(model)} />
      </div>
    </details>
  );
}

function FieldsOf({ engine, settings, model, onEdit }: Services & { model: model.Ref; onEdit(): void }): VNode {
  const stored = fieldsText(settings.value.models.fields?.[model.endpoint]?.[model.model]);
  // What was typed stays in view until it is saved.
  const [typed, setTyped] = useState<string>();
  const saving = useTask();
  // It takes no signal: closing the dialog must not lose the edit.
  const save = (text: string): void =>
    saving.start(async () => {
      const fields = await engine.call("models/fields", text);
      await settings.update(({ models }) => setFields(models, model, fields));
      setTyped((now) => (now === text ? undefined : now));
    });
  return (
    <>
      <textarea
        class="b3-text-field"
        rows={4}
        spellcheck={false}
        aria-label={t(`Request fields of ${model.model}`, `${model.model} 的请求字段`)}
        aria-invalid={saving.problems.length > 0}
        placeholder={EXAMPLE}
        value={typed ?? stored}
        onInput={({ currentTarget }) => {
          setTyped(currentTarget.value);
          onEdit();
        }}
        onChange={({ currentTarget }) => save(currentTarget.value)}
      />
      <Diagnostics list={saving.problems} />
    </>
  );
}
