// Everything the page says, and its numbers and dates, in the user's language.
import en from "../../assets/translations/en.json";
import zh from "../../assets/translations/zh.json";
import type { Usage } from "./protocol";
import { store } from "./store";

export type Phrase = keyof typeof en;

export function locale(): "en" | "zh-CN" {
  return store.get().state?.app.language === "zh" ? "zh-CN" : "en";
}

/** Translates a phrase and fills in its {placeholders}. */
export function t(phrase: Phrase, values: Record<string, string | number> = {}): string {
  const phrases: Record<Phrase, string> = locale() === "en" ? en : zh;
  return phrases[phrase].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

export function count(n: number): string {
  return n.toLocaleString(locale(), { maximumFractionDigits: 2 });
}

export function duration(minutes: number): string {
  const whole = Math.round(minutes);
  const [h, m] = [Math.trunc(whole / 60), whole % 60];
  if (h === 0) return t("time.minutes", { m: Math.abs(minutes) < 10 ? Number(minutes.toFixed(1)) : m });
  return m === 0 ? t("time.hours", { h }) : t("time.hoursMinutes", { h, m: Math.abs(m) });
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

export function spending({ input, output, cost }: Usage): string {
  const tokens = t("usage.tokens", { n: count(input + output) });
  return cost ? `${tokens} · ${dollars(cost)}` : tokens;
}

/** The time, for today; otherwise the date as well. */
export function moment(iso: string): string {
  const date = new Date(iso);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(locale(), { timeStyle: "short", dateStyle: today ? undefined : "medium" });
}
