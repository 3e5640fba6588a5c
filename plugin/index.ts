import { type IMenuItem, Plugin, type Protyle, showMessage } from "siyuan";
import { App } from "../web/app";
import { Engine } from "../web/engine/client";
import type { Monitor } from "../web/health/monitor";
import type { Host } from "../web/host";
import { setLanguage, t } from "../web/i18n";
import { SettingsStore } from "../web/storage/settings";
import { type AutomationsHook, addAutomations } from "./automations";
import { startBackup } from "./backup";
import { addBatches } from "./batch";
import { drawMarkdown, followRows, followTags } from "./editor";
import { addAgentActions } from "./entry/agent";
import { addCommands } from "./entry/commands";
import { Launcher } from "./entry/launcher";
import { addMenus, addTopBarButton, toolbarButton } from "./entry/menus";
import { TypedCommands } from "./entry/typed-command";
import { addFieldUndo } from "./field-undo";
import { startMonitor } from "./monitor";
import { siyuanModels } from "./providers";
import { warnOfPublishing } from "./publishing";
import { kernelFiles } from "./siyuan/files";
import { StudioTab } from "./studio";
import { SyncWatch } from "./sync";
import { addReopen } from "./thread";

/** While one of these is open, Enter and Esc are SiYuan's. */
const SIYUAN_POPUPS = ".b3-dialog--open, #commonMenu:not(.fn__none), .protyle-hint:not(.fn__none)";

// The base class asks for our toolbar button, and so for its wording, before any method of ours has run.
setLanguage(window.siyuan.config?.lang ?? "en");

/** The SiYuan shell. Its work begins when the layout is ready, so it does not slow SiYuan's start. */
export default class CopilotSkills extends Plugin {
  private launcher: Launcher | undefined;
  private monitor: Monitor | undefined;
  private automations: AutomationsHook | undefined;
  private recheckBackup: (() => void) | undefined;
  private readonly studio = new StudioTab(this);
  private readonly lifetime = new AbortController();
  private readonly folder = kernelFiles(`/data/plugins/${this.name}`);
  private readonly sync = new SyncWatch(this, this.folder, this.lifetime.signal);

  /** Each button makes SiYuan lay out its window, which is still empty now. */
  override onload(): void {
    addTopBarButton(this, () => this.launcher?.pick());
    this.studio.addTopBarButton(() => this.launcher?.app.studio.open());
  }

  override onLayoutReady(): void {
    const { signal } = this.lifetime;
    if (this.launcher || signal.aborted) return;
    // The command panel puts this before each row, and guides tell users to look for "Copilot: Run Skill".
    this.displayName = "Copilot";

    const storage = kernelFiles(`/data/storage/petal/${this.name}`);
    const settings = new SettingsStore(storage);
    const host = this.host(storage, settings);
    const root = document.body.appendChild(document.createElement("div"));
    const app = new App(host, settings, { root, hostHasKeys: () => document.querySelector(SIYUAN_POPUPS) !== null });
    this.recheckBackup = startBackup(app, this.folder, () => this.sync.syncing, signal);
    this.monitor = startMonitor(this, app);
    signal.addEventListener("abort", () => {
      this.monitor?.dispose();
      app.dispose();
      host.engine.dispose();
      root.remove();
    });

    this.launcher = new Launcher(app, root);
    addCommands(this, this.launcher, signal);
    addReopen(this, app, this.monitor.history, () => this.launcher?.raise());
    addMenus(this, this.launcher);
    addBatches(this, this.launcher, this.monitor.history, signal);
    addAgentActions(this, this.launcher);
    this.automations = addAutomations(this, app, this.monitor.history, () => this.sync.syncing, signal);
    this.studio.start(app, this.monitor, this.automations.load, signal);
    new TypedCommands(this.launcher, signal);
    addFieldUndo(signal);
    followTags(this);
    followRows(this, host.engine);
    warnOfPublishing(this, app.library);
    app.library.start(kernelFiles("/temp/copilot"));
  }

  override onunload(): void {
    if (this.launcher?.app.runs.all.some(({ phase }) => phase === "running" || phase === "review")) {
      showMessage(
        t(
          "Copilot Skills was unloaded during a run. The answer was not inserted.",
          "Copilot 技能在运行途中被停用或重新加载，结果没有插入。",
        ),
      );
    }
    this.lifetime.abort();
  }

  /** Synced skills, settings and records are taken in. By default SiYuan would reload the plugin, and so stop its runs. */
  override onDataChanged(reason?: "sync" | "overwrite"): void {
    void this.launcher?.app.settings.load();
    this.monitor?.history.refresh();
    // From SiYuan 3.8, for each write to storage in another window. The skills are not there.
    if (reason === "overwrite") return;
    this.automations?.look();
    void this.launcher?.app.library.refresh();
    this.recheckBackup?.();
  }

  override openSetting(): void {
    void this.launcher?.app.dialogs.settings();
  }

  override updateProtyleToolbar(toolbar: (string | IMenuItem)[]): (string | IMenuItem)[] {
    return [...toolbar, "|", toolbarButton(({ protyle }: Protyle) => this.launcher?.pick({ protyle }))];
  }

  private host(storage: Host["storage"], settings: SettingsStore): Host {
    const engine = new Engine(`/plugins/${this.name}/`, () => ({
      kernelURL: location.origin,
      models: { ...settings.value.models, ...siyuanModels() },
      grants: settings.value.grants,
      disabled: settings.value.disabled,
    }));
    const statusBar = document.createElement("div");
    statusBar.className = "copilot-status";
    this.addStatusBar({ element: statusBar });
    const status = (text: string): void => {
      if (statusBar.textContent !== text) statusBar.textContent = statusBar.title = text;
    };
    return { engine, storage, library: this.folder, draw: drawMarkdown, status };
  }
}
