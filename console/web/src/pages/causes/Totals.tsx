import type { Api } from "../../api/types";
import { Money, None } from "../../ui/values";

/** One line for each currency. */
export const Totals = ({ of }: { of: Api["Money"][] }) =>
  of.length === 0 ? (
    <None />
  ) : (
    of.map((money) => (
      <div key={money.currency}>
        <Money value={money} />
      </div>
    ))
  );
