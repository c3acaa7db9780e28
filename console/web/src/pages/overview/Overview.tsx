import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { useFilters } from "../../addresses";
import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import { t } from "../../i18n";
import { ChannelFilter } from "../../ui/filters";
import { Page } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { Calendar } from "./Calendar";
import { Charts } from "./Charts";
import { Figures } from "./Figures";

export function Overview() {
  const { sees_runs } = useSession();
  const [filters, change] = useFilters("channel", "from", "to");
  const query = useQuery({
    queryKey: ["overview", filters],
    queryFn: () => answer(api.GET("/api/overview", { params: { query: filters } })),
    placeholderData: keepPreviousData,
    refetchInterval: 30_000,
  });
  return (
    <Page title={t("Overview")} actions={<ChannelFilter filters={filters} change={change} />}>
      <Loaded query={query}>
        {(overview) => (
          <>
            <Figures overview={overview} channel={filters.channel} />
            {sees_runs && <Calendar overview={overview} move={change} />}
            <Charts overview={overview} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
