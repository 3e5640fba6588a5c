import { loadBundle } from "../engine/bundles";
import type * as Drawn from "./drawn";

/** The bundle that draws a review, once it is here. A run asks for it as it starts, long before its answer. */
export let drawer: typeof Drawn | undefined;

/** It never rejects: without the bundle, a review shows the source. */
export async function loadDrawer(base: string): Promise<void> {
  drawer ??= await loadBundle<typeof Drawn>(base, "review").catch(() => undefined);
}
