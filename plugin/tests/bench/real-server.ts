// A real model server, behind a relay that notes the tokens of each reply.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { expect } from "../harness";

export interface Spent {
  /** The prompt's tokens that the server did not have in its cache. All of them, if it does not say. */
  read: number;
  written: number;
}

export class RealServer {
  /** The relay's base URL. */
  url = "";
  /** One for each reply that has ended, oldest first. */
  spent: Spent[] = [];
  private open = 0;
  private child: ChildProcess | undefined;
  private readonly relay = createServer((request, response) => {
    this.open++;
    response.on("close", () => this.open--);
    const { origin, host } = new URL(this.baseURL);
    // With no agent, no connection is reused just as the server closes it.
    const options = { method: request.method, headers: { ...request.headers, host }, agent: false };
    const onward = forward(origin + request.url, options);
    onward.on("error", () => response.destroy());
    response.on("close", () => onward.destroy());
    onward.on("response", (reply) => {
      const chunks = [];
      reply.on("data", (chunk) => chunks.push(chunk));
      // A client may hang up at the last event, before the reply has ended.
      reply.on("close", () => this.note(Buffer.concat(chunks).toString()));
      reply.on("error", () => response.destroy());
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    request.pipe(onward);
  });

  private constructor(
    private readonly baseURL: string,
    readonly model: string,
  ) {}

  /** `command`, if there is one, starts the server. */
  static async start(baseURL: string, model: string, command?: string) {
    const server = new RealServer(baseURL.replace(/\/$/, ""), model);
    // A group of its own, so that what the shell starts ends with it.
    if (command) server.child = spawn(command, { shell: true, detached: true, stdio: "ignore" });
    await once(server.relay.listen(0, "127.0.0.1"), "listening");
    server.url = `http://127.0.0.1:${(server.relay.address() as AddressInfo).port}${new URL(baseURL).pathname}`;
    try {
      await expect(() => server.displace(), `${baseURL} answers`).toPass({ timeout: 180_000 });
    } catch (error) {
      server.close();
      throw error;
    }
    return server;
  }

  /** Makes another prompt the last that the server has read. */
  async displace() {
    const messages = [
      { role: "system", content: `${Math.random()} You are a cook.` },
      { role: "user", content: "Name a soup." },
    ];
    const reply = await fetch(`${this.baseURL}/chat/completions`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ model: this.model, messages, max_tokens: 1 }),
    });
    expect(reply.ok, await reply.text()).toBe(true);
  }

  idle() {
    return expect.poll(() => this.open, { timeout: 300_000 }).toBe(0);
  }

  close() {
    this.relay.closeAllConnections();
    this.relay.close();
    if (this.child?.exitCode === null) process.kill(-this.child.pid);
  }

  private note(reply: string) {
    const last = (name: string) => Number([...reply.matchAll(new RegExp(`"${name}": ?(\\d+)`, "g"))].at(-1)?.[1] ?? 0);
    const prompt = last("prompt_tokens");
    // An older llama.cpp tells of its cache only among its timings.
    const cached = last("cached_tokens") || last("cache_n");
    if (prompt) this.spent.push({ read: prompt - cached, written: last("completion_tokens") });
  }
}
