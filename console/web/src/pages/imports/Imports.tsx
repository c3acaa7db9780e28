import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "wouter";

import { useFilters, withQuery } from "../../addresses";
import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import { t } from "../../i18n";
import { plainOptions } from "../../ui/fields";
import { DayFilters, Filter } from "../../ui/filters";
import { Page } from "../../ui/layout";
import { Empty, Loaded, ShowMore } from "../../ui/states";
import { ImportTable } from "./ImportTable";
import { optionOf, targetOf, targetOptions, useSources, type Sources } from "./sources";

/** Whose imports are listed. */
type Source = { bank: string } | { channel: string; feed?: string };

function List({ source, days }: { source: Source; days: { from?: string; to?: string } }) {
  const query = useInfiniteQuery({
    queryKey: ["imports", source, days],
    queryFn({ pageParam }) {
      const page = { ...days, cursor: pageParam || undefined };
      if ("bank" in source)
        return answer(api.GET("/api/banks/{bank}/imports", { params: { path: source, query: page } }));
      const { channel, feed } = source;
      return answer(
        api.GET("/api/channels/{channel}/imports", { params: { path: { channel }, query: { ...page, feed } } }),
      );
    },
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
  });
  return (
    <>
      <Loaded query={query}>{({ pages }) => <ImportTable imports={pages.flatMap((page) => page.items)} />}</Loaded>
      <ShowMore query={query} />
    </>
  );
}

function Chosen({ channels, banks }: Sources) {
  const [filters, change] = useFilters("channel", "bank", "feed", "from", "to");
  const { bank, channel = channels[0]?.name, feed, from, to } = filters;
  const source: Source | undefined = bank ? { bank } : channel ? { channel, feed } : undefined;
  if (!source) return <Empty title={t("No imports")} />;
  const feeds = (!bank && channels.find(({ name }) => name === channel)?.feeds) || [];
  return (
    <>
      <div className="row">
        <Filter
          label={t("Channel or bank")}
          value={optionOf(source)}
          options={targetOptions({ channels, banks })}
          onChange={(option) => change({ channel: "", bank: "", feed: "", ...targetOf(option) })}
        />
        {(feeds.length > 0 || feed) && (
          <Filter
            label={t("Feed")}
            value={feed}
            options={[["", t("All but live batches")], ...plainOptions(feeds)]}
            onChange={(chosen) => change({ feed: chosen })}
          />
        )}
        <DayFilters filters={filters} change={change} />
      </div>
      <List source={source} days={{ from, to }} />
    </>
  );
}

export function Imports() {
  const sources = useSources();
  const { isAtLeast } = useSession();
  const [target] = useFilters("channel", "bank");
  return (
    <Page
      title={t("Imports")}
      subtitle={t("After an undo, the results are what they would be had the import never come.")}
      actions={
        isAtLeast("operator") && (
          <Link className="button primary" href={withQuery("/imports/upload", target)}>
            {t("Upload a file")}
          </Link>
        )
      }
    >
      <Loaded query={sources}>{(loaded) => <Chosen {...loaded} />}</Loaded>
    </Page>
  );
}
