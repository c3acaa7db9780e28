import { preferences } from "../preferences";
import { zh } from "./zh";

/** English text is its own key, so text without a translation does not compile. */
export type Text = keyof typeof zh;

/** Fills in each `{name}`. In "one|many", the value of `count` chooses. */
export function t(text: Text, values: Record<string, string | number> = {}): string {
  const [one = "", many = one] = (preferences.language === "zh" ? zh[text] : text).split("|");
  return (values.count === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name: string) =>
    (values[name] ?? "").toLocaleString("en"),
  );
}
