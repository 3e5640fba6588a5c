// The whole world of a script, in either engine. The host calls `advance`, lets promises
// settle, and reads `report`. Nothing here guards a right: Go checks each call that is reported.
(writeLine, factory) => {
  const MAX_LINES = 200;
  const MAX_LINE_LENGTH = 2000;
  // Taken now, since the script may replace them.
  const { parse, stringify } = JSON;
  const slice = Function.prototype.call.bind(String.prototype.slice);

  const unanswered = new Map();
  const timers = new Map();
  const stopwatches = new Map();
  const imports = new WeakMap();
  let calls = [];
  let lastID = 0;
  let linesWritten = 0;
  let module;
  let outcome;
  let fault;

  const clip = (text) => (text.length > MAX_LINE_LENGTH ? `${slice(text, 0, MAX_LINE_LENGTH)}…` : text);

  function show(value) {
    try {
      return typeof value === "object" && !(value instanceof Error) ? stringify(value) : String(value);
    } catch {
      return "[object]";
    }
  }

  function format(values) {
    if (values.length > 1 && typeof values[0] === "string") {
      const first = values.shift();
      values.unshift(first.replace(/%[sdifoO]/g, (mark) => (values.length ? show(values.shift()) : mark)));
    }
    return values.map(show).join(" ");
  }

  function log(...values) {
    linesWritten++;
    if (linesWritten <= MAX_LINES) writeLine(clip(`${format(values)}`));
    if (linesWritten === MAX_LINES + 1) writeLine(`… (only the first ${MAX_LINES} lines are kept)`);
  }

  function timeLog(label = "default") {
    log(stopwatches.has(label) ? `${label}: ${Date.now() - stopwatches.get(label)} ms` : `${label}: no such timer`);
  }

  const console = {
    time: (label = "default") => void stopwatches.set(label, Date.now()),
    timeLog,
    timeEnd(label = "default") {
      timeLog(label);
      stopwatches.delete(label);
    },
  };
  for (const name of ["log", "info", "debug", "warn", "error", "dir", "table", "trace"]) console[name] = log;

  function callAction(action, params) {
    // Made now, so that its stack holds the line of the call.
    const error = new Error();
    return new Promise((resolve, reject) => {
      const call = { id: ++lastID, action, params: stringify(params ?? {}) ?? "{}" };
      unanswered.set(call.id, { resolve, reject, error });
      calls.push(call);
    });
  }

  // Every name is an action, save those that `await` and JSON.stringify look for.
  const isAction = (name) => typeof name === "string" && name !== "then" && name !== "toJSON";
  const api = new Proxy({}, { get: (_, name) => (isAction(name) ? (params) => callAction(name, params) : undefined) });

  Object.assign(globalThis, {
    window: globalThis,
    siyuan: { api },
    console,
    setTimeout(callback, delay, ...values) {
      timers.set(++lastID, { id: lastID, due: Date.now() + (Number(delay) || 0), fire: () => callback(...values) });
      return lastID;
    },
    clearTimeout: (id) => void timers.delete(id),
  });

  function require(name) {
    const error = new Error(`cannot import "${name}": a script has no packages`);
    imports.set(error, String(name));
    throw error;
  }

  function fail(error) {
    const imported = imports.get(error);
    const message = clip(imported ?? show(error));
    fault ??= { kind: imported === undefined ? "threw" : "import", message, stack: clip(String(error?.stack ?? "")) };
  }

  // A plain value is a success with that data. No member of a result is dropped.
  function verdictOf(value) {
    const flagged = typeof value?.success === "boolean";
    const bare = value?.data !== undefined && Object.keys(value).every((key) => key === "data" || key === "error");
    if (!flagged && !bare && !value?.error) return { success: true, data: value };
    const { success, error, ...rest } = value;
    const onlyData = Object.keys(rest).every((key) => key === "data");
    return {
      success: flagged ? success : !error,
      data: onlyData ? rest.data : rest,
      error: error ? show(error instanceof Error ? error.message : error) : undefined,
    };
  }

  function finish(value) {
    try {
      outcome = stringify(verdictOf(value));
    } catch (error) {
      fault ??= { kind: "result", message: clip(show(error)) };
    }
  }

  function evaluate() {
    if (module) return;
    module = { exports: {} };
    factory.call(module.exports, module, module.exports, require);
  }

  async function start({ params, describe }) {
    evaluate();
    const { exports } = module;
    const tool = typeof exports === "function" ? exports : exports?.default;
    if (typeof tool !== "function") {
      fault = { kind: "no-export" };
    } else if (describe) {
      const { description = tool.description, parameters = tool.parameters } = exports;
      finish({ data: { description, parameters } });
    } else {
      finish(await tool(params ?? {}));
    }
  }

  function settle({ id, data, error }) {
    const call = unanswered.get(id);
    unanswered.delete(id);
    if (error === undefined) call.resolve(data);
    else call.reject(Object.assign(call.error, { message: error }));
  }

  function nextTimer() {
    let next;
    for (const timer of timers.values()) if (!next || timer.due < next.due) next = timer;
    return next;
  }

  async function fireTimer() {
    const timer = nextTimer();
    timers.delete(timer.id);
    await timer.fire();
  }

  return {
    advance(json) {
      const input = parse(json);
      if (input.start) start(input.start).catch(fail);
      else if (input.evaluate) Promise.resolve().then(evaluate).catch(fail);
      else if (input.answers) input.answers.forEach(settle);
      else fireTimer().catch(fail);
    },
    report() {
      const timer = nextTimer();
      const wait = timer && Math.min(Math.max(timer.due - Date.now(), 0), 2 ** 31);
      const state = stringify({ fault, calls, outcome, wait });
      calls = [];
      return state;
    },
  };
};
