import { useQuery } from "@tanstack/react-query";

import { answer, api } from "../../api/client";
import { t } from "../../i18n";
import { count } from "../../i18n/format";
import { Card } from "../../ui/layout";
import { Newest } from "../../ui/Newest";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Code, Money, State } from "../../ui/values";
import { Rule } from "./Rule";
import { batchOutcomes } from "./terms";

export function Batches({ days }: { days: { channel?: string; from?: string; to?: string } }) {
  const query = useQuery({
    queryKey: ["batches", days],
    queryFn: () => answer(api.GET("/api/settlements", { params: { query: days } })),
    refetchInterval: 30_000,
  });
  return (
    <Card title={t("Batches")} note={t("The rows of each batch, against what was paid out for it.")}>
      <Loaded query={query}>
        {({ items }) => (
          <>
            <Newest items={items} />
            <Table
              rows={items}
              empty={<Empty title={t("No batches")} />}
              columns={[
                {
                  name: t("Batch"),
                  kind: "lead",
                  cell: (batch) => (
                    <>
                      <strong>
                        <Code value={batch.name} />
                      </strong>
                      <small className="muted">
                        {batch.channel} · {batch.date}
                      </small>
                    </>
                  ),
                },
                { name: t("Net"), kind: "number", cell: (batch) => <Money value={batch.net} /> },
                { name: t("Paid out"), kind: "number", cell: (batch) => <Money value={batch.paid} /> },
                { name: t("Records"), kind: "number", cell: (batch) => count(batch.records) },
                { name: t("Outcome"), cell: (batch) => <State of={batchOutcomes} code={batch.outcome} /> },
                { name: t("Matched"), kind: "minor", cell: (batch) => <Rule of={batch} /> },
              ]}
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}
