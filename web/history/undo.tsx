import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Writes } from "../card/actions";
import type { Engine } from "../engine/client";
import { problemsOf } from "../engine/problems";
import type { diag, toolbox } from "../engine/wire.gen";
import { Diagnostics } from "../ui/diagnostics";

/** "Undo this run" for a past run. The engine refuses whatever has changed since, an earlier undo included. */
export function PastWrites({ engine, written }: { engine: Engine; written: toolbox.JournalEntry[] }): VNode {
  const [journal, setJournal] = useState(written);
  const [busy, setBusy] = useState(false);
  const [problems, setProblems] = useState<diag.Diagnostic[]>([]);
  const undoWrites = async (): Promise<void> => {
    setBusy(true);
    const { remaining = [], diagnostics = [] } = await engine
      .call("undo", { journal })
      .catch((error: unknown) => ({ remaining: journal, diagnostics: problemsOf(error) }));
    setJournal(remaining);
    setProblems(diagnostics);
    setBusy(false);
  };
  const undoing = busy ? "busy" : journal.length === 0 ? "done" : undefined;
  return (
    <>
      <Writes run={{ journal, undoing, undoWrites, phase: "closed" }} />
      <Diagnostics list={problems} />
    </>
  );
}
