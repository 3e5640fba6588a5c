import { expect, test, vi } from "vitest";
import { startOfDay } from "../format";
import { summary } from "../tests/attempts";
import { dailyTable } from "./daily-table";
import { tally } from "./figures";

test("percentiles are by nearest rank over successes, and a stopped run is no failure", () => {
  const successes = Array.from({ length: 20 }, (_, n) => summary({ millis: (20 - n) * 50 }));
  const failures = Array.from({ length: 5 }, () => summary({ outcome: "failed", millis: 1 }));
  expect(tally([...successes, ...failures, summary({ outcome: "stopped", millis: 9999 })])).toEqual({
    calls: 26,
    ended: 25,
    failures: 5,
    failureRate: 20,
    p50: 500,
    p95: 950,
    promptTokens: 780,
    completionTokens: 182,
  });
  expect(tally([])).toMatchObject({ failureRate: 0, p50: undefined, p95: undefined });
});

test("days are the user's own, also across a change of the clocks", () => {
  vi.stubEnv("TZ", "America/New_York");
  expect(new Date(startOfDay(Date.parse("2026-03-09T03:30Z"), 0)).toISOString()).toBe("2026-03-08T05:00:00.000Z");
  expect(new Date(startOfDay(Date.parse("2026-03-09T04:30Z"), 1)).toISOString()).toBe("2026-03-08T05:00:00.000Z");
  vi.unstubAllEnvs();
});

test("the daily table has a row for each day and skill", () => {
  const [late, early] = [+new Date(2026, 0, 1, 0, 1), +new Date(2025, 11, 31, 23, 59)];
  const runs = [
    summary({ at: late, skill: "a|<b>\n{{x}}", outcome: "failed" }),
    summary({ at: early, millis: 1250 }),
    summary({ at: early }),
  ];
  expect(dailyTable(runs).slice(1)).toEqual([
    ["2026-01-01", "a|<b> {{x}}", "1", "100%", "–", "–", "30", "7"],
    ["2025-12-31", "sum", "2", "0%", "100 ms", "1.3 s", "60", "14"],
  ]);
});

test("a batch counts as a call with its tokens, and not towards the latency", () => {
  const batch = summary({ millis: 600_000, batch: { notes: 200, asOf: 0 } });
  expect(tally([summary(), batch])).toMatchObject({ calls: 2, ended: 2, p95: 100, promptTokens: 60 });
});

test("a run that could not start and a recorded answer are no calls, in any table", () => {
  const refused = (code: string, more = {}) =>
    summary({ skill: "other", outcome: "failed", code, promptTokens: 0, completionTokens: 0, ...more });
  const uncounted = [refused("run.no-input"), refused("skill.unknown-flag"), summary({ played: true })];
  expect(tally([summary(), ...uncounted])).toEqual(tally([summary()]));
  expect(dailyTable([summary(), ...uncounted])).toEqual(dailyTable([summary()]));
  expect(tally([refused("chat.declined", { promptTokens: 9 })])).toMatchObject({ failures: 0, promptTokens: 9 });
  expect(tally([refused("run.step-failed"), refused("chat.no-model", { automation: "a" })]).failures).toBe(2);
});
