// What an update means for one skill.
import type { tool } from "../../engine/wire.gen";
import { t } from "../../i18n";
import { nameOf } from "../files/paths";
import type { Surveyed } from "./survey";

export interface Right {
  name: string;
  change?: "added" | "removed" | "changed";
}

/** By kind. With no `before`, nothing is marked as a change. */
export function rightsOf(after: Surveyed, before: Surveyed | undefined, changed: Set<string>): [string, Right[]][] {
  const scriptsOf = ({ files }: Surveyed): string[] =>
    files.flatMap(({ role, path }) => (role === "script" ? [path] : []));
  const changedScripts = scriptsOf(after).filter((path: string) => changed.has(path));
  const kinds: [string, (one: Surveyed) => string[], string[]?][] = [
    [t("Tools", "工具"), ({ skill, writes }) => (skill.tools ?? []).filter((tool) => !writes?.includes(tool))],
    [t("Reads", "读取"), ({ readsNotes }) => (readsNotes ? [t("other notes", "其他笔记")] : [])],
    [t("Writes", "写入"), ({ writes }) => writes ?? []],
    [t("Hosts", "主机"), ({ skill }) => skill.hosts ?? []],
    [t("Model", "模型"), ({ skill }) => (skill.model ? [skill.model] : [])],
    [t("Scripts", "脚本"), (one) => scriptsOf(one).map(nameOf), changedScripts.map(nameOf)],
    [
      t("Other skills", "其他技能"),
      ({ skill }) => [...(skill.calls ?? []), ...(skill.named ?? [])].map((call) => `/${call.skill}`),
    ],
  ];
  const all = kinds.map(([kind, namesOf, edited]): [string, Right[]] => {
    const [now, was] = [namesOf(after), namesOf(before ?? after)];
    const changeOf = (name: string): Right["change"] => {
      if (now.includes(name) !== was.includes(name)) return now.includes(name) ? "added" : "removed";
      return before && edited?.includes(name) ? "changed" : undefined;
    };
    return [kind, [...new Set([...now, ...was])].map((name: string) => ({ name, change: changeOf(name) }))];
  });
  return all.filter(([, rights]) => rights.length > 0);
}

/** True when the user has always allowed the skill something, which holds only for its content as it was. */
export function losesGrants(grants: tool.Grant[], id: string, before: Surveyed, after: Surveyed): boolean {
  const isForBefore = ({ skill, fingerprint }: tool.Grant): boolean =>
    skill === id && fingerprint === before.fingerprint;
  return after.fingerprint !== before.fingerprint && grants.some(isForBefore);
}

/** By SemVer's order, loosely read: 1.10 follows 1.9, 1.0 is 1.0.0, and 2.0-beta comes before 2.0. */
export function isOlder(version: string | undefined, than: string | undefined): boolean {
  const [a, b] = [version, than].map((text) => /^v?(\d+(?:[.-]\d+)*)[-._]?([^+]*)/i.exec(text?.trim() ?? ""));
  if (!a || !b) return false;
  const [one = [], other = []] = [a, b].map(([, numbers = ""]) => numbers.split(/[.-]/).map(Number));
  for (let at = 0; at < Math.max(one.length, other.length); at++) {
    if ((one[at] ?? 0) !== (other[at] ?? 0)) return (one[at] ?? 0) < (other[at] ?? 0);
  }
  const [stage = "", otherStage = ""] = [a[2], b[2]];
  return stage !== "" && (otherStage === "" || stage.localeCompare(otherStage, "en", { numeric: true }) < 0);
}
