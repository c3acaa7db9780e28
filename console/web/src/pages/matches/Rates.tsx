import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { count, share } from "../../i18n/format";
import { Table } from "../../ui/Table";
import { Count, None } from "../../ui/values";

function nameOf(rule: string) {
  if (rule === "key") return t("The key");
  return rule === "by hand" ? t("By hand") : rule;
}

export const Rates = ({ rates }: { rates: Api["MatchRates"] }) => (
  <Table
    rows={rates.items}
    rowKey={({ rule }) => rule}
    columns={[
      { name: t("Rule"), kind: "lead", cell: ({ rule }) => nameOf(rule) },
      { name: t("Statement rows"), kind: "number", cell: ({ rows }) => count(rows) },
      { name: t("Match rate"), kind: "number", cell: ({ rows }) => share(rows, rates.rows) },
      { name: t("Still differ"), kind: "number minor", cell: (rate) => <Count value={rate.rows_that_differ} /> },
      {
        name: t("Broken by people"),
        kind: "number",
        cell: ({ broken, matches }) =>
          broken === null ? <None /> : `${count(broken)} (${share(broken, broken + (matches ?? 0))})`,
      },
    ]}
  />
);
