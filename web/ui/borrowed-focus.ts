import type { RefObject } from "preact";
import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Run } from "../runs/run";

/**
 * Keeps track of the keyboard while a run's card has it. It stays in the card when the control that had it
 * is removed, and goes back to where it was when the card closes or the answer is in the note.
 */
export function useBorrowedFocus(
  card: RefObject<HTMLElement | null>,
  run: Run,
): { focused: boolean; giveBack(): void } {
  const [focused, setFocused] = useState(false);
  const lender = useRef<{ element: HTMLElement | undefined; range: Range | undefined } | undefined>(undefined);
  const giveBack = useCallback((): void => {
    if (!lender.current) return;
    const { element, range } = lender.current;
    lender.current = undefined;
    element?.focus({ preventScroll: true });
    // A range whose text was replaced has slid up to the editor itself.
    const lost = !element?.isConnected || (element.isContentEditable && range?.startContainer === element);
    if (lost) run.origin.focus();
    else if (range && element.isContentEditable) {
      getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
    }
  }, [run]);

  useLayoutEffect(() => {
    const follow = ({ target, relatedTarget }: Event & { relatedTarget?: EventTarget | null }): void => {
      const inside = card.current?.contains(target as Node) ?? false;
      setFocused(inside);
      if (!inside) lender.current = undefined;
      else if (!lender.current && relatedTarget !== undefined) {
        const selection = getSelection();
        const range = selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
        lender.current = { element: relatedTarget instanceof HTMLElement ? relatedTarget : undefined, range };
      }
    };
    const leave = (event: Event): void => void (card.current?.contains(event.target as Node) || follow(event));
    document.addEventListener("focusin", follow);
    document.addEventListener("pointerdown", leave, true);
    return () => {
      document.removeEventListener("focusin", follow);
      document.removeEventListener("pointerdown", leave, true);
      giveBack();
    };
  }, [card, giveBack]);

  useLayoutEffect(() => {
    if (lender.current && document.activeElement === document.body) card.current?.focus({ preventScroll: true });
  });

  const inserted = run.phase === "inserted";
  useLayoutEffect(() => void (inserted && giveBack()), [inserted, giveBack]);
  return { focused, giveBack };
}
