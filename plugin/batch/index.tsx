import type { Plugin } from "siyuan";
import { loadBundle } from "../../web/engine/bundles";
import type { Recorder } from "../../web/history/recorder";
import { t } from "../../web/i18n";
import { Lazy } from "../../web/ui/lazy";
import type { Launcher } from "../entry/launcher";
import { ICON } from "../siyuan/html";
import { kernel } from "../siyuan/kernel";
import { notify } from "../siyuan/notify";
import type { Batches } from "./batches";
import { BATCH_FOLDER } from "./folder";
import type { Folder } from "./form";
import type * as Service from "./service";
import type { BatchViewProps } from "./view";

/** The ways into a batch: the command panel, the document tree's menu, and the status bar while one is unfinished. */
export function addBatches(plugin: Plugin, launcher: Launcher, history: Recorder, signal: AbortSignal): void {
  const { app } = launcher;
  const status = document.createElement("div");
  const tell = (text: string): void => {
    if (!signal.aborted && !document.querySelector(".copilot-modal--batch")) notify(text);
  };
  let started: Batches | undefined;
  const withBatches = async (use: (batches: Batches) => unknown): Promise<void> => {
    try {
      const { startBatches } = await loadBundle<typeof Service>(app.host.engine.base, "batches");
      started ??= startBatches(app, history, status, tell);
      if (!signal.aborted) use(started);
    } catch (error) {
      tell((error as Error).message);
    }
  };
  const title = t("Run a skill on many notes", "对多篇笔记运行技能");
  const show = (batches: Batches, folder?: Folder): void => {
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
  const open = (folder?: Folder): void => void withBatches((batches: Batches) => show(batches, folder));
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

  status.className = "copilot-status";
  status.onclick = () => open();
  plugin.addStatusBar({ element: status });
  signal.addEventListener("abort", () => started?.stop());
  history.undone = (record: string) => void withBatches((batches: Batches) => batches.forget(record));
  // The dialog reports a folder that cannot be read.
  app.host.storage.list(BATCH_FOLDER).then(
    (files) => void (files.length > 0 && withBatches((batches: Batches) => batches.load())),
    () => {},
  );
}

/** SiYuan 3.8 names the ID, since its rows may be copies that stand in no notebook's list. */
type TreeItems = { items?: { id: string }[] };

async function folderOf(row: HTMLElement, isNotebook: boolean, named?: string): Promise<Folder> {
  const id = named || (isNotebook ? row.closest<HTMLElement>("[data-url]")?.dataset.url : row.dataset.nodeId);
  if (isNotebook) return { id, path: `/${row.querySelector(".b3-list-item__text")?.textContent ?? ""}` };
  return { id, path: `/${await kernel<string>("filetree/getFullHPathByID", { id })}` };
}
