import type { skilltest } from "../../engine/wire.gen";

/** The attempt that speaks for a case: the first that did not pass, if there is one. */
export function worst(outcomes: skilltest.Outcome[], name: string): skilltest.Outcome | undefined {
  const attempts = outcomes.filter((outcome: skilltest.Outcome) => outcome.case === name);
  return attempts.find(({ status }) => status !== "passed") ?? attempts[0];
}

export function passing(outcomes: skilltest.Outcome[]): string[] {
  const names = new Set(outcomes.map((outcome: skilltest.Outcome) => outcome.case));
  return [...names].filter((name: string) => worst(outcomes, name)?.status === "passed");
}

/** A case that could not be run before says nothing about the skill, so it cannot be gained. */
export function compare(before: skilltest.Outcome[], after: skilltest.Outcome[]): { gained: string[]; lost: string[] } {
  const now = passing(after);
  return {
    gained: now.filter((name: string) => worst(before, name)?.status === "failed"),
    lost: passing(before).filter((name: string) => !now.includes(name)),
  };
}

export async function outcomesOf(events: AsyncIterable<skilltest.Event>): Promise<skilltest.Outcome[]> {
  const outcomes: skilltest.Outcome[] = [];
  for await (const { outcome } of events) if (outcome) outcomes.push(outcome);
  return outcomes;
}
