import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { unzipSync } from "fflate";

export const pluginFolder = "data/plugins/copilot";
const packageZip = new URL("../../../dist/package.zip", import.meta.url);

export interface KernelOptions {
  accessCode?: string;
  /** Starts the workspace read-only, after `prepare` has filled it. */
  readOnly?: boolean;
  /** The provider in SiYuan's own AI settings. */
  provider?: { baseURL: string; apiKey: string; model: string };
  /** The package to install in place of this build's. */
  packageZip?: string;
  prepare?(kernel: Kernel): Promise<void>;
}

/** A real SiYuan kernel in a temporary workspace, with dist/package.zip installed and enabled. */
export class Kernel {
  private readonly home = mkdtempSync(join(tmpdir(), "copilot-host-"));
  readonly workspace = join(this.home, "workspace");
  url = "";
  /** The one notebook. */
  notebook = "";
  private process?: ChildProcess;
  private token = "";

  private constructor(private readonly accessCode = "") {}

  static async start(options: KernelOptions = {}): Promise<Kernel> {
    const kernel = new Kernel(options.accessCode);
    try {
      kernel.url = `http://127.0.0.1:${await freePort()}`;
      kernel.installPlugin(options.packageZip);
      await kernel.boot();
      await kernel.configure(options);
      await options.prepare?.(kernel);
      if (options.readOnly) await kernel.restart({ readOnly: true });
    } catch (error) {
      await kernel.dispose();
      throw error;
    }
    return kernel;
  }

  /** Posts to `/api/ENDPOINT` and returns `data`. Throws on a code other than 0. */
  async call(endpoint: string, body: object = {}) {
    const headers = this.token ? { Authorization: `Token ${this.token}` } : undefined;
    const response = await fetch(`${this.url}/api/${endpoint}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    const reply = await response.json();
    if (reply.code !== 0) throw new Error(`${endpoint}: ${reply.msg} (code ${reply.code})`);
    return reply.data;
  }

  /** Writes to the disk directly, as a user's text editor would. The path is relative to the workspace. */
  writeFile(path: string, content: string | Uint8Array) {
    const file = join(this.workspace, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }

  readFile(path: string) {
    return readFileSync(join(this.workspace, path), "utf8");
  }

  remove(path: string) {
    rmSync(join(this.workspace, path), { recursive: true, force: true });
  }

  installPlugin(zip: string | URL = packageZip) {
    for (const [name, content] of Object.entries(unzipSync(readFileSync(zip)))) {
      if (!name.endsWith("/")) this.writeFile(`${pluginFolder}/${name}`, content);
    }
  }

  /** Open windows load or unload the plugin in response. */
  async setPluginEnabled(enabled: boolean) {
    await this.call("petal/setPetalEnabled", { packageName: "copilot", enabled, frontend: "browser-desktop" });
  }

  /** An open window sees the change after a reload. */
  async setProvider(provider: KernelOptions["provider"]) {
    const { ai } = (await this.call("system/getConf")).conf;
    const modelId = "20250101000000-model01";
    const providers = provider && [
      {
        id: "20250101000000-provide",
        displayName: "Scripted",
        enabled: true,
        apiKey: provider.apiKey,
        baseURL: provider.baseURL,
        requestTimeout: 120,
        models: [{ id: modelId, name: provider.model, enabled: true }],
      },
    ];
    const chosen = { modelId: provider ? modelId : "" };
    await this.call("setting/setAI", {
      ...ai,
      providers: providers ?? [],
      editing: { ...ai.editing, ...chosen },
      agent: { ...ai.agent, ...chosen },
    });
  }

  async setAppearance(change: object) {
    const { appearance } = (await this.call("system/getConf")).conf;
    await this.call("setting/setAppearance", { ...appearance, ...change });
  }

  /** Returns the note's ID. */
  createNote(title: string, markdown: string): Promise<string> {
    return this.call("filetree/createDocWithMd", { notebook: this.notebook, path: `/${title}`, markdown });
  }

  /** Stops and starts on the same port and workspace. */
  async restart(options: { readOnly?: boolean } = {}) {
    await this.stop();
    await this.boot(options.readOnly);
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    if (!this.process || this.process.exitCode !== null || this.process.signalCode !== null) return;
    const exited = once(this.process, "exit");
    this.process.kill(signal);
    await exited;
  }

  async dispose() {
    await this.stop("SIGKILL");
    rmSync(this.home, { recursive: true, force: true });
  }

  private async boot(readOnly = false) {
    const flags = {
      workspace: this.workspace,
      wd: process.env.SIYUAN_APP,
      port: new URL(this.url).port,
      lang: "en",
      readonly: readOnly,
      accessAuthCode: this.accessCode,
    };
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    // Its own HOME keeps the temporary workspace out of the developer's list of workspaces.
    const env = { ...process.env, HOME: this.home };
    this.process = spawn(process.env.SIYUAN_KERNEL ?? "", ["serve", ...args], { env, stdio: "ignore" });
    await once(this.process, "spawn");
    await expect(async () => {
      expect((await this.call("system/bootProgress")).progress).toBe(100);
    }, "SiYuan's kernel boots").toPass({ intervals: [100], timeout: 120_000 });
    this.token = JSON.parse(this.readFile("conf/conf.json")).api.token;
  }

  private async configure(options: KernelOptions) {
    this.notebook = (await this.call("notebook/createNotebook", { name: "Notes" })).notebook.id;
    await this.call("system/dismissOnboarding");
    await this.setAppearance({ modeOS: false, mode: 0, notifications: {} });
    await this.call("setting/setBazaar", { trust: true, petalDisabled: false });
    await this.setPluginEnabled(true);
    await this.setProvider(options.provider);
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
