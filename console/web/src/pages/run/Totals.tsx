import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { count } from "../../i18n/format";
import { outcomes, sides } from "../../i18n/terms";
import { Card } from "../../ui/layout";
import { Badge, Money } from "../../ui/values";

type Total = Api["Run"]["totals"][number];

const PARTS = ["matched", "suspended", "difference", "no_match_needed"] as const;

const addsUp = (total: Total) =>
  PARTS.reduce((sum, part) => sum + total[part].count, 0) === total.read.count &&
  PARTS.reduce((sum, part) => sum + BigInt(total[part].amount.minor), 0n) === BigInt(total.read.amount.minor);

const Line = ({ sign, name, tally }: { sign: string; name: string; tally: Api["Tally"] }) => (
  <tr>
    <td>
      <span className="sign">{sign}</span>
      {name}
    </td>
    <td className="number">{count(tally.count)}</td>
    <td className="number">
      <Money value={tally.amount} />
    </td>
  </tr>
);

export const Totals = ({ totals }: { totals: Total[] }) =>
  totals.length > 0 && (
    <div className="totals">
      {totals
        .toSorted((a, b) => a.currency.localeCompare(b.currency))
        .map((total) => (
          <Card
            key={total.side + total.currency}
            title={`${sides.name(total.side)} · ${total.currency}`}
            actions={
              addsUp(total) ? (
                <Badge tone="good">{t("Adds up")}</Badge>
              ) : (
                <Badge tone="bad">{t("Does not add up")}</Badge>
              )
            }
          >
            <div className="table fixed">
              <table className="sum">
                <tbody>
                  {PARTS.map((part, index) => (
                    <Line
                      key={part}
                      sign={index ? "+" : ""}
                      name={outcomes.name(part.toUpperCase())}
                      tally={total[part]}
                    />
                  ))}
                </tbody>
                <tfoot>
                  <Line sign="=" name={t("Read")} tally={total.read} />
                </tfoot>
              </table>
            </div>
          </Card>
        ))}
    </div>
  );
