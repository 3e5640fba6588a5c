import type { App } from "../../app";
import type { Answers } from "../../engine/routes";
import type { run } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { QuestionPanel } from "../../runs/question-panel";

/** Puts the engine's yes-or-no questions in a dialog, for work that has no card. Closing it is a no. */
export function confirmInDialog({ dialogs, host }: App): Answers {
  return {
    confirm: async (body: run.Confirmation) =>
      (await dialogs.open<boolean>({
        kind: "small",
        title: t("Waiting for you", "等待你的确认"),
        content: (answer) => (
          <QuestionPanel question={{ kind: "confirm", body, answer }} mayFocus base={host.engine.base} />
        ),
      })) ?? false,
  };
}
