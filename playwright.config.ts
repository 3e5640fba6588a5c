import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

/** CHROMIUM names the browser; otherwise it is the one on PATH, or else the installed Chrome. */
function browser(): string | undefined {
  const onPath = "command -v chromium || command -v chromium-browser || true";
  return process.env.CHROMIUM || execSync(onPath, { encoding: "utf8" }).trim() || undefined;
}

const executablePath = browser();

export default defineConfig({
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    channel: executablePath ? undefined : "chrome",
    launchOptions: { executablePath, args: ["--disable-gpu", "--disable-quic"] },
    screenshot: "only-on-failure",
    actionTimeout: 30_000,
  },
  projects: [
    { name: "page", testDir: "web/tests", testMatch: "*.spec.ts" },
    { name: "host", testDir: "plugin/tests", testMatch: "*.spec.ts" },
    { name: "pictures", testDir: "plugin/tests/pictures", testMatch: "*.pictures.ts", timeout: 300_000 },
    { name: "bench", testDir: "plugin/tests/bench", testMatch: "*.bench.ts", timeout: 1_800_000 },
  ],
});
