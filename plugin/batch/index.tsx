import type { Plugin } from "siyuan";
import type { Recorder } from "../../web/history/recorder";
import { t } from "../../web/i18n";
import { Lazy } from "../../web/ui/lazy";
import type { Launcher } from "../entry/launcher";
import { ICON } from "../siyuan/html";
import { kernel } from "../siyuan/kernel";
import { notify } from "../siyuan/notify";
import { Batches } from "./batches";
import type { Folder } from "./form";
import { announce } from "./news";
import { countOf } from "./record";
import type { BatchViewProps } from "./view";

/** The ways into a batch: the command panel, the document tree's menu, and the status bar while one is unfinished. */
export function addBatches(plugin: Plugin, launcher: Launcher, history: Recorder, signal: AbortSignal): void {
  const { app } = launcher;
  const batches = new Batches(app, history);
  const title = t("Run a skill on many notes", "对多篇笔记运行技能");
  const open = (folder?: Folder): void => {
    if (app.dialogs.isOpen) return;
    if (folder) batches.dismiss();
    launcher.raise();
    void app.library.refresh();
    void batches.load();
    const content = (close: () => void) => {
      const onTogether: BatchViewProps["onTogether"] = ({ skill, args, values }) => {
        const chosen = app.library.offered.find(({ id }) => id === skill);
        close();
        if (chosen) launcher.run(chosen, {}, { args, values, insert: "preview" });
      };
      const props: BatchViewProps = { app, batches, folder, onTogether };
      return <Lazy base={app.host.engine.base} name="batch" props={props} />;
    };
    void app.dialogs.open({ kind: "batch", title, content });
  };
  plugin.addCommand({ langKey: "runBatch", langText: title, hotkey: "", callback: () => open() });
  plugin.eventBus.on("open-menu-doctree", ({ detail }) => {
    const { menu, elements, type } = detail;
    const [row] = elements;
    if (!row || elements.length > 1) return;
    const click = (): Promise<void> =>
      folderOf(row, type === "notebook", (detail as TreeItems).items?.[0]?.id).then(open, ({ message }: Error) =>
        notify(message),
      );
    menu.addItem({
      icon: ICON,
      label: `Copilot: ${t("Run a skill on the notes in it", "对其下的笔记运行技能")}`,
      click,
    });
  });

  const status = document.createElement("div");
  status.className = "copilot-status";
  status.onclick = () => open();
  plugin.addStatusBar({ element: status });
  batches.subscribe(() => {
    status.textContent = statusLine(batches);
  });
  announce(batches, (text: string) => {
    if (!signal.aborted && !document.querySelector(".copilot-modal--batch")) notify(text);
  });
  signal.addEventListener("abort", () => batches.stop());
  void batches.load();
}

/** SiYuan 3.8 names the ID, since its rows may be copies that stand in no notebook's list. */
type TreeItems = { items?: { id: string }[] };

async function folderOf(row: HTMLElement, isNotebook: boolean, named?: string): Promise<Folder> {
  const id = named || (isNotebook ? row.closest<HTMLElement>("[data-url]")?.dataset.url : row.dataset.nodeId);
  if (isNotebook) return { id, path: `/${row.querySelector(".b3-list-item__text")?.textContent ?? ""}` };
  return { id, path: `/${await kernel<string>("filetree/getFullHPathByID", { id })}` };
}

function statusLine({ running, current, questions, unfinished }: Batches): string {
  if (questions.current) return t("Copilot: the batch is waiting for you", "Copilot：批量运行等待你的确认");
  if (!running || !current)
    return unfinished.length ? t("Copilot: a batch is unfinished", "Copilot：有未完成的批量运行") : "";
  const progress = `${current.notes.length - countOf(current, "waiting")}/${current.notes.length}`;
  return t(`Copilot: batch ${progress}`, `Copilot：批量运行 ${progress}`);
}
