import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";

/** The oldest Android WebView that SiYuan starts in. */
export const OLDEST_CHROMIUM = 95;

/** Repeats each `@container` rule as a `@media` rule for old WebViews. On a phone our views fill the screen. */
export const containerFallback: Plugin = {
  name: "container-fallback",
  setup(build): void {
    build.onLoad({ filter: /\.css$/ }, async ({ path }) => ({
      loader: "css",
      contents: (await readFile(path, "utf8")).replace(
        /^@container (.*?^\})/gms,
        "@supports (container-type: inline-size) { $& } @supports not (container-type: inline-size) { @media $1 }",
      ),
    }));
  },
};
