import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";

import { useFilters, withQuery } from "../../addresses";
import { answer, api } from "../../api/client";
import { useCauses } from "../../api/queries";
import { useSession } from "../../api/session";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { ChannelFilter } from "../../ui/filters";
import { Card, Page } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Table, type Column } from "../../ui/Table";
import { Count, DiffLink, Remark, State } from "../../ui/values";
import { DecisionDialog } from "./DecisionDialog";
import { sentenceOf } from "./sentences";
import { bulkActionName, bulkStates, differences, progressOf } from "./terms";
import { Totals } from "./Totals";

const causeColumns = (): Column<Api["Cause"]>[] => [
  {
    name: t("Cause"),
    kind: "lead",
    cell: (cause) => (
      <Link className="row-link" href={withQuery("/diffs", { channel: cause.channel, cause: cause.id })}>
        {sentenceOf(cause)}
      </Link>
    ),
  },
  { name: t("Differences"), kind: "number", cell: (cause) => <Count value={cause.count} /> },
  { name: t("At risk"), kind: "number", cell: (cause) => <Totals of={cause.at_risk} /> },
  {
    name: t("Days"),
    cell: ({ first_date, last_date, channel }) => (
      <>
        <span className="nowrap">{first_date === last_date ? first_date : `${first_date} – ${last_date}`}</span>
        <small className="muted">{channel}</small>
      </>
    ),
  },
  { name: t("Example"), kind: "minor", cell: (cause) => <DiffLink id={cause.example_id} /> },
];

const bulkColumns = (): Column<Api["BulkDecision"]>[] => [
  {
    name: t("Action"),
    kind: "lead",
    cell: (bulk) => (
      <>
        <Link className="row-link" href={`/bulk/${bulk.id}`}>
          {bulkActionName(bulk.action)} · {differences(bulk.count)}
        </Link>
        <Remark text={bulk.reason} />
      </>
    ),
  },
  { name: t("Total"), kind: "number", cell: (bulk) => <Totals of={bulk.totals} /> },
  { name: t("State"), cell: (bulk) => <State of={bulkStates} code={bulk.state} /> },
  { name: t("Progress"), cell: progressOf },
  { name: t("Who"), kind: "minor", cell: (bulk) => bulk.requested_by },
];

function BulkDecisions({ channel }: { channel: string | undefined }) {
  const query = useQuery({
    queryKey: ["bulk-decisions"],
    queryFn: () => answer(api.GET("/api/bulk-decisions")),
    refetchInterval: 10_000,
  });
  return (
    <Loaded query={query}>
      {({ items }) => {
        const rows = items.filter((bulk) => !channel || bulk.channel === channel);
        return (
          rows.length > 0 && (
            <Card title={t("Bulk decisions")}>
              <Table rows={rows} rowKey={(bulk) => bulk.id} columns={bulkColumns()} />
            </Card>
          )
        );
      }}
    </Loaded>
  );
}

export function Causes() {
  const [filters, change] = useFilters("channel");
  const query = useCauses(filters.channel);
  const operates = useSession().isAtLeast("operator");
  // The dialog stands outside the table, since the decision takes its cause's row away.
  const [chosen, setChosen] = useState<Api["Cause"]>();
  const buttons: Column<Api["Cause"]> = {
    name: "",
    kind: "buttons",
    cell: (cause) => (
      <button onClick={() => setChosen(cause)}>{t("Decide all {count}", { count: cause.count })}</button>
    ),
  };
  return (
    <Page
      title={t("Causes")}
      subtitle={t("Open differences, grouped by what they share.")}
      actions={<ChannelFilter filters={filters} change={change} />}
    >
      <Loaded query={query}>
        {({ items }) => (
          <div className="card">
            <Table
              rows={items}
              rowKey={(cause) => `${cause.channel} ${cause.id}`}
              columns={[...causeColumns(), operates && buttons]}
              empty={<Empty title={t("Nothing is open")} />}
            />
          </div>
        )}
      </Loaded>
      <BulkDecisions channel={filters.channel} />
      {chosen && (
        <DecisionDialog selection={{ channel: chosen.channel, cause: chosen.id }} close={() => setChosen(undefined)} />
      )}
    </Page>
  );
}
