import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { dayName } from "../../i18n/format";
import { risks } from "../../i18n/terms";
import { BarChart } from "../../ui/BarChart";
import { Card } from "../../ui/layout";
import { Empty } from "../../ui/states";

export const Charts = ({ overview }: { overview: Api["Overview"] }) => (
  <div className="columns">
    <Card title={t("Statement records by day")}>
      {overview.statement_records === 0 ? (
        <Empty title={t("No records in these days")} />
      ) : (
        <BarChart
          points={overview.trend}
          label={(day) => dayName(day.date)}
          series={[
            { name: t("Matched"), tone: "brand", value: (day) => day.matched },
            { name: t("Not matched"), tone: "warn", value: (day) => day.statement_records - day.matched },
          ]}
        />
      )}
    </Card>
    <Card title={t("Differences by day")}>
      {overview.differences === 0 ? (
        <Empty title={t("No differences in these days")} />
      ) : (
        <BarChart
          points={overview.trend}
          label={(day) => dayName(day.date)}
          series={[
            { name: t("Open"), tone: "warn", value: (day) => day.open },
            { name: t("Closed"), tone: "good", value: (day) => day.differences - day.open },
          ]}
        />
      )}
    </Card>
    <Card title={t("Open differences by age, in days")}>
      {overview.open === 0 ? (
        <Empty title={t("Nothing is open")} />
      ) : (
        <BarChart
          points={overview.ageing}
          label={(band) => (band.to_days === null ? `${band.from_days}+` : `${band.from_days}–${band.to_days}`)}
          series={risks.codes.map((risk) => ({
            name: risk,
            tone: risks.tone(risk),
            value: (band: Api["Overview"]["ageing"][number]) => band[risk],
          }))}
        />
      )}
    </Card>
  </div>
);
