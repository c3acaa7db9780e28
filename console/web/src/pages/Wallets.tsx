import { Link } from "wouter";

import { runAddress, useFilters, withQuery } from "../addresses";
import { useWallets } from "../api/queries";
import { t } from "../i18n";
import { count } from "../i18n/format";
import { runStates } from "../i18n/terms";
import { DayFilters } from "../ui/filters";
import { Page } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { Table } from "../ui/Table";
import { Count, Remark, State } from "../ui/values";
import { dayColumn } from "./runs/dayColumn";

export function Wallets() {
  const [filters, change] = useFilters("from", "to");
  return (
    <Page
      title={t("Wallets")}
      subtitle={t("Each day, every account's balances must follow from its ledger.")}
      actions={<DayFilters filters={filters} change={change} />}
    >
      <Loaded query={useWallets(filters)}>
        {({ wallets, items }) => (
          <div className="card">
            <Table
              rows={items}
              rowKey={runAddress}
              empty={
                wallets.length ? (
                  <Empty title={t("No days in this range")} />
                ) : (
                  <Empty title={t("No wallets are checked")}>{t("Add a wallets section to the configuration.")}</Empty>
                )
              }
              columns={[
                dayColumn(),
                { name: t("State"), cell: (day) => <State of={runStates} code={day.state ?? "NOT_RUN"} /> },
                { name: t("Accounts"), kind: "number", cell: (day) => <Count value={day.accounts} /> },
                { name: t("Ledger entries"), kind: "number", cell: (day) => <Count value={day.entries} /> },
                {
                  name: t("Open differences"),
                  kind: "number",
                  cell: ({ open, channel, date }) =>
                    open ? <Link href={withQuery("/diffs", { channel, from: date, to: date })}>{count(open)}</Link> : 0,
                },
                { name: t("Remark"), kind: "wide", cell: (day) => <Remark text={day.remark} /> },
              ]}
            />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
