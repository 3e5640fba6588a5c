import type { VNode } from "preact";
import { problem } from "../../engine/problems";
import type { diag } from "../../engine/wire.gen";
import { localMessage, localText, t } from "../../i18n";
import { Button } from "../../ui/button";
import { Diagnostics } from "../../ui/diagnostics";
import { useChanges } from "../../ui/hooks";
import { Icon } from "../../ui/icons";
import { applyFix, Editor } from "../code/editor";
import { fixed } from "../code/marks";
import { type Doc, isDirty } from "../files/documents";
import { nameOf } from "../files/paths";
import { Tabs } from "../parts";
import type { OpenSkill } from "../state/open-skill";
import type { EditorProps } from "../state/studio";
import { addScript, UnusedScript } from "./scripts";
import { showVersions } from "./versions";

/** The skill's files, the editor and the problems. */
export function SourcePane({ studio, openSkill }: EditorProps): VNode {
  useChanges(openSkill.trial);
  const { shown, docs, readOnly } = openSkill;
  const tab = (doc: Doc): [Doc, VNode] => [
    doc,
    <span key={doc.path} title={doc.path}>
      {nameOf(doc.path)}
      {isDirty(doc) && <i class="copilot-workshop__dot" role="img" aria-label={t("unsaved", "未保存")} />}
    </span>,
  ];
  return (
    <div class="copilot-source">
      <div class="copilot-source__files">
        <Tabs
          look="line"
          label={t("Files", "文件")}
          value={shown}
          options={docs.all.map(tab)}
          onChange={(doc) => openSkill.show(doc)}
        />
        {!readOnly && <Button onClick={() => addScript(studio, openSkill)}>{t("+ Script", "+ 脚本")}</Button>}
        {!readOnly && <Button onClick={() => showVersions(studio, openSkill)}>{t("Versions", "历史版本")}</Button>}
      </div>
      {openSkill.isUnused(shown) && <UnusedScript studio={studio} openSkill={openSkill} />}
      {shown.problem ? (
        <div class="copilot-studio__scroll copilot-studio__padded">
          <Diagnostics list={[problem(shown.problem)]} />
        </div>
      ) : (
        <Editor openSkill={openSkill} doc={shown} problems={openSkill.problemsIn(shown)} />
      )}
      <Problems openSkill={openSkill} />
    </div>
  );
}

function Problems({ openSkill }: { openSkill: OpenSkill }): VNode {
  const { diagnostics } = openSkill;
  return (
    <ul class="copilot-source__problems" aria-label={t("Problems", "问题")} aria-busy={!openSkill.fresh}>
      {diagnostics.length === 0 && (
        <li class="copilot-muted">
          <Icon name="check" />
          {t("No problems", "没有发现问题")}
        </li>
      )}
      {diagnostics.map((found: diag.Diagnostic, index: number) => {
        const doc = openSkill.docOf(found.file ?? "");
        const place =
          doc === openSkill.shown
            ? t(`line ${found.line}`, `第 ${found.line} 行`)
            : `${nameOf(found.file ?? "")}:${found.line}`;
        return (
          <li key={index} data-severity={found.severity} data-code={found.code}>
            <Icon name="alert" />
            <button type="button" class="copilot-studio__plain" onClick={() => doc && openSkill.show(doc, found.line)}>
              {localMessage(found)}{" "}
              <small>{[found.fix && localText(found.fix), found.line > 0 && place].filter(Boolean).join(" · ")}</small>
            </button>
            {doc && !openSkill.readOnly && fixed(doc.text, found) !== undefined && (
              <Button look="outline" onClick={() => applyFix(openSkill, doc, found)}>
                {t("Fix", "修复")}
              </Button>
            )}
          </li>
        );
      })}
    </ul>
  );
}
