import { useQuery } from "@tanstack/react-query";

import { answer, api } from "./client";

// What more than one page reads.

export const useFacets = () => useQuery({ queryKey: ["facets"], queryFn: () => answer(api.GET("/api/diffs/facets")) });

// Finding them reads every open difference, so they are kept for a minute, or until something is changed here.
export const useCauses = (channel: string | undefined) =>
  useQuery({
    queryKey: ["causes", channel],
    queryFn: () => answer(api.GET("/api/causes", { params: { query: { channel } } })),
    staleTime: 60_000,
  });

export const useApprovals = (state: "pending" | "all") =>
  useQuery({
    queryKey: ["approvals", state],
    queryFn: () => answer(api.GET("/api/approvals", { params: { query: { state } } })),
    refetchInterval: 30_000,
  });

export const useWallets = (days: { from?: string; to?: string } = {}) =>
  useQuery({
    queryKey: ["wallets", days],
    queryFn: () => answer(api.GET("/api/wallets", { params: { query: days } })),
    refetchInterval: 30_000,
  });
