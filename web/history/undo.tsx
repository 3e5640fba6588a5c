import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Writes } from "../card/actions";
import type { Engine } from "../engine/client";
import { problemsOf } from "../engine/problems";
import type { diag, workspace } from "../engine/wire.gen";
import { Diagnostics } from "../ui/diagnostics";
import { readJournal } from "./journal";
import type { Recorder } from "./recorder";
import type { RunSummary } from "./summary";
import type { Trace } from "./trace";

interface PastWritesProps {
  engine: Engine;
  history: Recorder;
  run: RunSummary;
  trace: Trace;
}

/** "Undo this run" for a past run. The engine refuses whatever has changed since, an earlier undo included. */
export function PastWrites({ engine, history, run, trace }: PastWritesProps): VNode {
  const [stored, setStored] = useState<workspace.JournalEntry[]>([]);
  const [left, setLeft] = useState<workspace.JournalEntry[]>();
  const [busy, setBusy] = useState(false);
  const [problems, setProblems] = useState<diag.Diagnostic[]>([]);
  useEffect(() => {
    const read = (): void =>
      void readJournal(history.storage, run.id).then(setStored, (error: unknown) => setProblems(problemsOf(error)));
    read();
    // An answer may be accepted long after its run was recorded.
    return history.subscribe(read);
  }, [history, run.id]);
  const journal = left ?? trace.journal ?? stored;
  const undoWrites = async (): Promise<void> => {
    setBusy(true);
    const { remaining = [], diagnostics = [] } = await engine
      .call("undo", { journal })
      .catch((error: unknown) => ({ remaining: journal, diagnostics: problemsOf(error) }));
    if (remaining.length < journal.length) history.undone?.(run.id);
    setLeft(remaining);
    setProblems(diagnostics);
    setBusy(false);
  };
  const undoing = busy ? "busy" : left?.length === 0 ? "done" : undefined;
  return (
    <>
      <Writes run={{ journal, undoing, undoWrites, phase: history.isUnderWay(run.id) ? "running" : "closed" }} />
      <Diagnostics list={problems} />
    </>
  );
}
