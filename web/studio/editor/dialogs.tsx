import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatTime } from "../../format";
import { t } from "../../i18n";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { type Doc, isDirty, normalized } from "../files/documents";
import { folderOf, nameOf } from "../files/paths";
import type { Version } from "../files/recovery";
import { Footer, Scroller, useLoaded } from "../parts";
import { LineDiff } from "../parts/line-diff";
import { NameForm } from "../parts/name-form";
import type { OpenSkill } from "../state/open-skill";
import type { Studio } from "../state/studio";

const SCRIPT = `module.exports = async ({ text }) => {
  return { success: true, data: { characters: text.length } };
};

module.exports.description = "Counts the characters of a text.";
module.exports.parameters = {
  type: "object",
  properties: { text: { type: "string" } },
  required: ["text"],
};
`;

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

export async function addScript(studio: Studio, openSkill: OpenSkill): Promise<void> {
  const home = folderOf(openSkill.main.path);
  const folder = home === "agents" ? "tools" : `${home}/tools`;
  const refusal = (name: string): string | undefined =>
    /^[a-z]\w{0,63}$/i.test(name)
      ? undefined
      : t(
          "A tool's name is an English letter, then letters, digits or _.",
          "工具名以英文字母开头，只含字母、数字和 _。",
        );
  const doc = await studio.dialog<Doc>({
    kind: "small",
    title: t("Add a script", "添加脚本"),
    content: (close) => (
      <NameForm
        label={t("Tool name", "工具名")}
        initial="countText"
        action={t("Add", "添加")}
        refusal={refusal}
        make={async (name: string) =>
          close(await openSkill.docs.open({ path: `${folder}/${name}.js`, role: "script" }))
        }
        onBack={() => close()}
      >
        <p class="copilot-muted">
          {t(
            `It goes in ${folder}/. The model can call it once its name is in the skill's tools: list.`,
            `脚本保存在 ${folder}/。把名字写进技能的 tools: 列表后，模型即可调用。`,
          )}
        </p>
      </NameForm>
    ),
  });
  if (!doc) return;
  if (doc.disk === undefined && !doc.text && !doc.problem) openSkill.edit(doc, SCRIPT);
  openSkill.show(doc);
}
