import { useQuery } from "@tanstack/react-query";

import { answer, api } from "../../api/client";

const PAUSES_MS = { AWAITS_APPROVAL: 10_000, APPLYING: 1000, DONE: false, DROPPED: false } as const;

/** It is read again until it has ended. */
export const useBulkDecision = (id: number) =>
  useQuery({
    queryKey: ["bulk-decision", id],
    queryFn: () => answer(api.GET("/api/bulk-decisions/{id}", { params: { path: { id } } })),
    refetchInterval: ({ state }) => state.data && PAUSES_MS[state.data.state],
  });
