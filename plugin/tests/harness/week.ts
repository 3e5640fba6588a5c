/** A day of this week, where Monday is 0. */
export function day(number: number): string {
  const date = new Date();
  date.setDate(date.getDate() - ((date.getDay() + 6) % 7) + number);
  return date.toLocaleDateString("sv");
}
