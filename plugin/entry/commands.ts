import { Constants, type ICommand, type Plugin, platformUtils } from "siyuan";
import type { skill } from "../../web/engine/wire.gen";
import { localText, t } from "../../web/i18n";
import { consume, isComposing } from "../../web/keys";
import { matchesHotkey } from "./hotkey";
import { escapeHTML } from "./html";
import type { Launcher } from "./launcher";

const PICKER = "runSkill";

/** Rows in SiYuan's command panel, which are also what its keymap offers for binding. */
export function addCommands(plugin: Plugin, launcher: Launcher, signal: AbortSignal): void {
  const langText = t("Run Skill", "Run Skill（运行技能）");
  plugin.addCommand({ langKey: PICKER, langText, hotkey: "⇧⌘P", callback: () => launcher.pick() });

  const { library } = launcher.app;
  library.subscribe(() => {
    plugin.commands = plugin.commands.filter(({ langKey }: ICommand) => !langKey.startsWith("skill:"));
    for (const skill of library.offered) plugin.addCommand(skillCommand(skill, launcher));
  });

  // The editor has its own use for Ctrl+Shift+P and gets a key before plugins do, unless we capture it.
  window.addEventListener("keydown", (event: KeyboardEvent) => runHotkey(plugin, event), { capture: true, signal });
}

function skillCommand(skill: skill.Summary, launcher: Launcher): ICommand {
  // The keymap's search reads a row's text as HTML once more, so escaping alone would let a name run a script.
  const label = `${localText(skill.name)} /${skill.id}`.replaceAll("<", "‹").replaceAll(">", "›");
  return {
    langKey: `skill:${encodeURIComponent(skill.id)}`,
    langText: escapeHTML(label),
    hotkey: "",
    callback: () => launcher.run(skill),
  };
}

function runHotkey(plugin: Plugin, event: KeyboardEvent): void {
  // The keymap's own fields are recording a key, not using it.
  if (isComposing(event) || (event.target instanceof Element && event.target.matches(".b3-dialog input"))) return;
  const bindings = window.siyuan.config?.keymap.plugin?.[plugin.name];
  const key = Constants.KEYCODELIST[event.keyCode];
  const mac = platformUtils.isMac();
  const command = plugin.commands.find(({ langKey }) =>
    matchesHotkey(bindings?.[langKey]?.custom ?? "", key, event, mac),
  );
  if (!command) return;
  consume(event);
  if (!event.repeat && !document.querySelector(".copilot-modal")) command.callback?.();
}
