import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";

import { runAddress, useFilters } from "../addresses";
import { answer, api } from "../api/client";
import { useSession } from "../api/session";
import { t } from "../i18n";
import { kinds, outcomes, recordStates, sides } from "../i18n/terms";
import { ChannelFilter } from "../ui/filters";
import { Card, Page } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { DiffLink, Money, State, Time } from "../ui/values";
import { diffColumns, References } from "./differences/columns";

export function Search() {
  const { sees_runs } = useSession();
  const [filters, change] = useFilters("ref", "channel");
  const { ref = "", channel } = filters;
  const query = useQuery({
    queryKey: ["search", filters],
    queryFn: () =>
      ref ? answer(api.GET("/api/search", { params: { query: { ref, channel } } })) : { records: [], diffs: [] },
  });
  return (
    <Page
      title={ref ? t("What happened to {ref}", { ref }) : t("Search")}
      actions={<ChannelFilter filters={filters} change={change} />}
    >
      <Loaded query={query}>
        {({ records, diffs }) => (
          <>
            <Card title={t("Records")}>
              <Table
                rows={records}
                empty={
                  <Empty title={t("No record has this reference")}>
                    {t("Enter the whole merchant or channel reference. Upper and lower case differ.")}
                  </Empty>
                }
                columns={[
                  { name: t("Side"), kind: "lead", cell: ({ record }) => <strong>{sides.name(record.side)}</strong> },
                  {
                    name: t("Outcome"),
                    cell: (found) => (
                      <>
                        <State of={outcomes} code={found.outcome} /> {found.diff_id && <DiffLink id={found.diff_id} />}
                      </>
                    ),
                  },
                  {
                    name: t("Day"),
                    cell({ channel, record: { date } }) {
                      const day = (
                        <>
                          {channel} <span className="nowrap">{date}</span>
                        </>
                      );
                      return sees_runs ? <Link href={runAddress({ channel, date })}>{day}</Link> : day;
                    },
                  },
                  { name: t("References"), kind: "wide", cell: ({ record }) => <References of={record} /> },
                  {
                    name: t("Kind"),
                    cell: ({ record }) => `${kinds.name(record.kind)} · ${recordStates.name(record.status)}`,
                  },
                  { name: t("Amount"), kind: "number", cell: ({ record }) => <Money value={record.amount} /> },
                  {
                    name: t("Time"),
                    kind: "wide",
                    cell: (found) => <Time value={found.record.time} channel={found.channel} />,
                  },
                ]}
              />
            </Card>
            {diffs.length > 0 && (
              <Card title={t("Differences")}>
                <Table rows={diffs} columns={diffColumns()} />
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
