import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";

import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import type { Api } from "../../api/types";
import { t } from "../../i18n";

/** Leads from a difference at the bank to its payout, which belongs to the same day. */
export function PayoutLink({ diff }: { diff: Api["Diff"] }) {
  const day = { channel: diff.channel, from: diff.date, to: diff.date };
  const { data } = useQuery({
    queryKey: ["payouts", day],
    queryFn: () => answer(api.GET("/api/payouts", { params: { query: day } })),
    enabled: useSession().sees_runs && diff.run_type === "bank",
  });
  const payout = data?.items.find(({ diff_id }) => diff_id === diff.id);
  return (
    payout && (
      <Link className="button" href={`/payouts/${payout.id}`}>
        {t("Follow the payout")}
      </Link>
    )
  );
}
