/** What stands for a figure that no run gave. */
const NONE = "–";

export function formatMillis(millis: number | undefined): string {
  if (millis === undefined) return NONE;
  return millis < 1000 ? `${Math.round(millis)} ms` : `${Number((millis / 1000).toFixed(1))} s`;
}

export function formatRate({ ended, failureRate }: { ended: number; failureRate: number }): string {
  if (ended === 0) return NONE;
  return failureRate > 0 && failureRate < 0.1 ? "<0.1%" : `${Number(failureRate.toFixed(1))}%`;
}

export function formatCount(count: number): string {
  return count.toLocaleString("en");
}

/** YYYY-MM-DD HH:MM:SS in the local zone, which is how Swedish writes it. */
export function formatTime(time: number): string {
  return new Date(time).toLocaleString("sv");
}

export function formatDay(time: number): string {
  return formatTime(time).slice(0, 10);
}

/** The local midnight that began the day so many days before a time's own. */
export function startOfDay(time: number, daysBefore = 0): number {
  const date = new Date(time);
  return +new Date(date.getFullYear(), date.getMonth(), date.getDate() - daysBefore);
}
