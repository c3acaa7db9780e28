import { preferences } from "../preferences";
import { t } from ".";

const DAY_MS = 86_400_000;

export const count = (value: number) => value.toLocaleString("en");

/** Works on the digits, since a float would round large amounts. */
export const groupDigits = (amount: string) => amount.replace(/\d+/, (whole) => BigInt(whole).toLocaleString("en"));

/** Rounds down, so that 100% means all. */
export const share = (part: number, whole: number) => (whole ? `${Math.floor((part * 10_000) / whole) / 100}%` : "—");

/** Such as 2026-08-18 10:30:00 GMT+8. Without a zone, in the browser's. */
export const time = (instant: string, timeZone?: string) =>
  // Swedish writes dates in the order of ISO 8601.
  new Date(instant).toLocaleString("sv", { timeZone, timeZoneName: "shortOffset" });

export function duration(ms: number) {
  if (ms < 1000) return t("{count} ms", { count: Math.max(0, Math.round(ms)) });
  if (ms < 60_000) return t("{count} s", { count: Math.round(ms / 100) / 10 });
  if (ms < 3_600_000) return t("{count} min", { count: Math.floor(ms / 60_000) });
  if (ms < 2 * DAY_MS) return t("{count} h", { count: Math.floor(ms / 3_600_000) });
  return t("{count} day|{count} days", { count: Math.floor(ms / DAY_MS) });
}

export function age(instant: string) {
  const ms = Date.now() - Date.parse(instant);
  return ms < 60_000 ? t("< 1 min") : duration(ms);
}

export function size(bytes: number) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export const dayName = (date: string, parts: Intl.DateTimeFormatOptions = { month: "short", day: "numeric" }) =>
  new Date(date).toLocaleDateString(preferences.language, { ...parts, timeZone: "UTC" });

export const addDays = (date: string, days: number) =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

export const daysBetween = (from: string, to: string) => (Date.parse(to) - Date.parse(from)) / DAY_MS;

export const yesterday = (timeZone?: string) => addDays(new Date().toLocaleDateString("sv", { timeZone }), -1);
