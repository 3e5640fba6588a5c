import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { database } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { isPlainKey } from "../../keys";
import { entriesOf } from "./values";

/** No option has a line break in it. */
const OTHER = "\n";

interface EditorProps {
  column: database.Column;
  value: string;
  onChange(value: string): void;
}

interface OptionsProps extends EditorProps {
  class: string;
  tabIndex: number;
  /** The user wants to type an option. */
  onOther(): void;
}

/** A column's options. Where it takes several, choosing one adds it or takes it away. */
export function Options({ column, value, onChange, onOther, ...attributes }: OptionsProps): VNode {
  const several = column.kind === "multi-select";
  const chosen = entriesOf(column.kind, value);
  const resting = several ? "" : value;
  const toggled = (option: string): string[] =>
    chosen.includes(option) ? chosen.filter((other: string) => other !== option) : [...chosen, option];
  const choose = ({ currentTarget }: { currentTarget: HTMLSelectElement }): void => {
    const option = currentTarget.value;
    currentTarget.value = resting;
    if (option === OTHER) onOther();
    else onChange(several ? toggled(option).join("\n") : option);
  };
  return (
    <select {...attributes} aria-label={column.name} value={resting} onChange={choose}>
      <option value="" hidden={several}>
        {several ? chosen.join(", ") : t("(empty)", "（空）")}
      </option>
      {[...new Set([...(column.options ?? []), ...chosen])].map((option: string) => (
        <option key={option} value={option}>
          {several && chosen.includes(option) ? `✓ ${option}` : option}
        </option>
      ))}
      <option value={OTHER}>{t("Another...", "其他...")}</option>
    </select>
  );
}

interface FieldProps extends EditorProps {
  /** Enter keeps what was typed, and Esc does not. */
  onLeave(keep: boolean): void;
  onBlur(): void;
}

/** Each key changes the row at once, since a click on Save leaves the keyboard here. */
export function Field({ column, value, onChange, onLeave, onBlur }: FieldProps): VNode {
  const field = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const [first] = useState(value);
  const picker = column.kind === "date" ? datePicker(first) : undefined;
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);
  const shared = {
    ref: field,
    class: "b3-text-field copilot-rows__field",
    "aria-label": column.name,
    onBlur,
    onInput({ currentTarget }: { currentTarget: HTMLInputElement | HTMLTextAreaElement }): void {
      // Half a date reads as none.
      if (currentTarget.validity.badInput) return;
      onChange(picker ? currentTarget.value.replace("T", " ") : currentTarget.value);
    },
    onKeyDown(event: KeyboardEvent): void {
      event.stopPropagation();
      if (!isPlainKey(event, "Enter") && !isPlainKey(event, "Escape")) return;
      event.preventDefault();
      onLeave(event.key === "Enter");
    },
  };
  if (picker)
    return (
      <input
        {...shared}
        type={picker}
        max={`9999-12-31${picker === "date" ? "" : "T23:59"}`}
        defaultValue={first.replace(" ", "T")}
      />
    );
  return <textarea {...shared} inputMode={KEYBOARDS[column.kind]} spellcheck={false} defaultValue={first} />;
}

const KEYBOARDS: Partial<Record<database.Kind, string>> = {
  number: "decimal",
  url: "url",
  email: "email",
  phone: "tel",
};

/** The browser has no control for a period, which is typed as text. */
function datePicker(value: string): "date" | "datetime-local" | undefined {
  if (/^(\d{4}-\d\d-\d\d)?$/.test(value)) return "date";
  return /^\d{4}-\d\d-\d\d \d\d:\d\d$/.test(value) ? "datetime-local" : undefined;
}
