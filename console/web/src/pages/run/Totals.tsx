import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { count } from "../../i18n/format";
import { outcomes, sides } from "../../i18n/terms";
import { Card } from "../../ui/layout";
import { Badge, Money } from "../../ui/values";

const PARTS = ["matched", "suspended", "difference", "no_match_needed"] as const;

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

/** The last stage counts the stored rows again, and fails unless it comes to these totals. */
const isProved = (run: Api["Run"]) => run.stages.at(-1)?.state === "SUCCEEDED";

export const Totals = ({ run, run: { totals } }: { run: Api["Run"] }) =>
  totals.length > 0 && (
    <div className="totals">
      {totals
        .toSorted((a, b) => a.currency.localeCompare(b.currency))
        .map((total) => (
          <Card
            key={total.side + total.currency}
            title={`${sides.name(total.side)} · ${total.currency}`}
            actions={
              isProved(run) ? (
                <Badge tone="good">{t("Adds up")}</Badge>
              ) : (
                <Badge tone="neutral">{t("Not proved yet")}</Badge>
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
