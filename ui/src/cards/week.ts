// A week's hours as Input.Week holds them: for each day from Monday, its ranges in minutes after midnight.

export type Range = readonly [from: number, to: number];
export type Day = readonly Range[];

export const [dayMinutes, slotMinutes] = [24 * 60, 30];
export const allDay: Day = [[0, dayMinutes]];

export function readWeek(value: string): Day[] {
  const days = value.split(";");
  return Array.from({ length: 7 }, (_, i) =>
    days[i]?.trim()
      ? [...days[i].matchAll(/(\d+):(\d+)-(\d+):(\d+)/g)].map(
          ([, h, m, toH, toM]): Range => [Number(h) * 60 + Number(m), Number(toH) * 60 + Number(toM)],
        )
      : allDay,
  );
}

export function clock(minutes: number): string {
  return [Math.floor(minutes / 60), minutes % 60].map((n) => String(n).padStart(2, "0")).join(":");
}

export function writeDay(day: Day, dash = "-"): string {
  return day.map((range) => range.map(clock).join(dash)).join(", ");
}

export function writeWeek(week: readonly Day[]): string {
  return week.map((day) => writeDay(day) || "none").join(";");
}

export function isAllDay(day: Day): boolean {
  return writeDay(day) === writeDay(allDay);
}

export function covers(day: Day, slot: number): boolean {
  return day.some(([from, to]) => from < (slot + 1) * slotMinutes && slot * slotMinutes < to);
}

/**
 * Turns the slots from one to another on, or off if the first was on. A day with no limit
 * gets just those, which is what someone who drags across it means. Ends outside them stay exact.
 */
export function paint(day: Day, first: number, last: number): Day {
  const [from, to] = [Math.min(first, last) * slotMinutes, (Math.max(first, last) + 1) * slotMinutes];
  if (isAllDay(day)) return [[from, to]];
  const kept = day
    .flatMap(([a, b]): Range[] => [
      [a, Math.min(b, from)],
      [Math.max(a, to), b],
    ])
    .filter(([a, b]) => a < b);
  if (!covers(day, first)) kept.push([from, to]);
  const joined: Range[] = [];
  for (const [a, b] of kept.sort(([a], [b]) => a - b)) {
    joined.push(joined.at(-1)?.[1] === a ? [joined.pop()?.[0] ?? a, b] : [a, b]);
  }
  return joined;
}
