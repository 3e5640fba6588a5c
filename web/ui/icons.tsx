import type { VNode } from "preact";

/** Strokes on a grid of 24. */
export const ICON_PATHS = {
  skill: "M11 4 5 20M16.5 8.5c.5 3 1.5 4 4.5 4.5-3 .5-4 1.5-4.5 4.5-.5-3-1.5-4-4.5-4.5 3-.5 4-1.5 4.5-4.5Z",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14Zm5 12 4 4",
  close: "m6 6 12 12M18 6 6 18",
  check: "m5 12.5 4.5 4.5L19 7.5",
  alert: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18Zm0 4.5V13m0 3.4v.1",
  spinner: "M12 4a8 8 0 1 1-8 8",
  circle: "M12 7a5 5 0 1 0 0 10 5 5 0 0 0 0-10Z",
  dash: "M7 12h10",
};

export type IconName = keyof typeof ICON_PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`copilot-icon copilot-icon--${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICON_PATHS[name]} />
    </svg>
  );
}
