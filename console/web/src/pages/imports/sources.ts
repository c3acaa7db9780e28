import { useQuery } from "@tanstack/react-query";

import { answer, api } from "../../api/client";
import { t } from "../../i18n";
import type { Option } from "../../ui/fields";

export const useSources = () =>
  useQuery({ queryKey: ["import-sources"], queryFn: () => answer(api.GET("/api/imports/sources")) });

export type Sources = NonNullable<ReturnType<typeof useSources>["data"]>;

/** Has one of the two. */
export interface Target {
  channel?: string;
  bank?: string;
}

/** A channel and a bank may have the same name. */
export const optionOf = ({ channel = "", bank }: Target) => (bank ? `bank:${bank}` : `channel:${channel}`);

export function targetOf(option: string): Target {
  const name = option.slice(option.indexOf(":") + 1);
  return option.startsWith("bank:") ? { bank: name } : { channel: name };
}

export const targetOptions = ({ channels, banks }: Sources) => [
  ...channels.map(({ name }): Option => [optionOf({ channel: name }), name]),
  ...banks.map((name): Option => [optionOf({ bank: name }), t("Bank {name}", { name })]),
];
