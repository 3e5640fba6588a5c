// Fails when imports go round in a circle, between files or between folders. Types count, and tests do not.
import { dirname, normalize, relative } from "node:path";
import ts from "typescript";

type Import = [from: string, to: string];

function imports(): Import[] {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, ".");
  return fileNames.flatMap((file: string) =>
    ts.preProcessFile(ts.sys.readFile(file) ?? "").importedFiles.flatMap(({ fileName }): Import[] => {
      const target = fileName.startsWith(".") && ts.resolveModuleName(fileName, file, options, ts.sys).resolvedModule;
      return target ? [[normalize(file), relative(".", target.resolvedFileName)]] : [];
    }),
  );
}

/** The imports of one circle, where `unit` says what a file belongs to. */
function circle(all: Import[], unit: (file: string) => string): Import[] | undefined {
  const crossing = all.filter(([from, to]) => unit(from) !== unit(to));
  const followed = new Set<Import>();
  const follow = (trail: Import[], step: Import): Import[] | undefined => {
    if (followed.has(step)) return undefined;
    followed.add(step);
    const path = [...trail, step];
    const start = path.findIndex(([from]) => unit(from) === unit(step[1]));
    if (start >= 0) return path.slice(start);
    return first(
      path,
      crossing.filter(([from]) => unit(from) === unit(step[1])),
    );
  };
  const first = (trail: Import[], steps: Import[]): Import[] | undefined =>
    steps.reduce((found: Import[] | undefined, step: Import) => found ?? follow(trail, step), undefined);
  return first([], crossing);
}

const all = imports();
for (const [name, unit] of Object.entries({ files: normalize, folders: dirname })) {
  const found = circle(all, unit);
  if (!found) continue;
  console.error(`These ${name} import each other in a circle:`);
  for (const [from, to] of found) console.error(`  ${from} imports ${to}`);
  process.exitCode = 1;
}
