import type { VNode } from "preact";
import { t } from "../../i18n";
import { Button } from "../../ui/button";
import { withCode } from "../../ui/diagnostics";
import { type Doc, isDirty } from "../files/documents";
import { commandOf, folderOf } from "../files/paths";
import { NameForm } from "../parts/name-form";
import type { OpenSkill } from "../state/open-skill";
import type { EditorProps, Studio } from "../state/studio";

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
        make={async (name: string) => close(await openSkill.addScript(`${folder}/${name}.js`, SCRIPT))}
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
  if (doc) openSkill.show(doc);
}

/** Stands above a script that the skill does not name. */
export function UnusedScript({ studio, openSkill }: EditorProps): VNode {
  const doc = openSkill.shown;
  const name = commandOf(doc.path);
  const losesNothing = !isDirty(doc) || (doc.disk === undefined && doc.text === SCRIPT);
  const advice = t(
    `The skill does not use this script yet. Add \`${name}\` to its \`tools:\` list.`,
    `技能还没有用到这个脚本。请把 \`${name}\` 写进技能的 \`tools:\` 列表。`,
  );
  return (
    <div class="copilot-source__unused">
      <p>{withCode(advice)}</p>
      <Button disabled={!losesNothing} onClick={() => studio.attempt(() => openSkill.closeScript(doc))}>
        {t("Close tab", "关闭标签页")}
      </Button>
    </div>
  );
}
