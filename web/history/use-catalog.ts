import { useEffect, useMemo, useState } from "preact/hooks";
import { useChanges } from "../ui/hooks";
import { Catalog } from "./catalog";
import type { Recorder } from "./recorder";
import type { RunSummary } from "./summary";

/** A catalog that `useReading` fills. */
export function useCatalog({ storage, host }: Recorder): Catalog {
  const catalog = useMemo(() => new Catalog(storage, host.titles), [storage, host]);
  useChanges(catalog);
  return catalog;
}

/** Has the catalog read the wanted runs, and look again whenever all were read anew. True while it is at work. */
export function useReading(catalog: Catalog, all: RunSummary[], wanted: RunSummary[]): boolean {
  const key = wanted.map(({ id }: RunSummary) => id).join();
  const [done, setDone] = useState("");
  useEffect(() => void catalog.refreshTitles(), [catalog, all]);
  useEffect(() => {
    const shown = new AbortController();
    void catalog.read(wanted, shown.signal).then(() => shown.signal.aborted || setDone(key));
    return () => shown.abort();
  }, [catalog, all, key]);
  return done !== key;
}
