// Clocks and statistics for the benchmarks. The page and the scripted model share the machine's clock.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, type SiYuan } from "../harness";

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

const round = (value: number) => Number(value.toPrecision(3)).toLocaleString("en");

/** Prints one line of the results: the median, and the range if there are several values. */
export function report(what: string, values: number | number[], unit: string) {
  const all = [values].flat();
  const range = all.length > 1 ? ` (${round(Math.min(...all))} to ${round(Math.max(...all))}, n=${all.length})` : "";
  console.log(`${what.padEnd(72)} ${round(median(all))} ${unit}${range}`);
}

/** Presses a key. Gives the time of the press, and of the first frame in which `selector` holds `text`. */
export async function timeKey(page: Page, key: string, selector: string, text = "") {
  const watch = await page.evaluateHandle(
    ([selector, text]) => {
      const holds = () => [...document.querySelectorAll(selector)].some((one) => one.textContent.includes(text));
      if (holds()) throw new Error(`${selector} holds "${text}" already`);
      const shown = new Promise<number>((resolve) => {
        const observer = new MutationObserver(() => {
          if (!holds()) return;
          observer.disconnect();
          // A task queued in the frame's callback runs once that frame is laid out and painted.
          requestAnimationFrame(() => setTimeout(() => resolve(performance.timeOrigin + performance.now())));
        });
        observer.observe(document.body, { childList: true, subtree: true, characterData: true, attributes: true });
      });
      return { shown };
    },
    [selector, text],
  );
  await page.keyboard.press(key);
  const times = await watch.evaluate(async ({ shown }) => ({
    shown: await shown,
    pressed: window.lastKeyAt as number,
  }));
  await watch.dispose();
  return times;
}

/** For `addInitScript`, so that it hears a key before any listener can swallow it. */
export function noteKeys() {
  const note = ({ timeStamp }) => Object.assign(window, { lastKeyAt: performance.timeOrigin + timeStamp });
  addEventListener("keydown", note, true);
}

/** Lets what the last step set off come to an end: saving and indexing. */
export const settle = (page: Page) => page.waitForTimeout(1000);

/** Waits until the backup holds `count` skills of such a name, so that copying them is not timed with something else. */
export async function backedUp({ kernel, page }: SiYuan, name: string, count: number) {
  await expect(() => {
    const files = readdirSync(join(kernel.workspace, "data/storage/petal/copilot"), { recursive: true });
    expect(files.filter((path) => path.includes(`agents/${name}`))).toHaveLength(count);
  }).toPass({ timeout: 120_000 });
  // Until a file is two seconds old, its time is not trusted, and it is read again.
  await page.waitForTimeout(5000);
}

export const EDITOR = ".layout__center .protyle:not(.fn__none) .protyle-wysiwyg";
