// Bundles the TypeScript around dist/engine.wasm, into dist/plugin, dist/package.zip and dist/page.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { notices } from "./notices";
import { containerFallback, OLDEST_CHROMIUM } from "./target";
import { zip } from "./zip";

type Folder = Record<string, Uint8Array>;

const VERSION_MARK = "__ASSET_VERSION__";
const sources: string[] = [];

async function bundle(name: string, entry: string, options: BuildOptions = {}): Promise<Folder> {
  const { outputFiles = [], metafile } = await build({
    entryPoints: { [name]: entry },
    bundle: true,
    minify: true,
    charset: "utf8",
    target: ["es2022", `chrome${OLDEST_CHROMIUM}`],
    loader: { ".txt": "text" },
    plugins: [containerFallback],
    outdir: "dist",
    write: false,
    metafile: true,
    ...options,
  });
  sources.push(...Object.keys(metafile?.inputs ?? {}));
  return Object.fromEntries(outputFiles.map((file) => [basename(file.path), file.contents]));
}

function copy(dir: string, wanted: RegExp): Folder {
  const names = readdirSync(dir).filter((name) => wanted.test(name));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(dir, name))]));
}

const BEST_RECORDED_MODEL = "granite-3.3-2b-instruct-q4_k_m";

/** What the page plays with no model, by skill: one model's recordings of the cases that run on the sample note. */
function samples(): Uint8Array {
  const bySkill = Object.entries(copy("skills/recordings", /\.json$/)).map(([name, file]) => {
    const recording: { takes: { case: string; model: string }[] } = JSON.parse(String(file));
    const takes = recording.takes.filter((take) => take.case.startsWith("sample in "));
    const played = takes.find(({ model }) => model === BEST_RECORDED_MODEL) ?? takes[0];
    return [name.replace(".json", ""), { ...recording, takes: takes.filter(({ model }) => model === played?.model) }];
  });
  return Buffer.from(JSON.stringify(Object.fromEntries(bySkill)));
}

function versioned(folder: Folder): Folder {
  const hash = createHash("sha256");
  for (const content of Object.values(folder)) hash.update(content);
  const version = hash.digest("hex").slice(0, 12);
  const stamp = (content: Uint8Array): Uint8Array =>
    Buffer.from(Buffer.from(content).toString().replaceAll(VERSION_MARK, version));
  return Object.fromEntries(
    Object.entries(folder).map(([name, content]) => [name, name.endsWith(".js") ? stamp(content) : content]),
  );
}

function write(dir: string, folder: Folder): void {
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  for (const [name, content] of Object.entries(folder)) writeFileSync(join(dir, name), content);
}

const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
const goRuntime = readFileSync(join(goRoot, "lib/wasm/wasm_exec.js"), "utf8");

/** Loaded on demand, by the plugin and by the page. */
const assets: Folder = {
  ...copy("dist", /^engine\.wasm$/),
  ...(await bundle("search", "web/library/finding.ts", { format: "esm" })),
  ...(await bundle("review", "web/ui/drawn.ts", { format: "esm" })),
  ...(await bundle("worker", "web/engine/worker.ts", { banner: { js: goRuntime } })),
  ...(await bundle("sandbox", "web/engine/sandbox-worker.ts", { format: "esm" })),
  ...(await bundle("settings", "web/settings/index.tsx", { format: "esm" })),
  ...(await bundle("rows", "web/card/rows/index.tsx", { format: "esm" })),
  ...(await bundle("keep", "web/card/keep.tsx", { format: "esm" })),
  ...(await bundle("studio", "web/studio/index.tsx", { format: "esm" })),
  "quickjs.wasm": readFileSync(new URL(import.meta.resolve("@jitl/quickjs-wasmfile-release-sync/wasm"))),
};

const plugin = versioned({
  ...assets,
  ...(await bundle("index", "./plugin/index", { format: "cjs", external: ["siyuan"] })),
  ...(await bundle("placer", "./plugin/editor/placer", { format: "esm" })),
  ...(await bundle("reopen", "./plugin/thread/reopen", { format: "esm" })),
  ...(await bundle("batch", "./plugin/batch/view", { format: "esm" })),
  ...(await bundle("batches", "./plugin/batch/service", { format: "esm" })),
  ...(await bundle("automations", "./plugin/automations/service", { format: "esm" })),
  ...(await bundle("table-note", "./plugin/monitor/table-note", { format: "esm" })),
  ...(await bundle("studio-finish", "./plugin/studio/finish", { format: "esm" })),
  ...(await bundle("subscriptions", "./plugin/studio/subscriptions", { format: "esm" })),
  ...(await bundle("backup", "./plugin/backup/watch", { format: "esm" })),
  ...(await bundle("restore", "./plugin/backup/offer", { format: "esm" })),
  ...(await bundle("trace", "web/history/trace.ts", { format: "esm" })),
  ...(await bundle("webhook", "web/health/webhook.ts", { format: "esm" })),
  ...copy("plugin", /^(plugin\.json|README.*\.md|.*\.(png|webp))$/),
  ...copy(".", /^LICENSE$/),
  "THIRD_PARTY_NOTICES.txt": Buffer.from(notices(sources)),
});
write("dist/plugin", plugin);
writeFileSync("dist/package.zip", zip(plugin));

write(
  "dist/page",
  versioned({
    ...assets,
    ...(await bundle("main", "./web/page/main", { format: "esm" })),
    "samples.json": samples(),
    ...copy("web/page", /^index\.html$/),
    ...copy("plugin", /^icon\.png$/),
  }),
);
