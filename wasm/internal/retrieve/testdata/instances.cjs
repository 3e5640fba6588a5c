// Runs a Go program in new instances of one compiled module, as the plugin's workers do.
// Arguments: Go's wasm_exec.js, how many times, the program, and its own.
globalThis.fs = require("node:fs");
const [runtime, times, ...argv] = process.argv.slice(2);
require(runtime);

WebAssembly.compile(fs.readFileSync(argv[0])).then(async (module) => {
  for (let i = 0; i < Number(times); i++) {
    const go = Object.assign(new Go(), { argv, env: process.env });
    await go.run(await WebAssembly.instantiate(module, go.importObject));
    for (const timer of go._scheduledTimeouts.values()) clearTimeout(timer);
  }
  process.exit();
});
