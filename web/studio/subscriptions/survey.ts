// Asks the engine about files that are not installed. It gets no kernel, no model and no grant with them.
import type { Engine, RequestOptions } from "../../engine/client";
import type { api, diag, skill, skilltest } from "../../engine/wire.gen";
import { forEngine } from "../../storage/text";
import { outcomesOf } from "../cases/verdict";
import { toBase64 } from "../files/bytes";
import type { Tree } from "../files/package";
import { withoutRank } from "../state/rank";

/** On the standalone page the user's files are in sight too, so these get a folder apart. */
const STAGE = "on-offer";

/** A skill of a tree, with its paths within that. */
export type Surveyed = api.Surveyed;

export const fileOf = ({ skill }: Surveyed): string => skill.file;

export async function survey(engine: Engine, name: string, tree: Tree, signal?: AbortSignal): Promise<Surveyed[]> {
  if (tree.size === 0) return [];
  const folder = `${STAGE}/${name}/`;
  const within = (path = ""): string => path.slice(path.indexOf(folder) + folder.length);
  const found = await engine.call("survey", folder.slice(0, -1), staged(name, tree, signal));
  return found.map((one: Surveyed) => ({
    ...one,
    files: one.files.filter(({ path }) => path.includes(folder)).map((file) => ({ ...file, path: within(file.path) })),
    skill: {
      ...one.skill,
      file: within(one.skill.file),
      diagnostics: withoutRank(one.skill.diagnostics)?.map((problem: diag.Diagnostic) => ({
        ...problem,
        file: problem.file?.replace(folder, ""),
      })),
    },
  }));
}

/** Replays a skill's recorded tests. Its scripts run in the sandbox, on the notes that each case describes. */
export function replay(
  engine: Engine,
  name: string,
  tree: Tree,
  { id, file }: skill.Summary,
  signal: AbortSignal,
): Promise<skilltest.Outcome[]> {
  const request: skilltest.Request = { skill: id, location: { source: "user", file: `${STAGE}/${name}/${file}` } };
  return outcomesOf(engine.stream("test", request, staged(name, tree, signal, true)));
}

/** The skills of the same tree that one calls, by their files. */
export function calleesOf(all: Surveyed[]): (caller: Surveyed) => string[] {
  const owners = new Map<string, string>();
  const claim = (command: string, one: Surveyed): unknown =>
    owners.has(command.toLowerCase()) || owners.set(command.toLowerCase(), fileOf(one));
  for (const one of all) claim(one.skill.id, one);
  for (const one of all) for (const alias of one.skill.aliases ?? []) claim(alias, one);
  return ({ skill: { calls = [], named = [] } }: Surveyed) =>
    [...calls, ...named].flatMap((call: skill.Call) => owners.get(call.skill.toLowerCase()) ?? []);
}

function staged(name: string, tree: Tree, signal?: AbortSignal, withBinaries = false): RequestOptions {
  const files: Record<string, string> = {};
  const binaries: Record<string, string> = {};
  for (const [path, bytes] of tree) {
    const [at, text] = [`agents/${STAGE}/${name}/${path}`, forEngine(bytes)];
    files[at] = text;
    if (withBinaries && text.includes("\0")) binaries[at] = toBase64(bytes);
  }
  return { signal, environment: { kernelURL: "", models: {}, grants: [], files, binaries } };
}
