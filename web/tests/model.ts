// A scripted OpenAI-compatible server, for wire faults and timing. It says nothing about a model's quality.
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export interface Reply {
  /** A list is streamed a piece at a time. */
  text?: string | string[];
  reasoning?: string;
  toolCalls?: { name: string; arguments: unknown }[];
  /** Nothing after the first piece of text is sent until this settles. */
  hold?: Promise<unknown>;
  delayMs?: number;
  /** null ends the stream early, with neither a finish reason nor [DONE]. */
  finish?: string | null;
  /** Closes the connection before the first byte. */
  drop?: boolean;
  /** Leaves the CORS headers off this reply. */
  hidden?: boolean;
  /** With `body`, an error reply. */
  status?: number;
  body?: unknown;
}

export interface Exchange {
  // biome-ignore lint/suspicious/noExplicitAny: tests look into any part of a request
  body: any;
  /** The contents of all messages, joined. */
  prompt: string;
  headers: Record<string, unknown>;
  /** True once the client has hung up before the end. */
  abandoned: boolean;
  /** When the request had arrived and when the reply had been sent, in milliseconds since 1970. */
  askedAt: number;
  endedAt?: number;
}

type Script = string | Reply | ((exchange: Exchange) => string | Reply | Promise<string | Reply>);

export const MODEL_NAME = "scripted";

export const now = () => performance.timeOrigin + performance.now();

export class ScriptedModel {
  requests: Exchange[] = [];
  /** The request headers that browsers may send; undefined turns CORS off. */
  allowedHeaders: string | undefined = "authorization, content-type";
  url = "";
  /** The entry in the list of models. With an owner such as llamacpp, requests are sent ahead. */
  listed: object = { id: MODEL_NAME };
  private scripts: Script[] = ["ok"];
  private readonly server = createServer(async (request, response) => {
    if (this.allowedHeaders) {
      response.setHeader("Access-Control-Allow-Origin", "*");
      response.setHeader("Access-Control-Allow-Headers", this.allowedHeaders);
    }
    if (request.method === "GET" && request.url === "/v1/models") return json(response, 200, { data: [this.listed] });
    if (request.method === "OPTIONS") return response.writeHead(204).end();
    if (request.method !== "POST" || request.url !== "/v1/chat/completions") return response.writeHead(404).end();
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    if (!body.messages) return json(response, 400, { error: { message: "messages is required" } });
    const prompt = body.messages.map((message) => message.content ?? "").join("\n");
    const exchange: Exchange = { body, prompt, headers: request.headers, abandoned: false, askedAt: now() };
    response.on("close", () => {
      exchange.abandoned = !response.writableEnded;
    });
    this.requests.push(exchange);
    const script = this.scripts.length > 1 ? this.scripts.shift() : this.scripts[0];
    const reply = typeof script === "function" ? await script(exchange) : script;
    await answer(response, typeof reply === "string" ? { text: reply } : reply, body.stream);
    exchange.endedAt = now();
  });

  static async start(port = 0): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await new Promise<void>((resolve, reject) => model.server.on("error", reject).listen(port, "127.0.0.1", resolve));
    model.url = `http://127.0.0.1:${(model.server.address() as AddressInfo).port}/v1`;
    return model;
  }

  /** Forgets earlier requests and answers the next ones in order. The last answer repeats. */
  reply(...scripts: Script[]): void {
    this.scripts = scripts;
    this.requests = [];
  }

  async close(): Promise<void> {
    this.server.closeAllConnections();
    await new Promise((resolve) => this.server.close(resolve));
  }
}

/** For `hold`: a promise and the function that settles it. */
export function gate(): { hold: Promise<void>; release: () => void } {
  let release: () => void;
  const hold = new Promise<void>((resolve) => {
    release = resolve;
  });
  return { hold, release };
}

function json(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
}

async function answer(response: ServerResponse, reply: Reply, streaming: boolean) {
  if (reply.drop) return response.destroy();
  if (reply.hidden) response.removeHeader("Access-Control-Allow-Origin");
  if (reply.status) return json(response, reply.status, reply.body);
  const pieces = [reply.text ?? ""].flat();
  const finish_reason = reply.finish ?? (reply.toolCalls ? "tool_calls" : "stop");
  const tool_calls = reply.toolCalls?.map((call, index) => ({
    index,
    id: `call_${crypto.randomUUID()}`,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  }));
  const send = (delta: object, finish_reason = null) => {
    if (streaming) response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
  };
  if (streaming) response.writeHead(200, { "Content-Type": "text/event-stream" });
  if (reply.reasoning) send({ reasoning_content: reply.reasoning });
  let due = now();
  for (const content of pieces) {
    if (response.destroyed) return;
    send({ content });
    await reply.hold;
    // Timers run late, so a steady pace has to catch up.
    due = Math.max(due, now() - 50) + (reply.delayMs ?? 0);
    if (due > now()) await sleep(due - now());
  }
  if (!streaming) {
    const message = { role: "assistant", content: pieces.join(""), tool_calls };
    return json(response, 200, { choices: [{ index: 0, message, finish_reason }] });
  }
  if (reply.finish === null) return response.end();
  send({ tool_calls }, finish_reason);
  response.end("data: [DONE]\n\n");
}
