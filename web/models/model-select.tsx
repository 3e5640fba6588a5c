import type { VNode } from "preact";
import type { model } from "../engine/wire.gen";
import { t } from "../i18n";

interface ModelSelectProps {
  label: string;
  endpoints: model.EndpointView[];
  value?: model.Ref;
  /** The words for choosing no model. Without them, that is not offered. */
  none?: string;
  onChange(ref?: model.Ref): void;
}

function keyOf({ endpoint, model }: model.Ref): string {
  return JSON.stringify({ endpoint, model });
}

/** A closed list shows no group, so a name that two endpoints have comes with the endpoint's. */
export function refLabel({ endpoint, model }: model.Ref, endpoints: model.EndpointView[]): string {
  const shared = endpoints.some(({ id, models }) => id !== endpoint && models?.some(({ name }) => name === model));
  const home = shared && endpoints.find(({ id }) => id === endpoint);
  return home ? `${model} · ${home.name}` : model;
}

export function ModelSelect({ label, endpoints, value, none, onChange }: ModelSelectProps): VNode {
  const home = endpoints.find(({ id }) => id === value?.endpoint);
  const offered = home?.models?.some(({ name }) => name === value?.model);
  const absence = home?.skipped ? t(" (skipped)", "（已跳过）") : t(" (missing)", "（不存在）");
  return (
    <select
      class="b3-select copilot-models__wide"
      aria-label={label}
      value={value ? keyOf(value) : ""}
      onChange={({ currentTarget }) => onChange(currentTarget.value ? JSON.parse(currentTarget.value) : undefined)}
    >
      {none && <option value="">{none}</option>}
      {value && !offered && <option value={keyOf(value)}>{value.model + absence}</option>}
      {endpoints
        .filter(({ skipped }) => !skipped)
        .map(({ id, name, models = [] }) => (
          <optgroup key={id} label={name}>
            {models.map((model: model.Model) => (
              <option key={model.name} value={keyOf({ endpoint: id, model: model.name })}>
                {refLabel({ endpoint: id, model: model.name }, endpoints)}
              </option>
            ))}
          </optgroup>
        ))}
    </select>
  );
}
