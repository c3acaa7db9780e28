import { useFilters } from "../../addresses";
import { useApprovals } from "../../api/queries";
import { t } from "../../i18n";
import { Filter } from "../../ui/filters";
import { Page } from "../../ui/layout";
import { Newest } from "../../ui/Newest";
import { Empty, Loaded } from "../../ui/states";
import { Request } from "./Request";

export function Approvals() {
  const [{ state }, change] = useFilters("state");
  const query = useApprovals(state === "all" ? "all" : "pending");
  return (
    <Page
      title={t("Approvals")}
      subtitle={t("Moving money, or writing off more than the limit, takes a second person.")}
      actions={
        <Filter
          label={t("State")}
          value={state}
          options={[
            ["", t("Awaits approval")],
            ["all", t("All")],
          ]}
          onChange={(chosen) => change({ state: chosen })}
        />
      }
    >
      <Loaded query={query}>
        {({ items }) =>
          items.length ? (
            items.map((approval) => <Request key={approval.id} approval={approval} />)
          ) : (
            <div className="card">
              <Empty title={t("Nothing awaits approval")} />
            </div>
          )
        }
      </Loaded>
      <Newest items={query.data?.items ?? []} limit={200} />
    </Page>
  );
}
