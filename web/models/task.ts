import { useEffect, useRef, useState } from "preact/hooks";
import { problemsOf } from "../engine/problems";
import type { diag } from "../engine/wire.gen";

export interface Task {
  busy: boolean;
  problems: diag.Diagnostic[];
  /** Stops the work before it. */
  start(work: (signal: AbortSignal) => Promise<unknown>): void;
  stop(): void;
}

/** One piece of work at a time for a component, stopped when the component goes. */
export function useTask(): Task {
  const [state, setState] = useState<Pick<Task, "busy" | "problems">>({ busy: false, problems: [] });
  const current = useRef<AbortController>(null);
  useEffect(() => () => current.current?.abort(), []);
  const start = async (work: (signal: AbortSignal) => Promise<unknown>): Promise<void> => {
    current.current?.abort();
    current.current = new AbortController();
    const { signal } = current.current;
    setState({ busy: true, problems: [] });
    const problems = await work(signal).then(() => [], problemsOf);
    if (!signal.aborted) setState({ busy: false, problems });
  };
  const stop = (): void => {
    current.current?.abort();
    setState({ busy: false, problems: [] });
  };
  return { ...state, start, stop };
}
