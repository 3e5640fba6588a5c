import type { Plugin } from "siyuan";
import type { App } from "../../web/app";
import { loadBundle } from "../../web/engine/bundles";
import type { Recorder } from "../../web/history/recorder";
import { t } from "../../web/i18n";
import { activeProtyle, captureOrigin, commandText } from "../editor";
import { notify } from "../siyuan/notify";
import type * as Reopen from "./reopen";

const load = (app: App): Promise<typeof Reopen> => loadBundle(app.host.engine.base, "reopen");

/** How History leads back to a run's note. */
export function noteWays(app: App): Pick<Recorder["host"], "returnTo" | "addToNote"> {
  const editors = { activeProtyle, capture: captureOrigin.bind(undefined, app.host.engine), commandText };
  return {
    returnTo: async (spot) => (await load(app)).returnTo(spot, editors),
    addToNote: async (markdown, { docId }) => (await load(app)).addToNote(markdown, docId, editors),
  };
}

/** The command that brings the last card back. */
export function addReopen(plugin: Plugin, app: App, history: Recorder, raise: () => void): void {
  let shown = app.runs.all;
  app.runs.subscribe(() => {
    const { all } = app.runs;
    if (all.length > shown.length && all.at(-1)?.reopened) raise();
    shown = all;
  });
  app.reopenLast = (): void =>
    void load(app)
      .then(({ continueLast }) => continueLast(app, history))
      .catch((error: Error) => notify(error.message));
  const langText = t("Reopen the last conversation", "重新打开上次对话");
  plugin.addCommand({ langKey: "reopen", langText, hotkey: "", callback: app.reopenLast });
}
