import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatTime } from "../../format";
import { t } from "../../i18n";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { type Doc, isDirty, normalized } from "../files/documents";
import { nameOf } from "../files/paths";
import type { Version } from "../files/recovery";
import { Footer, Scroller, useLoaded } from "../parts";
import { LineDiff } from "../parts/line-diff";
import type { OpenSkill } from "../state/open-skill";
import type { Studio } from "../state/studio";

export async function showVersions(studio: Studio, openSkill: OpenSkill): Promise<void> {
  const doc = openSkill.shown;
  const text = await studio.dialog<string>({
    kind: "large",
    title: t(`Versions of ${nameOf(doc.path)}`, `${nameOf(doc.path)} 的历史版本`),
    content: (close) => <Versions openSkill={openSkill} doc={doc} close={close} />,
  });
  if (text === undefined) return;
  await studio.attempt(async () => {
    if (isDirty(doc)) await openSkill.recovery.keepVersion(doc.path, doc.text);
    openSkill.edit(doc, text);
  });
}

function Versions({ openSkill, doc, close }: { openSkill: OpenSkill; doc: Doc; close(text?: string): void }): VNode {
  const { value, problems } = useLoaded(() => openSkill.recovery.versions(doc.path), []);
  const [index, setIndex] = useState(0);
  const versions = (value ?? []).map(({ at, text }: Version) => ({ label: formatTime(at), text }));
  if (isDirty(doc)) versions.unshift({ label: t("As last saved", "上次保存的内容"), text: normalized(doc.disk) });
  const chosen = versions[index];
  return (
    <>
      <Diagnostics list={problems} />
      {value && !chosen && (
        <p class="copilot-studio__empty">
          {t(
            "Each save keeps what the file held before. There is nothing yet.",
            "每次保存都会留下之前的内容，目前还没有。",
          )}
        </p>
      )}
      {chosen && (
        <div class="copilot-versions">
          <nav class="copilot-studio__scroll" aria-label={t("Versions", "历史版本")}>
            {versions.map(({ label }, at: number) => (
              <button
                key={at}
                type="button"
                class="copilot-studio__plain"
                aria-current={at === index}
                onClick={() => setIndex(at)}
              >
                {label}
              </button>
            ))}
          </nav>
          <Scroller kind="copilot-studio__padded copilot-studio__stack" label={t("Differences", "差异")}>
            <small>
              {chosen.text === doc.text
                ? t("The same as in the editor.", "与编辑器中的内容相同。")
                : t("What restoring it would change:", "恢复后的变化：")}
            </small>
            <LineDiff before={doc.text} after={chosen.text} />
          </Scroller>
        </div>
      )}
      <Footer>
        <Button onClick={() => close()}>{t("Cancel", "取消")}</Button>
        <Button look="primary" disabled={!chosen || chosen.text === doc.text} onClick={() => close(chosen?.text)}>
          {t("Restore into the editor", "恢复到编辑器")}
        </Button>
      </Footer>
    </>
  );
}
