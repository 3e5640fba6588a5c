// Playwright fixtures for the standalone page, served as `./build.sh run` serves it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test as base, expect } from "@playwright/test";
import { MODEL_NAME, ScriptedModel } from "./model";

export { expect };

interface OpenOptions {
  /** `given` names the scripted model in the environment; `ollama` has it answer in Ollama's place. */
  model?: "given" | "ollama";
  /** A real server and model, to be given instead. */
  live?: { url: string; name: string };
  language?: "en" | "zh";
}

interface Fixtures {
  model: ScriptedModel;
  /** Opens the page. It can reach no server but the test's own. */
  open(options?: OpenOptions): Promise<void>;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  model: async ({}, use) => {
    const model = await ScriptedModel.start();
    await use(model);
    await model.close();
  },

  open: async ({ page, model }, use) => {
    const stop = new AbortController();
    const faults: Error[] = [];
    page.on("pageerror", (error) => faults.push(error));
    await use(async (options = {}) => {
      const { url, name } = options.live ?? { url: model.url, name: MODEL_NAME };
      const given = options.model === "given" && { OPENAI_BASE_URL: url, OPENAI_MODEL: name };
      const server = spawn(process.execPath, [".cache/serve.mjs"], { env: { PORT: "0", ...given } });
      stop.signal.addEventListener("abort", () => server.kill());
      const address = String((await once(server.stdout, "data"))[0]).trim();
      const ours = [address, url].map((own) => new URL(own).origin);
      await page.context().route(
        (url) => !ours.includes(url.origin),
        (route) => {
          const { port, pathname } = new URL(route.request().url());
          const standIn = options.model === "ollama" && port === "11434";
          return standIn ? route.continue({ url: new URL(pathname, model.url).href }) : route.abort();
        },
      );
      await page.goto(`${address}?lang=${options.language ?? "en"}`);
      await expect(page.locator(".page__skills .copilot-row").first()).toBeVisible();
      await expect(page.locator('[aria-busy="true"]')).toHaveCount(0);
    });
    stop.abort();
    expect(faults).toEqual([]);
  },
});
