// One script in QuickJS. The script never runs in this worker's own JavaScript, which has the network.
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { parser } from "@lezer/javascript";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import { transform } from "sucrase";
import { fetchAsset } from "./assets";
import type { script } from "./wire.gen";

const MEMORY_PAGES = (64 << 20) / 65536;
/** Just over 500 calls. QuickJS knows the script's line, so it must stop first: Chromium's stack ends near 800 in hot code. */
const STACK_BYTES = 100 << 10;

class Faulted extends Error {
  constructor(readonly fault: script.Fault) {
    super(fault.message);
  }
}

const post = (message: script.Message): void => postMessage(message);

// Handles that are made once are not freed: they go with the worker.
let vm: QuickJSContext;
let controls: QuickJSHandle;

/** QuickJS's own limit misses most allocations in wasm, so the memory itself cannot grow. */
function cappedMemory(): WebAssembly.Memory {
  const memory = new WebAssembly.Memory({ initial: MEMORY_PAGES, maximum: MEMORY_PAGES });
  memory.grow = (): never => {
    // Told at once, since the script could catch the error and go on.
    post({ report: { fault: { kind: "memory" } } });
    throw new RangeError("out of memory");
  };
  return memory;
}

/** Makes a CommonJS factory of the script, with every line where it was. */
function compile(program: script.Program): string {
  const { source, typeScript } = program;
  try {
    const { code } = transform(source, {
      transforms: typeScript ? ["typescript", "imports"] : ["imports"],
      disableESTransforms: true,
    });
    // Strict mode is the author's to ask for, as in Node.
    const ownStrictness = /^\s*(['"])use strict\1/m.test(source) ? code : code.replace(/^"use strict";/, "");
    return `(function (module, exports, require) {${ownStrictness}\n})`;
  } catch (error) {
    throw new Faulted(syntaxFault(program, error as Error));
  }
}

/** Sucrase blames an arrow for any mistake in its body, so a second parser says where the mistake is. */
function syntaxFault({ name, source, typeScript }: script.Program, error: Error & { pos?: number }): script.Fault {
  const fault = (message: string, at: number): script.Fault => {
    return { kind: "syntax", message, stack: `${name}:${source.slice(0, at).split("\n").length}` };
  };
  const blamed = error.pos ?? 0;
  const blamedLine = source.lastIndexOf("\n", blamed - 1);
  const node = parser
    .configure({ dialect: typeScript ? "ts" : "" })
    .parse(source)
    .cursor();
  while (node.next()) {
    if (!node.type.isError || node.from < blamedLine) continue;
    const found = /\w+|\S/u.exec(source.slice(node.from))?.[0];
    return fault(`Unexpected ${found ? `"${found}"` : "end of file"}`, node.from);
  }
  return fault(error.message.replace(/ \(\d+:\d+\)$/, ""), blamed);
}

function unwrap(result: { value: QuickJSHandle } | { error: QuickJSHandle }, kind: script.FaultKind): QuickJSHandle {
  if ("value" in result) return result.value;
  const error: Partial<Error> | null = vm.dump(result.error);
  throw new Faulted({ kind, message: error?.message, stack: error?.stack });
}

async function startQuickJS(): Promise<QuickJSContext> {
  const wasmBinary = await fetchAsset(new URL(".", location.href).href, "quickjs.wasm");
  const quickJS = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmBinary, wasmMemory: cappedMemory() }),
  );
  return quickJS.newContext();
}

async function load(program: script.Program): Promise<script.Report> {
  vm = await startQuickJS();
  vm.runtime.setMaxStackSize(STACK_BYTES);
  const factory = unwrap(vm.evalCode(compile(program), program.name, { type: "global" }), "syntax");
  const setUp = unwrap(vm.evalCode(program.prelude, "prelude", { type: "global" }), "sandbox");
  const writeLine = vm.newFunction("writeLine", (line: QuickJSHandle) => post({ log: vm.getString(line) }));
  controls = unwrap(vm.callFunction(setUp, vm.undefined, writeLine, factory), "sandbox");
  return {};
}

function advance(input: string): script.Report {
  vm.newString(input).consume((json: QuickJSHandle) => unwrap(vm.callMethod(controls, "advance", [json]), "threw"));
  const { error } = vm.runtime.executePendingJobs();
  if (error) unwrap({ error }, "threw");
  const state = unwrap(vm.callMethod(controls, "report"), "threw");
  return { state: state.consume((json: QuickJSHandle) => vm.getString(json)) };
}

addEventListener("message", async ({ data: order }: MessageEvent<script.Order>) => {
  try {
    post({ report: order.program ? await load(order.program) : advance(order.input ?? "") });
  } catch (error) {
    const fault: script.Fault = error instanceof Faulted ? error.fault : { kind: "sandbox", message: String(error) };
    post({ report: { fault } });
  }
});
