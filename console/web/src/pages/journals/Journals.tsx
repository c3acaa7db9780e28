import { useQuery } from "@tanstack/react-query";

import { useFilters, withQuery } from "../../addresses";
import { answer, api } from "../../api/client";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { optionsOf } from "../../ui/fields";
import { anyOr, ChannelAndDays, Filter } from "../../ui/filters";
import { Icon } from "../../ui/Icon";
import { Page } from "../../ui/layout";
import { Newest } from "../../ui/Newest";
import { Empty, Loaded } from "../../ui/states";
import { Journal, journalStates } from "./Journal";

export function Journals() {
  const [filters, change] = useFilters("channel", "from", "to", "state");
  const query = useQuery({
    queryKey: ["journals", filters],
    queryFn: () =>
      answer(
        api.GET("/api/journals", {
          params: { query: { ...filters, state: filters.state as Api["JournalState"] | undefined } },
        }),
      ),
  });
  const published = new Set(
    query.data?.items.filter(({ state }) => state === "PUBLISHED").map(({ channel }) => channel),
  );
  return (
    <Page
      title={t("Journals")}
      subtitle={t("An accepted difference proposes a correction. It is published once approved, and never changed.")}
      actions={[...published].map((channel) => (
        <a key={channel} className="button" href={withQuery("/api/journals/export", { channel })} download>
          <Icon name="download" /> {t("All published for {channel}", { channel })}
        </a>
      ))}
    >
      <div className="row">
        <Filter
          label={t("State")}
          value={filters.state}
          options={anyOr(optionsOf(journalStates))}
          onChange={(state) => change({ state })}
        />
        <ChannelAndDays filters={filters} change={change} />
      </div>
      <Loaded query={query}>
        {({ items }) => (
          <>
            {items.map((journal) => (
              <Journal key={journal.id} journal={journal} />
            ))}
            <Newest items={items} />
            {items.length === 0 && (
              <div className="card">
                <Empty title={t("No journals")}>
                  {t("Ignoring a difference proposes one, if its channel has journal accounts in the configuration.")}
                </Empty>
              </div>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
