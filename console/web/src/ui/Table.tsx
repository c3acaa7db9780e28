import type { MouseEvent, ReactNode } from "react";

export interface Column<Row> {
  name: string;
  /** Shown in place of the name. */
  head?: ReactNode;
  cell: (row: Row) => ReactNode;
  /** On a phone each row is a card: "lead" is its heading, "wide" takes a whole line, and "minor" is left out. */
  kind?: "number" | "lead" | "wide" | "minor" | "number minor" | "select" | "buttons";
}

interface TableProps<Row> {
  rows: Row[];
  columns: (Column<Row> | false)[];
  rowKey?: (row: Row) => string | number;
  empty?: ReactNode;
}

/** A click anywhere on a row follows its `a.row-link`, unless it selects text or hits another control. */
function followRowLink({ target, currentTarget }: MouseEvent) {
  if ((target as Element).closest("a, button, input, .select") || getSelection()?.toString()) return;
  currentTarget.querySelector<HTMLElement>("a.row-link")?.click();
}

export function Table<Row>({ rows, columns, rowKey, empty }: TableProps<Row>) {
  if (rows.length === 0) return empty;
  const shown = columns.filter((column) => column !== false);
  return (
    <div className="table">
      <table>
        <thead>
          <tr>
            {shown.map(({ name, head, kind }) => (
              <th key={name} className={kind}>
                {head ?? name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey?.(row) ?? index} onClick={followRowLink}>
              {shown.map(({ name, cell, kind }) => (
                <td key={name} className={kind} data-name={name}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
