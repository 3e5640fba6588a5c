// What can be done with a skill of the library, for its buttons and for its menu.
import type { skill } from "../../engine/wire.gen";
import { localText, t } from "../../i18n";
import { isBroken } from "../../library/library";
import { type MenuItem, menuDialog } from "../parts/menu";
import type { Point } from "../parts/menu-request";
import type { Studio } from "../state/studio";
import { duplicate, rename } from "./dialogs";

export interface Action extends MenuItem {
  look?: "primary" | "outline";
  run(): void;
}

export function actionsOn(studio: Studio, skill: skill.Summary): Action[] {
  const own = skill.source === "user";
  const tests = async (): Promise<void> => (await studio.open({ location: skill })).showPane("tests");
  const edit = isBroken(skill) ? t("Fix", "修复") : t("Edit", "编辑");
  const actions: (Action | false)[] = [
    !own &&
      !skill.shadowed && { ...attempt(studio, t("Customise", "定制"), () => studio.customise(skill)), look: "primary" },
    {
      label: own ? edit : t("View and try", "查看并试运行"),
      look: own ? "primary" : "outline",
      run: () => studio.edit(skill),
    },
    { ...attempt(studio, t("Test", "测试"), tests), look: "outline" },
    { label: t("Duplicate", "创建副本"), apart: true, run: () => duplicate(studio, skill) },
    own && { label: t("Rename", "重命名"), run: () => rename(studio, skill) },
    attempt(studio, t("Export", "导出"), () => studio.export(skill)),
    own && { ...attempt(studio, t("Delete", "删除"), () => studio.remove(skill)), danger: true },
  ];
  return actions.filter((action) => action !== false);
}

export async function showMenu(studio: Studio, skill: skill.Summary, at: Point, byKey: boolean): Promise<void> {
  const items = actionsOn(studio, skill);
  const { switches } = studio.userSkills;
  const off = switches.isOff(skill);
  const last = items.at(-1)?.danger ? items.splice(-1) : [];
  if (off !== undefined) {
    const label = off ? t("Turn on", "启用") : t("Turn off", "停用");
    last.unshift(attempt(studio, label, () => switches.set(new Map([[skill.id, !off]]))));
  }
  items.push(...last.map((action: Action, index: number) => ({ ...action, apart: index === 0 })));
  (await studio.dialog(menuDialog({ label: localText(skill.name), items, at, byKey })))?.run();
}

function attempt(studio: Studio, label: string, work: () => Promise<unknown>): Action {
  return { label, disabled: studio.busy, run: () => studio.attempt(work) };
}
