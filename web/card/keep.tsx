// A bundle of its own: the form that saves a run's instruction as a skill.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ask, run, skill } from "../engine/wire.gen";
import type { Host } from "../host";
import { t } from "../i18n";
import { isPlainKey } from "../keys";
import type { Library } from "../library/library";
import { exclusively } from "../lock";
import { useTask } from "../models/task";
import { WRITING } from "../studio/files/journal";
import { Button } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { focusOnMount } from "../ui/hooks";
import { mountable } from "../ui/lazy";
import "./keep.css";

export interface KeepProps {
  request: run.Request;
  host: Host;
  library: Library;
  /** With a location, the user wants the new skill in the Studio. */
  onClose(toEdit?: skill.Location): void;
}

function Keep({ request, host, library, onClose }: KeepProps): VNode {
  const [draft, setDraft] = useState<ask.Kept>();
  const [saved, setSaved] = useState<ask.Kept>();
  const field = useRef<HTMLInputElement>(null);
  const task = useTask();
  const make = (name?: string): Promise<ask.Kept> =>
    host.engine.call("keep", { run: { ...request, input: {}, kept: undefined }, name, known: library.all });
  const suggest = async (): Promise<void> => {
    const made = await make();
    setDraft(made);
    if (!field.current || field.current.value) return;
    field.current.value = made.name;
    field.current.select();
  };
  useLayoutEffect(() => {
    focusOnMount(field.current);
    task.start(suggest);
  }, []);
  const saving = useRef(false);
  const save = (): void => {
    if (saving.current) return;
    saving.current = true;
    task.start(async () => {
      const name = field.current?.value;
      const made = await exclusively(WRITING, async () => write(host, await make(name))).finally(() => {
        saving.current = false;
      });
      await library.refresh();
      setSaved(made);
    });
  };
  const keydown = (event: KeyboardEvent): void => {
    if (!isPlainKey(event, "Enter")) return;
    event.preventDefault();
    if (!event.repeat) save();
  };

  if (saved) {
    return (
      <div class="copilot-form">
        <p class="copilot-modal__body" role="status">
          {t(
            `Saved as /${saved.command}. It is in the picker now.`,
            `已保存为 /${saved.command}，可在技能列表中使用。`,
          )}
        </p>
        <footer class="copilot-actions">
          <Button onClick={() => onClose({ source: "user", file: saved.file })}>
            {t("Open in Studio", "在工作室中打开")}
          </Button>
          <button type="button" class="b3-button" ref={focusOnMount} onClick={() => onClose()}>
            {t("Done", "完成")}
          </button>
        </footer>
      </div>
    );
  }
  return (
    <div class="copilot-form">
      <div class="copilot-modal__body copilot-keep">
        <p class="copilot-prose copilot-muted">{draft?.instruction.join("\n")}</p>
        <label class="copilot-field">
          <span>{t("Name", "名称")}</span>
          <input ref={field} class="b3-text-field" autocomplete="off" onKeyDown={keydown} />
        </label>
        <Diagnostics list={task.problems} />
      </div>
      <footer class="copilot-actions">
        <Button onClick={() => onClose()} hotkey="Esc">
          {t("Cancel", "取消")}
        </Button>
        <Button look="primary" onClick={save} hotkey="Enter">
          {t("Save", "保存")}
        </Button>
      </footer>
    </div>
  );
}

/** One new file needs no journal and no earlier version. The backup follows the library's refresh. */
async function write({ library }: Host, made: ask.Kept): Promise<ask.Kept> {
  const path = `agents/${made.file}`;
  if (await library.read(path)) {
    throw new Error(t(`${path} exists. Choose another name.`, `${path} 已存在，请换一个名称。`));
  }
  await library.write(path, made.text);
  return made;
}

export default mountable(Keep);
