import type { RefObject } from "preact";
import { useCallback, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Run } from "../runs/run";

interface Lender {
  element: HTMLElement | undefined;
  range: Range | undefined;
  /** A range outlives its text by sliding up to a parent. */
  node: Node | undefined;
}

/**
 * Keeps track of the keyboard while a run's card has it. It stays in the card when the control that had it
 * is removed, and goes back to where it was when the card closes or before the answer is placed.
 */
export function useBorrowedFocus(
  card: RefObject<HTMLElement | null>,
  run: Run,
): { focused: boolean; giveBack(): void } {
  const [focused, setFocused] = useState(false);
  const lender = useRef<Lender | undefined>(undefined);
  const giveBack = useCallback((): void => {
    if (!lender.current) return;
    const { element, range, node } = lender.current;
    lender.current = undefined;
    element?.focus({ preventScroll: true });
    const lost =
      !element?.isConnected || (element.isContentEditable && (node === element || !element.contains(node ?? null)));
    if (lost) run.origin.focus();
    else if (range && element.isContentEditable) {
      getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
    }
  }, [run]);

  useLayoutEffect(() => {
    const isInside = (target: EventTarget | null): boolean => card.current?.contains(target as Node | null) ?? false;
    // By the time that a field of the card has the focus, it has taken the selection too.
    const lend = ({ target, relatedTarget }: FocusEvent): void => {
      if (isInside(relatedTarget) && !isInside(target)) lender.current = lenderOf(target);
    };
    const follow = ({ type, target }: Event): void => {
      if (!isInside(target)) lender.current = undefined;
      else if (type === "focusin") lender.current ??= lenderOf(null);
      setFocused(lender.current !== undefined);
    };
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    document.addEventListener("focusout", lend, options);
    for (const type of ["focusin", "pointerdown"]) document.addEventListener(type, follow, options);
    return () => {
      listening.abort();
      giveBack();
    };
  }, [card, giveBack]);

  useLayoutEffect(() => {
    if (lender.current && document.activeElement === document.body) card.current?.focus({ preventScroll: true });
  });

  // Placement moves the caret only when it finds the keyboard in the note.
  const placing = run.phase === "placing" || run.phase === "inserted";
  useLayoutEffect(() => void (placing && giveBack()), [placing, giveBack]);
  return { focused, giveBack };
}

function lenderOf(target: EventTarget | null): Lender {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0).cloneRange() : undefined;
  return { element: target instanceof HTMLElement ? target : undefined, range, node: range?.startContainer };
}
