import { Link } from "wouter";

import { runAddress, withQuery } from "../../addresses";
import { useSession } from "../../api/session";
import type { Api } from "../../api/types";
import { t, type Text } from "../../i18n";
import { preferences } from "../../preferences";
import { Card, Fact, Facts } from "../../ui/layout";
import { Code, DiffLink, Money, Time } from "../../ui/values";

// The server explains in English alone, so readers of another language also get the rule.
const RULES: Partial<Record<string, Text>> = {
  CHANNEL_ONLY: "The channel settled this, and our records, which are complete for that time, do not have it.",
  INTERNAL_ONLY: "We settled this, and the channel's statements, which are complete for that time, do not have it.",
  DUPLICATE_RECORD: "One side has more than one settled record under this reference.",
  DUPLICATE_PAYMENT: "One order has more than one settled payment of this amount, and the surplus is not refunded.",
  AMBIGUOUS_MATCH: "There is more than one way to pair these records.",
  CURRENCY_MISMATCH: "The two records are in different currencies.",
  AMOUNT_MISMATCH: "The two records have different amounts.",
  STATUS_MISMATCH: "The two sides disagree on whether this was settled.",
  FEE_MISMATCH: "The channel's fee is not the one that was expected.",
  REPAIR_EVIDENCE_GONE: "A repair rested on a statement row that a later revision no longer has.",
};

export function Summary({ details: { diff, why, rule: matchedBy, predecessor_id } }: { details: Api["DiffDetails"] }) {
  const { sees_runs } = useSession();
  const day = (
    <>
      {diff.channel} <span className="nowrap">{diff.date}</span>
    </>
  );
  const ofMatch = withQuery("/matches", { channel: diff.channel, ref: diff.channel_ref || diff.merchant_ref });
  const rule = preferences.language !== "en" && ["matching", "orders"].includes(diff.run_type) && RULES[diff.type];
  return (
    <Card title={t("Why it is a difference")}>
      <div>
        {rule && <p>{t(rule)}</p>}
        <p className={rule ? "muted" : undefined} lang="en">
          {why}
        </p>
      </div>
      <Facts>
        <Fact name={t("At risk")}>
          <strong>
            <Money value={diff.at_risk} />
          </strong>
        </Fact>
        <Fact name={t("Day")}>{sees_runs ? <Link href={runAddress(diff)}>{day}</Link> : day}</Fact>
        {matchedBy && matchedBy !== "key" && (
          <Fact name={t("Rule")}>
            {sees_runs ? <Link href={ofMatch}>{matchedBy}</Link> : <Code value={matchedBy} />}
          </Fact>
        )}
        <Fact name={t("Owner")}>{diff.owner || t("Nobody")}</Fact>
        {diff.tenant && <Fact name={t("Tenant")}>{diff.tenant}</Fact>}
        {diff.biz_type && <Fact name={t("Business line")}>{diff.biz_type}</Fact>}
        {diff.ticket && (
          <Fact name={t("Ticket")}>
            <Code value={diff.ticket} />
          </Fact>
        )}
        {predecessor_id && (
          <Fact name={t("Follows")}>
            <DiffLink id={predecessor_id} />
          </Fact>
        )}
        <Fact name={t("Opened")}>
          <Time value={diff.opened_at} channel={diff.channel} />
        </Fact>
        {diff.note && (
          <Fact name={t("Why it is in this state")}>
            <p>{diff.note}</p>
          </Fact>
        )}
      </Facts>
    </Card>
  );
}
