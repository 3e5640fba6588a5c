// A local server that answers as a self-hosted GitLab does, and serves the same files as a plain zip.
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { strToU8, zipSync } from "fflate";

const ARCHIVE = "/api/v4/projects/acme%2Fai%2Fteam/repository/archive.zip";

export class Forge {
  readonly requests: { url: string; authorization?: string; status: number }[] = [];
  /** The repository is private while this is set. */
  token: string | undefined;
  /** Answers in the archive's place. */
  instead: ((response: ServerResponse, zip: Uint8Array) => void) | undefined;
  zip: Uint8Array = zipSync({});
  private commits = 0;
  private readonly server: Server = createServer((request, response) => {
    this.answer(request, response);
    const { url = "", headers } = request;
    this.requests.push({ url, authorization: headers.authorization, status: response.statusCode });
  });

  static async start() {
    const forge = new Forge();
    await new Promise<void>((listening) => forge.server.listen(0, "127.0.0.1", listening));
    return forge;
  }

  get origin() {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  get address() {
    return `${this.origin}/acme/ai/team`;
  }

  /** As in a real archive, the top folder is named for the commit. */
  publish(files: Record<string, string>, mtime = new Date(2026, 5, 1 + this.commits)) {
    const top = `team-main-${++this.commits}`;
    const entries = Object.entries(files).map(([path, text]) => [`${top}/${path}`, strToU8(text)]);
    this.zip = zipSync(Object.fromEntries(entries), { mtime, level: 0 });
  }

  close() {
    this.server.closeAllConnections();
    this.server.close();
  }

  private answer({ url = "", headers }: IncomingMessage, response: ServerResponse) {
    const etag = `"${this.commits}"`;
    if (url === "/acme/ai/team") response.end("<!DOCTYPE html><title>acme / ai / team</title>");
    else if (![ARCHIVE, `${ARCHIVE}?sha=release%2F2`, "/team.zip"].includes(url)) response.writeHead(404).end("{}");
    else if (this.token && headers.authorization !== `Bearer ${this.token}`) response.writeHead(404).end("{}");
    else if (this.instead) this.instead(response, this.zip);
    else if (headers["if-none-match"] === etag) response.writeHead(304).end();
    else response.writeHead(200, { etag, "content-type": "application/zip" }).end(this.zip);
  }
}
