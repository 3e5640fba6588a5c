import { useEffect, useState } from "preact/hooks";
import { startOfDay } from "../format";
import type { Recorder } from "./recorder";
import { type Figures, readFigures } from "./store";

const NONE: Figures = { runs: [], problems: [] };

/** The runs of so many days, today included. They are read again after each change, and when the window is returned to. */
export function useRuns(history: Recorder, days: number): Figures & { loaded: boolean } {
  const [figures, setFigures] = useState<Figures>();
  useEffect(() => {
    const shown = new AbortController();
    let reading = false;
    let stale = false;
    const read = async (): Promise<void> => {
      stale = true;
      if (reading) return;
      reading = true;
      await history.recover();
      while (stale && !shown.signal.aborted) {
        stale = false;
        const found = await readFigures(history.storage, startOfDay(Date.now(), days - 1)).catch((error: Error) => ({
          runs: [],
          problems: [error.message],
        }));
        if (!shown.signal.aborted) setFigures(found);
      }
      reading = false;
    };
    void read();
    window.addEventListener("focus", read, { signal: shown.signal });
    shown.signal.addEventListener("abort", history.subscribe(read));
    return () => shown.abort();
  }, [history, days]);
  return { ...(figures ?? NONE), loaded: figures !== undefined };
}
