import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { model } from "../engine/wire.gen";
import { t } from "../i18n";
import type { SettingsStore } from "../storage/settings";
import { Button } from "../ui/button";
import { change, setAlias } from "./changes";
import { ModelSelect } from "./model-select";

export function Aliases({ settings, overview }: { settings: SettingsStore; overview: model.Overview }): VNode {
  const [chosen, setChosen] = useState<model.Ref>();
  const { endpoints } = overview;
  const target = chosen ?? overview.default;
  const set = (name: string, ref?: model.Ref): void => change(settings, (models) => setAlias(models, name, ref));
  const add = (event: SubmitEvent): void => {
    event.preventDefault();
    const field = (event.currentTarget as HTMLFormElement).elements.namedItem("alias") as HTMLInputElement;
    set(field.value.trim(), target);
    field.value = "";
  };
  return (
    <section>
      <h3>{t("Aliases", "别名")}</h3>
      <p class="copilot-muted">
        {t(
          "A skill may ask for a model that you do not have. An alias says which of yours to use for it.",
          "技能可能指定了你没有的模型。别名用来指定改用你的哪个模型。",
        )}
      </p>
      {Object.entries(settings.value.models.aliases ?? {}).map(([name, ref]) => (
        <div key={name} class="copilot-models__row">
          <code class="copilot-models__alias">{name}</code>→
          <ModelSelect label={name} endpoints={endpoints} value={ref} onChange={(other) => set(name, other)} />
          <Button onClick={() => set(name)}>{t("Remove", "删除")}</Button>
        </div>
      ))}
      <form class="copilot-models__row" onSubmit={add}>
        <input
          class="b3-text-field copilot-models__alias"
          name="alias"
          aria-label={t("New alias", "新别名")}
          placeholder="llama3:8b"
          autocomplete="off"
          pattern=".*\S.*"
          required
        />
        →
        <ModelSelect
          label={t("Model for the new alias", "新别名对应的模型")}
          endpoints={endpoints}
          value={target}
          onChange={setChosen}
        />
        <button type="submit" class="b3-button b3-button--outline" disabled={!target}>
          {t("Add", "添加")}
        </button>
      </form>
    </section>
  );
}
