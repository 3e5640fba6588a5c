// A server that answers as Slack's incoming webhooks do.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export async function startWebhook() {
  const server = createServer(async (request, response) => {
    const known = request.url === "/services/SECRET";
    if (known) texts.push(JSON.parse(Buffer.concat(await request.toArray()).toString()).text);
    response.writeHead(known ? 200 : 404, { "Access-Control-Allow-Origin": "*", Connection: "close" });
    response.end(known ? "ok" : "no_service");
  });
  const texts: string[] = [];
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/services/SECRET`;
  return { url, texts, close: () => void server.close() };
}
