import { useInfiniteQuery, useQuery } from "@tanstack/react-query";

import { useFilters } from "../../addresses";
import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { optionsOf, plainOptions, submitTo } from "../../ui/fields";
import { anyOr, DayFilters, Filter } from "../../ui/filters";
import { Card, Page } from "../../ui/layout";
import { Empty, Loaded, ShowMore } from "../../ui/states";
import { matchStates, MatchTable } from "./MatchTable";
import { Rates } from "./Rates";

function OfChannel({ channels, first }: { channels: string[]; first: string }) {
  const [filters, change] = useFilters("channel", "from", "to", "rule", "state", "ref");
  const { channel = first, from, to, rule, ref } = filters;
  const state = filters.state as Api["RuleMatchState"] | undefined;
  const path = { channel };
  const rates = useQuery({
    queryKey: ["match-rates", channel, from, to],
    queryFn: () => answer(api.GET("/api/channels/{channel}/match-rates", { params: { path, query: { from, to } } })),
  });
  const matches = useInfiniteQuery({
    queryKey: ["matches", channel, filters],
    queryFn({ pageParam }) {
      const query = { from, to, rule, state, ref, cursor: pageParam || undefined };
      return answer(api.GET("/api/channels/{channel}/matches", { params: { path, query } }));
    },
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
  });
  const rules = rates.data?.items.filter(({ broken }) => broken !== null).map((rate) => rate.rule);
  return (
    <>
      <div className="row">
        <Filter
          label={t("Channel")}
          value={channel}
          options={plainOptions(channels)}
          onChange={(chosen) => change({ channel: chosen, rule: "" })}
        />
        <DayFilters filters={filters} change={change} />
      </div>
      <Card title={t("Match rate by rule")}>
        <Loaded query={rates}>{(loaded) => <Rates rates={loaded} />}</Loaded>
      </Card>
      <div className="row">
        <form onSubmit={submitTo(({ text }) => change({ ref: text("ref").trim() }))}>
          <input
            key={ref}
            name="ref"
            type="search"
            defaultValue={ref}
            aria-label={t("Reference")}
            placeholder={t("Reference")}
          />
        </form>
        <Filter
          label={t("Rule")}
          value={rule}
          options={anyOr(plainOptions(rules))}
          onChange={(chosen) => change({ rule: chosen })}
        />
        <Filter
          label={t("State")}
          value={state}
          options={anyOr(optionsOf(matchStates))}
          onChange={(chosen) => change({ state: chosen })}
        />
      </div>
      <Loaded query={matches}>{({ pages }) => <MatchTable matches={pages.flatMap((page) => page.items)} />}</Loaded>
      <ShowMore query={matches} />
    </>
  );
}

export function Matches() {
  const { channelNames } = useSession();
  const [first] = channelNames;
  return (
    <Page title={t("Rule matches")} subtitle={t("What the rules made of the records that the key left, and why.")}>
      {first ? <OfChannel channels={channelNames} first={first} /> : <Empty title={t("No rule matches")} />}
    </Page>
  );
}
