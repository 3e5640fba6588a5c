import { t } from "../../i18n";
import { Button } from "../../ui/button";
import type { ModalOptions } from "../../ui/modal";
import { type Conflict, normalized } from "../files/documents";
import { nameOf } from "../files/paths";
import { Footer, Scroller } from ".";
import { LineDiff } from "./line-diff";

/** Asks which text wins, when a file has changed on disk since it was opened. */
export function conflictDialog({ doc, disk }: Conflict): ModalOptions<"mine" | "disk"> {
  const name = nameOf(doc.path);
  return {
    kind: "medium",
    title:
      disk === undefined
        ? t(`${name} was deleted on disk`, `${name} 已在别处被删除`)
        : t(`${name} changed on disk`, `${name} 已在别处被修改`),
    content: (close) => (
      <>
        <Scroller kind="copilot-modal__body copilot-studio__stack" label={t("Differences", "差异")}>
          <p>
            {t(
              "Nothing was saved. Red lines are only on disk, and green lines only in yours. The text that you do not choose is kept under Versions.",
              "尚未保存。红色的行只在磁盘上，绿色的行只在你的版本中。未选用的一方会保留在“历史版本”里。",
            )}
          </p>
          <LineDiff before={normalized(disk)} after={doc.text} />
        </Scroller>
        <Footer>
          <Button onClick={() => close()}>{t("Keep editing", "继续编辑")}</Button>
          {disk !== undefined && (
            <Button look="outline" onClick={() => close("disk")}>
              {t("Use the one on disk", "采用磁盘上的")}
            </Button>
          )}
          <Button look="outline" onClick={() => close("mine")}>
            {t("Save mine", "保存我的")}
          </Button>
        </Footer>
      </>
    ),
  };
}
