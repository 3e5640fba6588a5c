import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Engine } from "../engine/client";
import { problem } from "../engine/problems";
import type { tool } from "../engine/wire.gen";
import { t } from "../i18n";
import type { Settings, SettingsStore } from "../storage/settings";
import { Button, ignoreSecondClick } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { useChanges } from "../ui/hooks";

const keyOf = ({ skill, right, fingerprint }: tool.Grant): string => JSON.stringify([skill, right, fingerprint]);

/** The permissions that the user asked us to remember, and that still hold. */
export function Grants({ engine, settings }: { engine: Engine; settings: SettingsStore }): VNode {
  useChanges(settings);
  const { grants } = settings.value;
  const [lapsedKeys, setLapsedKeys] = useState<string[]>();
  // If the skills cannot be read, any grant may hold, so all are listed.
  useEffect(() => {
    if (grants.length === 0) return;
    void engine
      .call("lapsed", grants)
      .catch(() => [])
      .then((found: tool.Grant[]) => setLapsedKeys(found.map(keyOf)));
  }, [engine, grants.map(keyOf).join()]);
  const remove = (unwanted: tool.Grant[]): void => {
    const keys = unwanted.map(keyOf);
    const without = (stored: Settings): void => {
      stored.grants = stored.grants.filter((grant: tool.Grant) => !keys.includes(keyOf(grant)));
    };
    // A failure shows as `settings.problem`.
    settings.update(without).catch(() => {});
  };
  // They are not removed unasked: a sync may bring a grant before its skill.
  const lapsed = grants.filter((grant: tool.Grant) => lapsedKeys?.includes(keyOf(grant)));
  const standing = grants.filter((grant: tool.Grant) => !lapsed.includes(grant));
  return (
    <section class="copilot-grants" onClickCapture={ignoreSecondClick}>
      <h3>{t("Remembered permissions", "已记住的授权")}</h3>
      <p class="copilot-muted">
        {standing.length === 0
          ? t("None. Skills ask before they change anything.", "暂无。技能在修改任何内容之前都会先询问你。")
          : t("A permission lapses when its skill or scripts change.", "技能或其脚本改动后，授权即失效。")}
      </p>
      <ul>
        {(lapsedKeys ? standing : []).map((grant: tool.Grant) => (
          <li key={keyOf(grant)}>
            <span>/{grant.skill}</span>
            <code>{grant.right}</code>
            <Button look="outline" onClick={() => remove([grant])}>
              {t("Revoke", "撤销授权")}
            </Button>
          </li>
        ))}
      </ul>
      {lapsed.length > 0 && (
        <p class="copilot-muted">
          {t(
            `Lapsed, since the skill was changed or deleted: ${lapsed.length}. `,
            `有 ${lapsed.length} 项授权因技能已修改或删除而失效。`,
          )}
          <button type="button" class="copilot-link" onClick={() => remove(lapsed)}>
            {t("Forget for good", "彻底清除")}
          </button>
        </p>
      )}
      <Diagnostics list={settings.problem ? [problem(settings.problem)] : []} />
    </section>
  );
}
