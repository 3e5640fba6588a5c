// A browser that does not record its requests for Playwright. Recording slows each one, and keeps its body in the page's process.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { chromium } from "@playwright/test";
import { test as base } from "../harness";

const FLAGS = [
  "--headless",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  "--no-startup-window",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-extensions",
  "--remote-debugging-pipe",
];

/** The DevTools protocol over Chromium's pipes, where each message ends in a NUL. */
function withoutNetwork(commands: Writable, replies: Readable) {
  const transport = {
    send(message) {
      const method = message.method === "Network.enable" ? "Network.disable" : message.method;
      commands.write(`${JSON.stringify({ ...message, method })}\0`);
    },
    close: () => void commands.end(),
    onmessage: undefined,
    onclose: undefined,
  };
  let unfinished = "";
  replies.setEncoding("utf8").on("data", (chunk) => {
    const messages = (unfinished + chunk).split("\0");
    unfinished = messages.pop();
    for (const message of messages) transport.onmessage?.(JSON.parse(message));
  });
  replies.on("close", () => transport.onclose?.());
  return transport;
}

export const test = base.extend({
  browser: async ({ launchOptions: { executablePath, args } }, use) => {
    if (!executablePath) throw new Error("the benchmark needs Chromium on PATH, or a browser named in CHROMIUM");
    const profile = mkdtempSync(join(tmpdir(), "copilot-bench-"));
    const child = spawn(executablePath, [...FLAGS, ...args, `--user-data-dir=${profile}`], {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    const exited = once(child, "exit");
    const transport = withoutNetwork(child.stdio[3] as Writable, child.stdio[4] as Readable);
    await use(await chromium.connectOverCDP(transport));
    // Chromium shuts down in order once its pipe closes.
    transport.close();
    await exited;
    rmSync(profile, { recursive: true, maxRetries: 5 });
  },
});
