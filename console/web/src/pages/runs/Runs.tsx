import { useQuery } from "@tanstack/react-query";

import { runAddress, useFilters } from "../../addresses";
import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import { t } from "../../i18n";
import { count } from "../../i18n/format";
import { runStates, stateOfDay } from "../../i18n/terms";
import { ChannelAndDays } from "../../ui/filters";
import { Card, Page } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Badge, Count, Remark, State } from "../../ui/values";
import { dayColumn } from "./dayColumn";
import { Backfill } from "./Backfill";
import { Schedules } from "./Schedules";
import { StartDay } from "./StartDay";

export function Runs() {
  const { isAtLeast } = useSession();
  const [filters, change] = useFilters("channel", "from", "to");
  const query = useQuery({
    queryKey: ["runs", filters],
    queryFn: () => answer(api.GET("/api/runs", { params: { query: filters } })),
    refetchInterval: 5000,
  });
  return (
    <Page
      title={t("Runs")}
      actions={
        isAtLeast("operator") && (
          <>
            <Backfill />
            <StartDay />
          </>
        )
      }
    >
      <Schedules />
      <Card title={t("Days")} actions={<ChannelAndDays filters={filters} change={change} />}>
        <Loaded query={query}>
          {({ items }) => (
            <Table
              rows={items}
              rowKey={runAddress}
              empty={<Empty title={t("No days in this range")} />}
              columns={[
                dayColumn(),
                { name: t("State"), cell: (day) => <State of={runStates} code={stateOfDay(day)} /> },
                { name: t("Records"), kind: "number minor", cell: (day) => <Count value={day.statement_records} /> },
                { name: t("Matched"), kind: "number minor", cell: (day) => <Count value={day.matched} /> },
                { name: t("Suspended"), kind: "number minor", cell: (day) => <Count value={day.suspended} /> },
                {
                  name: t("Open differences"),
                  kind: "number",
                  cell: (day) => (
                    <>
                      {day.open_p0 > 0 && <Badge tone="bad">{count(day.open_p0)} × P0</Badge>}{" "}
                      <span className="tally">{count(day.open_differences)}</span>
                    </>
                  ),
                },
                {
                  name: t("Remark"),
                  kind: "wide",
                  cell: (day) => <Remark text={day.remark} />,
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
