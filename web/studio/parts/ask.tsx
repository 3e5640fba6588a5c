import { t } from "../../i18n";
import { Button } from "../../ui/button";
import type { ModalOptions } from "../../ui/modal";
import { Footer } from ".";

/** A question with a button for each answer beside Cancel. The last answer is the usual one. */
export function askDialog<Answer>(
  title: string,
  text: string,
  answers: [answer: Answer, wording: string][],
  cancel = t("Cancel", "取消"),
): ModalOptions<Answer> {
  return {
    kind: "small",
    title,
    content: (close) => (
      <>
        <p class="copilot-modal__body">{text}</p>
        <Footer>
          <Button onClick={() => close()}>{cancel}</Button>
          {answers.map(([answer, wording], index: number) => (
            <Button
              key={wording}
              look={index === answers.length - 1 ? "primary" : "outline"}
              onClick={() => close(answer)}
            >
              {wording}
            </Button>
          ))}
        </Footer>
      </>
    ),
  };
}
