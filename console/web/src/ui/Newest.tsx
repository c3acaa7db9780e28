import { t } from "../i18n";

/** Says that a list has been cut short at the API's limit. */
export const Newest = ({ items, limit = 500 }: { items: unknown[]; limit?: number }) =>
  items.length >= limit && <p className="muted">{t("Only the newest {count} are shown.", { count: limit })}</p>;
