// Files in a temporary folder, for unit tests of what is stored.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import type { Files } from "../host";

export class Folder implements Files {
  readonly root = mkdtempSync(join(tmpdir(), "copilot-folder-"));
  /** Each call so far, such as "write a.json". */
  calls: string[] = [];
  /** A call that matches this fails. */
  failing: RegExp | undefined;

  constructor(files: Record<string, string> = {}) {
    for (const [path, content] of Object.entries(files)) this.put(path, content);
    onTestFinished(() => this.drop(""));
  }

  async list(dir: string) {
    if (!this.stat(this.called("list", dir))) return [];
    return readdirSync(join(this.root, dir)).map((name) => {
      const stat = this.stat(join(dir, name));
      return { name, isDir: stat.isDirectory(), updated: Math.floor(stat.mtimeMs / 1000) };
    });
  }

  async read(path: string) {
    return this.stat(this.called("read", path)) && new Uint8Array(readFileSync(join(this.root, path)));
  }

  async write(path: string, content: Uint8Array | string) {
    this.put(this.called("write", path), content);
  }

  async remove(path: string) {
    this.drop(this.called("remove", path));
  }

  async makeDir(dir: string) {
    mkdirSync(join(this.root, this.called("makeDir", dir)), { recursive: true });
  }

  /** `put` and `drop` are what someone else does to the folder. */
  put(path: string, content: Uint8Array | string) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), content);
  }

  drop(path: string) {
    rmSync(join(this.root, path), { recursive: true, force: true });
  }

  /** The text of each file at or below a folder, by its path from there. */
  texts(dir = ""): Record<string, string> {
    const paths = this.stat(dir) ? (readdirSync(join(this.root, dir), { recursive: true }) as string[]) : [];
    const files = paths.filter((path) => this.stat(join(dir, path)).isFile());
    return Object.fromEntries(files.map((path) => [path, readFileSync(join(this.root, dir, path), "utf8")]));
  }

  private stat(path: string) {
    return statSync(join(this.root, path), { throwIfNoEntry: false });
  }

  private called(method: string, path: string) {
    this.calls.push(`${method} ${path}`);
    if (this.failing?.test(`${method} ${path}`)) throw new Error(`cannot ${method} ${path}`);
    return path;
  }
}
