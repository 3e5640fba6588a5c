import type { Plugin } from "siyuan";
import type { App } from "../../web/app";
import { loadBundle } from "../../web/engine/bundles";
import type { Recorder } from "../../web/history/recorder";
import { t } from "../../web/i18n";
import { activeProtyle, captureOrigin, commandText } from "../editor";
import { notify } from "../siyuan/notify";
import type * as Reopen from "./reopen";

const load = (app: App): Promise<typeof Reopen> => loadBundle(app.host.engine.base, "reopen");

export function returnToSpot(app: App): Recorder["host"]["returnTo"] {
  const capture = captureOrigin.bind(undefined, app.host.engine);
  return async (spot) => (await load(app)).returnTo(spot, { activeProtyle, capture, commandText });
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
