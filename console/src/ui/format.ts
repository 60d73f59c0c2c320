export const figure = (value: number) => value.toLocaleString("en-US");

export const counted = (value: number, noun: string) =>
  `${figure(value)} ${noun}${value === 1 ? "" : "s"}`;

export function duration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export function relative(moment: number, now: number): string {
  const seconds = Math.abs(moment - now) / 1000;
  if (seconds < 5) return "just now";
  const span = roughly(seconds);
  return moment < now ? `${span} ago` : `in ${span}`;
}

function roughly(seconds: number): string {
  if (seconds < 60) return `${Math.floor(seconds)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 2 * 86_400) return `${Math.floor(seconds / 3600)} h`;
  return counted(Math.floor(seconds / 86_400), "day");
}

/** As `2026-01-31 09:30:00`, which is also how the date picker takes and gives values. */
export const inUtc = (moment: number) =>
  new Date(moment).toISOString().slice(0, 19).replace("T", " ");

/** Reads ISO 8601 as headwater does, where no offset means UTC. Other text gives null. */
export function parseMoment(text: string | null): number | null {
  const parts = text?.match(/^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d[\d:.]*)(Z|[+-]\d\d:?\d\d)?)?$/);
  if (!parts) return null;
  const moment = Date.parse(`${parts[1]}T${parts[2] ?? "00:00"}${parts[3] ?? "Z"}`);
  return Number.isNaN(moment) ? null : moment;
}

/** A moment to the minute. Other text, such as a variable, stays as it is. */
export function spelled(text: string): string {
  const moment = parseMoment(text);
  return moment === null ? text : `${inUtc(moment).slice(0, 16)} UTC`;
}

export const listed = (names: string[]) => new Intl.ListFormat("en-GB").format(names);

export const fold = (text: string) => text.trim().toLowerCase();
