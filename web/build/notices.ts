// The licences of the code that ships, taken from the very modules that were built in.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface Component {
  name: string;
  dir: string;
}

/** @param sources The paths of all files that went into the bundles. */
export function notices(sources: string[]): string {
  const sections = [...goComponents(), ...npmComponents(sources)].map(({ name, dir }: Component) => {
    const files = readdirSync(dir).filter((file: string) => /^(licen[cs]e|notice|copying)/i.test(file));
    if (files.length === 0) throw new Error(`${name} ships in the package, but ${dir} holds no licence file`);
    return [`${"=".repeat(80)}\n${name}`, ...files.map((file) => readFileSync(join(dir, file), "utf8").trim())];
  });
  return `${["Copilot Skills includes the software below.", ...sections.flat()].join("\n\n")}\n`;
}

function goComponents(): Component[] {
  const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
  const go = (...args: string[]): string[] => execFileSync("go", args, { env, encoding: "utf8" }).trim().split("\n");
  const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}";
  const modules = [...new Set(go("list", "-deps", "-f", format, "./wasm"))].sort().map((line: string) => {
    const [name = "", dir = ""] = line.split("\t");
    return { name, dir };
  });
  // Some builds of Go leave out its licence file. The x/ modules carry the same one.
  const sameAsGo = modules.find(({ name }) => name.startsWith("golang.org/x/"));
  return [
    { name: `The Go runtime and standard library, ${go("env", "GOVERSION")}`, dir: sameAsGo?.dir ?? "" },
    ...modules,
  ];
}

function npmComponents(sources: string[]): Component[] {
  const dirs = sources.flatMap((path: string) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(dirs)].sort().map((dir: string) => {
    const { name, version } = JSON.parse(readFileSync(join(dir, "package.json"), "utf8"));
    return { name: `${name} ${version}`, dir };
  });
}
