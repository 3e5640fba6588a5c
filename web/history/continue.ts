// Brings a thread's card back: as it was, while this window remembers it, and else from its records.
import type { App } from "../app";
import { findLast } from "../arrays";
import { problem } from "../engine/problems";
import type { skill } from "../engine/wire.gen";
import type { Origin } from "../host";
import { t } from "../i18n";
import type { Run } from "../runs/run";
import { readJournal } from "./journal";
import type { Recorder, ThreadSpot } from "./recorder";
import { readFigures } from "./store";
import { type StoredRun, storedThread } from "./stored-turns";
import type { RunSummary } from "./summary";
import { entriesOf, hasAnswer, threadOf } from "./threads";
import { readTrace } from "./traces";

/** Reopens the card that was closed last, or after a reload the latest thread. It rejects with a message for the user. */
export async function continueLast(app: App, history: Recorder): Promise<void> {
  const closed = app.runs.closed.at(-1);
  if (closed) return reopen(app, history, closed);
  const { runs } = await readFigures(history.storage, 0);
  const shown = new Set(app.runs.all.map(({ id }: Run) => id));
  const entry = entriesOf(runs.filter((run: RunSummary) => !shown.has(threadOf(run)))).find(hasAnswer);
  if (!entry) throw new Error(t("There is no earlier conversation to reopen.", "没有可以重新打开的对话。"));
  return continueEntry(app, history, entry);
}

/** The card that this window still has of one of History's entries. It may have gone on elsewhere since. */
function cardOf({ runs }: App, entry: RunSummary[]): Run | undefined {
  const last = findLast(entry, ({ outcome }: RunSummary) => outcome === "ok");
  return [...runs.all, ...runs.closed].find(
    ({ id, turns }: Run) =>
      last && id === threadOf(last) && turns.some(({ attempt }) => attempt?.startedAt.getTime() === last.at),
  );
}

export async function continueEntry(app: App, history: Recorder, entry: RunSummary[]): Promise<void> {
  const card = cardOf(app, entry);
  return card ? reopen(app, history, card) : restore(app, history, entry);
}

async function reopen(app: App, history: Recorder, run: Run): Promise<void> {
  const { input } = run.request;
  if (history.isSecret(input) && !(await history.host.stillUnlocked?.())) {
    app.runs.closed = app.runs.closed.filter((other: Run) => other !== run);
    throw new Error(
      t(
        "This conversation may hold text of an encrypted notebook that has been locked, so it is not kept.",
        "这段对话可能含有已锁定的加密笔记本中的内容，因此不再保留。",
      ),
    );
  }
  show(app, run, await history.host.returnTo({ input, ends: [], earlier: run.origin }));
}

async function restore(app: App, history: Recorder, entry: RunSummary[]): Promise<void> {
  const { storage } = history;
  const records: StoredRun[] = [];
  for (const run of entry) {
    const trace = await readTrace(storage, run.id);
    if (trace) records.push({ run, trace });
  }
  const filter = async (markdown: string): Promise<string> =>
    (await app.host.engine.call("markdown", { markdown })).markdown;
  const thread = await storedThread(records, filter);
  if (!thread) throw new Error(t("Only the figures of this conversation are kept.", "这段对话只保留了统计数据。"));
  const journals = new Map<string, Awaited<ReturnType<typeof readJournal>>>();
  for (const { id } of entry) journals.set(id, await readJournal(storage, id));
  const writes = [...journals.values()].flat();

  const { request } = thread;
  if (!app.library.loaded && !app.library.find(request.skill)) await app.library.refresh();
  const skill = app.library.find(request.skill) ?? missingSkill(request.skill);
  const spot: ThreadSpot = {
    input: request.input,
    ends: writes.flatMap(({ end }) => end ?? []),
    command: { names: [skill.id, ...(skill.aliases ?? [])], args: request.args ?? "" },
  };
  const place = await history.host.returnTo(spot);
  // The skill may have moved since. The writes keep an unanswered follow-up from making its own again.
  const run = app.newRun(skill, place.origin, {
    ...request,
    location: skill.file ? app.library.locationOf(skill) : undefined,
    input: place.origin.input,
    written: writes.filter(({ call }) => call),
  });
  run.id = threadOf(entry[0] as RunSummary);
  run.draft = thread.draft;
  run.turns = thread.turns.map(([turn, record]) => {
    if (!record) return turn;
    if (journals.get(record.run.id)?.some(({ end }) => end)) turn.phase = "inserted";
    turn.attempt = { skill, request: run.request, startedAt: new Date(record.run.at), events: [], stopped: false };
    history.adopt(turn.attempt, record.run.id);
    return turn;
  });
  show(app, run, place);
}

function show(app: App, run: Run, { origin, gone }: { origin: Origin; gone?: boolean }): void {
  if (app.runs.all.some(({ id }: Run) => id === run.id)) return;
  run.reopen(origin);
  if (gone) {
    const words = t(
      "The place where this began is gone, so an answer is inserted at the cursor.",
      "对话开始的位置已不存在，回答将插入到当前光标处。",
    );
    run.problems = [problem(words, "info")];
  }
  app.runs.add(run);
}

/** Its answers can still be read and inserted. A follow-up gets the engine's word that it is gone. */
function missingSkill(id: string): skill.Summary {
  return { id, name: { en: id, zh: id } } as skill.Summary;
}
