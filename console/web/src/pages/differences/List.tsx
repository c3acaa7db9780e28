import { useState, type ReactNode } from "react";

import { useSession } from "../../api/session";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { Checkbox } from "../../ui/fields";
import { Table, type Column } from "../../ui/Table";
import { useKeys } from "../../ui/useKeys";
import { BulkActions, MOST_IN_BULK } from "./BulkActions";
import { diffColumns } from "./columns";

const rowLinks = () => [...document.querySelectorAll<HTMLElement>("main .row-link")];
const focusedRow = () => rowLinks().findIndex((link) => link.closest("tr")?.contains(document.activeElement));
const moveFocus = (rows: number) => rowLinks()[Math.max(0, focusedRow() + rows)]?.focus();

interface ListProps {
  diffs: Api["Diff"][];
  more: ReactNode;
  /** Shown when there are none. */
  children: ReactNode;
}

export function List({ diffs, more, children }: ListProps) {
  const operates = useSession().isAtLeast("operator");
  // Each as it was when it was chosen: an action must not apply to a version that the person has not seen.
  const [chosen, setChosen] = useState<Api["Diff"][]>([]);
  const isChosen = (diff: Api["Diff"]) => chosen.some(({ id }) => id === diff.id);
  const toggle = (diff: Api["Diff"]) =>
    setChosen(isChosen(diff) ? chosen.filter(({ id }) => id !== diff.id) : [...chosen, diff]);
  const all = diffs.slice(0, MOST_IN_BULK);
  const allChosen = all.every(isChosen);

  useKeys({
    j: () => moveFocus(1),
    k: () => moveFocus(-1),
    x() {
      const diff = diffs[focusedRow()];
      if (diff && operates) toggle(diff);
    },
    Escape: () => setChosen([]),
  });

  const checkboxes: Column<Api["Diff"]> = {
    name: "",
    kind: "select",
    head: (
      <Checkbox
        label={t("Select all")}
        aria-label={t("Select all")}
        checked={allChosen}
        onChange={() => setChosen(allChosen ? [] : all)}
      />
    ),
    cell: (diff) => (
      <input
        type="checkbox"
        aria-label={t("Select {id}", { id: `#${diff.id}` })}
        checked={isChosen(diff)}
        onChange={() => toggle(diff)}
      />
    ),
  };
  return (
    <>
      <div className="card">
        <Table
          rows={diffs}
          rowKey={(diff) => diff.id}
          columns={[operates && checkboxes, ...diffColumns()]}
          empty={children}
        />
      </div>
      {more}
      {diffs.length > 0 && (
        <p className="keys muted">
          <span>
            <kbd>j</kbd> <kbd>k</kbd> {t("move")}
          </span>
          <span>
            <kbd>Enter</kbd> {t("open")}
          </span>
          {operates && (
            <span>
              <kbd>x</kbd> {t("select")}
            </span>
          )}
          <span>
            <kbd>/</kbd> {t("search")}
          </span>
        </p>
      )}
      <BulkActions chosen={chosen} clear={() => setChosen([])} />
    </>
  );
}
