// Serves the standalone page on loopback.
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import type { model } from "../engine/wire.gen";

const ROOT = "dist/page";
/** The page's skills and settings are stored by origin, so the port should not wander. */
const USUAL_PORT = 6807;
const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".wasm": "application/wasm",
};

function givenModel(): model.Settings {
  const { OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: apiKey, OPENAI_MODEL: model } = process.env;
  if (!baseURL) return {};
  return {
    endpoints: [{ id: "environment", name: "OPENAI_BASE_URL", baseURL, apiKey, models: model ? [model] : [] }],
    default: model ? { endpoint: "environment", model } : undefined,
  };
}

function contentOf(name: string): Buffer | string | undefined {
  if (name === "model.json") return JSON.stringify(givenModel());
  return readdirSync(ROOT).includes(name) ? readFileSync(join(ROOT, name)) : undefined;
}

function respond(request: IncomingMessage, response: ServerResponse): void {
  // model.json holds a key, so a site that points its own name at this machine must get nothing.
  const addressedToUs = /^(127\.0\.0\.1|localhost):\d+$/.test(request.headers.host ?? "");
  const name = request.url?.split("?")[0]?.slice(1) || "index.html";
  const content = addressedToUs ? contentOf(name) : undefined;
  if (content === undefined) response.writeHead(404).end();
  else response.writeHead(200, { "Content-Type": CONTENT_TYPES[extname(name)] ?? "text/plain" }).end(content);
}

const server: Server = createServer(respond);
server.on("listening", () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`));
server.once("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EADDRINUSE" || process.env.PORT) throw error;
  server.listen(0, "127.0.0.1");
});
server.listen(Number(process.env.PORT ?? USUAL_PORT), "127.0.0.1");
