import { useWallets } from "../../api/queries";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { outcomes, sides } from "../../i18n/terms";
import { vocabulary } from "../../i18n/vocabulary";
import { Card } from "../../ui/layout";
import { Sum } from "../../ui/Sum";
import { Badge } from "../../ui/values";

const PARTS = ["matched", "suspended", "difference", "no_match_needed"] as const;

/** The last stage counts the stored rows again, and fails unless it comes to these totals. */
const isProved = (run: Api["Run"]) => run.stages.at(-1)?.state === "SUCCEEDED";

const walletSides = vocabulary<Api["Side"]>({ channel: "Accounts", internal: "Ledger entries" });

export function Totals({ run, run: { totals } }: { run: Api["Run"] }) {
  const names = useWallets().data?.wallets.includes(run.summary.channel) ? walletSides : sides;
  if (totals.length === 0) return null;
  return (
    <div className="totals">
      {totals
        .toSorted((a, b) => a.currency.localeCompare(b.currency))
        .map((total) => (
          <Card
            key={total.side + total.currency}
            title={`${names.name(total.side)} · ${total.currency}`}
            actions={
              isProved(run) ? (
                <Badge tone="good">{t("Adds up")}</Badge>
              ) : (
                <Badge tone="neutral">{t("Not proved yet")}</Badge>
              )
            }
          >
            <Sum
              terms={PARTS.map((part) => ({ name: outcomes.name(part.toUpperCase()), ...total[part] }))}
              total={{ name: t("Read"), ...total.read }}
            />
          </Card>
        ))}
    </div>
  );
}
