import type { Page } from "@playwright/test";
import { build } from "esbuild";

/** Bundles a module of the project into a page, where its exports become `window.injected`. */
export async function inject(page: Page, entry: string) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    globalName: "injected",
    outdir: "dist",
    write: false,
  });
  for (const { path, text } of outputFiles) {
    await (path.endsWith(".css") ? page.addStyleTag({ content: text }) : page.addScriptTag({ content: text }));
  }
}
