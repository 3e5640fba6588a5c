// A batch as History records it: one entry, however often it is resumed.
import type { jobs } from "../../web/engine/wire.gen";
import { keyHider } from "../../web/history/keys";
import { mapTexts } from "../../web/history/map-texts";
import { LIMITS } from "../../web/history/store";
import { DAY_MS, newID, type RunSummary } from "../../web/history/summary";
import type { Trace } from "../../web/history/trace";

export function countOf({ notes }: jobs.Batch, ...statuses: jobs.Status[]): number {
  return notes.filter(({ status }) => statuses.includes(status)).length;
}

/** A batch whose entry is about to expire gets another, or its new writes would go with it. */
export function recordID({ record = "" }: jobs.Batch): string {
  return Number.parseInt(record, 10) > Date.now() - (LIMITS.days - 1) * DAY_MS ? record : newID(new Date());
}

/** @param code That of the error that ended the batch early. */
export function summarizeBatch(batch: jobs.Batch, id: string, code?: string): RunSummary {
  const failure = batch.notes.find(({ status }) => status === "failed");
  const stopped = !code && countOf(batch, "waiting") > 0;
  const { model = "", millis = 0, usage } = batch.spent ?? {};
  return {
    id,
    at: Number.parseInt(id, 10),
    skill: batch.skillId ?? batch.request.skill,
    model,
    outcome: stopped ? "stopped" : code || failure ? "failed" : "ok",
    millis,
    promptTokens: usage?.promptTokens ?? 0,
    completionTokens: usage?.completionTokens ?? 0,
    batch: { notes: batch.notes.length, asOf: Date.now() },
    code: stopped ? undefined : (failure?.diagnostics?.at(-1)?.code ?? code),
  };
}

export function batchTrace({ request, source, collect, notes }: jobs.Batch, keys: string[]): string {
  const outcomes = notes.map(({ id, path, status, diagnostics }: jobs.Note) => ({ id, path, status, diagnostics }));
  const trace: Trace = { version: 1, request, events: [], omitted: 0, batch: { source, collect, notes: outcomes } };
  return JSON.stringify(mapTexts(trace, keyHider(keys)));
}
