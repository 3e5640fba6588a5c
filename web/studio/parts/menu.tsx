// A context menu. It is a dialog, so that it lies over the phone's Studio, keeps its keys and gives the focus back.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ModalOptions } from "../../ui/modal";
import { type Point, placeMenu } from "./menu-request";

export interface MenuItem {
  label: string;
  /** Has a line above it. */
  apart?: boolean;
  danger?: boolean;
  disabled?: boolean;
}

interface MenuProps<Item> {
  label: string;
  items: Item[];
  at: Point;
  /** From the keyboard, the first item is ready for Enter. */
  byKey: boolean;
}

/** Its answer is the item that was chosen. */
export function menuDialog<Item extends MenuItem>(props: MenuProps<Item>): ModalOptions<Item> {
  return { kind: "menu", bare: true, title: props.label, content: (close) => <Menu {...props} close={close} /> };
}

function Menu<Item extends MenuItem>(props: MenuProps<Item> & { close(item?: Item): void }): VNode {
  const { label, items, at, byKey, close } = props;
  const root = useRef<HTMLDivElement>(null);
  const buttons = (): HTMLElement[] => [...(root.current?.querySelectorAll<HTMLElement>("button:enabled") ?? [])];
  useLayoutEffect(() => {
    const dialog = root.current?.parentElement as HTMLElement;
    // It has no size until it is open.
    queueMicrotask(() => {
      const { x, y } = placeMenu(at, dialog.getBoundingClientRect(), { width: innerWidth, height: innerHeight });
      Object.assign(dialog.style, { left: `${x}px`, top: `${y}px` });
      (byKey ? buttons()[0] : root.current)?.focus();
    });
    // Windows sends the event as the menu key is let go, and Android late in a long press.
    dialog.addEventListener("contextmenu", (event: Event) => event.preventDefault());
  }, []);
  const keydown = (event: KeyboardEvent): void => {
    const all = buttons();
    const now = all.indexOf(document.activeElement as HTMLElement);
    const next = { ArrowDown: now + 1, ArrowUp: Math.max(now, 0) - 1, Home: 0, End: -1 }[event.key];
    if (next !== undefined) all.at(next % all.length)?.focus();
    else if (event.key === "Tab") close();
    else return;
    event.preventDefault();
  };
  return (
    <div ref={root} class="copilot-menu" role="menu" aria-label={label} tabIndex={-1} onKeyDown={keydown}>
      {items.map((item: Item) => [
        item.apart && <hr key={`${item.label} line`} />,
        <button
          key={item.label}
          type="button"
          role="menuitem"
          data-danger={item.danger}
          disabled={item.disabled}
          onMouseMove={({ currentTarget }) => currentTarget.focus()}
          onClick={() => close(item)}
        >
          {item.label}
        </button>,
      ])}
    </div>
  );
}
