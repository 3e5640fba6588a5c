import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { problem } from "../../engine/problems";
import { t } from "../../i18n";
import { isPlainKey } from "../../keys";
import { useTask } from "../../models/task";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { Field, Footer } from ".";

interface NameFormProps {
  label: string;
  initial: string;
  action: string;
  /** Why a name will not do. */
  refusal(name: string): string | undefined;
  make(name: string): Promise<unknown>;
  /** What the other button says, if not Cancel. */
  back?: string;
  onBack(): void;
  /** Stands below the field. */
  children?: ComponentChildren;
}

function selectAll(field: HTMLInputElement | null): void {
  queueMicrotask(() => {
    field?.focus();
    field?.select();
  });
}

/** The body and the buttons of a dialog that makes something under a new name. */
export function NameForm({ label, initial, action, refusal, make, back, onBack, children }: NameFormProps): VNode {
  const [name, setName] = useState(initial);
  const task = useTask();
  const refused = task.busy ? undefined : refusal(name.trim());
  const submit = (): void => void (refused || task.busy || task.start(() => make(name.trim())));
  const keydown = (event: KeyboardEvent): void => {
    if (!isPlainKey(event, "Enter")) return;
    event.preventDefault();
    submit();
  };
  return (
    <>
      <div class="copilot-modal__body copilot-studio__stack">
        <Field label={label}>
          <input
            ref={selectAll}
            class="b3-text-field"
            autocomplete="off"
            spellcheck={false}
            value={name}
            onInput={({ currentTarget }) => setName(currentTarget.value)}
            onKeyDown={keydown}
          />
        </Field>
        <Diagnostics list={refused ? [problem(refused, "warning")] : task.problems} />
        {children}
      </div>
      <Footer>
        <Button onClick={onBack}>{back ?? t("Cancel", "取消")}</Button>
        <Button look="primary" hotkey="Enter" disabled={Boolean(refused) || task.busy} onClick={submit}>
          {action}
        </Button>
      </Footer>
    </>
  );
}
