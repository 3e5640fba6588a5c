import { expect } from "@playwright/test";
import type { SiYuan } from "./siyuan";

export const TRACES = "data/storage/petal/copilot/history/traces";

/** Waits until History holds that many runs, and has nothing more to write. */
export async function recorded(siyuan: SiYuan, traces: number) {
  const list = () => siyuan.call("file/readDir", { path: `/${TRACES}` }).catch(() => []);
  await expect.poll(async () => (await list())?.length).toBe(traces);
  // The figures are written after the trace, and an insertion may wait in line behind them.
  const isLastInLine = () =>
    navigator.locks.request("copilot-history", async ({ name }) => {
      const { pending } = await navigator.locks.query();
      return pending.every((lock) => lock.name !== name);
    });
  await expect.poll(() => siyuan.page.evaluate(isLastInLine)).toBe(true);
}
