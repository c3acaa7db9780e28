/** The list that was last shown, so that a difference's page can lead back to it, and on to its next entry. */
export const lastList = { address: "/diffs", ids: [] as number[] };
