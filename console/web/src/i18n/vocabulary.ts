import { t, type Text } from ".";

export type Tone = "neutral" | "good" | "busy" | "warn" | "bad" | "brand";

export interface Vocabulary<Code extends string = string> {
  codes: Code[];
  name: (code: string) => string;
  tone: (code: string) => Tone;
}

/** Names and colours for the server's codes. An unknown NEW_CODE is shown as "New code". */
export function vocabulary<Code extends string>(entries: Record<Code, Text | [Text, Tone]>): Vocabulary<Code> {
  const known = new Map<string, Text | [Text, Tone]>(Object.entries(entries));
  return {
    codes: [...known.keys()] as Code[],
    name(code) {
      const entry = known.get(code);
      if (entry) return t(typeof entry === "string" ? entry : entry[0]);
      return code.charAt(0).toUpperCase() + code.slice(1).toLowerCase().replace(/[-_.]/g, " ");
    },
    tone(code) {
      const entry = known.get(code);
      return Array.isArray(entry) ? entry[1] : "neutral";
    },
  };
}
