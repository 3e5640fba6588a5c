import { useLayoutEffect, useRef } from "preact/hooks";
import type { skill } from "../../engine/wire.gen";
import { type Point, watchLongPress } from "../parts/menu-request";
import { keyOf, type Studio } from "../state/studio";
import { showMenu } from "./actions";

/** From a row's edge to where its menu opens for the keyboard. */
const INDENT = 24;

interface RowMenu {
  /** For the chosen row. */
  openByKey(): void;
  onContextMenu(event: MouseEvent): void;
}

/** Gives a menu to each child of the list, which are the rows of `skills`. A long press opens it too. */
export function useRowMenu(
  studio: Studio,
  list: { current: HTMLElement | null },
  skills: skill.Summary[],
  chosen: number,
): RowMenu {
  const latest = useRef(skills);
  latest.current = skills;
  const indexOf = (target: Element): number =>
    [...(list.current?.children ?? [])].findIndex((row: Element) => row.contains(target));
  const open = (index: number, at: Point, byKey = false): void => {
    const skill = latest.current[index];
    // Android reports a long press as a right click too.
    if (!skill || studio.layer.querySelector("dialog")) return;
    studio.set({ chosen: keyOf(skill) });
    void showMenu(studio, skill, at, byKey);
  };
  const openByKey = (): void => {
    const row = list.current?.children[chosen];
    if (!row) return;
    row.scrollIntoView({ block: "nearest" });
    const { left, bottom } = row.getBoundingClientRect();
    open(chosen, { x: left + INDENT, y: bottom }, true);
  };
  useLayoutEffect(() => watchLongPress(list.current as HTMLElement, (at, target) => open(indexOf(target), at)), []);
  const onContextMenu = (event: MouseEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    // A screen reader and the keys of macOS send it to the list, which has the focus.
    if (event.target === list.current) openByKey();
    else open(indexOf(event.target as Element), { x: event.clientX, y: event.clientY });
  };
  return { openByKey, onContextMenu };
}
