// The standalone page: the plugin's engine and UI around a plain note, with no SiYuan.
import { render } from "preact";
import type { skill } from "../engine/wire.gen";
import { pageHealthHost } from "../health/host";
import { Monitor } from "../health/monitor";
import type { Host, Origin } from "../host";
import { currentLanguage, setLanguage, t } from "../i18n";
import { consume } from "../keys";
import { findModel } from "../models";
import type { Run } from "../runs/run";
import type { RunState } from "../runs/state";
import { browserFiles } from "../storage/browser-files";
import { SettingsStore } from "../storage/settings";
import { Journal } from "../studio/files/journal";
import { PageApp } from "./app";
import { Connection } from "./connection";
import { draw } from "./draw";
import { PageEngine } from "./engine";
import { PageLibrary } from "./library";
import { DEVICE, Page } from "./page";
import { markedSample, recordedSample } from "./samples";
import { ScratchNote } from "./scratch-note";
import "./theme.css";
import "./page.css";

setLanguage(new URLSearchParams(location.search).get("lang") ?? navigator.language);
document.documentElement.lang = currentLanguage();
document.title = t("Copilot Skills", "Copilot 技能");

const addToBody = (): HTMLElement => document.body.appendChild(document.createElement("div"));
const [content, status, root] = [addToBody(), addToBody(), addToBody()];
status.className = "copilot-status";

const storage = browserFiles("copilot-storage");
const settings = new SettingsStore(storage);
const connection = new Connection(settings);
const library = new PageLibrary(browserFiles("copilot-library"));
const host: Host = {
  engine: new PageEngine(connection, library, (command: string) => app.library.find(command)),
  library,
  storage,
  draw,
  status: (text: string) => status.replaceChildren(text),
};
host.engine.warm();
await Promise.all([connection.load(), library.load()]);

const app: PageApp = new PageApp(host, settings, { root });
const stateAt = (origin: Origin): RunState | undefined => app.runs.all.find((run: Run) => run.origin === origin)?.state;
const scratch = new ScratchNote(connection.recorded ? markedSample() : recordedSample(), stateAt);
const capture = (): Origin => scratch.capture();
// With no model, rules need marks to read, and any other skill needs the note that its answer was recorded on.
app.spotFor = ({ hasRules }: skill.Summary) =>
  connection.recorded && scratch.swapSample(hasRules ? markedSample() : recordedSample()) ? capture() : undefined;
const monitor = new Monitor(storage, settings, pageHealthHost(host, capture));
monitor.history.follow(app);
window.addEventListener("focus", () => library.load().then(() => app.library.refresh()));
const pick = (): void => void app.pick(capture());
window.addEventListener("keydown", (event: KeyboardEvent) => {
  if (event.code !== "KeyP" || !event.shiftKey || !(event.ctrlKey || event.metaKey)) return;
  consume(event);
  pick();
});

const show = (looking: boolean): void =>
  render(
    <Page app={app} monitor={monitor} scratch={scratch} connection={connection} looking={looking} pick={pick} />,
    content,
  );
show(connection.recorded);
await new Journal(host, DEVICE).finish().catch((error: Error) => host.status(error.message));
await app.library.refresh();
if (connection.recorded) await findModel(host.engine, settings).finally(() => show(false));
