import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { diffTypes, kinds } from "../../i18n/terms";
import { Table } from "../../ui/Table";
import { DiffLink } from "../../ui/values";
import { References } from "../differences/columns";

interface Content {
  differences: { id: number; type: string; kind: string; merchant_ref: string; channel_ref: string; amount: string }[];
}

/** The members of a match by hand, as the request has them. Its summary names any remainder. */
export const MembersToMatch = ({ approval }: { approval: Api["Approval"] }) => (
  <Table
    rows={(JSON.parse(approval.content) as Content).differences}
    columns={[
      {
        name: t("Difference"),
        kind: "lead",
        cell: ({ id, type, kind }) => (
          <>
            <DiffLink id={id} /> {diffTypes.name(type)}
            <small className="muted">{kinds.name(kind)}</small>
          </>
        ),
      },
      { name: t("References"), kind: "wide", cell: (member) => <References of={member} /> },
      { name: t("Amount"), kind: "number", cell: ({ amount }) => <span className="money">{amount}</span> },
    ]}
  />
);
