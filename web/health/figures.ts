import { isCall, standingOf } from "../history/standing";
import type { RunSummary } from "../history/summary";

/** What some runs add up to. */
export interface Tally {
  calls: number;
  /** Those that succeeded or failed. */
  ended: number;
  failures: number;
  /** Failures among the ended runs, in percent. */
  failureRate: number;
  /** Milliseconds, over the runs that succeeded: a quick failure is no quick answer, and a batch no slow one. */
  p50: number | undefined;
  p95: number | undefined;
  promptTokens: number;
  completionTokens: number;
}

export function isFailure(run: RunSummary): boolean {
  return !run.played && standingOf(run) === "failed";
}

export function tally(records: RunSummary[]): Tally {
  const runs = records.filter(isCall);
  const succeeded = runs.filter(({ outcome }) => outcome === "ok");
  const times = succeeded.flatMap(({ batch, millis }) => (batch ? [] : [millis])).sort((a, b) => a - b);
  const failures = runs.filter(isFailure).length;
  const ended = succeeded.length + failures;
  const nearestRank = (percent: number): number | undefined => times[Math.ceil((times.length * percent) / 100) - 1];
  return {
    calls: runs.length,
    ended,
    failures,
    failureRate: ended && (100 * failures) / ended,
    p50: nearestRank(50),
    p95: nearestRank(95),
    promptTokens: runs.reduce((sum: number, run) => sum + run.promptTokens, 0),
    completionTokens: runs.reduce((sum: number, run) => sum + run.completionTokens, 0),
  };
}

/** Each skill's tally, the busiest first. */
export function bySkill(runs: RunSummary[]): Map<string, Tally> {
  const groups = [...groupBy(runs.filter(isCall), ({ skill }) => skill)].sort(
    ([x, a], [y, b]) => b.length - a.length || (x < y ? -1 : 1),
  );
  return new Map(groups.map(([skill, group]) => [skill, tally(group)]));
}

export function groupBy<Key>(runs: RunSummary[], keyOf: (run: RunSummary) => Key): Map<Key, RunSummary[]> {
  const groups = new Map<Key, RunSummary[]>();
  for (const run of runs) {
    const key = keyOf(run);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(run);
  }
  return groups;
}
