import { render, type VNode } from "preact";
import { isComposing } from "../keys";
import { CloseButton } from "./button";

export interface ModalOptions<Answer> {
  /** Styled as `copilot-modal--KIND`. */
  kind: string;
  title: string;
  /** Leaves out the title bar. */
  bare?: boolean;
  content(close: (answer?: Answer) => void): VNode;
}

/** Resolves to undefined when the user backs out. While it is open the page is inert, so no key can reach a note. */
export function openModal<Answer>(
  parent: HTMLElement,
  { kind, title, bare, content }: ModalOptions<Answer>,
  lifetime: AbortSignal,
): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    const dialog = document.createElement("dialog");
    const open = new AbortController();
    const close = (answer?: Answer): void => {
      open.abort();
      dialog.close();
      render(null, dialog);
      dialog.remove();
      resolve(answer);
    };
    dialog.className = `copilot-modal copilot-modal--${kind}`;
    dialog.ariaLabel = title;
    parent.append(dialog);
    render(
      <>
        {!bare && (
          <header class="copilot-modal__title">
            <h2>{title}</h2>
            <CloseButton onClick={() => close()} />
          </header>
        )}
        {content(close)}
      </>,
      dialog,
    );
    lifetime.addEventListener("abort", () => close(), { signal: open.signal });
    closeOnRequest(dialog, close, open.signal);
    holdKeyboard(dialog, open.signal);
    dialog.showModal();
    focusFirstField(dialog);
  });
}

export function focusFirstField(within: HTMLElement | null): void {
  within?.querySelector<HTMLElement>("input, select, textarea")?.focus();
}

function closeOnRequest(dialog: HTMLDialogElement, close: () => void, signal: AbortSignal): void {
  dialog.addEventListener("close", () => close(), { signal });
  // A press on the backdrop is reported on the dialog itself.
  dialog.addEventListener("mousedown", (event: MouseEvent) => {
    if (event.target !== dialog) return;
    // The first press of a double click may have opened the dialog, or made it smaller.
    if (event.detail > 1) event.preventDefault();
    else close();
  });
  dialog.addEventListener("keydown", (event: KeyboardEvent) => {
    event.stopPropagation();
    if (event.key !== "Escape" || event.defaultPrevented || isComposing(event)) return;
    event.preventDefault();
    close();
  });
}

/** SiYuan's command panel puts the caret back in the note some time after it has run a command. */
function holdKeyboard(dialog: HTMLDialogElement, signal: AbortSignal): void {
  let field: HTMLElement | undefined;
  const reclaim = (): void => {
    const anchor = getSelection()?.anchorNode;
    if (!field?.isConnected || !anchor || dialog.parentElement?.contains(anchor)) return;
    field.blur();
    field.focus();
  };
  dialog.addEventListener("focusin", ({ target }: FocusEvent) => {
    field = target instanceof HTMLInputElement ? target : undefined;
  });
  document.addEventListener("selectionchange", reclaim, { signal });
  window.addEventListener("keydown", reclaim, { capture: true, signal });
}
