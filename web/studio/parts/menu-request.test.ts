import { expect, onTestFinished, test, vi } from "vitest";
import { placeMenu, watchLongPress } from "./menu-request";

test.each([
  ["at the point", { x: 20, y: 30 }, 600, { x: 20, y: 30 }],
  ["before and above a point near the far corner", { x: 380, y: 580 }, 600, { x: 220, y: 280 }],
  ["within the screen when neither side has room", { x: 20, y: 200 }, 400, { x: 20, y: 8 }],
  ["within the screen for a row that is scrolled away", { x: 20, y: 2000 }, 600, { x: 20, y: 292 }],
])("a menu opens %s", (_, at, height, corner) => {
  expect(placeMenu(at, { width: 160, height: 300 }, { width: 390, height })).toEqual(corner);
});

function watched() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [element, pressed] = [new EventTarget(), vi.fn()];
  const stop = watchLongPress(element, pressed);
  /** False when the event was cancelled. */
  const touch = (type: string, ...ys: number[]) =>
    element.dispatchEvent(
      Object.assign(new Event(type, { cancelable: true }), { touches: ys.map((clientY) => ({ clientX: 5, clientY })) }),
    );
  return { element, pressed, stop, touch };
}

test("a finger that is held is told of once, and its lifting clicks nothing", () => {
  const { element, pressed, touch } = watched();
  touch("touchstart", 50);
  touch("touchmove", 54);
  vi.advanceTimersByTime(2000);
  expect(pressed.mock.calls).toEqual([[{ x: 5, y: 50 }, element]]);
  expect(touch("touchend")).toBe(false);
  touch("touchstart", 50);
  expect(touch("touchend")).toBe(true);
});

test.each<[string, string, number[]]>([
  ["a tap", "touchend", []],
  ["a scroll", "touchmove", [80]],
  ["a pinch", "touchstart", [50, 90]],
  ["a touch that the system takes", "touchcancel", []],
])("%s is no long press", (_, type, ys) => {
  const { pressed, touch } = watched();
  touch("touchstart", 50);
  vi.advanceTimersByTime(300);
  touch(type, ...ys);
  vi.advanceTimersByTime(2000);
  expect(pressed).not.toHaveBeenCalled();
});

test("nothing is told once the watch has ended", () => {
  const { pressed, stop, touch } = watched();
  touch("touchstart", 50);
  stop();
  touch("touchstart", 50);
  vi.advanceTimersByTime(2000);
  expect(pressed).not.toHaveBeenCalled();
});
