import { useSearchParams } from "wouter";

type Parameters = Record<string, string | undefined>;

/** Leaves out what is empty. */
export function withQuery(path: string, parameters: Parameters) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) if (value) query.set(name, value);
  return query.size ? `${path}?${query.toString()}` : path;
}

export const runAddress = (run: { channel: string; date: string }) =>
  `/runs/${encodeURIComponent(run.channel)}/${run.date}`;

/** A page's filters live in its address, so that they can be bookmarked and sent to a colleague. */
export function useFilters<Name extends string>(...names: Name[]) {
  type Filters = Partial<Record<Name, string>>;
  const [query, setQuery] = useSearchParams();
  const filters: Filters = {};
  for (const name of names) filters[name] = query.get(name) || undefined;
  const change = (changed: Filters) => setQuery(withQuery("", { ...filters, ...changed }));
  return [filters, change] as const;
}
