import { useLayoutEffect, useReducer } from "preact/hooks";

/** Draws the component again after each change of the source. */
export function useChanges(source: { subscribe(listener: () => void): () => void }): void {
  const [, redraw] = useReducer<number, void>((count: number) => count + 1, 0);
  useLayoutEffect(() => source.subscribe(() => redraw()), [source]);
}

/** A ref that gives its element the keyboard when it appears. */
export function focusOnMount(element: HTMLElement | null): void {
  // A ref is set before its element is in an open dialog.
  if (element) queueMicrotask(() => element.focus({ preventScroll: true }));
}
