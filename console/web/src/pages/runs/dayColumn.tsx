import { Link } from "wouter";

import { runAddress } from "../../addresses";
import { t } from "../../i18n";
import type { Column } from "../../ui/Table";

/** Makes each row lead to its day's run. */
export const dayColumn = (): Column<{ channel: string; date: string }> => ({
  name: t("Day"),
  kind: "lead",
  cell: (day) => (
    <Link className="row-link nowrap" href={runAddress(day)}>
      {day.date} · {day.channel}
    </Link>
  ),
});
