import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";

import { withQuery } from "../../addresses";
import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { Icon } from "../../ui/Icon";
import { Page } from "../../ui/layout";
import { Empty, Loaded, ShowMore } from "../../ui/states";
import { DecisionDialog } from "../causes/DecisionDialog";
import { Filters, useDiffFilters } from "./Filters";
import { lastList } from "./lastList";
import { List } from "./List";
import "./Differences.css";

export function Differences() {
  const [filters] = useDiffFilters();
  // The page starts with what is open, and the API with everything.
  const { sort, ...narrowing } = filters;
  const selection = {
    ...narrowing,
    status: filters.status === "all" ? undefined : (filters.status ?? "open"),
    risk: filters.risk as Api["Risk"] | undefined,
  };
  const parameters = { ...selection, sort: sort as "oldest" | undefined };
  const query = useInfiniteQuery({
    queryKey: ["diffs", parameters],
    queryFn: ({ pageParam }) =>
      answer(api.GET("/api/diffs", { params: { query: { ...parameters, cursor: pageParam || undefined } } })),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
  });
  const address = withQuery("/diffs", filters);
  const diffs = query.data?.pages.flatMap((page) => page.items) ?? [];
  useEffect(() => {
    Object.assign(lastList, { address, ids: diffs.map((diff) => diff.id) });
  });
  const first = query.data?.pages[0];
  const { isAtLeast, channelNames } = useSession();
  const channel = filters.channel ?? (channelNames.length === 1 ? channelNames[0] : undefined);
  const [deciding, setDeciding] = useState(false);
  const decidable = isAtLeast("operator") && diffs.length > 0 && !["all", "closed"].includes(filters.status ?? "");
  return (
    <Page
      title={t("Differences")}
      badges={
        first && (
          <span className="muted">
            {first.total_is_exact
              ? t("{count} found", { count: first.total })
              : t("{count} or more", { count: first.total })}
          </span>
        )
      }
      actions={
        <>
          {decidable && channel && <button onClick={() => setDeciding(true)}>{t("Decide all")}</button>}
          <a className="button" href={withQuery("/api/diffs/export", parameters)} download>
            <Icon name="download" /> {t("Export CSV")}
          </a>
        </>
      }
    >
      <Filters />
      <Loaded query={query}>
        {() => (
          <List key={address} diffs={diffs} more={<ShowMore query={query} />}>
            <Empty title={address === "/diffs" ? t("Nothing is open") : t("No difference passes these filters")}>
              {t("To find a matched or suspended record, use the search at the top.")}
            </Empty>
          </List>
        )}
      </Loaded>
      {deciding && channel && <DecisionDialog selection={{ ...selection, channel }} close={() => setDeciding(false)} />}
    </Page>
  );
}
