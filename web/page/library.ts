import type { FileEntry, Files } from "../host";
import { forEngine } from "../storage/text";
import { toBase64 } from "../studio/files/bytes";

/** The user's skills on the page. The engine cannot read the browser's storage, so each request carries them. */
export class PageLibrary implements Files {
  texts: Record<string, string> = {};
  /** Those that are not text, in base64. */
  binaries: Record<string, string> = {};
  private loading: Promise<void> = Promise.resolve();

  constructor(private readonly stored: Files) {}

  list(dir: string): Promise<FileEntry[]> {
    return this.stored.list(dir);
  }

  read(path: string): Promise<Uint8Array | undefined> {
    return this.stored.read(path);
  }

  write(path: string, content: Uint8Array | string): Promise<void> {
    return this.inTurn(async () => {
      await this.stored.write(path, content);
      this.hold(path, content);
    });
  }

  remove(path: string): Promise<void> {
    return this.inTurn(async () => {
      await this.stored.remove(path);
      for (const other of Object.keys(this.texts)) {
        if (!`${other}/`.startsWith(`${path}/`)) continue;
        delete this.texts[other];
        delete this.binaries[other];
      }
    });
  }

  /** Takes in what another tab has written. */
  load(): Promise<void> {
    return this.inTurn(async () => {
      const files = [...(await this.filesIn("agents")), ...(await this.filesIn("tools"))];
      this.texts = {};
      this.binaries = {};
      for (const [path, bytes] of files) this.hold(path, bytes);
    });
  }

  private hold(path: string, content: Uint8Array | string): void {
    this.texts[path] = typeof content === "string" ? content : forEngine(content);
    if (typeof content !== "string" && this.texts[path] === "\0") this.binaries[path] = toBase64(content);
    else delete this.binaries[path];
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.loading = this.loading.then(work, work);
    return this.loading;
  }

  private async filesIn(dir: string): Promise<[string, Uint8Array][]> {
    const read = async ({ name, isDir }: FileEntry): Promise<[string, Uint8Array][]> => {
      const path = `${dir}/${name}`;
      if (isDir) return this.filesIn(path);
      const bytes = await this.stored.read(path);
      return bytes ? [[path, bytes]] : [];
    };
    return (await Promise.all((await this.stored.list(dir)).map(read))).flat();
  }
}
