import type { FileEntry, Files } from "../host";
import { forEngine } from "../storage/text";

/** The user's skills on the page. The engine cannot read the browser's storage, so each request carries them. */
export class PageLibrary implements Files {
  texts: Record<string, string> = {};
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
      this.texts[path] = typeof content === "string" ? content : forEngine(content);
    });
  }

  remove(path: string): Promise<void> {
    return this.inTurn(async () => {
      await this.stored.remove(path);
      for (const other of Object.keys(this.texts)) if (`${other}/`.startsWith(`${path}/`)) delete this.texts[other];
    });
  }

  /** Takes in what another tab has written. */
  load(): Promise<void> {
    return this.inTurn(async () => {
      this.texts = Object.fromEntries([...(await this.textsIn("agents")), ...(await this.textsIn("tools"))]);
    });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.loading = this.loading.then(work, work);
    return this.loading;
  }

  private async textsIn(dir: string): Promise<[string, string][]> {
    const read = async ({ name, isDir }: FileEntry): Promise<[string, string][]> => {
      const path = `${dir}/${name}`;
      if (isDir) return this.textsIn(path);
      const bytes = await this.stored.read(path);
      return bytes ? [[path, forEngine(bytes)]] : [];
    };
    return (await Promise.all((await this.stored.list(dir)).map(read))).flat();
  }
}
