import type { IMenuItem, IProtyle, Plugin, Protyle, subMenu } from "siyuan";
import type { skill } from "../../web/engine/wire.gen";
import { localText, t } from "../../web/i18n";
import { adviceOf } from "../../web/picker/skill-details";
import { ICON_PATHS } from "../../web/ui/icons";
import { escapeHTML, ICON } from "../siyuan/html";
import type { Launcher, Spot } from "./launcher";

const BLOCK_MENU_SKILLS = 5;

function pickerLabel(): string {
  return t("Run a skill...", "运行技能...");
}

/** On a phone it is a row of the main menu. */
export function addTopBarButton(plugin: Plugin, callback: () => void): void {
  const stroke = 'fill="none" stroke="currentColor" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"';
  plugin.addIcons(`<symbol id="${ICON}" viewBox="2 2 20 20"><path ${stroke} d="${ICON_PATHS.skill}"/></symbol>`);
  plugin.addTopBar({ icon: ICON, title: `Copilot: ${pickerLabel()}`, callback });
}

/** The slash menu, which on a phone is the keyboard's panel, the block menu, and that of a database's rows. */
export function addMenus(plugin: Plugin, launcher: Launcher): void {
  const { library, settings } = launcher.app;
  library.subscribe(() => {
    plugin.protyleSlash = [
      ...library.offered.map((skill: skill.Summary) => slashRow(skill, launcher)),
      slashPicker(launcher),
    ];
  });

  plugin.eventBus.on("click-blockicon", ({ detail: { menu, protyle, blockElements: blocks } }) => {
    menu.addItem({ icon: ICON, label: `Copilot: ${pickerLabel()}`, click: () => launcher.pick({ protyle, blocks }) });
    if (blocks.length === 1 && blocks[0]?.dataset.type === "NodeAttributeView") addFill(menu, { protyle, blocks });
    for (const skill of library.search(library.offered, "", settings.value.recent).slice(0, BLOCK_MENU_SKILLS)) {
      const click = (): void => void launcher.run(skill, { protyle, blocks });
      menu.addItem({ icon: ICON, label: escapeHTML(localText(skill.name)), click });
    }
  });

  plugin.eventBus.on("open-menu-av", ({ detail: { menu, protyle, element } }) =>
    addFill(menu, { protyle, blocks: [element] }),
  );

  function addFill(menu: subMenu, spot: Spot): void {
    const fill = library.offered.find(({ id }: skill.Summary) => id === "fill");
    const label = t("Fill with Copilot…", "用 Copilot 填写…");
    if (fill) menu.addItem({ icon: ICON, label, click: () => void launcher.run(fill, spot) });
  }
}

/** The selection toolbar's button. */
export function toolbarButton(click: (editor: Protyle) => void): IMenuItem {
  return { name: "copilot", icon: ICON, tip: `Copilot: ${pickerLabel()}`, tipPosition: "n", click };
}

type SlashRow = Plugin["protyleSlash"][number];

function slashRow(skill: skill.Summary, launcher: Launcher): SlashRow {
  return {
    id: `skill:${encodeURIComponent(skill.id)}`,
    filter: [skill.id, ...(skill.aliases ?? []), skill.name.en, skill.name.zh],
    html: slashHTML(localText(skill.name), `/${skill.id}`, adviceOf(skill)),
    callback: ({ protyle }: Protyle) => launcher.run(skill, slashSpot(protyle)),
  };
}

function slashPicker(launcher: Launcher): SlashRow {
  return {
    id: "copilot",
    filter: ["copilot", "skill", "技能", "jineng"],
    html: slashHTML(pickerLabel(), "Copilot"),
    callback: ({ protyle }: Protyle) => launcher.pick(slashSpot(protyle)),
  };
}

/** A phone shows the same rows in a panel, where nothing was typed to reach them and a selection is the user's text. */
function slashSpot(protyle: IProtyle): Spot {
  return { protyle, slash: (protyle.hint?.lastIndex ?? -1) >= 0 };
}

function slashHTML(text: string, meta: string, advice = ""): string {
  const below =
    advice && `<div class="b3-list-item__meta b3-list-item__showall copilot-slash__advice">${escapeHTML(advice)}</div>`;
  return `<div class="b3-list-item__first copilot-slash"><svg class="b3-list-item__graphic"><use xlink:href="#${ICON}"></use></svg><span class="b3-list-item__text">${escapeHTML(text)}</span><span class="b3-list-item__meta">${escapeHTML(meta)}</span></div>${below}`;
}
