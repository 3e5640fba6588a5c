import type { ComponentChildren, VNode } from "preact";
import { t } from "../i18n";
import { Icon } from "./icons";

interface ButtonProps {
  onClick(): void;
  look?: "primary" | "outline" | "cancel";
  /** The key that does the same. */
  hotkey?: string;
  disabled?: boolean;
  /** For one of several that exclude each other. */
  pressed?: boolean;
  children: ComponentChildren;
}

/** A click on one of our buttons leaves the caret and the selection in the note. */
export function keepFocus(event: MouseEvent): void {
  event.preventDefault();
}

export function Button({ onClick, look = "cancel", hotkey, disabled, pressed, children }: ButtonProps): VNode {
  const classes = look === "primary" ? "b3-button" : `b3-button b3-button--${look}`;
  return (
    <button
      type="button"
      class={classes}
      disabled={disabled}
      aria-pressed={pressed}
      onMouseDown={keepFocus}
      onClick={() => onClick()}
    >
      {children}
      {hotkey && (
        <span class="copilot-hotkey" aria-hidden="true">
          {hotkey}
        </span>
      )}
    </button>
  );
}

export function CloseButton({ onClick }: { onClick(): void }): VNode {
  return (
    <button
      type="button"
      class="copilot-close"
      aria-label={t("Close", "关闭")}
      onMouseDown={keepFocus}
      onClick={onClick}
    >
      <Icon name="close" />
    </button>
  );
}

/** For buttons that give way to others when pressed, where a double click would press the next one unread. */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}
