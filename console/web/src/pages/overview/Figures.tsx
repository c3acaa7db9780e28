import { withQuery } from "../../addresses";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { age, count, share } from "../../i18n/format";
import { diffTypes } from "../../i18n/terms";
import { Figure } from "../../ui/layout";
import { Money } from "../../ui/values";

export function Figures({ overview, channel }: { overview: Api["Overview"]; channel?: string }) {
  const { matched, statement_records, repaired, differences, oldest_open: oldest } = overview;
  const late = overview.overdue.filter((risk) => risk.count > 0);
  const allowed = overview.overdue.map((risk) => `${risk.risk} ${t("{count} h", { count: risk.allowed_hours })}`);
  return (
    <div className="figures">
      <Figure name={t("Matched")} note={t("{part} of {whole} records", { part: matched, whole: statement_records })}>
        {share(matched, statement_records)}
      </Figure>
      <Figure
        name={t("Money at risk")}
        note={t("{count} open difference|{count} open differences", { count: overview.open })}
        href={withQuery("/diffs", { channel })}
      >
        {overview.at_risk.length ? overview.at_risk.map((money) => <Money key={money.currency} value={money} />) : 0}
      </Figure>
      <Figure
        name={t("Open P0")}
        note={t("The most urgent")}
        alarming={overview.open_p0 > 0}
        href={withQuery("/diffs", { channel, risk: "P0" })}
      >
        {count(overview.open_p0)}
      </Figure>
      <Figure
        name={t("Oldest open")}
        note={oldest ? `#${oldest.id} · ${diffTypes.name(oldest.type)}` : t("Nothing is open")}
        href={oldest ? `/diffs/${oldest.id}` : undefined}
      >
        {oldest ? age(oldest.opened_at) : "—"}
      </Figure>
      <Figure
        name={t("Overdue reviews")}
        note={
          late.length
            ? late.map((risk) => `${count(risk.count)} × ${risk.risk}`).join(", ")
            : t("Due in: {limits}", { limits: allowed.join(", ") })
        }
        alarming={late.length > 0}
        href={withQuery("/diffs", { channel, sort: "oldest" })}
      >
        {count(late.reduce((sum, risk) => sum + risk.count, 0))}
      </Figure>
      <Figure name={t("Repair rate")} note={t("{part} of {whole} differences", { part: repaired, whole: differences })}>
        {share(repaired, differences)}
      </Figure>
    </div>
  );
}
