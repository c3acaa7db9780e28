import type { ReactNode } from "react";
import { Link } from "wouter";

import { useSession } from "../api/session";
import type { Api } from "../api/types";
import { groupDigits, time } from "../i18n/format";
import type { Tone, Vocabulary } from "../i18n/vocabulary";

export const None = () => <span className="muted none">—</span>;

export const Badge = ({ tone, children }: { tone: Tone; children: ReactNode }) => (
  <span className={`badge ${tone}`}>{children}</span>
);

export const State = ({ of, code }: { of: Vocabulary; code: string }) => (
  <Badge tone={of.tone(code)}>{of.name(code)}</Badge>
);

export function Money({ value }: { value: Api["Money"] | null | undefined }) {
  if (!value) return <None />;
  return (
    <span className="money">
      {groupDigits(value.amount)} <small>{value.currency}</small>
    </span>
  );
}

/** In the zone of the channel, or without one in the browser's. */
export function Time({ value, channel }: { value: string | null | undefined; channel?: string | null }) {
  const zone = useSession().zoneOf(channel);
  return value ? <time dateTime={value}>{time(value, zone)}</time> : <None />;
}

/** A reference or hash, which may be of any length and in any script. */
export const Code = ({ value }: { value: string | null | undefined }) =>
  value ? <bdi className="code">{value}</bdi> : <None />;

export const DiffLink = ({ id }: { id: number | null | undefined }) =>
  id ? <Link href={`/diffs/${id}`}>#{id}</Link> : <None />;
