import { Link } from "wouter";

import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { Loaded } from "../../ui/states";
import { BulkFacts } from "../causes/BulkDecision";
import { useBulkDecision } from "../causes/useBulkDecision";

/** The bulk decision that a request of the kind `bulk` is about. */
export function BulkRequest({ approval }: { approval: Api["Approval"] }) {
  const { bulk_id } = JSON.parse(approval.content) as { bulk_id: number };
  return (
    <>
      <Loaded query={useBulkDecision(bulk_id)}>{(bulk) => <BulkFacts bulk={bulk} />}</Loaded>
      <Link href={`/bulk/${bulk_id}`}>{t("List the differences")}</Link>
    </>
  );
}
