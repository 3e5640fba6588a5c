import type { VNode } from "preact";
import { problem } from "../engine/problems";
import type { tool } from "../engine/wire.gen";
import { t } from "../i18n";
import type { Settings, SettingsStore } from "../storage/settings";
import { Button } from "../ui/button";
import { Diagnostics } from "../ui/diagnostics";
import { useChanges } from "../ui/hooks";

/** The permissions that the user asked us to remember. */
export function Grants({ settings }: { settings: SettingsStore }): VNode {
  useChanges(settings);
  const revoke = ({ skill, right }: tool.Grant): void => {
    const without = (stored: Settings): void => {
      stored.grants = stored.grants.filter((grant: tool.Grant) => grant.skill !== skill || grant.right !== right);
    };
    // A failure shows as `settings.problem`.
    settings.update(without).catch(() => {});
  };
  const { grants } = settings.value;
  return (
    <section class="copilot-grants">
      <h3>{t("Remembered permissions", "已记住的授权")}</h3>
      <p class="copilot-muted">
        {grants.length === 0
          ? t("None. Skills ask before they change anything.", "暂无。技能在修改任何内容之前都会先询问你。")
          : t("A permission lapses when its skill or scripts change.", "技能或其脚本改动后，授权即失效。")}
      </p>
      <ul>
        {grants.map((grant: tool.Grant) => (
          <li key={`${grant.skill} ${grant.right}`}>
            <span>/{grant.skill}</span>
            <code>{grant.right}</code>
            <Button look="outline" onClick={() => revoke(grant)}>
              {t("Revoke", "撤销授权")}
            </Button>
          </li>
        ))}
      </ul>
      <Diagnostics list={settings.problem ? [problem(settings.problem)] : []} />
    </section>
  );
}
