import { isPlainKey } from "../../web/keys";

/** Lets a drawn reference open its block. It gets no address, and nothing but an id is taken from the answer. */
export function opening(link: HTMLElement, id: string | undefined): HTMLElement {
  if (!id || !/^\d{14}-[0-9a-z]{7}$/.test(id)) return link;
  const open = (): void => {
    link.closest("dialog")?.close();
    window.openFileByURL(`siyuan://blocks/${id}`);
  };
  link.setAttribute("role", "link");
  return Object.assign(link, {
    tabIndex: 0,
    className: "copilot-link",
    onclick: open,
    onkeydown: (event: KeyboardEvent): void => {
      if (isPlainKey(event, "Enter")) open();
    },
  });
}
