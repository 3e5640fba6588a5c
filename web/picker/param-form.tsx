import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Engine } from "../engine/client";
import type { diag, skill } from "../engine/wire.gen";
import { localText, t } from "../i18n";
import { isPlainKey } from "../keys";
import { Button } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { focusOnMount } from "../ui/hooks";
import { checkValues, type Refusals, type Values } from "./check-values";

interface ParamFormProps {
  engine: Engine;
  skill: skill.Summary;
  /** The parameters to show, if not all. */
  names?: string[];
  values?: Values;
  /** Stands above the fields. */
  children?: ComponentChildren;
  actions?: ComponentChildren;
  /** Gets only what the user filled in, so the engine applies the defaults. */
  onRun(values: Values): void;
  onCancel(): void;
}

/** It stays open until its values can be used. */
export function ParamForm({ engine, skill, names, values, children, actions, onRun, onCancel }: ParamFormProps): VNode {
  const params = skill.params?.filter(({ name }) => names?.includes(name) ?? true) ?? [];
  const form = useRef<HTMLFormElement>(null);
  const [refusals, setRefusals] = useState<Refusals>({});
  /** The check of the values as they stand. Typing, or another Enter, outdates it. */
  const latest = useRef<Promise<Refusals> | undefined>(undefined);
  useLayoutEffect(() => {
    if (latest.current) form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [refusals]);
  const submit = async (event: SubmitEvent): Promise<void> => {
    event.preventDefault();
    const entries = [...new FormData(event.target as HTMLFormElement)].map(([name, value]) => [
      name,
      `${value}`.trim(),
    ]);
    const filled = Object.fromEntries(entries.filter(([, value]) => value !== ""));
    const check = checkValues(engine, skill, filled);
    latest.current = check;
    const found = check ? await check : {};
    if (latest.current !== check || !form.current) return;
    if (Object.keys(found).length > 0) setRefusals(found);
    else onRun(filled);
  };
  const edit = ({ target }: Event): void => {
    const { [(target as HTMLInputElement).name]: mended, ...others } = refusals;
    latest.current = undefined;
    if (mended) setRefusals(others);
  };
  const keydown = (event: KeyboardEvent): void => {
    const back = isPlainKey(event, "Escape");
    const run = isPlainKey(event, "Enter") && !(event.target instanceof HTMLButtonElement);
    if (back || run) event.preventDefault();
    if (back) onCancel();
    if (run && !event.repeat) (event.currentTarget as HTMLFormElement).requestSubmit();
  };
  return (
    <form ref={form} class="copilot-form" onSubmit={submit} onInput={edit} onKeyDown={keydown}>
      <div class="copilot-modal__body">
        {children}
        {params.map((param: skill.Param, index: number) => (
          <Field
            key={param.name}
            param={param}
            value={values?.[param.name]}
            first={index === 0}
            refused={refusals[param.name]}
          />
        ))}
      </div>
      <footer class="copilot-actions">
        {actions}
        <Button onClick={onCancel} hotkey="Esc">
          {t("Cancel", "取消")}
        </Button>
        <button type="submit" class="b3-button" ref={params.length === 0 ? focusOnMount : null}>
          {t("Run", "运行")}
          <span class="copilot-hotkey" aria-hidden="true">
            Enter
          </span>
        </button>
      </footer>
    </form>
  );
}

interface FieldProps {
  param: skill.Param;
  value?: string;
  first: boolean;
  refused?: diag.Diagnostic[];
}

function Field({ param, value, first, refused }: FieldProps): VNode {
  const required = needsValue(param);
  const shared = { name: param.name, required, "aria-invalid": Boolean(refused), ref: first ? focusOnMount : null };
  const choices = param.type === "boolean" ? ["true", "false"] : param.options;
  const example = param.type === "date" ? t("2024-06-15, tomorrow, next Friday", "2024-06-15、明天、下周五") : "";
  const label = (choice: string): string =>
    param.type !== "boolean" ? choice : choice === "true" ? t("Yes", "是") : t("No", "否");
  const fallback = param.default ? t(`Default: ${label(param.default)}`, `默认：${label(param.default)}`) : "";
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is one of the two below
    <label class="copilot-field">
      <span>
        <code>--{param.name}</code>
        {required && <span class="copilot-field__required">{t("required", "必填")}</span>}
        <span class="copilot-muted">{localText(param.description)}</span>
      </span>
      {choices?.length ? (
        <select class="b3-select" {...shared}>
          <option value="">{fallback}</option>
          {choices.map((choice: string) => (
            <option key={choice} value={choice} selected={choice === value}>
              {label(choice)}
            </option>
          ))}
        </select>
      ) : (
        <input
          class="b3-text-field"
          autocomplete="off"
          defaultValue={value}
          placeholder={fallback || example}
          {...shared}
        />
      )}
      {refused && (
        <div role="alert">
          <Diagnostics list={refused} />
        </div>
      )}
    </label>
  );
}

export function needsValue(param: skill.Param): boolean {
  return Boolean(param.required) && !param.default;
}
