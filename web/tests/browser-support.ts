// Finds what the oldest WebView lacks, by MDN's data. esbuild lowers syntax, and nothing else.
import { createRequire } from "node:module";
import type { CompatData, Identifier } from "@mdn/browser-compat-data";
import { generate, parse, walk } from "css-tree";
import ts from "typescript";
import { OLDEST_CHROMIUM } from "../build/target";

const data: CompatData = createRequire(import.meta.url)("@mdn/browser-compat-data");
const interfaces = { ...data.api, ...data.javascript.builtins, WebAssembly: data.webassembly.api } as Identifier;

const membersOf = (node: Identifier) =>
  Object.entries(node).filter(([key]) => key !== "__compat") as [string, Identifier][];
const child = (node: Identifier | undefined, key = "") => (node && Object.hasOwn(node, key) ? node[key] : undefined);
const instanceMember = (owner: string | undefined, name: string) => child(child(interfaces, owner), name);
const staticMember = (owner: string, name: string) =>
  instanceMember(owner, `${name}_static`) ?? instanceMember(owner, name);
const global = (name: string) => child(interfaces, name) ?? instanceMember("Window", name);

/** False too for what Chromium has never had: code that names it is meant for another browser. */
function isTooNew(feature: Identifier | undefined) {
  const versions = [feature?.__compat?.support.chrome_android ?? []]
    .flat()
    .filter((one) => one.version_added && !one.flags && !one.prefix && !one.alternative_name)
    .map(({ version_added }) => Number.parseFloat(`${version_added}`.replace("≤", "")));
  return versions.length > 0 && Math.min(...versions) > OLDEST_CHROMIUM;
}

function* identifiers(node: ts.Node): Generator<ts.Identifier> {
  if (ts.isIdentifier(node)) yield node;
  const below: ts.Node[] = [];
  node.forEachChild((one) => void below.push(one));
  for (const one of below) yield* identifiers(one);
}

const accessOf = (node: ts.Identifier) =>
  ts.isPropertyAccessExpression(node.parent) && node.parent.name === node ? node.parent : undefined;

/** Members that are read from objects in our source, where types tell `signal.reason` from any other `reason`. */
export function tooNewInSource(files: string[], options: ts.CompilerOptions) {
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();
  const found = new Set<string>();
  for (const node of files.flatMap((file) => [...identifiers(program.getSourceFile(file))])) {
    const holder = accessOf(node)?.expression ?? (ts.isBindingElement(node.parent) ? node.parent.parent : undefined);
    const type = holder && checker.getNonNullableType(checker.getTypeAtLocation(holder));
    const declarations = type?.getProperty(node.text)?.declarations;
    const declaration = declarations?.find((one) => program.isSourceFileDefaultLibrary(one.getSourceFile()));
    if (!declaration) continue;
    // MDN lists the members of a mixin under each interface that has them.
    for (const owner of [ts.findAncestor(declaration, ts.isInterfaceDeclaration)?.name.text, type.symbol?.name]) {
      if (isTooNew(instanceMember(owner, node.text))) found.add(`${owner}.${node.text}`);
    }
  }
  return [...found].sort();
}

/** A bundle has no types. That leaves globals, static members, and calls of a name that only new methods have. */
export function tooNewInScript(code: string) {
  const onlyNew = new Map<string, boolean>();
  for (const [name, member] of membersOf(interfaces).flatMap(([, owner]) => membersOf(owner))) {
    onlyNew.set(name, onlyNew.get(name) !== false && isTooNew(member));
  }
  const found = new Set<string>();
  const defined = new Set<string>();
  for (const node of identifiers(ts.createSourceFile("bundle.js", code, ts.ScriptTarget.Latest, true))) {
    const { text } = node;
    const access = accessOf(node);
    if (access) {
      const owner = ts.isIdentifier(access.expression) ? access.expression.text : "";
      const use = access.parent;
      const feature = staticMember(owner, text);
      if (feature) {
        if (isTooNew(feature)) found.add(`${owner}.${text}`);
      } else if (
        ts.isBinaryExpression(use) &&
        use.left === access &&
        use.operatorToken.kind === ts.SyntaxKind.EqualsToken
      )
        defined.add(text);
      else if (ts.isCallExpression(use) && use.expression === access && onlyNew.get(text)) found.add(text);
    } else if ((node.parent as ts.NamedDeclaration).name === node) defined.add(text);
    else if (isTooNew(global(text))) found.add(text);
  }
  // A selector that the browser does not know makes `querySelector` throw.
  for (const [, name] of code.matchAll(/:([a-z-]{3,})\(/g)) {
    if (isTooNew(child(data.css.selectors, name))) found.add(`:${name}`);
  }
  return [...found].filter((name) => !defined.has(name)).sort();
}

/** What is used outside `@supports`. */
export function tooNewInStyles(css: string) {
  const { properties, selectors, types, "at-rules": atRules } = data.css;
  const functions = Object.assign({}, ...membersOf(types).map(([, type]) => type), types);
  const unitOf = (unit: string) =>
    membersOf(types.length).find(([key, { __compat }]) => key === unit || __compat?.description?.includes(`>${unit}<`));
  const found = new Set<string>();
  const check = (name: string, feature: Identifier | undefined) => isTooNew(feature) && found.add(name);
  walk(parse(css, { parseCustomProperty: true }), function (node) {
    if (node.type === "Atrule" && node.name === "supports" && !/^not\b/.test(generate(node.prelude))) return walk.skip;
    if (node.type === "AtrulePrelude" && this.atrule.name === "supports") return walk.skip;
    if (node.type === "Atrule") check(`@${node.name}`, child(atRules, node.name));
    // esbuild writes `(width < 1px)` as `not (min-width: 1px)`, which came with ranges.
    const inMedia = this.atrulePrelude && this.atrule.name === "media";
    if (inMedia && (node.type === "FeatureRange" || node.name === "not")) check("@media", atRules.media.range_syntax);
    if (node.type.startsWith("Pseudo")) check(`:${node.name}`, child(selectors, node.name));
    if (node.type === "NestingSelector") check("&", selectors.nesting);
    if (node.type === "Function") check(`${node.name}()`, child(functions, node.name));
    if (node.type === "Dimension") check(node.unit, unitOf(node.unit)?.[1]);
    if (node.type === "Declaration") check(node.property, child(properties, node.property));
    if (node.type === "Identifier") check(node.name, child(child(properties, this.declaration?.property), node.name));
  });
  return [...found].sort();
}
