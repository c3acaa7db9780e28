import { useInfiniteQuery } from "@tanstack/react-query";

import { answer, api } from "../api/client";
import { t } from "../i18n";
import { auditEvents } from "../i18n/terms";
import { Page } from "../ui/layout";
import { Empty, Loaded, ShowMore } from "../ui/states";
import { Table } from "../ui/Table";
import { DiffLink, None, Time } from "../ui/values";

export function Audit() {
  const query = useInfiniteQuery({
    queryKey: ["audit"],
    queryFn: ({ pageParam }) =>
      answer(api.GET("/api/audit", { params: { query: { cursor: pageParam || undefined } } })),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
  });
  return (
    <Page
      title={t("Audit log")}
      subtitle={t("Entries are only ever added, each chained to the last. “reckon audit verify” checks the chain.")}
    >
      <Loaded query={query}>
        {({ pages }) => (
          <div className="card">
            <Table
              rows={pages.flatMap((page) => page.items)}
              empty={<Empty title={t("Nothing has happened yet")} />}
              columns={[
                { name: t("Time"), cell: (entry) => <Time value={entry.at} /> },
                { name: t("Who"), cell: (entry) => entry.actor },
                {
                  name: t("What"),
                  kind: "lead",
                  cell: (entry) => <strong className="nowrap">{auditEvents.name(entry.action)}</strong>,
                },
                {
                  name: t("Channel"),
                  cell: (entry) => (entry.channel ? <span className="nowrap">{entry.channel}</span> : <None />),
                },
                { name: t("Difference"), cell: (entry) => <DiffLink id={entry.diff_id} /> },
                {
                  name: t("Details"),
                  kind: "wide",
                  cell: (entry) => entry.reason && <p className="typed">{entry.reason}</p>,
                },
              ]}
            />
          </div>
        )}
      </Loaded>
      <ShowMore query={query} />
    </Page>
  );
}
