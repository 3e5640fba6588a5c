// Playwright fixtures for real SiYuan. A worker's tests share one kernel and one window, since each takes seconds to start.
import { test as base } from "@playwright/test";
import { MODEL_NAME, ScriptedModel } from "../../../web/tests/model";
import { Kernel, type KernelOptions } from "./kernel";
import { runnerOf } from "./runner";
import { SiYuan, type WindowOptions } from "./siyuan";

export { expect } from "@playwright/test";
export { gate } from "../../../web/tests/model";
export { type Kernel, pluginFolder } from "./kernel";
export type { Note } from "./note";
export type { SiYuan };
export { runnerOf };

export const API_KEY = "sk-scripted-0123456789";

interface TestFixtures {
  /** The shared window, with no note open. `page` is its page. */
  siyuan: SiYuan;
  /** The provider in SiYuan's AI settings. It answers "ok" until told otherwise. */
  model: ScriptedModel;
  /** Runs a plain skill of each insert mode in the shared window. */
  runner: ReturnType<typeof runnerOf>;
  /** Starts a kernel and a window for this test alone. `provider: undefined` leaves SiYuan without one. */
  launch(options?: KernelOptions & WindowOptions): Promise<SiYuan>;
}

interface WorkerFixtures {
  sharedModel: ScriptedModel;
  sharedWindow: SiYuan;
}

const providerOf = (model: ScriptedModel) => ({ baseURL: model.url, apiKey: API_KEY, model: MODEL_NAME });

export const test = base.extend<TestFixtures, WorkerFixtures>({
  sharedModel: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const model = await ScriptedModel.start();
      await use(model);
      await model.close();
    },
    { scope: "worker" },
  ],

  sharedWindow: [
    async ({ browser, sharedModel }, use) => {
      const kernel = await Kernel.start({ provider: providerOf(sharedModel) });
      try {
        await use(await SiYuan.open(browser, kernel));
      } finally {
        await kernel.dispose();
      }
    },
    { scope: "worker", timeout: 240_000 },
  ],

  model: async ({ sharedModel }, use) => {
    const { allowedHeaders } = sharedModel;
    sharedModel.reply("ok");
    await use(sharedModel);
    sharedModel.allowedHeaders = allowedHeaders;
  },

  siyuan: async ({ sharedWindow, model: _ }, use, info) => {
    await use(sharedWindow);
    await sharedWindow.expectNoFaults();
    // After a failure Playwright starts a new worker, and its screenshot should show the window as it was.
    if (info.status === info.expectedStatus) await sharedWindow.tidy();
  },

  runner: ({ siyuan, model }, use) => use(runnerOf(siyuan, model)),

  page: ({ siyuan }, use) => use(siyuan.page),

  launch: async ({ browser, model }, use) => {
    const kernels: Kernel[] = [];
    const windows: SiYuan[] = [];
    await use(async (options = {}) => {
      const kernel = await Kernel.start({ provider: providerOf(model), ...options });
      kernels.push(kernel);
      const siyuan = await SiYuan.open(browser, kernel, options);
      windows.push(siyuan);
      return siyuan;
    });
    try {
      for (const siyuan of windows) await siyuan.expectNoFaults();
    } finally {
      for (const siyuan of windows) await siyuan.page.context().close();
      for (const kernel of kernels) await kernel.dispose();
    }
  },
});
