import { useLayoutEffect, useState } from "preact/hooks";
import { loadBundle } from "../engine/bundles";
import type * as Drawn from "./drawn";

let drawer: typeof Drawn | undefined;

/** The bundle that compares texts. A run asks for it as it starts, long before its answer. It never rejects. */
export async function loadDrawer(base: string): Promise<void> {
  drawer ??= await loadBundle<typeof Drawn>(base, "review").catch(() => undefined);
}

/** Undefined until the bundle is here, or if it does not load. */
export function useDrawer(base: string): typeof Drawn | undefined {
  const [, setLoaded] = useState(false);
  useLayoutEffect(() => void (drawer || loadDrawer(base).then(() => setLoaded(true))), []);
  return drawer;
}
