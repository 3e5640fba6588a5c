import { isPlainKey } from "../../keys";

const CONTROL = "a, button, input, select";

/** Arrow keys lead from one control of the table to the next. An open editor keeps its own keys. */
export function moveFocus(event: KeyboardEvent): void {
  const from = event.target as HTMLElement;
  const controls = (): HTMLElement[] => [
    ...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(CONTROL),
  ];
  const pressed = (key: string): boolean => isPlainKey(event, `Arrow${key}`);
  const step = pressed("Right") || pressed("Down") ? 1 : pressed("Left") || pressed("Up") ? -1 : 0;
  if (step === 0) return;
  event.preventDefault();
  const all = step > 0 ? controls() : controls().reverse();
  const ahead = all.slice(all.indexOf(from) + 1);
  (pressed("Left") || pressed("Right") ? ahead[0] : inNextRow(from, ahead))?.focus();
}

function inNextRow(from: HTMLElement, ahead: HTMLElement[]): HTMLElement | undefined {
  const rowOf = (control: HTMLElement | undefined): unknown => control?.closest("thead, tbody");
  const columnOf = (control: HTMLElement): unknown => control.closest<HTMLTableCellElement>("th, td")?.cellIndex;
  const next = rowOf(ahead.find((control: HTMLElement) => rowOf(control) !== rowOf(from)));
  const row = ahead.filter((control: HTMLElement) => rowOf(control) === next);
  const cells = row.filter((control: HTMLElement) => !control.closest(".copilot-rows__notes"));
  return cells.find((control: HTMLElement) => columnOf(control) === columnOf(from)) ?? row[0];
}
