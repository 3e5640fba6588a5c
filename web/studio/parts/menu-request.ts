// How a user asks for a context menu without a mouse, and where it opens.

export interface Point {
  x: number;
  y: number;
}

interface Size {
  width: number;
  height: number;
}

const MARGIN = 8;
const HOLD_MS = 500;
/** A finger that has moved further is scrolling. */
const SLOP = 10;

export function isMenuKey({ key, shiftKey, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
  return !ctrlKey && !altKey && !metaKey && (key === "ContextMenu" || (key === "F10" && shiftKey));
}

/** The menu's top left corner. It opens after and below the point, or on the other side where there is no room. */
export function placeMenu(at: Point, menu: Size, screen: Size): Point {
  const along = (point: number, size: number, room: number): number => {
    const last = room - MARGIN - size;
    return Math.max(MARGIN, Math.min(point <= last ? point : point - size, last));
  };
  return { x: along(at.x, menu.width, screen.width), y: along(at.y, menu.height, screen.height) };
}

/** Tells of a finger held still, for which iOS sends no `contextmenu`. Returns the function that ends the watch. */
export function watchLongPress(element: EventTarget, pressed: (at: Point, target: Element) => void): () => void {
  const watch = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let start: Point = { x: 0, y: 0 };
  let told = false;
  const cancel = (): void => clearTimeout(timer);
  const on = (type: string, passive: boolean, handle: (event: TouchEvent) => void): void =>
    element.addEventListener(type, handle as EventListener, { passive, signal: watch.signal });
  const pointOf = ({ touches }: TouchEvent): Point => ({ x: touches[0]?.clientX ?? 0, y: touches[0]?.clientY ?? 0 });

  on("touchstart", true, (event: TouchEvent) => {
    const target = event.target as Element;
    cancel();
    told = false;
    start = pointOf(event);
    if (event.touches.length > 1) return;
    timer = setTimeout(() => {
      told = true;
      pressed(start, target);
    }, HOLD_MS);
  });
  on("touchmove", true, (event: TouchEvent) => {
    const { x, y } = pointOf(event);
    if (Math.hypot(x - start.x, y - start.y) > SLOP) cancel();
  });
  on("touchcancel", true, cancel);
  on("touchend", false, (event: TouchEvent) => {
    cancel();
    // Its click would land on whatever has opened under the finger.
    if (told && event.cancelable) event.preventDefault();
  });
  return () => {
    cancel();
    watch.abort();
  };
}
