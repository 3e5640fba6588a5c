import { currentLanguage, type setLanguage, t } from "../i18n";
import { assetURL } from "./assets";

/** A bundle has its own copy of each module that it imports. One that words a text exports that of i18n. */
type Worded = { setLanguage?: typeof setLanguage };

const loads = new Map<string, Promise<unknown>>();
let failures = 0;

/** Loads one of the bundles in web/build/bundle.ts, given the address of their folder. */
export async function loadBundle<Exports>(base: string, name: string): Promise<Exports> {
  // A browser remembers a failed import by its address, so the next try needs another.
  const load = loads.get(name) ?? import(`${assetURL(base, `${name}.js`)}${failures ? `&try=${failures}` : ""}`);
  loads.set(name, load);
  const bundle = (await load.catch(() => {
    loads.delete(name);
    failures++;
    throw new Error(t(`${name}.js did not load. Try again.`, `${name}.js 加载失败，请重试。`));
  })) as Exports & Worded;
  bundle.setLanguage?.(currentLanguage());
  return bundle;
}
